//! One message, as far as it matters here: who sent it, its own words, and any invitation.

use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jobwire_protocol::MailInvitation;
use jobwire_text::{clip, decode, fingerprint, pattern, squeeze};
use mail_parser::decoders::html::html_to_text;
use mail_parser::{Address, MessageParser, MessagePart, MimeHeaders};
use regex::Regex;
use serde::{Deserialize, Serialize};

use crate::invitation;

pub const LARGEST_MESSAGE: usize = 10 << 20;
/// In characters. An employer comes to the point well before this.
const LONGEST_TEXT: usize = 4000;
const LONGEST_HEADER: usize = 300;
const MOST_REFERENCES: usize = 10;
const MOST_SESSIONS: usize = 12;
/// A line of this many characters was probably wrapped by the sender's program.
const WRAPPED_LINE: usize = 55;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("it is over {} MB", LARGEST_MESSAGE >> 20)]
    TooLarge,
    #[error("it has no From line with an address, so it is not a mail message")]
    NoSender,
    #[error("its text is damaged, or in an encoding that cannot be read")]
    Encoding,
    #[error("its date is neither as mail writes one nor like 2027-03-09T14:30:00Z")]
    Date,
    #[error("its calendar holds no event that can be read")]
    Calendar,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Message {
    pub id: Option<String>,
    /// The messages that it answers.
    pub references: Vec<String>,
    pub sender_name: String,
    /// In lower case, as is `reply_to`.
    pub sender: String,
    pub reply_to: Option<String>,
    pub sent_at: Option<Timestamp>,
    pub subject: String,
    /// Without long links and quoted replies, and with wrapped lines joined.
    pub text: String,
    /// Its headers say that it went to a list.
    pub is_bulk: bool,
    pub invitation: Option<MailInvitation>,
    /// A day of interviews has an event for each.
    #[serde(default)]
    pub further_sessions: Vec<MailInvitation>,
}

/// A message as an agent's mail tool shows it.
#[derive(Default)]
pub struct Parts<'a> {
    pub from: &'a str,
    pub subject: &'a str,
    pub text: &'a str,
    pub date: Option<&'a str>,
    pub calendar: Option<&'a str>,
}

impl Message {
    pub fn parse(raw: &[u8]) -> Result<Self, Unreadable> {
        if raw.len() > LARGEST_MESSAGE {
            return Err(Unreadable::TooLarge);
        }
        let message = Self::parse_as_declared(raw);
        let is_garbled = match &message {
            Ok(it) => [&it.text, &it.subject].iter().any(|text| text.contains('\u{fffd}')),
            Err(fault) => *fault == Unreadable::Encoding,
        };
        // Old programs send their own code page without saying so.
        if is_garbled && str::from_utf8(raw).is_err() {
            return Self::parse_as_declared(decode(raw).as_bytes());
        }
        message
    }

    fn parse_as_declared(raw: &[u8]) -> Result<Self, Unreadable> {
        let parsed = MessageParser::default().parse(raw).ok_or(Unreadable::NoSender)?;
        let from = parsed.from().and_then(Address::first).ok_or(Unreadable::NoSender)?;
        let sender = from.address().filter(|it| it.contains('@')).ok_or(Unreadable::NoSender)?;
        let subject = header(parsed.subject().unwrap_or_default());
        let mut text = own_words(&parsed.body_text(0).unwrap_or_default());
        // Some systems leave the plain part all but empty.
        if text.len() < 80
            && let Some(html) = parsed.html_bodies().find(|part| part.is_text_html())
        {
            text = own_words(&html_to_text(html.text_contents().unwrap_or_default()));
        }
        let is_damaged = text.is_empty() && parsed.parts.iter().any(|it| it.is_encoding_problem);
        let garbled = text.matches(|it: char| it == '\u{fffd}' || it.is_control() && it != '\n');
        if is_damaged || garbled.count() * 10 > text.chars().count() {
            return Err(Unreadable::Encoding);
        }
        let addresses = |list: Option<&Address>| -> Vec<String> {
            let each = list.into_iter().flat_map(Address::iter).filter_map(|it| it.address());
            each.map(|address| header(address).to_lowercase()).collect()
        };
        // Where it went to several, there is no telling the candidate from the interviewers.
        let recipient = Some(addresses(parsed.to())).filter(|all| all.len() == 1);
        let references = [parsed.in_reply_to(), parsed.references()];
        let references = references.into_iter().filter_map(|it| it.as_text_list()).flatten();
        let date = parsed.date().filter(|it| it.is_valid());
        let mut message = Self {
            id: parsed.message_id().map(header).filter(|id| !id.is_empty()),
            references: references.take(MOST_REFERENCES).map(|id| header(id)).collect(),
            sender_name: header(from.name().unwrap_or_default()),
            sender: header(sender).to_lowercase(),
            reply_to: addresses(parsed.reply_to()).pop(),
            sent_at: date.and_then(|it| Timestamp::from_second(it.to_timestamp()).ok()),
            is_bulk: ["List-Id", "List-Unsubscribe"].iter().any(|it| parsed.header(*it).is_some()),
            subject,
            text,
            ..Self::default()
        };
        let recipient = recipient.unwrap_or_default();
        let calendars = parsed.parts.iter().filter(|part| is_calendar(part));
        let events =
            calendars.filter_map(|it| invitation::read(&decode(it.contents()), &recipient));
        message.invite(events.flatten());
        Ok(message)
    }

