//! Decides from the words around a figure whether it is base pay.
//!
//! The nearest word about money decides: first one that follows directly (`$900 stipend`), then one
//! earlier in the sentence, then one in the lines above.

use std::sync::LazyLock;

use jobwire_text::pattern;
use regex::Regex;

use super::figures::Figure;
use super::words::{ADDITIONS, BOUNDS, EXCLUSIONS, PERIODS, TOPICS, Topic};
use crate::posting::PayPeriod;

/// How far a cue reaches, in bytes.
const REACH_BACK: usize = 400;
const REACH_ON: usize = 45;
/// A figure with no more than this before it opens its line, perhaps after a place or a label.
const SHORT_LEAD: usize = 40;

/// Why a figure is taken for pay, weakest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Evidence {
    /// It only looks like pay, as in `Analyst | £45,000 | Leeds`.
    Shape,
    /// A line above speaks of pay.
    Heading,
    Sentence,
}

pub(super) struct Context<'a> {
    above: &'a str,
    lead: &'a str,
    tail: &'a str,
}

impl<'a> Context<'a> {
    pub fn of(figure: &Figure<'a>) -> Self {
        let before = Self::window(figure);
        let (above, lead) = before.split_at(before.rfind('\n').map_or(0, |at| at + 1));
        let tail = &figure.after[..figure.after.floor_char_boundary(REACH_ON)];
        let ends = ['\n', ',', '.', ';', '(', ')', '|', '•', '–', '—', '$', '€', '£', '/'];
        let tail = tail.split(ends).next().and_then(|it| it.split(" - ").next()).unwrap_or(tail);
        let end = ADDITIONS.within(tail).first().map_or(tail.len(), |(_, span)| span.start);
        Self { above, lead, tail: &tail[..end] }
    }

    fn window(figure: &Figure<'a>) -> &'a str {
        let start = figure.before.len().saturating_sub(REACH_BACK);
        &figure.before[figure.before.floor_char_boundary(start)..]
    }

    pub fn evidence(&self, figure: &Figure) -> Option<Evidence> {
        let following = topics(self.tail).next().or_else(|| bracketed_topic(figure.after));
        if let Some(topic) = following.or_else(|| last_topic(self.lead)).or_else(|| self.label()) {
            return (topic == Topic::Pay && self.is_money(figure)).then_some(Evidence::Sentence);
        }
        if !self.has_shape(figure) {
            None
        } else if last_topic(self.above) == Some(Topic::Pay) && self.is_money(figure) {
            Some(Evidence::Heading)
        } else {
            figure.sign.map(|_| Evidence::Shape)
        }
    }

    /// Passing over an aside such as "Total pay also includes equity:".
    fn line_above(&self) -> &str {
        self.above.trim_end().rsplit('\n').find(|line| !line.contains(" also ")).unwrap_or_default()
    }

    /// The topic of a line that introduces a figure which stands alone below it.
    fn label(&self) -> Option<Topic> {
        let line = self.line_above();
        let stands_alone = !self.lead.contains(char::is_alphabetic) && self.tail.trim().is_empty();
        let is_label = line.len() <= SHORT_LEAD || line.ends_with(':');
        topics(line).next().filter(|_| stands_alone && is_label)
    }

    /// A range, a rate, or a figure that is no part of a sentence.
    fn has_shape(&self, figure: &Figure) -> bool {
        let lead = BOUNDS.closing(self.lead).map_or(self.lead, |(_, rest)| rest).trim_end();
        let is_apart = !lead.ends_with(char::is_alphabetic) || figure.min.is_none();
        let is_bare = is_apart && lead.len() <= SHORT_LEAD && self.tail.trim().is_empty();
        let is_rate = matches!(figure.period, Some(PayPeriod::Hour | PayPeriod::Day));
        let is_paid_out = figure.period.is_some() && payments_a_year(figure).is_some();
        is_bare || is_rate || is_paid_out || figure.is_range()
    }

    /// A figure without a currency may count anything, so pay must be named just before it.
    fn is_money(&self, figure: &Figure) -> bool {
        const RETIREMENT_PLAN: f64 = 401_000.0;
        if figure.sign.is_some() {
            return true;
        }
        let lead = if self.lead.contains(char::is_alphabetic) { self.lead } else { self.above };
        let Some((_, cue)) = TOPICS.within(lead).pop() else { return false };
        let top = figure.max.or(figure.min).unwrap_or_default();
        let counts_things =
            self.tail.contains(char::is_alphabetic) && topics(self.tail).count() == 0;
        let looks_like_pay = figure.period == Some(PayPeriod::Hour)
            || (figure.is_range() && top > 10_000.0)
            || (top > 2_500.0 && top % 50.0 == 0.0 && top != RETIREMENT_PLAN && !counts_things);
        looks_like_pay && lead.len() - cue.end <= SHORT_LEAD
    }

    /// A period that is named before the figure, as in `Monthly salary: 4,000`.
    pub fn period(&self) -> Option<PayPeriod> {
        let heading = Some(self.line_above()).filter(|line| line.len() <= SHORT_LEAD).unwrap_or("");
        [self.lead, heading].iter().find_map(|text| Some(PERIODS.within(text).last()?.0))
    }
}

/// The words that may say where a figure is paid: after it in `$90,000 in Denver`, else before it.
/// A short line above the figure's own may head it, and is then included.
pub(super) fn place_of<'a>(figure: &Figure<'a>) -> &'a str {
    let is_figure = |c: char| c.is_ascii_digit();
    if [" in ", " for ", " ("].iter().any(|link| figure.after.starts_with(link)) {
        let after = &figure.after[..figure.after.floor_char_boundary(REACH_ON)];
        return after.split(|c| c == '\n' || is_figure(c)).next().unwrap_or_default();
    }
    let since_last = Context::window(figure).rsplit(is_figure).next().unwrap_or_default();
    let lines = since_last.rsplit('\n').filter(|line| line.contains(char::is_alphabetic));
    let own =
        lines.enumerate().take_while(|(at, line)| *at == 0 || *at == 1 && line.len() <= SHORT_LEAD);
    let start = own.last().map_or(0, |(_, line)| line.as_ptr().addr() - since_last.as_ptr().addr());
    &since_last[start..]
}

