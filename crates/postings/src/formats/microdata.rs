//! Reads schema.org microdata (`itemscope`, `itemprop`) from a page's tokens into the shape that
//! JSON-LD has, so that one reader serves both.

use html5ever::LocalName;
use html5ever::tokenizer::{Tag, TagKind, Token};
use serde_json::{Value, json};

use super::html::breaks_line;

/// Each open property copies the text inside it, so their nesting is bounded, and their number.
const MOST_NESTED: usize = 8;
const MOST_PARTS: usize = 100_000;
/// An end tag closes no more than this many elements that were left open.
const MOST_UNCLOSED: usize = 64;

#[derive(Default)]
pub struct Microdata {
    /// The open elements, from the outermost item inwards.
    elements: Vec<LocalName>,
    open: Vec<Part>,
    parts_seen: usize,
    items: Vec<Value>,
}

/// An item, which is an object, or a property whose value is its element's text.
struct Part {
    /// How many elements enclose it.
    depth: usize,
    /// The properties of the enclosing item that it gives, separated by spaces.
    properties: String,
    value: Value,
}

impl Microdata {
    pub fn read(&mut self, token: &Token) {
        match token {
            Token::TagToken(tag) if tag.kind == TagKind::StartTag => self.start(tag),
            Token::TagToken(tag) => self.end(&tag.name),
            Token::CharacterTokens(text) if !self.open.is_empty() => {
                self.write(&text.replace('\n', " "));
            }
            _ => {}
        }
    }

    pub fn finish(mut self) -> Vec<Value> {
        self.close_to(0);
        self.items
    }

    fn start(&mut self, tag: &Tag) {
        let attribute = |name: &str| {
            let found = tag.attrs.iter().find(|attribute| &*attribute.name.local == name);
            found.map(|attribute| attribute.value.trim())
        };
        let is_item = attribute("itemscope").or(attribute("itemtype")).is_some();
        if self.open.is_empty() && !is_item {
            return;
        }
        let name = &*tag.name;
        if matches!(name, "p" | "li" | "dt" | "dd") && self.elements.last() == Some(&tag.name) {
            self.end(&tag.name);
        }
        if breaks_line(name) {
            self.write(if name == "li" { "\n- " } else { "\n" });
        }
        let (depth, properties) = (self.elements.len(), attribute("itemprop").unwrap_or_default());
        let has_room = self.open.len() < MOST_NESTED && self.parts_seen < MOST_PARTS;
        if has_room && (is_item || !properties.is_empty()) {
            self.parts_seen += 1;
            let link = attribute("href").filter(|_| properties == "url" || name == "link");
            let stated = attribute("content").or(attribute("datetime")).or(link);
            let value = match stated {
                _ if is_item => json!({"@type": attribute("itemtype")}),
                stated => stated.unwrap_or_default().into(),
            };
            self.open.push(Part { depth, properties: properties.to_owned(), value });
            if stated.is_some() && !is_item {
                self.close_to(depth);
            }
        }
        if tag.self_closing || matches!(name, "meta" | "link" | "img" | "br" | "hr" | "input") {
            self.close_to(depth);
        } else {
            self.elements.push(tag.name.clone());
        }
    }

    fn end(&mut self, name: &LocalName) {
        let mut innermost = self.elements.iter().enumerate().rev().take(MOST_UNCLOSED);
        if let Some((depth, _)) = innermost.find(|(_, open)| *open == name) {
            self.close_to(depth);
        }
        if breaks_line(name) {
            self.write("\n");
        }
    }

    fn write(&mut self, text: &str) {
        for part in &mut self.open {
            // A bullet's text is often in a paragraph of its own.
            if let Value::String(value) = &mut part.value
                && !(value.ends_with("\n- ") && text.trim().is_empty())
            {
                value.push_str(text);
            }
        }
    }

    fn close_to(&mut self, depth: usize) {
        self.elements.truncate(depth);
        while let Some(Part { properties, value, .. }) = self.open.pop_if(|it| it.depth >= depth) {
            let item = self.open.iter_mut().rev().find(|part| part.value.is_object());
            match item {
                Some(item) if !properties.is_empty() => {
                    for property in properties.split_whitespace().take(MOST_NESTED) {
                        add(&mut item.value, property, value.clone());
                    }
                }
                _ => self.items.push(value),
            }
        }
    }
}

/// A page may spread the description over several elements. Of other texts, the first counts.
fn add(item: &mut Value, property: &str, value: Value) {
    match (&mut item[property], value) {
        (known @ Value::Null, value) => *known = value,
        (Value::String(known), Value::String(more)) if property == "description" => {
            known.extend(["\n", &more]);
        }
        (Value::Array(known), value) => known.push(value),
        (known @ Value::Object(_), value) => *known = json!([known.take(), value]),
        _ => {}
    }
}