    pub fn from_parts(parts: &Parts) -> Result<Self, Unreadable> {
        static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)</(?:p|div|td|html)>|<br\b"));
        let date = squeeze(parts.date.unwrap_or_default());
        let head = format!("From: {}\r\nDate: {date}\r\n\r\n", squeeze(parts.from));
        let mut message = Self::parse(head.as_bytes())?;
        if !date.is_empty() {
            let day = || TimeZone::UTC.to_timestamp(date.parse::<Date>().ok()?.into()).ok();
            let sent_at = date.parse().ok().or_else(day).or(message.sent_at);
            message.sent_at = Some(sent_at.ok_or(Unreadable::Date)?);
        }
        message.subject = header(parts.subject);
        message.text = match TAG.is_match(parts.text) {
            true => own_words(&html_to_text(parts.text)),
            false => own_words(parts.text),
        };
        if let Some(calendar) = parts.calendar {
            message.invite(invitation::read(calendar, &[]).ok_or(Unreadable::Calendar)?);
        }
        Ok(message)
    }

    /// An event's title often says more than the message around it.
    fn invite(&mut self, events: impl IntoIterator<Item = (MailInvitation, String)>) {
        let mut events = events.into_iter().take(2 * MOST_SESSIONS);
        let Some((invitation, title)) = events.next() else { return };
        if !self.subject.contains(&title) && !self.text.contains(&title) {
            self.text = format!("{title}\n{}", self.text);
        }
        self.invitation = Some(invitation);
        // The same event often comes twice: as a part, and as a file.
        for (session, _) in events {
            if self.sessions().all(|it| it.uid != session.uid) {
                self.further_sessions.push(session);
            }
        }
    }

    pub fn sessions(&self) -> impl Iterator<Item = &MailInvitation> {
        self.invitation.iter().chain(&self.further_sessions)
    }

    /// Takes the reader, by name or address, out of the people whom they will meet.
    pub fn leave_out(&mut self, own_names: &[String]) {
        for session in self.invitation.iter_mut().chain(&mut self.further_sessions) {
            session.people.retain(|it| own_names.iter().all(|own| !own.eq_ignore_ascii_case(it)));
        }
    }

    /// The same for two copies of one message, however each was handed in.
    pub fn key(&self) -> String {
        let day = self.sent_at.map(|at| TimeZone::UTC.to_datetime(at).date());
        let event = self
            .invitation
            .as_ref()
            .map(|it| (&it.uid, it.sequence, &it.starts_at, it.is_cancelled));
        fingerprint(&(&self.sender, day, &self.subject, squeeze(&self.text), event))
    }

    /// The ids that it shares with the other messages of its conversation.
    pub fn thread(&self) -> Vec<String> {
        let events = self.sessions().map(|it| &it.uid);
        self.id.iter().chain(&self.references).chain(events).cloned().collect()
    }

    /// `Name <address>`.
    pub fn author(&self) -> String {
        match self.sender_name.as_str() {
            "" => self.sender.clone(),
            name => format!("{name} <{}>", self.sender),
        }
    }

    /// The subject of a message that cannot be read whole, to name it by.
    pub fn subject_of(raw: &[u8]) -> Option<String> {
        let parsed = MessageParser::default().parse_headers(&raw[..raw.len().min(1 << 16)])?;
        parsed.subject().map(|subject| squeeze(clip(subject, 80)))
    }
}

fn header(text: &str) -> String {
    squeeze(clip(text, LONGEST_HEADER))
}

fn is_calendar(part: &MessagePart) -> bool {
    let subtype = part.content_type().and_then(|it| it.subtype()).unwrap_or_default();
    ["calendar", "ics"].iter().any(|it| subtype.eq_ignore_ascii_case(it))
        || part.attachment_name().is_some_and(|name| name.to_lowercase().ends_with(".ics"))
}

fn own_words(body: &str) -> String {
    static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"(?m)^(?:(?:On|Am|Le|El) [^\n]*\d[^\n]*(?:\n[^\n]*)?(?:wrote|schrieb[^\n]*|écrit ?|escribió):",
            r"|-+ ?Original Message ?-+|From: [^\n]+\n(?:Sent|Date): )",
        ))
    });
    static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"<?https?://[^\s]{80,}"));
    let body = clip(body, 10 * LONGEST_TEXT).replace("\r\n", "\n");
    let is_forwarded =
        |before: &str| before.trim().is_empty() || before.contains("orwarded message");
    let quoted = QUOTED.find_iter(&body).find(|it| !is_forwarded(&body[..it.start()]));
    let body = LINK.replace_all(&body[..quoted.map_or(body.len(), |it| it.start())], "[link]");
    let (mut text, mut is_wrapped) = (String::new(), false);
    for line in body.lines().filter(|line| !line.starts_with('>')) {
        let line = squeeze(&line.replace(['\u{200b}', '\u{200c}', '\u{feff}', '\u{34f}'], ""));
        if !line.is_empty() {
            let continues = is_wrapped && !line.starts_with(['-', '*', '•']);
            text.push(if continues { ' ' } else { '\n' });
            text.push_str(&line);
        }
        is_wrapped = line.len() >= WRAPPED_LINE;
    }
    clip(text.trim_start(), LONGEST_TEXT).to_owned()
}
