//! Writes an iCalendar file. Times are in UTC, so no reader needs to know a zone's rules.

use icalendar::{Calendar, Component, Event, EventLike, EventStatus, Property};
use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};

pub enum When {
    /// Without minutes, it has no end.
    At(Timestamp, Option<i64>),
    AllDay(Date),
}

pub struct Appointment {
    /// It stays the same when the appointment moves, so that calendars move it too.
    pub uid: String,
    pub revision: u32,
    pub when: When,
    pub title: String,
    pub place: Option<String>,
    pub description: String,
    pub is_cancelled: bool,
}

pub fn write(name: &str, appointments: &[Appointment], now: Timestamp) -> String {
    let mut calendar = Calendar::new();
    calendar.name(name);
    calendar.extend(appointments.iter().map(|appointment| event(appointment, now)));
    calendar.to_string()
}

/// An invitation to send by mail. Nobody is asked to answer it.
pub fn request(
    appointment: &Appointment,
    organiser: Option<&str>,
    attendees: &[&str],
    now: Timestamp,
) -> String {
    let mut event = event(appointment, now);
    if let Some(address) = organiser {
        event.add_property("ORGANIZER", format!("mailto:{address}"));
    }
    for address in attendees {
        let mut attendee = Property::new("ATTENDEE", format!("mailto:{address}"));
        event.append_multi_property(attendee.add_parameter("RSVP", "FALSE").done());
    }
    Calendar::new().append_property(Property::new("METHOD", "REQUEST")).push(event).to_string()
}

fn event(appointment: &Appointment, now: Timestamp) -> Event {
    let utc = |moment: Timestamp| moment.strftime("%Y%m%dT%H%M%SZ").to_string();
    let mut event = Event::with_uid(&appointment.uid);
    event.add_property("DTSTAMP", utc(now)).sequence(appointment.revision);
    event.summary(&printable(&appointment.title));
    event.description(&printable(&appointment.description));
    if let Some(place) = &appointment.place {
        event.location(&printable(place));
    }
    if appointment.is_cancelled {
        event.status(EventStatus::Cancelled);
    }
    match appointment.when {
        When::At(start, minutes) => {
            event.add_property("DTSTART", utc(start));
            let end = minutes.and_then(|it| start.checked_add(SignedDuration::from_mins(it)).ok());
            if let Some(end) = end {
                event.add_property("DTEND", utc(end));
            }
        }
        When::AllDay(day) => {
            let mut start = Property::new("DTSTART", day.strftime("%Y%m%d").to_string());
            event.append_property(start.add_parameter("VALUE", "DATE").done());
        }
    }
    event
}

/// The format has an escape for a line feed, and for no other control character.
fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', "")
}
