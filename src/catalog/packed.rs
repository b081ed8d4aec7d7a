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
/// In bytes: what a page of SQLite holds, and what a row takes beside its posting.
const PAGE: usize = 4088;
const ROW_OVERHEAD: usize = 48;

/// Reads the column `job_posting.posting`.
pub struct Packed(pub Posting);

pub fn pack(json: &[u8]) -> Vec<u8> {
    static PREPARED: LazyLock<EncoderDictionary> =
        LazyLock::new(|| EncoderDictionary::copy(DICTIONARY, LEVEL));
    let packed =
        Compressor::with_prepared_dictionary(&PREPARED).and_then(|mut it| it.compress(json));
    packed.expect("any bytes compress")
}

/// SQLite starts a new page for a row that does not fit on the last, and a posting is about half a
/// page. In this order, with the largest that still fits next, they leave little room unused.
pub fn in_filling_order<T>(mut rows: Vec<T>, packed: impl Fn(&T) -> &[u8]) -> Vec<T> {
    let size = |row: &T| packed(row).len() + ROW_OVERHEAD;
    rows.sort_by_key(size);
    let (mut ordered, mut room) = (Vec::with_capacity(rows.len()), 0);
    while let Some(largest) = rows.len().checked_sub(1) {
        let fitting = rows.partition_point(|row| size(row) <= room).checked_sub(1);
        let row = rows.remove(fitting.unwrap_or(largest));
        room = if fitting.is_some() { room } else { PAGE }.saturating_sub(size(&row));
        ordered.push(row);
    }
    ordered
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
        let plain = serde_json::to_vec(&posting).unwrap();
        let packed = pack(&plain);
        assert!(packed.len() * 5 < plain.len());
        assert_eq!([unpack(&packed).unwrap(), unpack(&plain).unwrap()], [posting.clone(), posting]);
    }

    #[test]
    fn large_postings_share_pages_with_small_ones() {
        let rows = [900, 2900, 5000, 1500, 2400, 100].map(|size| vec![0; size]);
        let ordered = in_filling_order(rows.to_vec(), Vec::as_slice);
        let sizes = Vec::from_iter(ordered.iter().map(Vec::len));
        assert_eq!(sizes, [5000, 2900, 900, 100, 2400, 1500]);
    }

    #[test]
    fn the_dictionary_is_the_one_that_stored_postings_need() {
        assert_eq!(hex::encode(&Sha256::digest(DICTIONARY)[..8]), "4aab6245c4545d46");
    }
}
