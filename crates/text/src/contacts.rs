//! Finds what is written like a link or a phone number. Whose it is, and whether a number is a date
//! or an amount instead, is for the caller to judge.

use std::ops::Range;

use linkify::{LinkFinder, LinkKind};

/// Seven digits or more, with the marks that people put between them.
pub const LONG_NUMBER: &str = r"\(?(?:\+ ?)?\d(?:[\p{Zs}\p{Pd}().·/]{0,3}\d){6,}";

/// Without `www.` or a scheme, only these make a site: `node.js` and `setup.py` are none.
const ENDINGS: [&str; 57] = [
    "com", "org", "net", "edu", "io", "dev", "me", "co", "ai", "app", "info", "page", "site",
    "tech", "xyz", "bio", "ee", "de", "fr", "es", "it", "nl", "uk", "eu", "in", "br", "mx", "ca",
    "cn", "ch", "us", "ru", "se", "no", "dk", "fi", "pt", "at", "be", "ie", "au", "nz", "jp", "kr",
    "sg", "za", "ng", "tr", "ua", "cz", "ro", "design", "blog", "studio", "art", "online",
    "website",
];

/// Where `text` has a web address, with or without its scheme. A bare host counts only in lower
/// case, as Lumen.ai is an employer.
pub fn links(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut finder = LinkFinder::new();
    // With email addresses found too, the host of one is no link.
    let found = finder.url_must_have_scheme(false).links(text);
    found.filter(|link| *link.kind() == LinkKind::Url).filter_map(|link| {
        let written = link.as_str().trim_end_matches(['”', '’', '…', '»', '\\', '.', ',']);
        let start = written.get(..4).unwrap_or_default().to_ascii_lowercase();
        let is_plain = written.contains('/') || !written.contains(char::is_uppercase);
        let is_link = start == "http" || start == "www." || is_plain && is_site(written);
        is_link.then_some(link.start()..link.start() + written.len())
    })
}

pub fn is_site(written: &str) -> bool {
    host(written).rsplit_once('.').is_some_and(|(_, ending)| ENDINGS.contains(&ending))
}

/// In lower case, without the parts that one link is written with and without.
pub fn normal(link: &str) -> String {
    let link = link.to_lowercase();
    let address = link.split_once("://").map_or(link.as_str(), |(_, address)| address);
    address.trim_start_matches("www.").trim_end_matches('/').to_owned()
}

pub fn host(link: &str) -> String {
    normal(link).split(['/', '?', '#', ':']).next().unwrap_or_default().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_needs_no_scheme_and_a_name_is_none() {
        let text = "See example.dev/a, (https://example.org/b). Lumen.ai, node.js, me@example.com | www.example.test";
        let found: Vec<&str> = links(text).map(|at| &text[at]).collect();
        assert_eq!(found, ["example.dev/a", "https://example.org/b", "www.example.test"]);
    }
}
