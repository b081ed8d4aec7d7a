//! Reads HTML as text, with one line for each paragraph or bullet.
//!
//! Only html5ever's tokenizer is used. Building a tree takes time that grows with the square of the
//! nesting, which a stranger's page controls, and nothing here needs one.

use std::cell::RefCell;
use std::sync::LazyLock;

use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{
    BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts,
};
use jobwire_text::pattern;
use regex::Regex;
use serde_json::Value;

use super::microdata::Microdata;

/// What Jobwire uses of a web page.
#[derive(Debug, Default)]
pub struct Document {
    pub text: String,
    /// The content of each JSON-LD script.
    pub linked_data: Vec<String>,
    /// What its `itemscope` attributes mark up, in the shape of JSON-LD.
    pub microdata: Vec<Value>,
    /// The address that the page gives as its own.
    pub canonical: Option<String>,
    /// Where its links, frames and scripts point, as written.
    pub links: Vec<String>,
    /// The label of each link and button, outside the site's own menus.
    pub controls: Vec<String>,
    /// The name and value of each hidden input.
    pub hidden_inputs: Vec<(String, String)>,
}

impl Document {
    pub fn parse(html: &str) -> Self {
        let input = BufferQueue::default();
        input.push_back(html.into());
        let tokenizer = Tokenizer::new(Sink::default(), TokenizerOpts::default());
        // Feeding pauses only when a sink asks to run a script, which this one never does.
        let _ = tokenizer.feed(&input);
        tokenizer.end();
        let mut walk = tokenizer.sink.0.into_inner();
        walk.end_line();
        Self { microdata: walk.microdata.finish(), ..walk.document }
    }
}

/// The text of a fragment. Plain text keeps its lines, and escaped markup is read as markup.
pub fn to_text(html: &str) -> String {
    let mut html = html.to_owned();
    // Greenhouse and some pages escape their HTML once, or even twice.
    for _ in 0..2 {
        if !has_markup(&html) && html.contains("lt;") {
            html = html_escape::decode_html_entities(&html).into_owned();
        }
    }
    if !has_markup(&html) {
        html = html.replace('<', "&lt;").replace('\n', "<br>");
    }
    Document::parse(&html).text
}

/// Whether `text` is HTML, and not prose that mentions `Vec<T>` or `<canvas>`.
pub fn has_markup(text: &str) -> bool {
    static MARKUP: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i-u)</[a-z][a-z0-9]*>|<(?:br|p|li|div|img|hr)(?:>|/>|\s)"));
    MARKUP.is_match(text)
}

#[derive(Default)]
struct Sink(RefCell<Walk>);

impl TokenSink for Sink {
    type Handle = ();

    fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
        let mut walk = self.0.borrow_mut();
        if matches!(walk.inside, Inside::Prose | Inside::Preformatted) {
            walk.microdata.read(&token);
        }
        match token {
            Token::TagToken(tag) if tag.kind == TagKind::StartTag => return walk.open(&tag),
            Token::TagToken(tag) => walk.close(&tag.name),
            Token::CharacterTokens(text) if !walk.is_struck => walk.write(&text),
            _ => {}
        }
        TokenSinkResult::Continue
    }
}

#[derive(Default)]
enum Inside {
    #[default]
    Prose,
    Preformatted,
    LinkedData(String),
    Unshown,
}

#[derive(Default)]
struct Walk {
    document: Document,
    microdata: Microdata,
    inside: Inside,
    line: String,
    /// Outlives a line break, since an item's text is often in a paragraph of its own.
    bullet_due: bool,
    /// Its author has taken the words back.
    is_struck: bool,
    control: Option<String>,
    open_menus: usize,
}

