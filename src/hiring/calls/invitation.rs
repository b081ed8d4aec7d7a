//! The calendar invitations of a booked call. Both have one UID, and a higher sequence for each
//! new time, so a calendar moves the event and never shows two.

use jobwire_mail::calendar::{self, Appointment, When};
use lettre::message::Mailbox;

use super::{Offer, link};
use crate::clock::{self, Millis};
use crate::context::App;
use crate::error::Result;
use crate::outbound::mail::{Extras, Mail};
use crate::store::{Tx, sql};
use crate::worker::{self, Handler, Next};

const INVITING: &str = "hiring_call";

pub(super) async fn schedule(tx: &mut Tx, message_id: &str, now: Millis) -> Result<()> {
    worker::schedule(tx, INVITING, message_id, now).await
}

pub fn handler(app: &App) -> Handler {
    let app = app.clone();
    Handler::new(INVITING, move |message_id| invite(app.clone(), message_id))
}

/// A side whose mail fails is tried again until the call begins.
async fn invite(app: App, message_id: String) -> Result<Next> {
    let Some(offer) = Offer::load(&app.db, "message_id", &message_id).await? else {
        return Ok(Next::Done);
    };
    let Some(start) = offer.starts_at.filter(|start| *start > app.now()) else {
        return Ok(Next::Done);
    };
    let Offer { candidate, title, company, recipient, host_email, minutes, .. } = &offer;
    let subject = format!("Call: {candidate} and {company}, for {title}");
    let place = offer.place.as_ref().map(|place| format!("Where: {place}\n")).unwrap_or_default();
    let text =
        format!("{subject}\n\nWhen: {}, for {minutes} minutes\n{place}", clock::readable(start));
    let moving = format!("\nTo pick another time: {}\n", link(&app, &message_id));
    let calendar = calendar(&app, &offer, start, &subject);
    let sides = [
        ("candidate_has", offer.candidate_has, recipient, host_email, moving.as_str()),
        ("host_has", offer.host_has, host_email, recipient, ""),
    ];
    let mut outcome = Ok(Next::Done);
    for (column, has, to, other, closing) in sides {
        let Some(to) = to.clone().filter(|_| has < offer.picks) else { continue };
        let letter = Mail { to, subject: subject.clone(), text: format!("{text}{closing}") };
        let extras = Extras { reply_to: other.clone(), invitation: Some(calendar.clone()) };
        match app.send_mail_with(letter, extras).await {
            Ok(_) => {
                let text = format!("UPDATE call_offer SET {column} = $2 WHERE message_id = $1");
                sql!(text, &message_id, offer.picks).execute(&app.db).await?;
            }
            Err(error) => outcome = Err(error),
        }
    }
    outcome
}

/// The server is the organiser, since a calendar adds no invitation that its own owner organises.
fn calendar(app: &App, offer: &Offer, start: Millis, title: &str) -> String {
    let call = Appointment {
        uid: offer.message_id.clone(),
        revision: offer.picks as u32 - 1,
        when: When::At(clock::timestamp(start), Some(offer.minutes)),
        title: title.to_owned(),
        place: offer.place.clone(),
        description: String::new(),
        is_cancelled: false,
    };
    let from = app.settings.mail_from.as_ref().and_then(|it| it.parse::<Mailbox>().ok());
    let organiser = from.as_ref().map(|it| it.email.as_ref());
    let attendees = offer.recipient.iter().chain(&offer.host_email).map(String::as_str);
    calendar::request(&call, organiser, &Vec::from_iter(attendees), clock::timestamp(app.now()))
}
