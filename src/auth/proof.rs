//! Proof of work, which makes a visitor pay a little time for each model call that they cause.
//!
//! A challenge is signed and not stored, so asking for one writes nothing. A solution works once.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use jobwire_protocol::{Challenge, ProofPurpose as Purpose, Puzzle};
use serde::Deserialize;

use crate::clock::{self, MINUTE, Millis};
use crate::context::App;
use crate::crypto;
use crate::error::Result;
use crate::store::sql;

const LIFETIME: Millis = 10 * MINUTE;
/// A browser tries half of these, on average.
const MAX_NUMBER: i64 = 150_000;
const SIGNED_AS: &str = "proof of work";

#[derive(Deserialize)]
struct Solution {
    #[serde(flatten)]
    challenge: Challenge,
    number: i64,
}

pub fn challenge(app: &App, purpose: Purpose) -> Challenge {
    let salt = crypto::random_secret();
    let puzzle = Puzzle {
        v: 1,
        algorithm: "SHA-256".to_owned(),
        challenge: digest(&salt, rand::random_range(0..=MAX_NUMBER)),
        salt,
        max_number: MAX_NUMBER,
        expires_at: clock::iso(app.now() + LIFETIME),
    };
    let signature = app.secret_key.sign(SIGNED_AS, &jobwire_text::fingerprint(&(purpose, &puzzle)));
    Challenge { base: puzzle, signature }
}

/// Uses a solution up. False if it is wrong, late, for another purpose or already used.
pub async fn redeem(app: &App, purpose: Purpose, encoded: &str) -> Result<bool> {
    let Some((challenge, expires_at)) = verified(app, purpose, encoded) else { return Ok(false) };
    let mut tx = app.db.begin().await?;
    // Kept a while longer, for a replica whose clock is behind.
    let forget = sql!("DELETE FROM spent_proof WHERE expires_at < $1", app.now() - LIFETIME);
    forget.execute(&mut tx).await?;
    let text = "INSERT INTO spent_proof VALUES ($1, $2) ON CONFLICT DO NOTHING";
    let is_first = sql!(text, challenge, expires_at).execute(&mut tx).await? == 1;
    tx.commit().await?;
    Ok(is_first)
}

fn verified(app: &App, purpose: Purpose, encoded: &str) -> Option<(String, Millis)> {
    let json = BASE64_URL_SAFE_NO_PAD.decode(encoded.trim_end_matches('=')).ok()?;
    let Solution { challenge: Challenge { base: puzzle, signature }, number } =
        serde_json::from_slice(&json).ok()?;
    let expires_at = puzzle.expires_at.parse::<jiff::Timestamp>().ok()?.as_millisecond();
    let is_ours = app.secret_key.verify(
        SIGNED_AS,
        &jobwire_text::fingerprint(&(purpose, &puzzle)),
        &signature,
    );
    let is_solved = digest(&puzzle.salt, number) == puzzle.challenge;
    (is_ours && is_solved && app.now() < expires_at).then_some((puzzle.challenge, expires_at))
}

fn digest(salt: &str, number: i64) -> String {
    crypto::sha256(format!("{salt}{number}"))
}
