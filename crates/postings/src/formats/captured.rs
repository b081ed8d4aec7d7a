//! A posting that a user brought: a page as their browser showed it, or text that they pasted.

use jiff::Timestamp;
use jobwire_protocol::Capture;
use jobwire_text::{fingerprint, words};

use super::context::{checked, id_from_url, required_url};
use super::html::{self, Document};
use super::job_posting::{self, Visit};
use super::{Context, Fault, Reading};
use crate::posting::Posting;

/// No source has this origin, so no sync closes what a user captured.
pub const ORIGIN: &str = "capture";

pub fn read(capture: Capture, now: Timestamp) -> Reading {
    let Capture { url, linked_data, title, company, location, text } = capture;
    let url = if url.trim().is_empty() { None } else { Some(required_url(&url)?) };
    let marked_up = url.as_ref().and_then(|url| {
        let page = Document { linked_data, ..Document::default() };
        let mut context = Context::new(None, Some(&company));
        let readings = job_posting::read(&page, Some(&Visit { url, at: now }), &mut context);
        let mut postings: Vec<Posting> = readings.into_iter().flatten().collect();
        // A page may mark up similar jobs too.
        let own = postings.iter().position(|posting| posting.external_id == id_from_url(url));
        Some(postings.swap_remove(own.or((postings.len() == 1).then_some(0))?))
    });
    let mut posting = marked_up.unwrap_or_else(|| {
        // One address can show many jobs in turn, so it alone does not name one.
        let name =
            (url.as_ref().map(id_from_url), words(&company), words(&title), words(&location));
        let (external_id, url) = (fingerprint(&name), url.map(String::from).unwrap_or_default());
        Posting { external_id, company, title, location, url, ..Posting::default() }
    });
    if posting.description.trim().is_empty() {
        let text = text.trim();
        // Prose may mention a tag. Only what is HTML from end to end is read as HTML.
        let is_html = text.starts_with('<') && text.ends_with('>') && html::has_markup(text);
        posting.description = if is_html { html::to_text(text) } else { text.to_owned() };
    }
    match checked(Posting { origin: ORIGIN.to_owned(), ..posting })? {
        posting if posting.description.is_empty() => Err(Fault::Missing("text")),
        posting => Ok(posting),
    }
}
