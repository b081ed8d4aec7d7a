//! Finds skills in text, by any of their spellings.
//!
//! The vocabulary is `tables/skills.txt`, with more from O*NET in `tables/onet_skills.txt`.
//! A name that is also an ordinary word (Go, Excel, Swift)
//! counts only where its capitals or its neighbours show that the skill is meant.

use std::ops::Range;
use std::sync::LazyLock;

use compact_str::CompactString;
use foldhash::HashMap;
use jobwire_text::lexicon::sections;
use jobwire_text::{Word, words_of};

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    Vocabulary::parse(concat!(
        include_str!("tables/skills.txt"),
        include_str!("tables/onet_skills.txt")
    ))
});

/// Words that, just before or after a name such as `Go`, show that it is a skill.
const CUES_BEFORE: [&str; 6] = ["in", "with", "using", "used", "of", "on"];
const CUES_AFTER: [&str; 12] = [
    "developer",
    "development",
    "engineer",
    "programming",
    "programmer",
    "language",
    "experience",
    "service",
    "microservice",
    "backend",
    "code",
    "package",
];

/// One entry of the vocabulary.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub struct Skill(u16);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// A programming language, framework, product or standard.
    Tool,
    Credential,
    /// A human language.
    Language,
    /// A field or technique, such as wound care or forecasting.
    Practice,
    Soft,
}

impl Skill {
    /// The form to show.
    pub fn name(self) -> &'static str {
        self.entry().name
    }

    /// A language, framework, tool, platform, licence, certificate or human language.
    pub fn is_concrete(self) -> bool {
        matches!(self.kind(), Kind::Tool | Kind::Credential | Kind::Language)
    }

    /// Something that one works with, as a licence or a human language is not.
    pub fn is_credential(self) -> bool {
        self.kind() == Kind::Credential
    }

    pub fn is_language(self) -> bool {
        self.kind() == Kind::Language
    }

    pub fn is_tool(self) -> bool {
        self.kind() == Kind::Tool
    }

    /// Its name is more often an ordinary word or a letter, as `Go`, `R` and `C` are.
    pub fn has_vague_name(self) -> bool {
        self.name().len() <= 2 && self.name().chars().all(char::is_alphabetic) && self.is_tool()
    }

    /// This skill and all that it proves: PostgreSQL proves SQL.
    pub fn with_broader(self) -> Vec<Skill> {
        let broader = self.entry().broader.iter().flat_map(|skill| skill.with_broader());
        std::iter::once(self).chain(broader).collect()
    }

    pub(super) fn kind(self) -> Kind {
        self.entry().kind
    }

    fn entry(self) -> &'static Entry {
        &VOCABULARY.entries[usize::from(self.0)]
    }
}

/// The distinct skills that `text` names, in order of appearance.
pub fn find(text: &str) -> Vec<Skill> {
    let mut skills = Vec::new();
    for Mention { skill, .. } in mentions(text, &words_of(text), |_| true) {
        if !skills.contains(&skill) {
            skills.push(skill);
        }
    }
    skills
}

/// The skill of which `name` is a whole spelling, in any case.
pub fn named(name: &str) -> Option<Skill> {
    let words = words_of(name);
    let first = &words.first()?.folded;
    let whole = spellings_from(first)
        .find(|s| s.words[0] == *first && s.words.len() == words.len() && s.starts(&words));
    whole.map(|spelling| spelling.skill)
}

/// A skill, and the bytes of the text that name it.
#[derive(Debug, Clone)]
pub(super) struct Mention {
    pub skill: Skill,
    pub span: Range<usize>,
}

/// Those that open with a folded word, or with its singular.
pub(super) fn spellings_from(word: &str) -> impl Iterator<Item = &'static Spelling> + use<> {
    VOCABULARY.by_first_word.get(word).into_iter().flatten()
}

