//! The line of work that a word belongs to, from `tables/fields.txt`.
//!
//! This is what tells a neighbouring trade from an unrelated one when few words are shared, and
//! what a resume and a posting in different languages still have in common.

use std::sync::LazyLock;

use foldhash::HashMap;
use jobwire_text::lexicon::sections;

pub const COUNT: usize = 25;

/// A place in the table, below [`COUNT`].
pub type Field = u8;

#[derive(Default)]
struct Lexicon {
    whole_words: HashMap<&'static str, Field>,
    beginnings: HashMap<&'static str, Field>,
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut lexicon = Lexicon::default();
    let table = sections(include_str!("tables/fields.txt"));
    assert_eq!(table.len(), COUNT, "`COUNT` must follow the table");
    for ((_, lines), field) in table.into_iter().zip(0..) {
        for entry in lines.into_iter().flat_map(str::split_whitespace) {
            match entry.strip_suffix('.') {
                Some(word) => lexicon.whole_words.insert(word, field),
                None => lexicon.beginnings.insert(entry, field),
            };
        }
    }
    lexicon
});

/// The field of a folded word. The longest beginning wins: an electrician builds.
pub fn of_word(word: &str) -> Option<Field> {
    let mut beginnings = (3..=word.len().min(16)).rev().filter_map(|end| word.get(..end));
    (LEXICON.whole_words.get(word))
        .or_else(|| beginnings.find_map(|beginning| LEXICON.beginnings.get(beginning)))
        .copied()
}
