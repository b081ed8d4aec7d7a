//! The finer facts that forms ask for. Each is a piece of the text beside the fact that it details.

use std::sync::LazyLock;

use jobwire_protocol::{
    Credential, DegreeDetails, DegreeLevel, Education, Levelled, PostalAddress, ResumeDetails,
    ResumeFacts,
};
use jobwire_text::{pattern, spaced};
use regex::Regex;

use crate::dates;
use crate::parse::{is_heading, places, wording};
use crate::vocabulary::List;

/// How far under its first line a study's grade may stand.
const STUDY_LINES: usize = 4;
const OPENING_LINES: usize = 15;
const MOST_SKILLS: usize = 300;

/// The highest first, as "Master of Science, after a BSc" names both.
const LEVELS: [(DegreeLevel, &str); 5] = [
    (
        DegreeLevel::Doctorate,
        "phd|ph d|dphil|doctor|doctorate|doktor|doctorat|doctorado|doutorado|edd|jd",
    ),
    (
        DegreeLevel::Master,
        "master|masters|msc|m sc|ms|m s|ma|m a|mba|meng|m eng|mtech|m tech|mph|msn|mfa|llm|m ed|mphil|maestria|mestrado",
    ),
    (
        DegreeLevel::Bachelor,
        "bachelor|bachelors|bsc|b sc|bs|b s|ba|b a|beng|b eng|btech|b tech|b e|bba|bsn|bfa|llb|bcom|b com|b ed|licenciatura|bacharelado",
    ),
    (DegreeLevel::Associate, "associate|associates|aas|a a s|adn"),
    (DegreeLevel::HighSchool, "high school|ged|abitur|a levels|baccalaureat|bachillerato"),
];

static GRADE: LazyLock<Regex> = LazyLock::new(|| {
    let figure = r"\d{1,2}[.,]\d{1,2}(?: ?/ ?\d{1,2}(?:\.\d\d?)?)?";
    pattern(&format!(r"(?i)\bc?gpa(?: of)?:? ?({figure})|({figure}) c?gpa\b"))
});
/// Forms ask for the grade of the whole degree.
static OF_A_PART: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(?:major|minor|core|term|semester|year|departmental) $"));
static FIELD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?: in | en |, |: |\(Hons\) )(\p{Lu}[^,(|]+)"));
static ON_A_CARD: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(0[1-9]|1[0-2])/([0-9]{2})\b"));
static EXPIRY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:exp(?:\.|ires|iry|iration|ired)?|valid (?:until|through|to)|gültig bis)\b[:. ]*",
    )
});
static POSTCODE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"\b(?:[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] \d[A-Z]\d|\d{5}(?:-\d{4})?)\b")
});
static LETTERS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:[A-Z][a-z]?\.?){2,6}(?:-[A-Z]{1,3})?$"));

pub fn details(facts: &ResumeFacts, text: &str) -> ResumeDetails {
    let lines: Vec<&str> = text.lines().collect();
    let opening = &lines[..lines.len().min(OPENING_LINES)];
    let skills = facts.skills.iter().take(MOST_SKILLS);
    ResumeDetails {
        degrees: degrees(&facts.education, &lines),
        skill_levels: skills.filter_map(|skill| skill_level(skill, &lines)).collect(),
        credentials: facts.certifications.iter().map(|written| credential(written)).collect(),
        language_levels: facts.languages.iter().filter_map(|it| language_level(it)).collect(),
        post_nominals: facts.name.iter().flat_map(|name| post_nominals(name, opening)).collect(),
        address: facts.location.as_deref().and_then(|town| address(town, opening)),
    }
}

fn degrees(studies: &[Education], lines: &[&str]) -> Vec<DegreeDetails> {
    // Each study's lines end where the next one's begin.
    let mut from = lines
        .iter()
        .position(|line| List::Education.occurs_in(line) && is_heading(line))
        .unwrap_or(0);
    let mut starts = Vec::new();
    for study in studies {
        let names = || [Some(study.school.as_str()), study.degree.as_deref()].into_iter().flatten();
        let first = (from..lines.len()).find(|&at| names().any(|name| lines[at].contains(name)));
        let near = first.into_iter().flat_map(|at| at..lines.len().min(at + 2));
        let named = names().filter_map(|name| near.clone().find(|&at| lines[at].contains(name)));
        from = named.max().map_or(from, |last| last + 1);
        starts.push(first);
    }
    let degree = |(at, study): (usize, &Education)| {
        let next = starts[at + 1..].iter().flatten().next().copied().unwrap_or(lines.len());
        let own = starts[at].map_or(&[][..], |first| &lines[first..next]);
        let own = own.iter().take(STUDY_LINES).take_while(|line| !is_heading(line));
        let grade = own.into_iter().find_map(|line| {
            GRADE
                .captures_iter(line)
                .find(|it| !OF_A_PART.is_match(&line[..it.get_match().start()]))
        });
        let degree = study.degree.as_deref().unwrap_or_default();
        let words = spaced(degree);
        let is_named =
            |names: &str| names.split('|').any(|name| words.contains(&format!(" {name} ")));
        DegreeDetails {
            school: study.school.clone(),
            level: LEVELS.iter().find(|(_, names)| is_named(names)).map(|(level, _)| *level),
            field: FIELD.captures(degree).map(|found| found[1].trim().to_owned()),
            gpa: grade.and_then(|found| Some(found.get(1).or(found.get(2))?.as_str().to_owned())),
            graduation: study.end.clone().filter(|end| end != dates::PRESENT),
        }
    };
    studies.iter().enumerate().map(degree).collect()
}

