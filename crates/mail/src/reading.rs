//! What a message says has happened, with the sentence that says so.

use jobwire_protocol::MailChange::{self, Interview, Offer, Rejected};
use jobwire_text::abridge;
use serde::{Deserialize, Serialize};

use crate::cues::{cue, plain, states};
use crate::kind::{Relation, Verdict, Wording};
use crate::{Message, naming};

const LONGEST_QUOTE: usize = 400;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Reading {
    pub change: Option<MailChange>,
    pub quote: Option<String>,
    /// Of a rejection.
    pub reason: Option<String>,
    pub company: Option<String>,
    pub title: Option<String>,
    #[serde(default)]
    pub relation: Relation,
    pub is_about_hiring: bool,
    /// And no application for anything else could be meant.
    pub is_about_a_job: bool,
    /// It speaks of an application that the reader made.
    pub is_about_own_application: bool,
    /// It gives an interview a new time.
    #[serde(default)]
    pub is_a_new_time: bool,
}

pub fn read(message: &Message) -> Reading {
    let wording = Wording::of(&message.subject, &message.text);
    let says = |name| wording.sentences.iter().any(|it| cue(name).is_match(&it.plain));
    let stating = |name| wording.sentences.iter().find(|it| states(&it.plain, name));
    let title = naming::title(message);
    let is_about_a_job = says("job") || cue("job").is_match(&plain(&message.sender_name));
    let Verdict { change, sentence, relation } = wording.judge();
    let is_about_own_application = says("own_application");
    let is_headed_as_one = cue("advertisement").is_match(&plain(&message.subject));
    let is_advertisement = match (is_about_own_application, message.is_bulk) {
        // A rejection may come under a subject such as "join our talent community".
        (true, is_bulk) => is_bulk && is_headed_as_one && change != Some(Rejected),
        (false, true) => says("advertisement"),
        (false, false) => is_headed_as_one && relation < Relation::Sure,
    };
    let (change, sentence) = match change {
        Some(stated @ (Rejected | Offer)) if stating(stated.as_str()).is_some() => {
            (Some(stated), sentence)
        }
        change if change != Some(Interview) && message.invitation.is_some() => {
            (Some(Interview), &*message.subject)
        }
        change => (change, sentence),
    };
    let is_for_something_else = !is_about_a_job && says("other_application");
    let relation = match relation {
        Relation::Doubtful if naming::is_from_a_hirer(message) => Relation::Likely,
        Relation::None if naming::is_from_a_hirer(message) || message.invitation.is_some() => {
            Relation::Doubtful
        }
        relation => relation,
    };
    if relation == Relation::None || is_advertisement || is_for_something_else {
        return Reading { relation: Relation::None, ..Reading::default() };
    }
    let reason = stating("bar").or_else(|| stating("reason"));
    let reason = reason.filter(|_| change == Some(Rejected));
    Reading {
        change,
        quote: change.map(|_| abridge(sentence, LONGEST_QUOTE)),
        reason: reason.map(|it| abridge(it.text, LONGEST_QUOTE)),
        company: naming::company(message),
        is_about_hiring: relation == Relation::Sure
            || relation == Relation::Likely && says("hiring"),
        is_about_a_job: is_about_a_job
            || title.is_some()
            || naming::is_from_a_hiring_system(message),
        title,
        is_about_own_application,
        is_a_new_time: stating("new_time").is_some(),
        relation,
    }
}
