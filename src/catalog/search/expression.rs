//! A question to the index, written for either database. Its words come from our tokenizer alone,
//! so no text of a user's is ever read as syntax.

use jobwire_fit::skills;
use jobwire_text::{clip, words};

use crate::catalog::index::{LONGEST_WORD, Pair, Tag};
use crate::store::Dialect;

#[derive(Clone)]
pub enum Expression {
    /// Words in a row.
    Phrase(Vec<String>),
    All(Vec<Self>),
    Any(Vec<Self>),
    Without(Box<Self>, Box<Self>),
}

impl From<Tag<'_>> for Expression {
    fn from(tag: Tag) -> Self {
        Self::Phrase(vec![tag.to_string()])
    }
}

impl Expression {
    pub fn any<'a>(tags: impl IntoIterator<Item = Tag<'a>>) -> Self {
        Self::Any(tags.into_iter().map(Self::from).collect())
    }

    pub fn without(self, unwanted: Self) -> Self {
        Self::Without(Box::new(self), Box::new(unwanted))
    }

    /// With each phrase's pairs, which only PostgreSQL's index holds.
    pub fn with_pairs(self) -> Self {
        let each = |parts: Vec<Self>| parts.into_iter().map(Self::with_pairs).collect();
        match self {
            Self::Phrase(words) if words.len() > 1 => {
                let pair = |[a, b]: &[String; 2]| Self::Phrase(vec![Pair::of(a, b).to_string()]);
                let pairs = Vec::from_iter(words.array_windows().map(pair));
                Self::All([Self::Phrase(words)].into_iter().chain(pairs).collect())
            }
            Self::All(parts) => Self::All(each(parts)),
            Self::Any(parts) => Self::Any(each(parts)),
            other => other,
        }
    }

    pub fn written(&self, dialect: Dialect) -> String {
        let (and, or, and_not) = match dialect {
            Dialect::Sqlite => (" AND ", " OR ", " NOT "),
            Dialect::Postgres => (" & ", " | ", " & !"),
        };
        let joined = |parts: &[Self], joint| {
            parts.iter().map(|part| part.written(dialect)).collect::<Vec<_>>().join(joint)
        };
        let inner = match (self, dialect) {
            (Self::Phrase(words), Dialect::Sqlite) => format!("\"{}\"", words.join(" ")),
            (Self::Phrase(words), Dialect::Postgres) => format!("'{}'", words.join("' <-> '")),
            // No job has this word, and neither database takes an empty choice.
            (Self::Any(parts), _) if parts.is_empty() => {
                Self::Phrase(vec!["_none".to_owned()]).written(dialect)
            }
            (Self::All(parts), _) => joined(parts, and),
            (Self::Any(parts), _) => joined(parts, or),
            (Self::Without(wanted, unwanted), _) => {
                [wanted.written(dialect), unwanted.written(dialect)].join(and_not)
            }
        };
        format!("({inner})")
    }
}

pub fn phrases(text: &str) -> Vec<Expression> {
    let cut = |word: &String| clip(word, LONGEST_WORD).to_owned();
    let phrase =
        |words: &Vec<String>| or_tool(words, Expression::Phrase(words.iter().map(cut).collect()));
    phrase_words(text).iter().map(phrase).collect()
}

/// A tool's name finds its other spellings too. `Go` and `R` find the languages alone.
fn or_tool(words: &[String], as_written: Expression) -> Expression {
    match skills::named(&words.join(" ")).filter(|skill| skill.is_tool()) {
        Some(tool) if tool.has_vague_name() && words.concat().len() <= 2 => Tag::Uses(tool).into(),
        Some(tool) => Expression::Any(vec![as_written, Tag::Uses(tool).into()]),
        None => as_written,
    }
}

/// As [`or_tool`], in a title or an employer's name.
pub fn in_a_name(word: &str) -> Expression {
    let own = Expression::from(Tag::Named(word));
    match skills::named(word).filter(|skill| skill.is_tool()) {
        Some(tool) if tool.has_vague_name() && word.len() <= 2 => {
            Expression::All(vec![own, Tag::Uses(tool).into()])
        }
        Some(tool) if let [name] = &words(tool.name())[..] => Expression::Any(vec![
            own,
            Expression::All(vec![Tag::Named(name).into(), Tag::Uses(tool).into()]),
        ]),
        _ => own,
    }
}

/// What a search box asks for. Quoted words are one phrase, and so is `node.js` or `full-stack`.
pub fn phrase_words(text: &str) -> Vec<Vec<String>> {
    let stretches = text.split(['"', '“', '”', '„']).zip([false, true].into_iter().cycle());
    let chunks = stretches.flat_map(|(stretch, is_quoted)| {
        stretch.split(move |c: char| !is_quoted && (c.is_whitespace() || matches!(c, ',' | ';')))
    });
    chunks.map(words).filter(|words| !words.is_empty()).collect()
}
