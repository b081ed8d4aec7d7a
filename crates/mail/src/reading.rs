//! What a message says has happened, with the sentence that says so.
//!
//! Politeness is the difficulty: a rejection opens with thanks for applying, and a confirmation
//! speaks of interviews and rejections to come. So the gravest change wins, and a cue within a
//! condition counts for nothing.

use std::collections::HashMap;
use std::sync::LazyLock;

use jobwire_protocol::MailChange;
use jobwire_text::{abridge, fold, pattern, sentences};
use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::{Message, naming};

const LONGEST_QUOTE: usize = 400;
const GRAVEST_FIRST: [MailChange; 5] = [
    MailChange::Rejected,
    MailChange::Offer,
    MailChange::Assessment,
    MailChange::Interview,
    MailChange::Received,
];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Reading {
    pub change: Option<MailChange>,
    pub quote: Option<String>,
    /// Of a rejection.
    pub reason: Option<String>,
    pub company: Option<String>,
    pub title: Option<String>,
    /// It is an advertisement, or about an application for something else than a job.
    pub is_beside_the_point: bool,
    pub is_about_hiring: bool,
    /// And no application for anything else could be meant.
    pub is_about_a_job: bool,
    /// It speaks of an application that the reader made.
    pub is_about_own_application: bool,
    /// It gives an interview a new time.
    #[serde(default)]
    pub is_a_new_time: bool,
}

/// One section of `cues.txt`.
fn cue(name: &str) -> &'static Regex {
    static CUES: LazyLock<HashMap<&str, Regex>> = LazyLock::new(|| {
        let gap = |words: u8| format!("[,:]? (?:[^ ]+ ){{0,{words}}}?");
        let sections = include_str!("cues.txt").split("\n[").skip(1);
        let compiled = sections.filter_map(|section| {
            let (name, lines) = section.split_once("]\n")?;
            let lines = lines.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
            let any =
                Vec::from_iter(lines).join("|").replace(" ~ ", &gap(6)).replace(" ~~ ", &gap(12));
            // ASCII classes keep the fast engines at work on any text.
            let any = any.replace(r"\w", "[a-z0-9]").replace(r"\d", "[0-9]");
            Some((name, pattern(&format!(r"(?:(?-u:\b)(?:{any}))(?-u:\b)"))))
        });
        compiled.collect()
    });
    &CUES[name]
}

/// Spelt out, so that one pattern serves "won't" and "will not".
fn plain(text: &str) -> String {
    fold(text).replace("can't", "cannot").replace("won't", "will not").replace("n't", " not")
}

pub fn read(message: &Message) -> Reading {
    let (subject, text) = (plain(&message.subject), plain(&message.text));
    let says = |name| cue(name).is_match(&subject) || cue(name).is_match(&text);
    let is_about_own_application = says("own_application");
    let is_about_hiring = says("hiring");
    let is_advertisement = match is_about_own_application {
        true => message.is_bulk && cue("advertisement").is_match(&subject),
        false => {
            cue("advertisement").is_match(&subject) || message.is_bulk && says("advertisement")
        }
    };
    let title = naming::title(message);
    let is_about_a_job =
        title.is_some() || says("job") || cue("job").is_match(&plain(&message.sender_name));
    if !is_about_a_job && says("other_application") {
        return Reading { is_beside_the_point: true, ..Reading::default() };
    }
    let all = sentences(&message.text).chain([message.subject.as_str()]);
    let all: Vec<(&str, String)> = all.map(|sentence| (sentence, plain(sentence))).collect();
    let stating = |name: &str| all.iter().find(|(_, plain)| states(plain, cue(name)));
    let found = GRAVEST_FIRST.into_iter().find_map(|it| Some((it, stating(it.as_str())?.0)));
    let found = match found {
        Some((MailChange::Rejected | MailChange::Offer, _)) => found,
        Some((MailChange::Interview, _)) => found,
        _ if message.invitation.is_some() => Some((MailChange::Interview, &*message.subject)),
        Some((MailChange::Received, _)) if stating("later").is_some() => None,
        _ => found,
    };
    let (change, quote) = found.unzip();
    // News for the reader may come under a subject such as "join our talent community".
    let is_news = match change {
        Some(MailChange::Rejected) => is_about_own_application || !message.is_bulk,
        Some(MailChange::Offer | MailChange::Interview) => !message.is_bulk && is_about_hiring,
        _ => false,
    };
    if is_advertisement && !is_news {
        return Reading { is_beside_the_point: true, ..Reading::default() };
    }
    let reason = stating("bar").or_else(|| stating("reason"));
    let reason = reason.filter(|_| change == Some(MailChange::Rejected));
    Reading {
        change,
        quote: quote.map(|it| abridge(it, LONGEST_QUOTE)),
        reason: reason.map(|it| abridge(it.0, LONGEST_QUOTE)),
        company: naming::company(message),
        title,
        is_about_hiring,
        is_about_a_job: is_about_a_job || naming::is_from_a_hiring_system(message),
        is_about_own_application,
        is_a_new_time: stating("new_time").is_some(),
        is_beside_the_point: false,
    }
}

/// The sentence has the cue, and not as something that may happen.
fn states(sentence: &str, wanted: &Regex) -> bool {
    static COURTESY: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"if you(?:'re| are)(?: still)? (?:interested|available|open)|(?:on|of|[0-9]) may|may [0-9]|^(?:although|though|while) [^,]*,|(?:many|other|of) (?:highly )?qualified (?:candidates|applicants)",
        )
    });
    wanted.find(sentence).is_some_and(|found| {
        let before = COURTESY.replace_all(&sentence[..found.start()], "");
        // What follows "but" stands by itself.
        let clause = before.rsplit([';', '—']).next().and_then(|it| it.rsplit(" but ").next());
        !cue("hedge").is_match(clause.unwrap_or_default())
            && !cue("late_hedge").is_match(&sentence[found.end()..])
    })
}
