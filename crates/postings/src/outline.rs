//! A posting's headings, list items and paragraphs, each with the section that it stands in. Its
//! facts, its requirements and its page all rest on this one outline.

use std::ops::Range;
use std::sync::LazyLock;

use jobwire_text::layout::{self, Block, Kind};
use jobwire_text::lexicon::{Lexicon, Spelling};
use jobwire_text::{pieces, words};
use serde::Deserialize;

/// Twice as many where it is set apart or ends in a colon.
const LONGEST_HEADING_WORDS: usize = 10;
/// Of a line that has nothing but its words to make it a heading.
const LONGEST_LABEL_WORDS: usize = 5;

static HEADINGS: LazyLock<Lexicon<Section>> =
    LazyLock::new(|| Lexicon::parse(Spelling::Words, include_str!("headings.txt")));

/// What a heading announces. Where it names several, the earliest variant wins: "Preferred
/// qualifications" are wishes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Section {
    Exclusions,
    /// How to apply, where and when the work is done, and legal notices.
    Formalities,
    /// Requirements and wishes in one list.
    Mixed,
    Wishes,
    Benefits,
    Requirements,
    Duties,
    Company,
    /// Under no heading that we know: often the introduction.
    Other,
}

impl Section {
    pub fn is_asking(self) -> bool {
        matches!(self, Self::Mixed | Self::Wishes | Self::Requirements)
    }

    /// The section that the words of a heading or a label name.
    pub fn named_by(heading: &str) -> Option<Self> {
        let named = HEADINGS.known(heading).into_iter().min().filter(|it| *it != Self::Other);
        let opens =
            |word: &str| heading.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
        let is_about = opens("about ") || opens("why ");
        named.or(is_about.then_some(Self::Company))
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Part<'a> {
    pub text: &'a str,
    pub kind: Kind,
    /// For a heading, the section that it opens.
    pub section: Section,
}

/// A description that is tidied and outlined once, for all who read it.
pub struct Outline {
    pub tidy: String,
    parts: Vec<(Range<usize>, Kind, Section)>,
}

impl Outline {
    pub fn of(description: &str) -> Self {
        let tidy = layout::tidy(description);
        let placed = |Part { text, kind, section }| {
            let start = text.as_ptr().addr() - tidy.as_ptr().addr();
            (start..start + text.len(), kind, section)
        };
        Self { parts: outline(&tidy).into_iter().map(placed).collect(), tidy }
    }

    pub fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        self.parts.iter().cloned().map(|(bytes, kind, section)| Part {
            text: &self.tidy[bytes],
            kind,
            section,
        })
    }
}

/// The parts of a text that is [`layout::tidy`].
pub fn outline(tidy: &str) -> Vec<Part<'_>> {
    let blocks = layout::blocks(tidy);
    let mut reader = Reader { section: Section::Other, in_list: false };
    let parts = blocks.iter().enumerate().map(|(at, block)| {
        let opens_list = blocks.get(at + 1).is_some_and(|next| next.kind == Kind::Item);
        let kind = reader.take(block, opens_list);
        Part { text: block.text, kind, section: reader.section }
    });
    parts.collect()
}

struct Reader {
    section: Section,
    /// A list has begun since the last heading.
    in_list: bool,
}

impl Reader {
    fn take(&mut self, block: &Block, opens_list: bool) -> Kind {
        if let Some(section) = self.announced(block, opens_list) {
            *self = Self { section, in_list: false };
            return Kind::Heading;
        }
        self.in_list |= block.kind == Kind::Item;
        if block.kind == Kind::Item { Kind::Item } else { Kind::Paragraph }
    }

    /// The section that `block` opens, if it is a heading.
    fn announced(&self, block: &Block, opens_list: bool) -> Option<Section> {
        let Block { text, kind } = *block;
        let (length, is_marked) = (pieces(text), kind == Kind::Heading || text.ends_with(':'));
        // A heading may stand in a list, or begin with a pictogram that looks like a bullet.
        let is_item = kind == Kind::Item && text.starts_with(char::is_alphanumeric) && !is_marked;
        let is_sentence = text.ends_with('.') && !text.ends_with("..");
        let is_label = length <= LONGEST_LABEL_WORDS * (1 + usize::from(opens_list))
            && !text.contains(|c: char| c.is_ascii_digit() || c == ':');
        if is_item || is_sentence || length > 2 * LONGEST_HEADING_WORDS || !(is_marked || is_label)
        {
            return None;
        }
        // In a list that lost its bullets, "SQL experience" is an item and "Our benefits" a heading.
        let is_among_items = self.section.is_asking() && !self.in_list && !opens_list;
        let is_on_employer = ["About ", "Why "].iter().any(|word| text.starts_with(word));
        if !is_marked && is_among_items && has_other_words(text) && !is_on_employer {
            return None;
        }
        match Section::named_by(text) {
            // "Experience" right under "Preferred" is a subheading.
            Some(Section::Requirements) if self.section == Section::Wishes && !self.in_list => {
                Some(self.section)
            }
            Some(named) => Some(named),
            None if kind == Kind::Item || length > LONGEST_HEADING_WORDS => None,
            None => (is_marked || opens_list).then(|| self.under_unknown_heading(text, length)),
        }
    }

    /// One such as "Backend" parts the requirements or the duties, and does not end them.
    fn under_unknown_heading(&self, text: &str, length: usize) -> Section {
        let names_a_subject = length <= 4 && (text.contains('&') || text.contains(" and "));
        let is_subheading = self.section == Section::Duties
            || self.section.is_asking() && (!self.in_list || length <= 2 || names_a_subject);
        if is_subheading { self.section } else { Section::Other }
    }
}

fn has_other_words(text: &str) -> bool {
    HEADINGS.tag(&words(text)).iter().any(|tag| tag.class.is_none())
}

#[cfg(test)]
mod tests {
    use super::Section::*;
    use super::*;

    #[test]
    fn a_heading_names_the_section_until_the_next_one() {
        for (text, expected) in [
            (
                "**Preferred qualifications**\n- Go\n\nInside our busy kitchen:\n- Soup",
                &[Wishes, Other][..],
            ),
            ("Nice to have:\nExperience:\n- Go\nRequirements:\n- C", &[Wishes, Requirements]),
            ("Requirements:\nPython preferred\nOur benefits\nSoup.", &[Requirements, Benefits]),
            (
                "Requirements:\n- Go\nBackend:\n- SQL\nHow to apply\nWrite.",
                &[Requirements, Requirements, Formalities],
            ),
        ] {
            let tidy = layout::tidy(text);
            let parts = outline(&tidy).into_iter().filter(|part| part.kind != Kind::Heading);
            assert_eq!(parts.map(|part| part.section).collect::<Vec<_>>(), expected, "{text}");
        }
    }
}
