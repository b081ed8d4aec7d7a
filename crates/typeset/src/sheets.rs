//! What stands on a resume and on a letter, and in which order.

use jiff::civil::Date;
use jobwire_protocol::ResumeFacts;
use jobwire_resume::{Edition, Passage, Role};
use jobwire_text::contacts::{self, host, normal};
use url::Url;

use super::{Block, Piece, Sheet, Style};

pub fn resume(edition: &Edition) -> Sheet {
    let name = edition.passages.iter().find(|passage| passage.role == Role::Name);
    let mut sheet = Sheet::titled("Resume", name.and_then(|name| name.parts.first()));
    let block = |Passage { role, parts, aside }: &Passage| {
        let style = match role {
            Role::Name => Style::Name,
            Role::Headline => Style::Headline,
            Role::Contact => Style::Contact,
            Role::Heading => Style::Heading,
            Role::Entry => Style::Entry,
            Role::Detail => Style::Detail,
            Role::Body => Style::Body,
            Role::Bullet => Style::Bullet,
        };
        let piece = |text: &String| match role {
            Role::Heading => Piece::new(&text.to_uppercase()),
            _ => linked(text, &edition.links),
        };
        Block { style, pieces: parts.iter().map(piece).collect(), aside: aside.as_ref().map(piece) }
    };
    sheet.blocks = edition.passages.iter().map(block).collect();
    sheet
}

pub fn letter(facts: &ResumeFacts, text: &str, today: Date) -> Sheet {
    let mut sheet = Sheet::titled("Cover letter", facts.name.as_ref());
    facts.name.iter().for_each(|name| sheet.add(Style::Name, name));
    facts.headline.iter().for_each(|headline| sheet.add(Style::Headline, headline));
    let portfolio = facts.portfolio.iter().filter(|own| !facts.links.contains(own));
    let links = portfolio
        .chain(&facts.links)
        .map(|link| link.split_once("://").map_or(&**link, |(_, rest)| rest).trim_end_matches('/'));
    let details = [&facts.location, &facts.contact.email, &facts.contact.phone];
    let details = details.into_iter().filter_map(Option::as_deref).chain(links);
    let pieces = details.map(|text| linked(text, &facts.links)).collect();
    sheet.blocks.push(Block { style: Style::Contact, pieces, aside: None });
    sheet.add(Style::LetterDate, &today.strftime("%-d %B %Y").to_string());
    for paragraph in text.split("\n\n") {
        for (at, line) in paragraph.lines().filter(|line| !line.trim().is_empty()).enumerate() {
            sheet.add(if at == 0 { Style::LetterParagraph } else { Style::LetterLine }, line);
        }
    }
    sheet
}

impl Sheet {
    fn titled(kind: &str, name: Option<&String>) -> Self {
        let author = Piece::new(name.map_or("", String::as_str)).text;
        let title = if author.is_empty() { kind.to_owned() } else { format!("{author} - {kind}") };
        Self { title, author, blocks: Vec::new() }
    }

    fn add(&mut self, style: Style, text: &str) {
        self.blocks.push(Block { style, pieces: vec![Piece::new(text)], aside: None });
    }
}

/// An address leads where it says, and a handle or a site's name where the resume's own link led.
fn linked(text: &str, targets: &[String]) -> Piece {
    let word = normal(text.trim_start_matches('@'));
    let is_target = |target: &&String| {
        let address = normal(target);
        target.starts_with("http")
            && (address == word
                || address.ends_with(&format!("/{word}"))
                || host(target) == format!("{word}.com"))
    };
    let link = match targets.iter().find(is_target) {
        _ if text.contains(' ') => None,
        Some(target) => Some(target.clone()),
        None if text.find('@').is_some_and(|at| at > 0) => Some(format!("mailto:{text}")),
        None if contacts::links(text).next() != Some(0..text.len()) => None,
        None if text.contains("://") => Some(text.to_owned()),
        None => Some(format!("https://{text}")),
    };
    let in_ascii = |link: String| {
        Url::parse(&link).ok().map(|url| if link.is_ascii() { link } else { url.into() })
    };
    Piece { link: link.and_then(in_ascii), ..Piece::new(text) }
}
