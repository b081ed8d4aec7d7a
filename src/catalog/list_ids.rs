//! Keeps apart the different jobs to which people's own lists give one id. Two lists may each number
//! their rows from 1, and rows without an id may all link to one careers page.

use jobwire_postings::formats::{has_own_id, is_from_a_list, link};
use jobwire_postings::posting::Posting;
use jobwire_text::{fingerprint, words};

/// The external ids that a posting can be stored under, the plainest first.
pub fn candidates(posting: &Posting) -> Vec<String> {
    let mut ids = vec![posting.external_id.clone()];
    if is_from_a_list(posting) {
        let page = link::page_named(&posting.url);
        let marks = [fingerprint(&page), fingerprint(&(&page, role(posting)))];
        ids.extend(marks.map(|mark| format!("{} {mark}", posting.external_id)));
    }
    ids
}

/// Whether `posting` is a version of the `stored` job that has its id. Unless it `may_be_edit`,
/// as a later file's can, it must have the same link, title and place.
pub fn is_same_job(stored: &Posting, posting: &Posting, may_be_edit: bool) -> bool {
    if !is_from_a_list(posting) {
        return true;
    }
    let is_same_role = role(stored) == role(posting);
    let is_same_text = stored.description == posting.description;
    if link::page_named(&stored.url) != link::page_named(&posting.url) {
        return is_same_role && is_same_text && may_be_edit;
    }
    let is_retitled =
        is_same_text && !posting.description.is_empty() && stored.location == posting.location;
    is_same_role || may_be_edit && (has_own_id(posting) || is_retitled)
}

fn role(posting: &Posting) -> [Vec<String>; 2] {
    [&posting.title, &posting.location].map(|text| words(text))
}
