//! Finds what looks like a way to reach a person.
//!
//! Rules run in order, and each sees only what no earlier one has claimed. So the digits of a link
//! are never a phone number, and the host of an email address is never a site.

use std::ops::Range;
use std::sync::LazyLock;

use jobwire_text::pattern;
use regex::Regex;

use super::{addresses, links, phones};

const ID: &str = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";

static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let first = [Box::new(links::web_addresses) as Rule, email(), rule(ID, |_| None)];
    let others = [links::rules(), addresses::rules(), phones::rules()];
    first.into_iter().chain(others.into_iter().flatten()).collect()
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Email,
    Phone,
    Address,
    /// A person's page or handle on a network.
    Profile,
    /// Any other.
    Link,
}

pub struct Detail<'a> {
    pub kind: Kind,
    pub start: usize,
    pub text: &'a str,
}

/// A stretch of text, and what it is. None if it only resembles a detail.
pub type Claim = (Range<usize>, Option<Kind>);
/// Gives its claims in order, without overlaps.
pub type Rule = Box<dyn Fn(&str) -> Vec<Claim> + Send + Sync>;

/// A pattern's match, between the text on either side.
pub struct Found<'a> {
    pub before: &'a str,
    pub text: &'a str,
    pub after: &'a str,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Email, Self::Phone, Self::Address, Self::Profile, Self::Link];

    /// What stands in a detail's place.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Email => "(email removed)",
            Self::Phone => "(phone removed)",
            Self::Address => "(address removed)",
            Self::Profile | Self::Link => "(link removed)",
        }
    }
}

/// In the order of the text.
pub fn find(text: &str) -> Vec<Detail<'_>> {
    let mut details = Vec::new();
    let mut unclaimed = vec![(0, text)];
    for rule in RULES.iter() {
        for (offset, part) in std::mem::take(&mut unclaimed) {
            let mut from = 0;
            for (Range { start, end }, kind) in rule(part) {
                unclaimed.push((offset + from, &part[from..start]));
                let text = &part[start..end];
                details.extend(kind.map(|kind| Detail { kind, start: offset + start, text }));
                from = end;
            }
            unclaimed.push((offset + from, &part[from..]));
        }
        unclaimed.retain(|(_, part)| !part.is_empty());
    }
    details.sort_by_key(|detail| detail.start);
    details
}

pub fn ids(text: &str) -> impl Iterator<Item = &str> {
    static IDS: LazyLock<Regex> = LazyLock::new(|| pattern(ID));
    IDS.find_iter(text).map(|id| id.as_str())
}

/// Claims each match of `source`, or only its group `detail` if it has one.
pub fn rule(source: &str, judge: fn(&Found) -> Option<Kind>) -> Rule {
    const CONTEXT: usize = 40;
    let regex = pattern(source);
    Box::new(move |text| {
        let claim = |Range { start, end }: Range<usize>| {
            let before = &text[text.floor_char_boundary(start.saturating_sub(CONTEXT))..start];
            let after = &text[end..text.floor_char_boundary(end + CONTEXT)];
            (start..end, judge(&Found { before, text: &text[start..end], after }))
        };
        let matches = regex.captures_iter(text);
        matches.map(|all| claim(all.name("detail").unwrap_or(all.get_match()).range())).collect()
    })
}

/// Also as people disguise one. A backslash is Markdown's, before a bracket.
fn email() -> Rule {
    let at = r"(?:[@＠] ?| @ | ?\\?[\[(](?i:at)\\?[\])] ?)";
    let dot = r"(?:\.| ?\\?[\[(](?i:dot)\\?[\])] ?)";
    let written = format!(r"[\w.+'%-]+{at}[\w-]+(?:{dot}[\w-]+)*{dot}\p{{L}}{{2,}}");
    let spoken = r"[\w.+-]+ (?i:at) [\w-]+(?: (?i:dot) [\w-]+)+";
    rule(&format!("{written}|{spoken}"), |_| Some(Kind::Email))
}
