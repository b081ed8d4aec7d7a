//! A posting as it is stored: JSON, compressed with a dictionary of what most postings say.

use std::io::Read;
use std::sync::LazyLock;

use jobwire_postings::posting::Posting;
use sqlx::error::BoxDynError;
use sqlx::{Database, Decode, Type};
use zstd::bulk::Compressor;
use zstd::dict::{DecoderDictionary, EncoderDictionary};

/// Every stored posting needs these very bytes, so they can never change.
const DICTIONARY: &[u8] = include_bytes!("packed_words.txt");
const LEVEL: i32 = 3;

/// Reads the column `job_posting.posting`.
pub struct Packed(pub Posting);

pub fn pack(posting: &Posting) -> Vec<u8> {
    static PREPARED: LazyLock<EncoderDictionary> =
        LazyLock::new(|| EncoderDictionary::copy(DICTIONARY, LEVEL));
    let json = serde_json::to_vec(posting).expect("plain data serialises");
    let packed =
        Compressor::with_prepared_dictionary(&PREPARED).and_then(|mut it| it.compress(&json));
    packed.expect("any bytes compress")
}

fn unpack(stored: &[u8]) -> Result<Posting, BoxDynError> {
    static PREPARED: LazyLock<DecoderDictionary> =
        LazyLock::new(|| DecoderDictionary::copy(DICTIONARY));
    // As the first release stored it, until it is read again.
    if stored.starts_with(b"{") {
        return Ok(serde_json::from_slice(stored)?);
    }
    let mut json = Vec::new();
    zstd::Decoder::with_prepared_dictionary(stored, &PREPARED)?.read_to_end(&mut json)?;
    Ok(serde_json::from_slice(&json)?)
}

impl<D: Database> Type<D> for Packed
where
    Vec<u8>: Type<D>,
{
    fn type_info() -> D::TypeInfo {
        Vec::<u8>::type_info()
    }

    fn compatible(column: &D::TypeInfo) -> bool {
        Vec::<u8>::compatible(column)
    }
}

impl<'r, D: Database> Decode<'r, D> for Packed
where
    &'r [u8]: Decode<'r, D>,
{
    fn decode(value: D::ValueRef<'r>) -> Result<Self, BoxDynError> {
        unpack(<&[u8]>::decode(value)?).map(Self)
    }
}

#[cfg(test)]
mod tests {
    use sha2::{Digest, Sha256};

    use super::*;

    #[test]
    fn a_posting_comes_back_whole_from_either_form() {
        let description = "We are proud to be an equal opportunity employer. Grüße.".repeat(9);
        let posting = Posting { description, ..Posting::default() };
        let (packed, plain) = (pack(&posting), serde_json::to_vec(&posting).unwrap());
        assert!(packed.len() * 5 < plain.len());
        assert_eq!([unpack(&packed).unwrap(), unpack(&plain).unwrap()], [posting.clone(), posting]);
    }

    #[test]
    fn the_dictionary_is_the_one_that_stored_postings_need() {
        assert_eq!(hex::encode(&Sha256::digest(DICTIONARY)[..8]), "4aab6245c4545d46");
    }
}