fn topics(text: &str) -> impl Iterator<Item = Topic> {
    TOPICS.within(text).into_iter().map(|(topic, _)| topic).filter(|&it| it != Topic::Neutral)
}

/// The topic in `(OTE)`, but not in `(plus bonus)`.
fn bracketed_topic(after: &str) -> Option<Topic> {
    let (topic, rest) = TOPICS.opening(after.trim_start_matches(' ').strip_prefix('(')?)?;
    rest.starts_with(')').then_some(topic)
}

/// The last word about money, passing over those that only qualify pay: `base pay, excluding bonus`
/// and `Salary and equity:`.
fn last_topic(text: &str) -> Option<Topic> {
    let cues = TOPICS.within(text);
    let mut cues = cues.iter().filter(|(topic, _)| *topic != Topic::Neutral).rev();
    let (last, span) = cues.clone().next()?;
    let Some((_, pay)) = cues.find(|(topic, _)| *topic == Topic::Pay) else { return Some(*last) };
    let between = text.get(pay.end..span.start).unwrap_or_default();
    let is_joint_label = matches!(between.trim(), "and" | "&" | "+")
        && text[span.end..].trim_start_matches(' ').starts_with([':', '\n']);
    let is_excluded = !EXCLUSIONS.within(between).is_empty();
    Some(if is_joint_label || is_excluded { Topic::Pay } else { *last })
}

/// Austria, Spain and China, among others, often pay a monthly salary more than twelve times.
pub(super) fn payments_a_year(figure: &Figure) -> Option<u8> {
    static EXTRA_MONTHS: LazyLock<Regex> = LazyLock::new(|| {
        let count = r"(?-u:\b)(1[3-6])";
        let unit = "x|×|-?mal|(?:monats)?gehälter|pagas|mensilit|mois|salaries|payments|times|薪";
        pattern(&format!(r"{count} ?(?:{unit})|[x×] ?(1[3-6])(?-u:\b)"))
    });
    let line = figure.after[..figure.after.floor_char_boundary(2 * REACH_ON)].lines().next()?;
    EXTRA_MONTHS.captures(line)?.iter().skip(1).flatten().next()?.as_str().parse().ok()
}
