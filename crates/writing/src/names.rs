//! What a letter calls the employer, the role and the user's own jobs.

use std::sync::LazyLock;

use jobwire_protocol::{Experience, Job, ResumeFacts};
use jobwire_text::{self as text, pattern};
use regex::Regex;

use super::eligibility::is_about_work_rights;
use super::prose::{capitalized, word_count};

/// A longer title is a sentence, and a posting's sentences do not go out under the user's name.
const LONGEST_TITLE: usize = 12;

/// A board's slug, such as `harbor-light`, is spelled as the posting spells it.
pub fn employer(job: &Job) -> String {
    static LEGAL_FORM: LazyLock<Regex> =
        LazyLock::new(|| pattern(r",? (?:Inc|LLC|Ltd|Limited|GmbH|AG|plc|B\.V|S\.A)\.?$"));
    let name = LEGAL_FORM.replace(&text::squeeze(&job.company.name), "").into_owned();
    if name.contains(|c: char| c.is_uppercase() || c == ' ') {
        return name;
    }
    let slug = text::words(&name).concat();
    let prefixed = ["with", "get", "join", "try", "use"].map(|prefix| slug.strip_prefix(prefix));
    let suffixed = ["hq", "inc", "careers", "app", "ai"].map(|suffix| slug.strip_suffix(suffix));
    let mut brands = [Some(slug.as_str())].into_iter().chain(prefixed).chain(suffixed).flatten();
    let spelled = brands.find_map(|brand| spelling(brand, &job.description_text));
    spelled.unwrap_or_else(|| name.split(['-', '_']).map(capitalized).collect::<Vec<_>>().join(" "))
}

fn spelling(brand: &str, description: &str) -> Option<String> {
    let initial = brand.chars().next()?.to_ascii_uppercase();
    let spelled_at = |(start, _): (usize, &str)| {
        let (before, text) = description.split_at(start);
        let mut letters = text.char_indices().filter(|(_, letter)| !" -.".contains(*letter));
        let mut end = 0;
        for wanted in brand.chars() {
            let (at, letter) =
                letters.next().filter(|(_, it)| it.to_ascii_lowercase() == wanted)?;
            end = at + letter.len_utf8();
        }
        let is_whole = !before.ends_with(char::is_alphanumeric)
            && !text[end..].starts_with(char::is_alphanumeric);
        is_whole.then(|| &text[..end])
    };
    let spellings = description.match_indices(initial).filter_map(spelled_at);
    // Headings shout.
    spellings.min_by_key(|name| !name.contains(char::is_lowercase)).map(str::to_owned)
}

/// The posting's title without what advertises it: "(m/w/d)", "- Remote", pay, a reference number.
pub fn role(job: &Job) -> Option<String> {
    static PART: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"\s*[(\[][^)\]]*[)\]]|\s+[-–—|]\s+[^(\[|–—]*?(?:$|\s-\s)|\s+[mfwh]/[mfwh](?:/\w)?\b",
        )
    });
    static ADVERT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)\b[mfwhd]\s?/\s?[mfwhdx]\b|gender|remote|hybrid|on-?site|(full|part)[ -]time|urgent|hiring|bonus|relocat|[$€£%\[]|\d{5}",
        )
    });
    let place = text::words(&job.location);
    let is_the_place = |part: &str| text::words(part).iter().all(|word| place.contains(word));
    let title = text::squeeze(&job.title);
    let title = PART.replace_all(&title, |part: &regex::Captures| match &part[0] {
        part if !ADVERT.is_match(part) && !is_about_work_rights(part) && !is_the_place(part) => {
            part.to_owned()
        }
        part if part.ends_with(" - ") => " - ".to_owned(),
        _ => String::new(),
    });
    let title = title.trim_matches(|c: char| !c.is_alphanumeric() && !".()+#".contains(c));
    // A long title goes on to name the team and the division.
    let is_long = word_count(title) > LONGEST_TITLE;
    let head = title.split_once([',', '(']).filter(|(head, _)| is_long && word_count(head) > 1);
    let title = head.map_or(title, |(head, _)| head.trim_end());
    let is_title = (1..=LONGEST_TITLE).contains(&word_count(title)) && !title.contains(['!', '?']);
    is_title.then(|| title.to_owned())
}

pub fn is_current(role: &Experience) -> bool {
    role.end.as_deref() == Some("present")
}

/// The job that ended last; among equals, the one that the resume lists first.
pub fn latest_role(facts: &ResumeFacts) -> Option<&Experience> {
    // "present" sorts after every date.
    facts.experience.iter().rev().max_by_key(|role| role.end.as_ref().or(role.start.as_ref()))
}

/// `a nurse`, `an engineer`, `an ML engineer`, `a UX designer`.
pub fn with_article(noun: &str) -> String {
    let first = noun.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let is_spelled_out = first.len() <= 3 && !first.contains(char::is_lowercase)
        || ["MSc", "MEng", "MPhil"].contains(&first);
    let folded = text::fold(first);
    let opens_with_a_vowel = if is_spelled_out {
        folded.starts_with(['a', 'e', 'f', 'h', 'i', 'l', 'm', 'n', 'o', 'r', 's', 'x'])
            || folded.starts_with('8')
            || matches!(first, "11" | "18")
    } else {
        folded.starts_with(['a', 'e', 'i', 'o', 'u'])
            && !["uni", "us", "ut", "eu"].iter().any(|sound| folded.starts_with(sound))
    };
    format!("{} {noun}", if opens_with_a_vowel { "an" } else { "a" })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::people::job;

    #[test]
    fn a_slug_is_spelled_as_the_posting_spells_it() {
        for (slug, description, expected) in [
            (
                "harborlight",
                "ABOUT HARBOR LIGHT\nHarbor Light ships. harborlight.example",
                "Harbor Light",
            ),
            ("withquill", "At Quill we write.", "Quill"),
            ("north-pier", "We ship.", "North Pier"),
        ] {
            let mut job = job("US");
            job.base.company.name = slug.into();
            job.description_text = description.into();
            assert_eq!(employer(&job), expected);
        }
    }

    #[test]
    fn a_title_loses_its_advertising() {
        for (title, expected) in [
            ("Data Engineer (m/w/d) - Remote", Some("Data Engineer")),
            ("Nurse - $5,000 Bonus - Cardiology", Some("Nurse - Cardiology")),
            ("Engineer (Payments) (US citizens only)", Some("Engineer (Payments)")),
            (
                "Cost Manager, North Design and Build Governance, Global Works Services, Cost Control, East",
                Some("Cost Manager"),
            ),
            (
                "Cloud Engineer(Search or any of the usual tools for logs and metrics on any cloud)",
                Some("Cloud Engineer"),
            ),
            ("Want to grow? Say that you have a PhD", None),
        ] {
            let mut job = job("US");
            job.base.title = title.into();
            assert_eq!(role(&job).as_deref(), expected);
        }
    }

    #[test]
    fn the_article_follows_the_sound() {
        let nouns = ["ML Engineer", "UX Designer", "Analyst", "User Researcher", "M.S. in Physics"];
        let articles = nouns.map(|noun| with_article(noun).replace(noun, ""));
        assert_eq!(articles, ["an ", "a ", "an ", "a ", "an "]);
    }
}