/// `C++ (basic)`, `Excel – advanced` or `Python | Expert`.
fn skill_level(skill: &str, lines: &[&str]) -> Option<Levelled> {
    let level = lines.iter().find_map(|line| {
        let whole = |(at, _): &(usize, &str)| !line[..*at].ends_with(char::is_alphanumeric);
        line.match_indices(skill).filter(whole).find_map(|(at, _)| {
            let after =
                line[at + skill.len()..].trim_start().strip_prefix(['(', '-', '–', '|', ':'])?;
            let level = after.split([')', ',', '|', ';']).next()?.trim();
            (level.contains(char::is_alphabetic) && List::Levels.covers(level)).then_some(level)
        })
    })?;
    Some(Levelled { name: skill.to_owned(), level: level.to_owned() })
}

fn language_level(written: &str) -> Option<Levelled> {
    let (name, level) = written.strip_suffix(')')?.split_once(" (")?;
    Some(Levelled { name: name.to_owned(), level: level.to_owned() })
}

/// When the licence or certificate on a line ends: `YYYY-MM` or `YYYY`.
pub fn expiry(line: &str) -> Option<String> {
    let word = EXPIRY.find(line).filter(|word| word.start() > 0)?;
    let rest = &line[word.end()..];
    let as_on_a_card = || ON_A_CARD.captures(rest).map(|hit| format!("20{}-{}", &hit[2], &hit[1]));
    dates::find(rest).map(|period| period.start).or_else(as_on_a_card)
}

/// `Registered Nurse, Texas Board of Nursing, TX (expires 08/2027)`.
fn credential(written: &str) -> Credential {
    let expires = expiry(written);
    let expiry = EXPIRY.find(written).filter(|word| word.start() > 0);
    let named = &written[..expiry.map_or(written.len(), |word| word.start())];
    let pieces = named.split([',', '|', '–', '—']).flat_map(|piece| piece.split(" - "));
    let mut pieces =
        pieces.map(|piece| piece.trim_matches([' ', '(', ';'])).filter(|it| !it.is_empty());
    let name = pieces.next().unwrap_or(written).to_owned();
    let others = pieces
        .filter(|piece| !piece.contains(char::is_numeric) && wording::plain_words(piece) == 0);
    let (place, issuer): (Vec<&str>, Vec<&str>) = others
        .map(|it| it.split(" (").next().filter(|it| places::is_region(it)).unwrap_or(it))
        .partition(|piece| places::is_region(piece));
    let first = |pieces: Vec<&str>| pieces.first().map(|piece| (*piece).to_owned());
    Credential { name, issuer: first(issuer), place: first(place), expires }
}

fn post_nominals(name: &str, opening: &[&str]) -> Vec<String> {
    let after = opening.iter().find_map(|line| line.split_once(name)?.1.strip_prefix(','));
    let letters = after.unwrap_or_default().split('|').next().unwrap_or_default().split(',');
    letters.map(str::trim).take_while(|it| LETTERS.is_match(it)).map(From::from).collect()
}

/// A street and a postcode on the line of the person's town, or on the one above it.
fn address(location: &str, opening: &[&str]) -> Option<PostalAddress> {
    let town = location.split(',').next()?;
    let at = opening.iter().position(|line| line.contains(town))?;
    let own = wording::parts(opening[at]).into_iter().find(|part| part.contains(town))?;
    let is_street = |clause: &&str| {
        clause.contains(char::is_numeric)
            && List::Streets.occurs_in(clause)
            && !clause.contains('@')
    };
    let near = opening[at.saturating_sub(1)..=at].iter().flat_map(|line| wording::parts(line));
    let clauses = near.flat_map(|part| part.rsplit(": ").take(1)).flat_map(|part| part.split(','));
    let street: Vec<&str> = clauses.map(str::trim).filter(is_street).collect();
    let rest = street.iter().fold(own.to_owned(), |rest, street| rest.replace(street, ""));
    let postcode = POSTCODE.find(&rest).map(|found| found.as_str().to_owned());
    let street = (!street.is_empty()).then(|| street.join(", "));
    (street.is_some() || postcode.is_some()).then_some(PostalAddress { street, postcode })
}