/// Every naming of a skill, in order. The longest spelling wins: React Native is not React. Only the
/// places among `words` that `may_open` accepts are looked up.
pub(super) fn mentions(
    text: &str,
    words: &[Word],
    may_open: impl Fn(usize) -> bool,
) -> Vec<Mention> {
    let mut found: Vec<(&Spelling, Range<usize>)> = Vec::new();
    let mut next = 0;
    while let Some(at) = (next..words.len()).find(|at| may_open(*at)) {
        let first = &words[at];
        let longest = spellings_from(&first.folded)
            .filter(|spelling| spelling.starts(&words[at..]))
            .max_by_key(|spelling| (spelling.words.len(), spelling.words[0].len()));
        next = at + longest.map_or(1, |spelling| spelling.words.len());
        if let Some(spelling) = longest {
            found.push((spelling, first.span.start..words[next - 1].span.end));
        }
    }
    let listed = |left: usize| {
        let pair = found.get(left).zip(found.get(left + 1));
        pair.is_some_and(|((a, first), (b, second))| {
            a.skill.is_concrete()
                && b.skill.is_concrete()
                && is_list_gap(&text[first.end..second.start])
        })
    };
    (found.iter().enumerate())
        .filter(|(at, (spelling, span))| {
            spelling.is_meant(text, span, || listed(*at) || at.checked_sub(1).is_some_and(listed))
        })
        .map(|(_, (spelling, span))| Mention { skill: spelling.skill, span: span.clone() })
        .collect()
}

fn is_list_gap(gap: &str) -> bool {
    let joiner = gap.trim_matches(|c: char| c.is_whitespace() || ",;/|·•&()".contains(c));
    matches!(joiner, "" | "and" | "or" | "and/or") && gap != " "
}

#[derive(Clone, Copy, PartialEq)]
enum Ambiguity {
    None,
    NeedsCapitals,
    NeedsContext,
}

#[derive(Clone)]
pub(super) struct Spelling {
    skill: Skill,
    written: &'static str,
    words: Vec<CompactString>,
    /// Of its second word. It quickly tells apart the many that share their first.
    second_initial: Option<u8>,
    ambiguity: Ambiguity,
}

impl Spelling {
    fn starts(&self, words: &[Word]) -> bool {
        let last = self.words.len() - 1;
        words.len() > last
            && self
                .second_initial
                .is_none_or(|initial| words[1].folded.as_bytes().first() == Some(&initial))
            && self.words.iter().zip(words).enumerate().all(|(at, (key, word))| {
                let plural = at == last && word.folded.strip_suffix('s') == Some(key);
                (at == 0 || word.joined) && (word.folded == *key || plural)
            })
    }

    fn is_meant(&self, text: &str, span: &Range<usize>, is_listed: impl Fn() -> bool) -> bool {
        if self.ambiguity == Ambiguity::None {
            return true;
        }
        let (before, written, after) =
            (&text[..span.start], &text[span.clone()], &text[span.end..]);
        let is_acronym = self.written.len() > 1 && !self.written.contains(char::is_lowercase);
        let exact = written == self.written
            || (is_acronym && written.strip_suffix('s') == Some(self.written));
        let (left, right) = (before.trim_end_matches(' '), after.trim_start_matches(' '));
        let ends_item = !right.starts_with(char::is_alphanumeric)
            || right.starts_with("and ")
            || right.starts_with("or ");
        let starts_item = !left.ends_with(char::is_alphanumeric)
            || ["and", "or"]
                .iter()
                .chain(&CUES_BEFORE)
                .any(|word| left.rsplit(' ').next() == Some(word));
        // C-suite, R&D, Go-live, Jane R. Doe
        let is_fragment = self.ambiguity == Ambiguity::NeedsContext
            && (after.starts_with(['-', '&', '\'', '’']) || before.ends_with(['-', '&', '.']));
        if is_fragment || (!exact && written.len() != self.written.len()) {
            return false;
        }
        if (exact || (ends_item && starts_item)) && is_listed() {
            return true;
        }
        let cue_after = right.split(|c: char| !c.is_alphabetic()).next().is_some_and(|word| {
            CUES_AFTER.iter().any(|cue| cue.eq_ignore_ascii_case(word.trim_end_matches('s')))
        });
        let mid_sentence = left.ends_with(|c: char| c.is_alphanumeric() || ",(/".contains(c));
        if self.ambiguity == Ambiguity::NeedsCapitals {
            let is_verb = ["at ", "in ", "to ", "under "].iter().any(|w| right.starts_with(w))
                || (!ends_item && right.starts_with(char::is_lowercase) && !cue_after);
            return exact && (is_acronym || mid_sentence || !is_verb);
        }
        let cue_before = left.rsplit(' ').next().is_some_and(|word| CUES_BEFORE.contains(&word));
        let starts_name = right.starts_with(|c: char| c.is_uppercase() || c.is_numeric());
        let is_item = !left.ends_with(char::is_alphanumeric)
            && (right.is_empty() || right.starts_with([',', ';', '|', '(', '\n', '\r']));
        exact && (cue_after || is_item || (cue_before && !starts_name))
    }
}

struct Entry {
    name: &'static str,
    kind: Kind,
    broader: Vec<Skill>,
}

