//! What the board holds of one application, as the fact gate takes it.

use jiff::civil::Date;
use jobwire_protocol::{InterviewRound, JobContact, OfferTerms};
use jobwire_text::join_and;
use jobwire_writing::gate::{Event, Recorded};

use crate::clock::{self, Millis};
use crate::error::Result;
use crate::store::{Db, Json, sql};
use crate::tracker::rounds;

#[derive(sqlx::FromRow)]
struct Row {
    applied_at: Option<Millis>,
    confirmation: Option<String>,
    contacts: Json<Vec<JobContact>>,
    rounds: Json<Vec<InterviewRound>>,
    offer: Option<Json<OfferTerms>>,
}

pub async fn load(db: &Db, account_id: &str, job_id: &str) -> Result<Vec<Recorded>> {
    let text = "SELECT applied_at, contacts, rounds, offer, (
            SELECT max(confirmation) FROM board_event WHERE account_id = $1 AND job_id = $2
        ) AS confirmation FROM board_entry WHERE account_id = $1 AND job_id = $2";
    let Some(row) = sql!(text, account_id, job_id).optional::<Row>(db).await? else {
        return Ok(Vec::new());
    };
    let applied = row.applied_at.map(clock::date).map(|day| Recorded {
        confirmation: row.confirmation,
        ..recorded(Event::Applied, format!("Applied on {day}"), Some(day))
    });
    let contacts = row.contacts.0.into_iter().map(|contact| Recorded {
        people: vec![contact.name.clone()],
        ..recorded(Event::Conversation, format!("Contact: {}", contact.name), None)
    });
    let rounds = row.rounds.0.into_iter().filter(|it| it.is_cancelled.is_none()).map(interview);
    let deadline = row.offer.and_then(|offer| offer.0.deadline?.parse().ok()).map(|day: Date| {
        recorded(Event::OfferDeadline, format!("The offer's deadline is {day}"), Some(day))
    });
    Ok(applied.into_iter().chain(rounds).chain(contacts).chain(deadline).collect())
}

fn interview(round: InterviewRound) -> Recorded {
    let when = rounds::when(&round).map(|when| format!(" on {when}")).unwrap_or_default();
    let line = match &round.people[..] {
        [] => format!("Interview{when}"),
        people => format!("Interview{when} with {}", join_and(people)),
    };
    let day = round.at.and_then(|local| local.get(..10)?.parse().ok());
    Recorded { people: round.people, ..recorded(Event::Conversation, line, day) }
}

fn recorded(event: Event, line: String, day: Option<Date>) -> Recorded {
    Recorded { event, line, day, people: Vec::new(), confirmation: None }
}
