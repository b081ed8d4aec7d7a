//! Reads a calendar invitation. A time whose zone is not known is left out, never guessed.

use icalendar::parser::{self, Component, Property};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use jobwire_protocol::MailInvitation;
use jobwire_text::{clip, squeeze};

const LARGEST_CALENDAR: usize = 200_000;
/// The parser recurses into each component.
const MOST_COMPONENTS: usize = 100;
const MOST_PEOPLE: usize = 20;
/// Outlook's names for the zones that it is most often set to. For any other, the invitation's own
/// rules give the time.
const WINDOWS_ZONES: [(&str, &str); 10] = [
    ("Eastern Standard Time", "America/New_York"),
    ("Central Standard Time", "America/Chicago"),
    ("Mountain Standard Time", "America/Denver"),
    ("Pacific Standard Time", "America/Los_Angeles"),
    ("GMT Standard Time", "Europe/London"),
    ("W. Europe Standard Time", "Europe/Berlin"),
    ("Romance Standard Time", "Europe/Paris"),
    ("India Standard Time", "Asia/Kolkata"),
    ("Singapore Standard Time", "Asia/Singapore"),
    ("AUS Eastern Standard Time", "Australia/Sydney"),
];

/// Its events, each with its title. `recipients` are left out of their people.
pub fn read(calendar: &str, recipients: &[String]) -> Option<Vec<(MailInvitation, String)>> {
    let components = calendar.to_ascii_uppercase().matches("BEGIN:").count();
    if calendar.len() > LARGEST_CALENDAR || components > MOST_COMPONENTS {
        return None;
    }
    let unfolded = parser::unfold(calendar.trim_start_matches('\u{feff}').trim());
    let calendar = parser::read_calendar(&unfolded).ok()?;
    let method = calendar.properties.iter().find(|it| it.name == "METHOD");
    let method = method.map(|it| it.val.as_str().to_ascii_uppercase());
    // An answer to an invitation, or a wish for another time, settles nothing.
    if matches!(method.as_deref(), Some("REPLY" | "COUNTER")) {
        return None;
    }
    let is_cancelled = method.as_deref() == Some("CANCEL");
    let events = calendar.components.iter().filter(|it| it.name == "VEVENT");
    let read = |event| session(event, &calendar.components, recipients, is_cancelled);
    Some(Vec::from_iter(events.filter_map(read))).filter(|all| !all.is_empty())
}

fn session(
    event: &Component,
    zones: &[Component],
    recipients: &[String],
    is_cancelled: bool,
) -> Option<(MailInvitation, String)> {
    let time = |name| moment(event.find_prop(name)?, zones);
    let (start, zone) = time("DTSTART").unzip();
    let length = match start.zip(time("DTEND")) {
        Some((start, (end, _))) => Some(end.duration_since(start)),
        None => value(event, "DURATION").and_then(|it| it.parse::<SignedDuration>().ok()),
    };
    let links = ["X-GOOGLE-CONFERENCE", "X-MICROSOFT-SKYPETEAMSMEETINGURL", "LOCATION", "URL"];
    let invitation = MailInvitation {
        uid: clip(value(event, "UID").or(value(event, "DTSTART"))?, 300).to_owned(),
        sequence: value(event, "SEQUENCE").and_then(|it| it.parse().ok()).unwrap_or(0),
        starts_at: start.map(|start| format!("{start:.0}")),
        zone: zone.map(|zone| zone.iana_name().unwrap_or("UTC").to_owned()),
        minutes: length.map(|it| it.as_mins()).filter(|minutes| (1..=1440).contains(minutes)),
        people: people(event, recipients),
        link: links.iter().find_map(|name| value(event, name)).map(|it| squeeze(clip(it, 2000))),
        is_cancelled: is_cancelled
            || value(event, "STATUS").is_some_and(|it| it.eq_ignore_ascii_case("CANCELLED")),
    };
    Some((invitation, squeeze(clip(value(event, "SUMMARY").unwrap_or_default(), 300))))
}

