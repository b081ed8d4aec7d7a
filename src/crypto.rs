//! Ids, digests, random secrets, and signatures under the installation's key.

use std::fs;
use std::io::Write;
use std::path::Path;

use chacha20poly1305::XChaCha20Poly1305;
use chacha20poly1305::aead::Aead;
use hmac::{Hmac, KeyInit, Mac};
use rand::distr::{Alphanumeric, SampleString};
use sha2::{Digest, Sha256};

/// Sorts by time of creation.
pub fn new_id() -> String {
    uuid::Uuid::now_v7().to_string()
}

/// 40 letters and digits: 238 bits.
pub fn random_secret() -> String {
    Alphanumeric.sample_string(&mut rand::rng(), 40)
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// The S256 method of RFC 7636.
pub fn pkce_challenge(verifier: &str) -> String {
    base64::Engine::encode(&base64::prelude::BASE64_URL_SAFE_NO_PAD, Sha256::digest(verifier))
}

pub struct SecretKey(String);

impl SecretKey {
    pub fn new(secret: String) -> Self {
        Self(secret)
    }

    /// Reads the key at `path`, making it first if there is none.
    pub fn from_file(path: &Path) -> std::io::Result<Self> {
        if !path.exists() {
            let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
            draft.write_all(random_secret().as_bytes())?;
            draft.as_file().sync_all()?;
            // If two processes start at once, the loser reads the winner's key.
            _ = draft.persist_noclobber(path);
        }
        fs::read_to_string(path).map(|secret| Self(secret.trim().to_owned()))
    }

    /// `purpose` keeps a signature made for one use from passing in another.
    pub fn sign(&self, purpose: &str, message: &str) -> String {
        hex::encode(self.mac(purpose, message).finalize().into_bytes())
    }

    pub fn verify(&self, purpose: &str, message: &str, signature: &str) -> bool {
        hex::decode(signature)
            .is_ok_and(|tag| self.mac(purpose, message).verify_slice(&tag).is_ok())
    }

    /// Encrypts a secret that must be read back.
    pub fn seal(&self, purpose: &str, secret: &str) -> String {
        let nonce: [u8; 24] = rand::random();
        let sealed = self.cipher(purpose).encrypt(&nonce.into(), secret.as_bytes());
        hex::encode([&nonce[..], &sealed.expect("a secret is short enough")].concat())
    }

    /// `None` if it was sealed under another key or for another purpose.
    pub fn open(&self, purpose: &str, sealed: &str) -> Option<String> {
        let bytes = hex::decode(sealed).ok()?;
        let (nonce, sealed) = bytes.split_first_chunk::<24>()?;
        String::from_utf8(self.cipher(purpose).decrypt(nonce.into(), sealed).ok()?).ok()
    }

    fn cipher(&self, purpose: &str) -> XChaCha20Poly1305 {
        XChaCha20Poly1305::new(&self.mac("cipher", purpose).finalize().into_bytes())
    }

    fn mac(&self, purpose: &str, message: &str) -> Hmac<Sha256> {
        Hmac::new_from_slice(self.0.as_bytes())
            .expect("HMAC takes a key of any length")
            .chain_update(purpose)
            .chain_update([0])
            .chain_update(message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sealed_secret_opens_only_with_its_key_and_purpose() {
        let key = SecretKey::new(random_secret());
        let sealed = key.seal("token", "sesame");
        assert_eq!(key.open("token", &sealed).as_deref(), Some("sesame"));
        assert_eq!(key.open("link", &sealed), None);
        assert_eq!(SecretKey::new(random_secret()).open("token", &sealed), None);
    }
}
