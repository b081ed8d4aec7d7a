//! `/agent/protocol`: docs/agent-protocol.md, with GitHub's anchors and a list of contents.

use std::collections::HashMap;
use std::sync::LazyLock;

use askama::Template;
use axum::extract::State;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};

use crate::context::App;
use crate::web::page::{Frame, Page, render};

/// In the manual's examples, which a reader should be able to paste.
const EXAMPLE_ORIGIN: &str = "http://127.0.0.1:3104";
static MANUAL: LazyLock<Manual> =
    LazyLock::new(|| Manual::of(include_str!("../../../docs/agent-protocol.md")));

#[derive(Template)]
#[template(path = "protocol.html")]
struct Protocol {
    frame: Frame,
    html: String,
    contents: &'static [Heading],
}

pub async fn show(State(app): State<App>, frame: Frame) -> Page {
    let html = MANUAL.html.replace(EXAMPLE_ORIGIN, &app.base_url);
    render(Protocol { frame, html, contents: &MANUAL.contents })
}

#[derive(Default)]
struct Manual {
    html: String,
    contents: Vec<Heading>,
}

struct Heading {
    text: String,
    anchor: String,
    is_minor: bool,
}

impl Manual {
    fn of(markdown: &str) -> Self {
        let source: Vec<Event> = Parser::new_ext(markdown, Options::ENABLE_TABLES).collect();
        let (mut manual, mut events, mut uses) = (Self::default(), Vec::new(), HashMap::new());
        for (index, event) in source.iter().cloned().enumerate() {
            match event {
                Event::Start(Tag::Heading { level, classes, attrs, .. }) => {
                    let text = heading_text(&source[index..]);
                    let anchor = anchor(&text, &mut uses);
                    let id = Some(anchor.clone().into());
                    events.push(Event::Start(Tag::Heading { level, id, classes, attrs }));
                    if matches!(level, HeadingLevel::H2 | HeadingLevel::H3) {
                        let is_minor = level == HeadingLevel::H3;
                        manual.contents.push(Heading { text, anchor, is_minor });
                    }
                }
                Event::Start(Tag::Table(_)) => {
                    events.extend([
                        Event::Html(r#"<div class="scroll" tabindex="0">"#.into()),
                        event,
                    ]);
                }
                Event::End(TagEnd::Table) => events.extend([event, Event::Html("</div>".into())]),
                _ => events.push(event),
            }
        }
        html::push_html(&mut manual.html, events.into_iter());
        manual
    }
}

fn heading_text(from_start: &[Event]) -> String {
    let inside =
        from_start.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    let texts = inside.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text.as_ref()),
        _ => None,
    });
    texts.collect()
}

/// A repeated heading is numbered.
fn anchor(heading: &str, uses: &mut HashMap<String, usize>) -> String {
    let mut anchor = heading.to_lowercase().replace(' ', "-");
    anchor.retain(|letter| letter.is_alphanumeric() || "-_".contains(letter));
    match *uses.entry(anchor.clone()).and_modify(|count| *count += 1).or_default() {
        0 => anchor,
        repeat => format!("{anchor}-{repeat}"),
    }
}
