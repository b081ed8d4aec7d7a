//! Joins a range whose ends are written apart, as in `Minimum: $80,000. Maximum: $120,000`.

use super::figures::Figure;
use super::words::{BOUNDS, Bound, TOPICS, Topic};

/// How far before a figure a word such as `minimum` may stand, in bytes.
const LABEL: usize = 30;
/// How far apart the ends may be, in bytes.
const WIDEST_GAP: usize = 80;

/// Gives each lowest figure the highest that follows it, which a midpoint may precede.
pub(super) fn join(figures: &mut [Figure]) {
    for at in 0..figures.len() {
        let Some((low, later)) = figures[at..].split_first_mut() else { return };
        if let Some(high) = later.iter().take(2).find(|high| are_ends(low, high)) {
            low.max = high.max;
            low.period = low.period.or(high.period);
            low.after = high.after;
        }
    }
}

fn are_ends(low: &Figure, high: &Figure) -> bool {
    let Some(gap) = gap(low, high).filter(|gap| gap.len() <= WIDEST_GAP) else { return false };
    let is_other_money = |topic| topic == Topic::Other;
    low.sign.is_some()
        && low.sign == high.sign
        && low.min.zip(high.max).is_some_and(|(min, max)| min < max && max <= 4.0 * min)
        && (bound(low), bound(high)) == (Some(Bound::Floor), Some(Bound::Ceiling))
        && !TOPICS.within(gap).into_iter().any(|(topic, _)| is_other_money(topic))
        && !TOPICS.opening(high.after).is_some_and(|(topic, _)| is_other_money(topic))
}

fn gap<'a>(low: &Figure<'a>, high: &Figure<'a>) -> Option<&'a str> {
    let length = low.after.len().checked_sub(high.after.len())?;
    low.after.get(..length)
}

/// The end that a single figure is labelled as, in brackets after it or shortly before it.
fn bound(figure: &Figure) -> Option<Bound> {
    let start = figure.before.floor_char_boundary(figure.before.len().saturating_sub(LABEL));
    let bracketed = figure.after.trim_start().strip_prefix('(').and_then(|it| BOUNDS.opening(it));
    let labelled = || BOUNDS.within(&figure.before[start..]).pop().map(|(bound, _)| bound);
    bracketed.map(|(bound, _)| bound).or_else(labelled).filter(|_| !figure.is_range())
}
