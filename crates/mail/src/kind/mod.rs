//! Which kind of message this is, by the weights of its words.
//!
//! Politeness is the difficulty: a rejection opens with thanks for applying, and a confirmation
//! speaks of interviews to come. Stock phrases settle much of it, but people write in their own
//! words. So each word, pair of words and stock phrase has a weight for each kind, which
//! `training.rs` learns from labelled examples.

#[cfg(test)]
mod training;

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use jobwire_protocol::MailChange;
use jobwire_text::{clip, sentences, split_words};
use serde::{Deserialize, Serialize};

use crate::cues::{cue, plain, states};

const REJECTED: Kind = Kind::Change(MailChange::Rejected);
const KINDS: [Kind; 7] = [
    Kind::Unrelated,
    Kind::NoNews,
    Kind::Change(MailChange::Received),
    REJECTED,
    Kind::Change(MailChange::Assessment),
    Kind::Change(MailChange::Interview),
    Kind::Change(MailChange::Offer),
];
/// The sections of `cues.txt` that count only outside a condition, and those that always do.
const STATEMENTS: [&str; 8] =
    ["thanks", "received", "rejected", "assessment", "interview", "offer", "later", "new_time"];
const TOPICS: [&str; 5] =
    ["hiring", "job", "own_application", "other_application", "advertisement"];
/// A stock phrase is surer than any word, so it learns as fast as this many.
const STATEMENT_COUNTS_TIMES: usize = 6;
/// So many letters stand for a word, whatever its ending and language.
const STEM: usize = 6;

/// The lead of the right kind that training aims at.
const MARGIN: i32 = 100;
/// Over `Unrelated`.
const SURE_LEAD: i32 = 120;
const DOUBTFUL_LEAD: i32 = -120;
/// Added for a kind whose stock phrase is there, so that only much else outweighs it.
const STOCK_PHRASE: i32 = 150;

type Weights = [i32; KINDS.len()];

static WEIGHTS: LazyLock<HashMap<&str, Weights>> = LazyLock::new(|| {
    let row = |line: &'static str| {
        let (feature, weights) = line.split_once('\t')?;
        let weights = Vec::from_iter(weights.split(' ').filter_map(|it| it.parse().ok()));
        Some((feature, weights.try_into().ok()?))
    };
    include_str!("weights.tsv").lines().filter_map(row).collect()
});

#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    Unrelated,
    /// About an application, which stays where it is.
    NoNews,
    Change(MailChange),
}

/// A message's sentences, and last its subject.
pub struct Wording<'a> {
    pub sentences: Vec<Sentence<'a>>,
}

pub struct Sentence<'a> {
    pub text: &'a str,
    pub plain: String,
    features: Vec<String>,
}

/// How far its words say that it is about an application of the reader's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Relation {
    None,
    Doubtful,
    #[default]
    Likely,
    Sure,
}

pub struct Verdict<'a> {
    /// If it is about an application at all.
    pub change: Option<MailChange>,
    /// The first that says it in a stock phrase, or else the one that speaks most for it.
    pub sentence: &'a str,
    pub relation: Relation,
}

impl Kind {
    fn change(self) -> Option<MailChange> {
        match self {
            Self::Change(change) => Some(change),
            _ => None,
        }
    }
}

impl<'a> Wording<'a> {
    pub fn of(subject: &'a str, text: &'a str) -> Self {
        let mut subject = Sentence::of(subject);
        let marked = Vec::from_iter(subject.features.iter().map(|it| format!("subject:{it}")));
        subject.features.extend(marked);
        Self { sentences: sentences(text).map(Sentence::of).chain([subject]).collect() }
    }

    /// Each counts once.
    fn features(&self) -> BTreeSet<&str> {
        let all = self.sentences.iter().flat_map(|it| &it.features).map(String::as_str);
        all.chain(["[any]"]).collect()
    }

    pub fn judge(&self) -> Verdict<'a> {
        let stating = |kind: Kind| {
            let name = kind.change()?.as_str();
            self.sentences.iter().find(|it| states(&it.plain, name))
        };
        let scores = sum(self.features());
        let merit =
            |at: &usize| scores[*at] + STOCK_PHRASE * i32::from(stating(KINDS[*at]).is_some());
        // Formal politeness alone adds up to a rejection, so one sentence must say it.
        let says_no = |at: usize| {
            self.sentences.iter().any(|it| {
                let own = it.weights();
                own.iter()
                    .enumerate()
                    .all(|(other, weight)| other == at || own[at] - weight >= MARGIN)
            })
        };
        let is_possible =
            |at: &usize| KINDS[*at] != REJECTED || stating(REJECTED).is_some() || says_no(*at);
        let best = (1..KINDS.len()).rev().filter(is_possible).max_by_key(merit).unwrap_or_default();
        let weight = |it: &&Sentence| it.weights()[best];
        let telling = stating(KINDS[best]).or_else(|| self.sentences.iter().max_by_key(weight));
        Verdict {
            change: KINDS[best].change(),
            sentence: telling.map_or("", |it| it.text),
            relation: match scores[1..].iter().fold(i32::MIN, |most, it| most.max(*it)) - scores[0]
            {
                ..DOUBTFUL_LEAD => Relation::None,
                DOUBTFUL_LEAD..0 => Relation::Doubtful,
                0..SURE_LEAD => Relation::Likely,
                SURE_LEAD.. => Relation::Sure,
            },
        }
    }
}

impl<'a> Sentence<'a> {
    fn weights(&self) -> Weights {
        sum(self.features.iter().map(String::as_str))
    }

    fn of(text: &'a str) -> Self {
        let plain = plain(text);
        // What follows "if" may never happen, so it counts apart.
        let (firm, hedged) =
            plain.split_at(cue("hedge").find(&plain).map_or(plain.len(), |it| it.start()));
        let mut features = stems_and_pairs(firm);
        features.extend(stems_and_pairs(hedged).into_iter().map(|it| format!("if:{it}")));
        for name in STATEMENTS.iter().filter(|name| states(&plain, name)) {
            features.extend((0..STATEMENT_COUNTS_TIMES).map(|copy| format!("[{name}]{copy}")));
        }
        let topics = TOPICS.iter().filter(|name| cue(name).is_match(&plain));
        features.extend(topics.map(|name| format!("[{name}]")));
        features.extend(plain.ends_with('?').then(|| "[question]".to_owned()));
        Self { text, plain, features }
    }
}

fn stems_and_pairs(text: &str) -> Vec<String> {
    let stem = |word| {
        if str::starts_with(word, |it: char| it.is_ascii_digit()) { "0" } else { clip(word, STEM) }
    };
    let stems = Vec::from_iter(split_words(text).map(stem));
    let pairs = stems.windows(2).map(|pair| pair.join(" "));
    stems.iter().map(|it| (*it).to_owned()).chain(pairs).collect()
}

fn sum<'a>(features: impl IntoIterator<Item = &'a str>) -> Weights {
    let rows = features.into_iter().filter_map(|feature| WEIGHTS.get(feature));
    rows.fold(Weights::default(), |sum, row| std::array::from_fn(|at| sum[at] + row[at]))
}
