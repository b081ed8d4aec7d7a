//! One line of text, read once into the terms and skills that scores compare.

use std::cell::RefCell;
use std::ops::Range;

use compact_str::CompactString;
use foldhash::HashMap;
use jobwire_text::{Word, words_of};

use super::fields::{self, Field};
use super::keys::Key;
use super::language::Language;
use super::skills::{self, Kind, Mention, Skill};

const MOST_REMEMBERED: usize = 28_000;

thread_local! {
    /// By language. Stemming is slow, and texts use the same few thousand words.
    static KNOWN: RefCell<HashMap<&'static str, HashMap<CompactString, Sense>>> = RefCell::default();
}

/// What the tables say of one word.
#[derive(Clone, Copy)]
struct Sense {
    stem: Option<(Key, f32)>,
    field: Option<Field>,
    may_open_a_skill: bool,
}

impl Sense {
    fn of(word: &str, language: &Language) -> Self {
        Self {
            stem: language.weigh(word),
            field: fields::of_word(word),
            may_open_a_skill: skills::spellings_from(word).next().is_some(),
        }
    }

    fn of_each(words: &[Word], language: &Language) -> Vec<Self> {
        KNOWN.with_borrow_mut(|known| {
            let known = known.entry(language.code).or_default();
            let sense = |Word { folded, .. }: &Word| {
                known.get(folded).copied().unwrap_or_else(|| {
                    if known.len() == MOST_REMEMBERED {
                        known.clear();
                    }
                    *known.entry(folded.clone()).or_insert(Self::of(folded, language))
                })
            };
            words.iter().map(sense).collect()
        })
    }
}

/// A word that means something.
#[derive(Debug, Clone)]
pub struct Term {
    pub key: Key,
    pub weight: f32,
    pub span: Range<usize>,
    /// It is in one phrase with the term before.
    pub follows: bool,
}

pub struct Passage {
    pub terms: Vec<Term>,
    pub mentions: Vec<Mention>,
    pub fields: Vec<Field>,
}

impl Passage {
    pub fn read(text: &str, language: &Language) -> Self {
        let words = words_of(text);
        let senses = Sense::of_each(&words, language);
        let mut terms = Vec::with_capacity(words.len());
        let mut follows = false;
        for (word, sense) in words.iter().zip(&senses) {
            follows &= word.joined;
            if let Some((key, weight)) = sense.stem {
                let span = word.span.clone();
                terms.push(Term { key, weight, span, follows });
                follows = true;
            }
        }
        Self {
            terms,
            mentions: skills::mentions(text, &words, |at| senses[at].may_open_a_skill),
            fields: senses.iter().filter_map(|sense| sense.field).collect(),
        }
    }

    /// Each skill named, and each broader one that it proves.
    pub fn proven_skills(&self) -> impl Iterator<Item = Skill> {
        self.mentions.iter().flat_map(|mention| mention.skill.with_broader())
    }

    /// All that a requirement can find here.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.terms.iter().map(|term| term.key).chain(self.proven_skills().map(Key::of_skill))
    }
}

/// A skill's weight, on the scale on which the rarest word weighs 1.
pub fn weight_of(skill: Skill) -> f32 {
    match skill.kind() {
        Kind::Tool | Kind::Credential | Kind::Language => 2.0,
        Kind::Practice => 1.5,
        Kind::Soft => 0.7,
    }
}
