//! The operator's corrections to a match, which outlast later imports.

use super::lookup::Registers;
use super::name::{Name, spaced};
use crate::error::{Error, Result};
use crate::store::{Db, sql};

const MOST_SUGGESTIONS: usize = 10;

/// Says whether the register's `legal_name` is the employer that postings call `company`.
pub async fn set_link(db: &Db, company: &str, legal_name: &str, is_linked: bool) -> Result<()> {
    let brand = name_in(company)?;
    let similar = entries_like(db, legal_name).await?;
    let is_meant = |entry: &&String| spaced(entry) == spaced(legal_name);
    let meant: Vec<_> = similar.iter().filter(is_meant).collect();
    if meant.is_empty() {
        let advice = match &similar[..similar.len().min(MOST_SUGGESTIONS)] {
            [] => "Import the register that lists it first.".to_owned(),
            some => format!("Give one of these in full: {}", some.join("; ")),
        };
        return Err(Error::not_found(format!("No register lists \"{legal_name}\". {advice}")));
    }
    let mut tx = db.begin().await?;
    for entry in meant {
        sql!(
            "INSERT INTO employer_link VALUES ($1, $2, $3)
             ON CONFLICT (brand, entry) DO UPDATE SET is_linked = $3",
            brand.key(),
            entry,
            is_linked,
        )
        .execute(&mut tx)
        .await?;
    }
    let mut companies: Vec<(String, String)> =
        sql!("SELECT slug, name FROM company").all(&mut tx).await?;
    companies.retain(|(_, name)| Name::of_brand(name).is_some_and(|one| one.key() == brand.key()));
    let slugs: Vec<_> = companies.into_iter().map(|(slug, _)| slug).collect();
    super::match_companies(&mut tx, &slugs).await?;
    tx.commit().await
}

/// Every entry of the registers that begins like `name`, matched or not.
pub async fn entries_like(db: &Db, name: &str) -> Result<Vec<String>> {
    let start = name_in(name)?;
    Registers::open(db).await?.entries_from(&start).await
}

fn name_in(text: &str) -> Result<Name> {
    Name::of_brand(text).ok_or_else(|| Error::invalid(format!("\"{text}\" is not a name.")))
}
