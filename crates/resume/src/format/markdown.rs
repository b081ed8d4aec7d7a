//! Markdown, with headings given the type sizes that they would be printed in.

use std::sync::LazyLock;

use jobwire_text::pattern;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;

use crate::document::{BODY_SIZE, Document, Style, Writer};

static HTML_TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?s)<!--.*?-->|<style.*?</style>|<[^>]*>"));

pub fn read(text: &str) -> Document {
    let mut writer = Writer::default();
    let mut style = Style::default();
    let mut html = String::new();
    // After a single line break, the next words show whether a sentence was wrapped.
    let mut after_break = false;
    let mut list_depth = 0;
    for event in Parser::new_ext(text, Options::ENABLE_TABLES) {
        match event {
            Event::Text(text) | Event::Code(text) => {
                for (index, part) in text.split('\n').enumerate() {
                    let is_word =
                        part.split(' ').next().is_some_and(|word| !word.contains(['@', '/']));
                    let wraps = !style.bold
                        && (list_depth > 0 || part.starts_with(char::is_lowercase) && is_word);
                    if after_break && wraps {
                        writer.write(" ", style);
                    } else if after_break || index > 0 {
                        writer.end_line();
                    }
                    after_break = false;
                    writer.write(part, style);
                }
            }
            Event::SoftBreak => after_break = true,
            Event::HardBreak => writer.end_line(),
            Event::InlineHtml(tag) if tag.starts_with("<br") => writer.end_line(),
            Event::Html(part) => html.push_str(&part),
            Event::End(TagEnd::HtmlBlock) => {
                for line in HTML_TAG.replace_all(&std::mem::take(&mut html), "\t").lines() {
                    writer.write(&html_escape::decode_html_entities(line), style);
                    writer.end_line();
                }
            }
            Event::Start(Tag::Heading { level, .. }) => {
                writer.end_line();
                writer.mark_space();
                style = Style { size: BODY_SIZE + 2.0 * f32::from(7 - level as u8), bold: true };
            }
            Event::Start(Tag::Strong) => style.bold = true,
            Event::End(TagEnd::Strong) => style.bold = style.size > BODY_SIZE,
            Event::Start(Tag::Link { dest_url, .. }) => writer.link(&dest_url),
            Event::Start(Tag::List(_)) => list_depth += 1,
            Event::End(TagEnd::List(_)) => list_depth -= 1,
            Event::Start(Tag::Item) => {
                writer.flush();
                writer.mark_bullet();
            }
            Event::End(TagEnd::TableCell) => writer.write("\t", style),
            Event::End(
                TagEnd::Heading(_)
                | TagEnd::Paragraph
                | TagEnd::Item
                | TagEnd::TableHead
                | TagEnd::TableRow,
            ) => {
                writer.flush();
                style = Style::default();
            }
            _ => {}
        }
    }
    writer.finish()
}
