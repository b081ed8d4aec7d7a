//! Countries, regions and the places that free text names. Pure, over tables that are compiled in.
//!
//! Countries are ISO 3166-1 alpha-2 codes throughout. Cities come from GeoNames (CC BY 4.0) through
//! `scripts/places.py`; the other files in `data/` are edited directly.
//!
//! It touches no database, network or clock.

mod countries;
mod gazetteer;
mod locate;
mod mentions;
mod namesakes;
mod nearby;
mod prose;
mod rates;
mod resolve;
mod states;
#[cfg(test)]
mod tests;

pub use countries::{all_countries, country_name, currency_of, has_free_movement, is_eu, region};
pub use gazetteer::country_code;
pub use locate::{Located, locate};
pub use namesakes::{Guess, Odds, guesses};
pub use nearby::{
    Place, Point, Reach, Unplaced, certain_place, place, points, reach, state_name, states_named,
};
pub use prose::countries_named;
pub use rates::{convert, day_of_rates, is_currency};
pub use states::{State, qualifiers, states};

/// The rows of a table in `data/`. Columns that a row leaves out are empty.
fn rows<const COLUMNS: usize>(
    table: &'static str,
) -> impl Iterator<Item = [&'static str; COLUMNS]> {
    table.lines().filter(|line| !line.starts_with('#')).map(|line| {
        let mut cells = line.split('\t');
        std::array::from_fn(|_| cells.next().unwrap_or_default())
    })
}

fn push_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