impl Walk {
    fn open(&mut self, tag: &Tag) -> TokenSinkResult<()> {
        let attribute = |name: &str| {
            let found = tag.attrs.iter().find(|attribute| &*attribute.name.local == name);
            found.map(|attribute| attribute.value.trim().to_owned())
        };
        let is = |name, value: &str| attribute(name).is_some_and(|v| v.eq_ignore_ascii_case(value));
        match &*tag.name {
            "script" | "style" | "title" | "noscript" | "template" | "iframe" | "textarea" => {
                self.document.links.extend(attribute("src"));
                if !tag.self_closing {
                    let is_data = is("type", "application/ld+json");
                    self.inside =
                        if is_data { Inside::LinkedData(String::new()) } else { Inside::Unshown };
                    return TokenSinkResult::RawData(RawKind::Rawtext);
                }
            }
            "link" if is("rel", "canonical") => self.document.canonical = attribute("href"),
            "meta" if is("property", "og:url") && self.document.canonical.is_none() => {
                self.document.canonical = attribute("content");
            }
            "a" | "button" => {
                self.document.links.extend(attribute("href"));
                self.control =
                    (attribute("disabled").is_none() && self.open_menus == 0).then(String::new);
            }
            "input" if is("type", "submit") => self.document.controls.extend(attribute("value")),
            "input" if is("type", "hidden") => {
                self.document.hidden_inputs.extend(attribute("name").zip(attribute("value")));
            }
            "s" | "del" | "strike" => self.is_struck = true,
            "td" | "th" if !self.line.trim().is_empty() => self.line.push_str(" | "),
            name if breaks_line(name) => {
                self.end_line();
                self.bullet_due |= name == "li";
                self.open_menus += usize::from(matches!(name, "nav" | "footer"));
                if name == "pre" {
                    self.inside = Inside::Preformatted;
                }
            }
            _ => {}
        }
        TokenSinkResult::Continue
    }

    fn close(&mut self, name: &str) {
        match std::mem::take(&mut self.inside) {
            Inside::LinkedData(json) => self.document.linked_data.push(json),
            Inside::Preformatted if name != "pre" => self.inside = Inside::Preformatted,
            _ => {}
        }
        self.is_struck &= !matches!(name, "s" | "del" | "strike" | "li" | "p");
        if matches!(name, "a" | "button") {
            self.document.controls.extend(self.control.take());
        } else if breaks_line(name) {
            self.end_line();
            self.bullet_due &= name != "li";
            self.open_menus =
                self.open_menus.saturating_sub(matches!(name, "nav" | "footer").into());
        }
    }

    fn write(&mut self, text: &str) {
        match &mut self.inside {
            Inside::LinkedData(json) => json.push_str(text),
            Inside::Unshown => {}
            Inside::Preformatted => {
                for piece in text.split_inclusive('\n') {
                    self.line.push_str(piece);
                    if piece.ends_with('\n') {
                        self.end_line();
                    }
                }
            }
            Inside::Prose => {
                self.line.push_str(text);
                if let Some(label) = &mut self.control {
                    label.push_str(text);
                }
            }
        }
    }

    fn end_line(&mut self) {
        self.line.retain(|letter| !matches!(letter, '\u{200b}' | '\u{feff}' | '\u{ad}'));
        let text = &mut self.document.text;
        for (index, word) in self.line.split_whitespace().enumerate() {
            if !text.is_empty() {
                text.push(if index == 0 { '\n' } else { ' ' });
            }
            if std::mem::take(&mut self.bullet_due) {
                text.push_str("- ");
            }
            text.push_str(word);
        }
        self.line.clear();
    }
}

pub(super) fn breaks_line(name: &str) -> bool {
    matches!(name, "p" | "br" | "hr" | "div" | "pre" | "blockquote" | "table" | "tr" | "form")
        || matches!(name, "li" | "ul" | "ol" | "dt" | "dd" | "summary" | "label" | "option")
        || matches!(name, "h1" | "h2" | "h3" | "h4" | "h5" | "h6")
        || matches!(name, "section" | "article" | "header" | "footer" | "main" | "nav" | "aside")
}
