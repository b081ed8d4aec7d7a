//! Everything that the catalog derives from one posting. Pure.

use jobwire_fit::{self as fit, Sketch};
use jobwire_geo as geo;
use jobwire_postings::formats::link;
use jobwire_postings::posting::Posting;
use jobwire_postings::reading;
use jobwire_protocol::Reading;
use jobwire_text::{clip, digest, fingerprint, split_words, to_json, words};
use uuid::Uuid;

use super::{index, packed};

/// Stored postings are derived again when this changes. Raise its last part with the keys below.
pub const RULES_VERSION: i64 =
    ((reading::VERSION * 1000 + index::VERSION) * 1000 + fit::VERSION) * 1000 + 4;

const LONGEST_SLUG_PART: usize = 48;
/// Shorter texts are alike by chance.
const FEWEST_WORDS_OF_A_BODY: usize = 40;
const LEGAL_FORMS: [&str; 10] =
    ["inc", "llc", "ltd", "limited", "corp", "corporation", "gmbh", "ag", "bv", "plc"];

pub struct Entry {
    pub id: String,
    pub posting: Posting,
    pub packed: Vec<u8>,
    pub posting_hash: String,
    /// Changes when a fit score or a letter for this job could.
    pub stamp: String,
    pub reading: Reading,
    pub company_slug: String,
    /// Equal for the addresses of one posting.
    pub link_key: Option<String>,
    /// Equal for the same employer, title and place.
    pub role_key: String,
    /// Equal for the same text and place, whatever its spacing and punctuation.
    pub body_key: Option<String>,
    pub document: index::Document,
    pub sketch: Vec<u8>,
}

impl Entry {
    pub fn new(id: String, posting: Posting) -> Self {
        let (reading, role) = fit::read(&posting);
        let place = place_key(&posting, &reading);
        let employer = employer_key(&posting.company);
        let (body, json) = (role.description_words(), to_json(&posting));
        let body_words = Vec::from_iter(split_words(body));
        let role_key = fingerprint(&(&employer, words(&posting.title), &place));
        Self {
            link_key: link_key(&posting, &employer, &role_key),
            role_key,
            body_key: (body_words.len() >= FEWEST_WORDS_OF_A_BODY)
                .then(|| fingerprint(&(&body_words, &place))),
            company_slug: company_slug(&posting.company),
            document: index::Document::of_words(&posting, &reading, body),
            sketch: postcard::to_stdvec(&Sketch::of(&role)).expect("plain data serialises"),
            packed: packed::pack(&json),
            posting_hash: digest(&json),
            stamp: stamp(&posting, &reading),
            id,
            posting,
            reading,
        }
    }
}

/// Used only when the job is first stored, so that its links last.
pub fn slug(id: &str, posting: &Posting) -> String {
    let parts = [&company_slug(&posting.company), &slugify(&posting.title), &id[..8]];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("-")
}

pub fn stamp(posting: &Posting, reading: &Reading) -> String {
    let Posting { company, title, location, description, .. } = posting;
    fingerprint(&(company, title, location, description, reading))
}

/// The same posting always gets the same id, so importing twice adds nothing.
pub fn job_id(owner: Option<&str>, origin: &str, external_id: &str) -> String {
    let name = [owner.unwrap_or_default(), origin, external_id].join("\n");
    Uuid::new_v5(&Uuid::NAMESPACE_URL, name.as_bytes()).to_string()
}

/// The same for `Norvale` and `Norvale, Inc.`.
pub fn employer_key(name: &str) -> String {
    let mut employer = words(name);
    employer.pop_if(|last| LEGAL_FORMS.contains(&last.as_str()));
    employer.concat()
}

pub fn company_slug(name: &str) -> String {
    match slugify(name) {
        slug if (1..LONGEST_SLUG_PART - 1).contains(&slug.len()) => slug,
        // Cut short or empty, it could stand for two employers.
        slug => format!("{slug}{}", &fingerprint(&name)[..6]),
    }
}

fn slugify(text: &str) -> String {
    let plain = deunicode::deunicode(text).to_lowercase().replace(['\'', '+', '#', '.'], "");
    let slug = split_words(&plain).collect::<Vec<_>>().join("-");
    clip(&slug, LONGEST_SLUG_PART).trim_end_matches('-').to_owned()
}

/// Outside the known systems, one page may hold many postings, so the role counts too.
fn link_key(posting: &Posting, employer: &str, role_key: &str) -> Option<String> {
    let mut addresses = [&posting.url].into_iter().chain(&posting.apply_url);
    match addresses.find_map(|address| link::posting_named(address, employer)) {
        Some(name) => Some(fingerprint(&name)),
        None => link::page_named(&posting.url).map(|page| fingerprint(&(page, role_key))),
    }
}

/// The same for two spellings of one place, and different for namesakes.
fn place_key(posting: &Posting, reading: &Reading) -> Vec<String> {
    let mut parts = geo::locate(&posting.location).cities;
    if parts.is_empty() {
        parts = match reading.is_remote {
            true => reading.remote_countries.clone().unwrap_or_default(),
            false => words(&posting.location),
        };
    }
    parts.extend(geo::qualifiers(&posting.location));
    parts.extend(reading.countries.iter().chain([&reading.country]).cloned());
    parts.sort();
    parts.dedup();
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    /// While postings are read again, a changed key parts copies, and the wrong one can come first.
    #[test]
    fn the_keys_are_those_that_stored_jobs_have() {
        let posting = Posting {
            company: "Larkspur".into(),
            title: "Nurse".into(),
            location: "Austin, TX".into(),
            url: "https://example.com/1".into(),
            description: "Care for patients, in C++ and ASP.NET. ".repeat(6),
            ..Posting::default()
        };
        let entry = Entry::new(String::new(), posting);
        assert_eq!(entry.role_key, "3d489bdffdc69eaadeb2d7d92aefee03");
        assert_eq!(entry.body_key.unwrap(), "1d7036f368938f466e856474545cb654");
        assert_eq!(entry.link_key.unwrap(), "c5073a481044c97a869d0f5c24f86c2b");
    }
}
