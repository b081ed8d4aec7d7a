//! An employer's name, prepared to be looked for in each line of its posting.

use std::borrow::Cow;

use jobwire_text::{Word, clip, fold, spaced, split_words, words, words_of};

pub struct Employer {
    /// As `spaced` gives it.
    name: String,
    words: Vec<Word>,
    /// How a sentence about the employer opens.
    openings: Vec<Vec<String>>,
    /// So many characters hold any of those.
    opening_length: usize,
}

impl Employer {
    pub fn named(written: &str) -> Self {
        let name = spaced(written);
        let mut openings = vec![words("we"), words("our")];
        if name.len() > 1 {
            openings.extend([words(&format!("{name}is")), words(&format!("at{name}"))]);
        }
        Self { name, words: words_of(written), openings, opening_length: written.len() + 60 }
    }

    /// "We have twenty years of experience" asks nothing.
    pub fn opens(&self, text: &str) -> bool {
        let text = fold(clip(text, self.opening_length));
        let most = self.openings.iter().map(Vec::len).max().unwrap_or_default();
        let first = Vec::from_iter(split_words(&text).take(most));
        self.openings.iter().any(|opening| first.iter().take(opening.len()).eq(opening))
    }

    /// The name is no skill, unless it is asked for as one: "experience with Snowflake".
    pub fn left_out_of<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let (name, folded) = (&self.words, fold(text));
        let is_missing = |word| word != "and" && !folded.contains(word);
        if name.is_empty() || self.name.split_ascii_whitespace().any(is_missing) {
            return text.into();
        }
        let (words, mut kept) = (words_of(text), text.to_owned());
        for at in (0..words.len()).rev() {
            let here = words[at..].iter().take(name.len());
            let is_name = here.map(|word| &word.folded).eq(name.iter().map(|word| &word.folded));
            let is_asked =
                at > 0 && ["with", "in", "using"].contains(&words[at - 1].folded.as_str());
            if is_name && !is_asked {
                let span = words[at].span.start..words[at + name.len() - 1].span.end;
                kept.replace_range(span.clone(), &" ".repeat(span.len()));
            }
        }
        kept.into()
    }
}
