//! The form fields that a resume fills.

use jobwire_geo as geo;
use jobwire_protocol::ResumeFacts;

use crate::names::{is_current, latest_role};

/// `name` is a class of `questions.txt`.
pub fn field(name: &str, facts: &ResumeFacts) -> Option<String> {
    let link = |host: &str| facts.links.iter().find(|link| link.to_lowercase().contains(host));
    let role = latest_role(facts);
    let current_role = role.filter(|role| is_current(role));
    let studies = facts.education.iter().rev().max_by_key(|studies| &studies.end);
    match name {
        "name" => facts.name.clone(),
        "first_name" => Some(name_parts(facts.name.as_deref()?)?.0.to_owned()),
        "last_name" => Some(name_parts(facts.name.as_deref()?)?.1.to_owned()),
        "email" => facts.contact.email.clone(),
        "phone" => facts.contact.phone.clone(),
        "location" => facts.location.clone(),
        "city" => match facts.location.as_deref()?.split(',').collect::<Vec<_>>()[..] {
            [city, _] | [city, _, _] if !city.contains(char::is_numeric) => Some(city.to_owned()),
            _ => None,
        },
        "country" => {
            // Two letters may be a state: "Fresno, CA".
            let last = facts.location.as_deref()?.rsplit(',').next()?.trim();
            let country = geo::country_code(last).filter(|&code| last.len() > 2 && code != "GE")?;
            geo::country_name(country).map(str::to_owned)
        }
        "linkedin" => link("linkedin.com/").cloned(),
        "github" => link("github.com/").cloned(),
        "website" => facts.portfolio.clone(),
        "current_employer" => current_role?.employer.clone(),
        "current_title" => current_role?.title.clone(),
        "last_employer" => role?.employer.clone(),
        "last_title" => role?.title.clone(),
        "school" => Some(studies?.school.clone()),
        "degree" => studies?.degree.clone(),
        "years" => Some(facts.years?.floor().to_string()),
        "languages" => Some(facts.languages.join(", ")),
        _ => None,
    }
}

/// Only its bearer knows where a name of three words divides.
fn name_parts(name: &str) -> Option<(&str, &str)> {
    let is_initial = |word: &&str| word.ends_with('.') || word.chars().count() == 1;
    let words: Vec<&str> = name.split_whitespace().filter(|word| !is_initial(word)).collect();
    match words[..] {
        [first, last] if !name.contains(',') => Some((first, last)),
        _ => None,
    }
}
