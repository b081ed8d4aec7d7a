//! What the board holds of an application, so that a follow-up may name its days and people.

use std::sync::LazyLock;

use jiff::civil::Date;
use jobwire_text::pattern;
use regex::{Captures, Regex};

use super::{Rejection, Verdict};

/// One thing that is on the board.
pub struct Recorded {
    pub event: Event,
    /// It is shown as the source.
    pub line: String,
    pub day: Option<Date>,
    pub people: Vec<String>,
    pub confirmation: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Event {
    Applied,
    Conversation,
    OfferDeadline,
}

/// A sentence, less what the board bears out.
pub(super) struct Remainder<'a> {
    pub text: String,
    pub sources: Vec<&'a Recorded>,
    is_about_the_application: bool,
}

impl Event {
    fn is_told_in(self, sentence: &str) -> bool {
        static CUES: LazyLock<[Regex; 3]> = LazyLock::new(|| {
            [
                r"(?i)\b(?:I (?:\w+ )?applied (?:for|on|to)|my application|confirmation (?:number|code))\b",
                r"(?x) ^(?:Dear|Hi|Hello)\b | \b(?:[Oo]ur|[Mm]y)\ (?:conversation|call|chat|interview|meeting)\b
                | \b(?:spoke|speak(?:ing)?|talk(?:ed|ing)?|met|meet(?:ing)?|interview(?:ed|ing)?)\ (?:with\ )?(?:me\b|you|\p{Lu}\p{Ll})",
                r"(?i)\b(?:the|your) (?:offer|deadline)\b",
            ]
            .map(pattern)
        });
        CUES[self as usize].is_match(sentence)
    }
}

impl<'a> Remainder<'a> {
    pub fn of(sentence: String, record: &'a [Recorded]) -> Self {
        let is_about_the_application = !record.is_empty()
            && [Event::Applied, Event::Conversation].iter().any(|it| it.is_told_in(&sentence));
        let (mut text, mut sources) = (sentence.clone(), Vec::new());
        for recorded in record.iter().filter(|it| it.event.is_told_in(&sentence)) {
            let rest = recorded.taken_from(&text);
            if rest != text {
                text = rest;
                sources.push(recorded);
            }
        }
        if is_about_the_application {
            // The past of "I wanted to ask" is polite, and tells of no deed.
            text = text.replace(" wanted to ", " want to ");
        }
        Self { text, sources, is_about_the_application }
    }

    /// No resume names an interviewer, so one whom the board lacks is a doubt and no conflict.
    pub fn soften(&self, verdict: Verdict) -> Verdict {
        verdict.map_err(|fault| match fault {
            Rejection::Name(said) | Rejection::NotInPosting(said)
                if self.is_about_the_application =>
            {
                Rejection::NotOnBoard(said)
            }
            other => other,
        })
    }
}

impl Recorded {
    fn taken_from(&self, sentence: &str) -> String {
        static DAY: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"(?x) \ (?:(?:on|of|by|last)\ )? (?:(?<weekday>\p{Lu}\p{Ll}+day)\b,?\ ?)?
                (?: (?: (?<month>\p{Lu}\p{Ll}{2,8})\.?\ (?<day>\d\d?)(?:st|nd|rd|th)?
                      | (?:the\ )?(?<day_first>\d\d?)(?:st|nd|rd|th)?\ (?:of\ )?(?<month_last>\p{Lu}\p{Ll}{2,8}) )
                    (?:,?\ (?<year>\d{4}))?\b )?",
            )
        });
        static NAME: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"\b(?:(?:Mr|Ms|Mrs|Dr)\.? )?\p{Lu}[\p{L}-]+"));
        let text = DAY.replace_all(sentence, |said: &Captures| {
            let is_its_day = self.day.is_some_and(|day| names_day(said, day));
            let written = &said[0];
            if is_its_day { &written[written.trim_end().len()..] } else { written }.to_owned()
        });
        let mut text = text.into_owned();
        for person in self.people.iter().filter(|name| name.contains(' ')) {
            text = text.replace(person, "you");
        }
        let text = NAME.replace_all(&text, |said: &Captures| {
            let name = said[0].rsplit(' ').next();
            let mut parts = self.people.iter().flat_map(|person| person.split(' '));
            if parts.any(|part| Some(part) == name) { "you" } else { &said[0] }.to_owned()
        });
        match &self.confirmation {
            Some(number) => text.replace(number, ""),
            None => text.into_owned(),
        }
    }
}

/// Every part that is said must agree, and a weekday alone is enough.
fn names_day(said: &Captures, day: Date) -> bool {
    let parts = [
        ("weekday", "%A"),
        ("month", "%B"),
        ("month_last", "%B"),
        ("day", "%-d"),
        ("day_first", "%-d"),
        ("year", "%Y"),
    ];
    let agrees = |(name, form): (&str, &str)| {
        let (said, true_part) = (said.name(name)?.as_str(), day.strftime(form).to_string());
        Some(true_part == said || form == "%B" && true_part.starts_with(said))
    };
    parts.into_iter().filter_map(agrees).reduce(|one, other| one && other).unwrap_or(false)
}