fn value<'a>(component: &'a Component, name: &str) -> Option<&'a str> {
    Some(component.find_prop(name)?.val.as_str().trim()).filter(|text| !text.is_empty())
}

fn parameter<'a>(property: &'a Property, name: &str) -> Option<&'a str> {
    let found = property.params.iter().find(|it| it.key.as_str().eq_ignore_ascii_case(name))?;
    Some(found.val.as_ref()?.as_str().trim_matches('"'))
}

fn people(event: &Component, recipients: &[String]) -> Vec<String> {
    let mut names = Vec::new();
    for one in event.properties.iter().filter(|it| it.name == "ORGANIZER" || it.name == "ATTENDEE")
    {
        let address = one.val.as_str().to_lowercase();
        let address = address.trim_start_matches("mailto:");
        let is_a_room = matches!(parameter(one, "CUTYPE"), Some("ROOM" | "RESOURCE"));
        let name = squeeze(clip(parameter(one, "CN").unwrap_or(address), 200));
        if !is_a_room && !recipients.iter().any(|it| it == address) && !names.contains(&name) {
            names.push(name);
        }
        if names.len() == MOST_PEOPLE {
            break;
        }
    }
    names
}

fn moment(property: &Property, components: &[Component]) -> Option<(Timestamp, TimeZone)> {
    let written = property.val.as_str().trim();
    let (local, zone) = match written.strip_suffix('Z') {
        Some(local) => (local, TimeZone::UTC),
        None => (written, zone(parameter(property, "TZID")?, components)?),
    };
    let local = DateTime::strptime("%Y%m%dT%H%M%S", local).ok();
    let local = local.filter(|it| (1970..3000).contains(&it.year()))?;
    Some((zone.to_timestamp(local).ok()?, zone))
}

fn zone(name: &str, components: &[Component]) -> Option<TimeZone> {
    let known = WINDOWS_ZONES.iter().find(|(windows, _)| *windows == name);
    TimeZone::get(known.map_or(name, |(_, iana)| iana)).ok().or_else(|| {
        let is_it = |it: &&Component| it.name == "VTIMEZONE" && value(it, "TZID") == Some(name);
        TimeZone::posix(&posix_rule(components.iter().find(is_it)?)?).ok()
    })
}

/// A zone of one standard time and at most one daylight time, as a POSIX `TZ` string.
fn posix_rule(zone: &Component) -> Option<String> {
    let of = |kind| Vec::from_iter(zone.components.iter().filter(|it| it.name == kind));
    match (&of("STANDARD")[..], &of("DAYLIGHT")[..]) {
        ([winter], [summer]) if offset(winter) != offset(summer) => Some(format!(
            "STD{}DST{},{},{}",
            offset(winter)?,
            offset(summer)?,
            onset(summer)?,
            onset(winter)?
        )),
        ([only], [] | [_]) => Some(format!("STD{}", offset(only)?)),
        _ => None,
    }
}

/// POSIX counts westward.
fn offset(period: &Component) -> Option<String> {
    let written = value(period, "TZOFFSETTO")?;
    let sign = if written.starts_with('-') { "" } else { "-" };
    Some(format!("{sign}{}:{}", written.get(1..3)?, written.get(3..5)?))
}

fn onset(period: &Component) -> Option<String> {
    let rule = value(period, "RRULE")?;
    let part = |name| rule.split(';').find_map(|part| part.strip_prefix(name));
    let day = part("BYDAY=")?;
    let (week, weekday) = day.split_at_checked(day.len().checked_sub(2)?)?;
    let weekday =
        ["SU", "MO", "TU", "WE", "TH", "FR", "SA"].iter().position(|it| *it == weekday)?;
    let (week, start) = (if week == "-1" { "5" } else { week }, value(period, "DTSTART")?);
    let (hour, minute) = (start.get(9..11)?, start.get(11..13)?);
    Some(format!("M{}.{week}.{weekday}/{hour}:{minute}", part("BYMONTH=")?))
}
