//! Turns words into stems, weighed by how rare they are in the text's language.
//!
//! Rarity comes from `tables/common_words.txt`, never from other resumes or postings, so a score
//! does not depend on what else is stored.

use std::sync::{LazyLock, OnceLock};

use compact_str::CompactString;
use foldhash::{HashMap, HashMapExt, HashSet};
use jobwire_text::lexicon::sections;
use jobwire_text::{clip, fold, split_words};
use rust_stemmers::{Algorithm, Stemmer};

use super::cues::{Cue, phrases};
use super::keys::Key;

/// So many of a language's commonest words carry no meaning of their own.
const FUNCTION_WORDS: usize = 100;
/// The weight of the commonest word that has a meaning. It rises to 1 at the table's end.
const LEAST_WEIGHT: f32 = 0.35;

/// Feminine endings of job titles, with the endings that make both forms one word.
const FEMININE_ENDINGS: [(&str, &str, &str); 8] = [
    ("en", "tress", "ter"),
    ("en", "woman", "man"),
    ("de", "erin", "er"),
    ("de", "frau", "mann"),
    ("de", "tin", "t"),
    ("fr", "trice", "teur"),
    ("fr", "euse", "eur"),
    ("it", "trice", "tore"),
];

/// English comes first.
static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| {
    let table = sections(include_str!("tables/common_words.txt"));
    table.into_iter().map(|(code, lines)| Language::new(code, lines)).collect()
});

/// For each function word, a bit for the place in `LANGUAGES` of each language that has it.
static SPOKEN_IN: LazyLock<HashMap<CompactString, u64>> = LazyLock::new(|| {
    let mut spoken_in: HashMap<CompactString, u64> = HashMap::new();
    for (place, language) in LANGUAGES.iter().enumerate() {
        for word in &language.function_words {
            *spoken_in.entry(word.into()).or_default() |= 1 << place;
        }
    }
    spoken_in
});

pub struct Language {
    pub(super) code: &'static str,
    /// In English, where there is a stemmer.
    pub name: Option<&'static str>,
    stemmer: Option<Stemmer>,
    common_words: Vec<&'static str>,
    function_words: HashSet<String>,
    weights: OnceLock<HashMap<String, f32>>,
}

/// In Latin script, and with more English function words than any other language's.
pub fn is_english(text: &str) -> bool {
    let text = clip(text, 2_000);
    let letters = || text.chars().filter(|letter| letter.is_alphabetic());
    2 * letters().filter(char::is_ascii).count() >= letters().count()
        && Language::by_votes(&fold(text), 1).code == "en"
}

impl Language {
    /// The language whose function words `text` uses most; English when it has next to none.
    pub fn of(text: &str) -> &'static Self {
        Self::of_folded(&fold(text))
    }

    pub(super) fn of_folded(text: &str) -> &'static Self {
        Self::by_votes(text, 2)
    }

    fn by_votes(folded: &str, head_start_of_english: usize) -> &'static Self {
        let mut votes = vec![0; LANGUAGES.len()];
        votes[0] = head_start_of_english;
        for word in split_words(folded).filter(|word| word.len() > 1) {
            let mut places = SPOKEN_IN.get(word).copied().unwrap_or_default();
            while places != 0 {
                votes[places.trailing_zeros() as usize] += 1;
                places &= places - 1;
            }
        }
        let winner = (0..votes.len()).rev().max_by_key(|&place| votes[place]);
        &LANGUAGES[winner.unwrap_or_default()]
    }

    fn new(code: &'static str, lines: Vec<&'static str>) -> Self {
        let (name, algorithm) = match code {
            "en" => Some(("English", Algorithm::English)),
            "de" => Some(("German", Algorithm::German)),
            "fr" => Some(("French", Algorithm::French)),
            "es" => Some(("Spanish", Algorithm::Spanish)),
            "pt" => Some(("Portuguese", Algorithm::Portuguese)),
            "it" => Some(("Italian", Algorithm::Italian)),
            "nl" => Some(("Dutch", Algorithm::Dutch)),
            "ro" => Some(("Romanian", Algorithm::Romanian)),
            _ => None,
        }
        .unzip();
        let common_words: Vec<&str> = lines.into_iter().flat_map(str::split_whitespace).collect();
        Self {
            code,
            name,
            stemmer: algorithm.map(Stemmer::create),
            function_words: common_words.iter().take(FUNCTION_WORDS).map(|w| fold(w)).collect(),
            common_words,
            weights: OnceLock::new(),
        }
    }

    pub fn capitalises_nouns(&self) -> bool {
        self.code == "de"
    }

    /// The stem of a folded word and its weight, up to 1. `None` for a word that says nothing.
    pub fn weigh(&self, word: &str) -> Option<(Key, f32)> {
        let is_empty = word.len() < 2
            || word.starts_with(|c: char| c.is_ascii_digit())
            || self.function_words.contains(word)
            || LANGUAGES[0].function_words.contains(word);
        if is_empty {
            return None;
        }
        let stem = self.stem(word);
        let weight = self.weights().get(&stem).copied().unwrap_or(1.0);
        (weight > 0.0).then(|| (Key::of_stem(&stem), weight))
    }

    /// Cutting the stem short joins what a stemmer leaves apart, and stands in for a missing one.
    fn stem(&self, word: &str) -> String {
        let Some(stemmer) = &self.stemmer else {
            return clip(word, 6).to_owned();
        };
        let masculine = (FEMININE_ENDINGS.iter()).filter(|(code, ..)| *code == self.code).find_map(
            |(_, feminine, ending)| Some([word.strip_suffix(feminine)?, ending].concat()),
        );
        clip(&stemmer.stem(masculine.as_deref().unwrap_or(word)), 8).to_owned()
    }

    fn weights(&self) -> &HashMap<String, f32> {
        self.weights.get_or_init(|| {
            let rarity = |rank: usize| (rank as f32 / FUNCTION_WORDS as f32).ln();
            let rarest = rarity(self.common_words.len());
            let mut weights = HashMap::new();
            for (rank, word) in self.common_words.iter().enumerate().skip(FUNCTION_WORDS) {
                let weight = LEAST_WEIGHT + (1.0 - LEAST_WEIGHT) * rarity(rank) / rarest;
                weights.entry(self.stem(&fold(word))).or_insert(weight);
            }
            let filler = if self.code == "en" { Cue::Filler } else { Cue::FillerInOtherLanguages };
            weights.extend(phrases(filler).map(|word| (self.stem(word), 0.0)));
            weights
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_language_shows_in_its_function_words() {
        assert_eq!(Language::of("Wir suchen dich für die Pflege und den Dienst").code, "de");
        assert_eq!(Language::of("Szukamy osoby, która jest gotowa na to, co się da").code, "pl");
        assert_eq!(Language::of("Rust, SQL, Rio de Janeiro").code, "en");
        assert!(is_english("Rust, SQL") && !is_english("东京大学毕业，担任软件工程师, Rust"));
    }

    #[test]
    fn rare_words_weigh_more_and_filler_nothing() {
        let weight = |word| Language::of("").weigh(word).map(|(_, weight)| weight);
        assert!(weight("tracheostomy") > weight("patient"));
        assert!(weight("patient") > weight("team"));
        assert_eq!([weight("the"), weight("proficiency"), weight("2019")], [None; 3]);
    }
}
