//! Tells a place from a name that merely holds one, such as Texas Instruments.

use jobwire_geo::{Located, country_code, locate};

use crate::vocabulary::List;

const LONGEST_PLACE: usize = 5;

/// Whether all of `text`, but for a postcode, names a place.
pub fn is_place(text: &str) -> bool {
    let is_name = |word: &&str| {
        !word.contains(|letter: char| letter.is_ascii_digit()) && !List::Surroundings.is(word)
    };
    let mut words: Vec<&str> = text.split(' ').filter(is_name).collect();
    if List::Workplaces.is(text) {
        return true;
    }
    if words.len() > 1 && words.last().is_some_and(|last| is_region_code(last)) {
        words.pop();
    }
    if words.len() > LONGEST_PLACE
        || !words.first().is_some_and(|first| first.starts_with(char::is_uppercase))
    {
        return false;
    }
    let whole = locate(&words.join(" "));
    let matters = |rest: &[&str]| locate(&rest.join(" ")) != whole;
    // A name that reads the same without its first or last word is more than a place.
    whole.countries.len() == 1
        && whole.cities.len() < 2
        && matters(&words[1..])
        && matters(&words[..words.len() - 1])
}

/// Whether `text` is a state or a country, which a town of any name may stand before.
pub fn is_region(text: &str) -> bool {
    let words =
        text.split(' ').filter(|word| !word.contains(|letter: char| letter.is_ascii_digit()));
    let name = words.collect::<Vec<_>>().join(" ");
    let is_division = |found: Located| found.cities.is_empty() && !found.countries.is_empty();
    is_region_code(&name)
        || name.len() > 2
            && is_place(&name)
            && (country_code(&name).is_some() || is_division(locate(&name)))
}

pub fn is_region_code(word: &str) -> bool {
    word.len() == 2
        && word.bytes().all(|letter| letter.is_ascii_uppercase())
        && !List::LegalForms.is(word)
        || matches!(word, "CO" | "AB" | "NV" | "NSW" | "VIC" | "QLD" | "D.C.")
}
