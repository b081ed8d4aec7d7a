//! The employer and the role that a message names, read from the phrases that usually hold them.

use std::sync::LazyLock;

use jobwire_text::{pattern, words};
use regex::Regex;

use crate::Message;

/// They send mail for employers, so their name or domain says nothing of who is hiring.
const CARRIERS: &str = "greenhouse lever workday myworkday ashby ashbyhq icims taleo smartrecruiters \
    workable workablemail jobvite successfactors bamboohr recruitee teamtailor personio breezy jazzhr \
    applytojob linkedin indeed indeedemail glassdoor ziprecruiter wellfound handshake hackerrank \
    codility codesignal hirevue calendly goodtime docusign shl reed totaljobs stepstone seek testgorilla \
    hireflix sparkhire paradox applitrack skillsurvey oraclecloud ultipro softgarden dayforce";
const PERSONAL_MAIL: &str =
    "gmail googlemail outlook hotmail live yahoo icloud proton protonmail gmx aol";

/// Capitalised words, and the small words and marks that may stand between them.
const TITLE: &str =
    r"\p{Lu}[\w+#/&.'’-]*(?:(?:,| [-–&/]| of| and)? \(?[\p{Lu}\d][\w+#/&.'’-]*\)?){0,7}";
const COMPANY: &str = r"\p{Lu}[\w&'’-]*(?:(?: &| of|\.)? ?\p{Lu}[\w&'’-]*){0,4}";

pub fn is_carrier(word: &str) -> bool {
    CARRIERS.split_whitespace().chain(PERSONAL_MAIL.split(' ')).any(|it| it == word)
}

fn provider(address: &str) -> &str {
    address.rsplit(['@', '.']).nth(1).unwrap_or_default()
}

pub fn is_personal(address: &str) -> bool {
    PERSONAL_MAIL.split(' ').any(|it| it == provider(address))
}

pub fn is_from_a_hiring_system(message: &Message) -> bool {
    !is_personal(&message.sender) && provider(&message.sender).split('-').any(is_carrier)
}

/// By its system, or by the sender's name: "Norvale Recruiting".
pub fn is_from_a_hirer(message: &Message) -> bool {
    let is_of_hiring = |word: &String| {
        ["recruiting", "recruitment", "talent", "hiring", "careers"].contains(&&**word)
    };
    is_from_a_hiring_system(message) || words(&message.sender_name).iter().any(is_of_hiring)
}

pub fn title(message: &Message) -> Option<String> {
    static PHRASES: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        let phrases = [
            r"(?:the|our|The|[Yy]our) (NAME)(?: \([^)\n]{1,30}\))? (?:position|role|opening|vacancy|job|post|opportunity)(?-u:\b)",
            r"(?i-u:position|role|post) of (NAME)",
            r"(?i-u:application|applying|applied|interview|candidacy) (?:for|as) (?:the |an? )?(NAME)",
            r"(?m)^(?i-u:position|role|job title|job): (NAME)",
            r"interest in (NAME) (?:at |\((?:ID|Job|Req))",
            r"^Indeed Application: (NAME)",
            r"application was sent to [^\n]+\n(NAME)",
            r"Bewerbung als (NAME)",
        ];
        phrases.iter().map(|it| pattern(&it.replace("NAME", TITLE))).collect()
    });
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[A-Z]*[-_]?\d{3,}\S* (?:- )?"));
    first(&PHRASES, message, |_| true).map(|title| NUMBER.replace(&title, "").into_owned())
}

pub fn company(message: &Message) -> Option<String> {
    static PHRASES: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        let phrases = [
            r"(?i-u:position|role|opening|vacancy|job|opportunity|career) (?:here )?(?:at|with) (NAME)",
            r"(?i-u:applying|application|applied|sent|went|submitted|interest in working|interest in joining) (?:to|at|with) (NAME)",
            r"(?i-u:application|applying|applied) for [^\n.]{3,80}? at (NAME)",
            r"(?:interest in|applied to be an?) \p{Lu}[^\n.]{3,60}? at (NAME)",
            r"interest in (?:joining )?(NAME)",
            r"Bewerbung [^\n.]{0,80}?bei (?:der )?(NAME)",
            r"application (?:has )?reached (NAME)",
        ];
        phrases.iter().map(|it| pattern(&it.replace("NAME", COMPANY))).collect()
    });
    static TEAM: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^(?:The )?(.+?) (?:Careers|Recruiting|Recruitment|Talent|Hiring|HR|Jobs|People)(?: \w+){0,2}$",
        )
    });
    let is_employer = |name: &str| !words(name).first().is_some_and(|it| is_carrier(it));
    first(&PHRASES, message, is_employer).or_else(|| {
        let team =
            TEAM.captures(&message.sender_name).and_then(|it| it.get(1)).map(|it| it.as_str());
        // A system may send under the employer's name, which its subject then has too.
        let is_named =
            is_from_a_hiring_system(message) && message.subject.contains(&message.sender_name);
        let name = team.or(Some(&*message.sender_name).filter(|it| is_named && !it.is_empty()))?;
        is_employer(name).then(|| name.to_owned())
    })
}

/// The text is tried before the subject, in which every word may be capitalised.
fn first(phrases: &[Regex], message: &Message, will_do: impl Fn(&str) -> bool) -> Option<String> {
    [&message.text, &message.subject].into_iter().find_map(|text| {
        let found = phrases.iter().filter_map(|phrase| phrase.captures(text)?.get(1));
        found.map(|it| within_sentence(it.as_str())).find(|it| will_do(it)).map(str::to_owned)
    })
}

/// A run of capitals may go on into the next sentence.
fn within_sentence(name: &str) -> &str {
    let name = jobwire_text::sentences(name).next().unwrap_or(name);
    let name = name.split(". ").next().filter(|head| head.len() > 3).unwrap_or(name);
    let name = name.trim_end_matches(['.', ',', '-']);
    if name.contains('(') { name } else { name.trim_end_matches(')') }
}