#[derive(Default)]
struct Vocabulary {
    entries: Vec<Entry>,
    by_first_word: HashMap<CompactString, Vec<Spelling>>,
}

impl Vocabulary {
    fn parse(table: &'static str) -> Self {
        let mut vocabulary = Self::default();
        let mut broader_names = Vec::new();
        for (section, lines) in sections(table) {
            let kind = match section {
                "tool" => Kind::Tool,
                "credential" => Kind::Credential,
                "language" => Kind::Language,
                "soft" => Kind::Soft,
                _ => Kind::Practice,
            };
            for line in lines {
                let (spellings, broader) = line.split_once(" > ").unwrap_or((line, ""));
                vocabulary.add(spellings, kind);
                broader_names.push(broader);
            }
        }
        let by_name: HashMap<_, _> =
            vocabulary.entries.iter().zip(0..).map(|(entry, id)| (entry.name, Skill(id))).collect();
        for (entry, names) in vocabulary.entries.iter_mut().zip(broader_names) {
            entry.broader = names.split_terminator(", ").map(|name| by_name[name]).collect();
        }
        vocabulary
    }

    fn add(&mut self, spellings: &'static str, kind: Kind) {
        let skill = Skill(self.entries.len() as u16);
        for (at, marked) in spellings.split(" | ").enumerate() {
            let (ambiguity, written) = match marked.split_at_checked(1) {
                Some(("^", written)) => (Ambiguity::NeedsCapitals, written),
                Some(("?", written)) => (Ambiguity::NeedsContext, written),
                _ => (Ambiguity::None, marked),
            };
            if at == 0 {
                self.entries.push(Entry { name: written, kind, broader: Vec::new() });
            }
            let words: Vec<CompactString> =
                words_of(written).into_iter().map(|word| word.folded).collect();
            let second_initial = words.get(1).and_then(|word| word.bytes().next());
            let spelling = Spelling { skill, written, words, second_initial, ambiguity };
            // Only a spelling's last word may be in the plural.
            let plural = (spelling.words.len() == 1).then(|| spelling.words[0].clone() + "s");
            for first in plural.into_iter().chain([spelling.words[0].clone()]) {
                self.by_first_word.entry(first).or_default().push(spelling.clone());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> Vec<&'static str> {
        find(text).into_iter().map(Skill::name).collect()
    }

    #[test]
    fn synonyms_are_one_skill_in_order_of_appearance() {
        assert_eq!(names("K8s, Postgres and kubernetes"), ["Kubernetes", "PostgreSQL"]);
        assert_eq!(names("ICU; Basic Life Support (BLS)"), ["Critical care", "BLS"]);
        assert_eq!(names("Health & Safety"), names("health and safety"));
    }

    #[test]
    fn the_longest_spelling_wins_within_a_phrase() {
        assert_eq!(names("React Native"), ["React Native"]);
        assert_eq!(names("C/C++, C# and ASP.NET"), ["C", "C++", "C#", "ASP.NET"]);
        assert!(names("Fixed the machine. Learning fast.").is_empty());
    }

    #[test]
    fn ordinary_words_are_not_skills() {
        for text in [
            "Go above and beyond, and excel at what you do.",
            "Excel in a busy clinic. Swift action will spark joy.",
            "Our R&D group reports to the C-suite after a Series C round.",
            "Dana R. Whitlock started in Spring 2021.",
            "You polish the rest and react to rust.",
        ] {
            assert_eq!(names(text), [""; 0], "{text}");
        }
    }

    #[test]
    fn ambiguous_names_count_in_context() {
        assert_eq!(names("Wrote the scheduler in Go."), ["Go"]);
        assert_eq!(names("python, go, rust"), ["Python", "Go", "Rust"]);
        assert_eq!(names("Built Excel models"), ["Excel"]);
        assert_eq!(names("Rust Engineer"), ["Rust"]);
        assert_eq!(names("R"), ["R"]);
    }

    #[test]
    fn every_entry_is_found_by_its_own_name() {
        assert!(VOCABULARY.entries.len() > 1000);
        for entry in &VOCABULARY.entries {
            assert_eq!(names(entry.name), [entry.name]);
        }
    }

    #[test]
    fn a_skill_proves_the_broader_ones() {
        let proven = find("Next.js")[0].with_broader();
        assert_eq!(proven[..3], find("Next.js, React, JavaScript"));
        assert_eq!(names("OpenTofu, QBO"), ["Terraform", "QuickBooks"]);
    }
}
