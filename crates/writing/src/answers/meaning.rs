//! What a question asks, apart from its wording.
//!
//! Synonyms are merged and plain words dropped, but every other word counts. So "not", "current",
//! a currency or a city keeps two questions apart, at the price of asking the user once more.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use jobwire_text as text;

use crate::lexicon::Lexicon;
use crate::prose::stem;

static WORDS: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::new(include_str!("questions.txt")));

/// Their answers are the same whoever asks, even when the question says "us".
const PORTABLE: [&str; 4] = ["salary", "start", "notice", "heard"];

/// A test of whether a question asks the same as one of `known`, which are read only once.
pub fn is_among(known: impl IntoIterator<Item = impl AsRef<str>>) -> impl Fn(&str) -> bool {
    let known: Vec<Meaning> = known.into_iter().map(|it| Meaning::of(it.as_ref(), "")).collect();
    move |question| {
        let meaning = Meaning::of(question, "");
        known.iter().any(|other| other.is_same(&meaning))
    }
}

#[derive(Debug)]
pub struct Meaning {
    words: Vec<String>,
    classes: BTreeSet<&'static str>,
    /// In order: "Python over Java" is not "Java over Python".
    others: Vec<String>,
    pub names_the_employer: bool,
    points_at_the_role: bool,
}

impl Meaning {
    /// The name of `employer` means the same as "us".
    pub fn of(question: &str, employer: &str) -> Self {
        // The country must not read as the pronoun.
        let mut words = text::words(&question.replace("US", "USA"));
        let names_the_employer = replace_name(&mut words, &text::words(employer).concat());
        let mut classes = BTreeSet::new();
        let mut others = Vec::new();
        for tag in WORDS.tag(&words) {
            match tag.class {
                Some("plain") => {}
                Some(class) => classes.extend([class]),
                None => others.push(stem(&words[tag.words.start])),
            }
        }
        others.extend(question.matches(['$', '€', '£', '¥', '₹']).map(str::to_owned));
        if classes.contains("pay") && (classes.contains("hope") || classes.contains("want")) {
            classes.retain(|class| !matches!(*class, "pay" | "hope" | "want"));
            classes.insert("salary");
        }
        let is_portable = PORTABLE.iter().any(|class| classes.contains(class));
        if is_portable {
            classes.retain(|class| !matches!(*class, "employer" | "work"));
        }
        let is_why = others == ["whi"];
        if is_why {
            classes.retain(|class| !matches!(*class, "want" | "work"));
        }
        let says_this = words.iter().any(|word| matches!(word.as_str(), "this" | "above"));
        let is_general = is_portable || classes.contains("relocate") && others.is_empty();
        let points_at_the_role = (says_this || is_why) && !is_general;
        Self { words, classes, others, names_the_employer, points_at_the_role }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        let has_content = !self.classes.is_empty() || !self.others.is_empty();
        self.words == other.words && !self.words.is_empty()
            || has_content && self.classes == other.classes && self.others == other.others
    }

    /// Its answer would be another one at another employer.
    pub fn depends_on_the_employer(&self) -> bool {
        self.classes.contains("employer") || self.points_at_the_role
    }

    /// The one thing that it asks for, such as `email`.
    pub fn field(&self) -> Option<&'static str> {
        let mut classes = self.classes.iter().copied();
        match self.others.as_slice() {
            [] if self.points_at_the_role && self.classes.contains("years") => None,
            [] => classes.next().filter(|_| classes.next().is_none()),
            [why] if why == "whi" && classes.all(|class| class == "employer") => Some("why"),
            _ => None,
        }
    }
}

/// `name` has no spaces, so that the slug "harborlight" finds "Harbor Light".
fn replace_name(words: &mut Vec<String>, name: &str) -> bool {
    let mut runs =
        (0..words.len()).flat_map(|start| (start + 1..start + 7).map(move |end| start..end));
    let found = runs.find(|run| words.get(run.clone()).is_some_and(|run| run.concat() == name));
    found.map(|run| drop(words.splice(run, ["here".to_owned()]))).is_some()
}
