//! The user's private rubric: weighted wishes and deal-breakers. Pure.
//!
//! What a posting leaves unsaid, such as its pay, earns nothing and breaks no deal.

use jobwire_postings::posting::{Posting, Stated};
use jobwire_postings::reading;
use jobwire_protocol::{PayInterval, Reading, SponsorStatus, Stance, Wish, WishSubject as Subject};
use jobwire_text::table::parse_amount;
use jobwire_text::{fold, grouped, is_same_name, split_words};

const MOST_WISHES: usize = 40;

/// What a rubric asks about. Its texts are as [`spaced`] gives them.
pub struct Traits {
    pub title: String,
    pub company: String,
    pub location: String,
    pub description: String,
    pub top_yearly_pay: Option<f64>,
    pub reading: Reading,
}

/// Wishes, ready to judge many postings.
pub struct Rubric(Vec<(Wish, Test)>);

enum Test {
    Phrases(Vec<String>),
    Pay(f64, String),
    Fact,
}

pub struct Judgment {
    /// From 0 to 100, if any wish has a weight.
    pub score: Option<f64>,
    /// The positions of the preferences that it meets.
    pub wishes_met: Vec<usize>,
}

/// A wish that the rubric has already is not added again.
pub fn add(wishes: &mut Vec<Wish>, wish: Wish) -> Result<(), String> {
    let is_about_the_same = |other: &&Wish| {
        let has_value = !matches!(wish.subject, Subject::Remote | Subject::Sponsorship);
        other.subject == wish.subject && (!has_value || is_same_name(&other.value, &wish.value))
    };
    let fault = match wishes.iter().find(is_about_the_same) {
        Some(other) if (other.stance, other.weight) == (wish.stance, wish.weight) => return Ok(()),
        Some(_) => "you have another about the same thing, which you must remove first".to_owned(),
        None if wishes.len() >= MOST_WISHES => format!("a rubric has {MOST_WISHES} at most"),
        None if Test::of(&wish).is_some() => {
            wishes.push(wish);
            return Ok(());
        }
        None if wish.subject == Subject::Pay => {
            "give yearly pay with its currency, such as $150,000 or 90000 EUR".to_owned()
        }
        None => "give the words to look for".to_owned(),
    };
    Err(format!("This wish cannot be kept: {fault}."))
}

/// Spells `$150k` as `150,000 USD`, reading it as the pay of a posting in the user's `countries`.
/// What is no yearly pay comes back as it is.
pub fn with_currency(pay: String, countries: Vec<String>) -> String {
    let posting = Posting {
        description: format!("The annual salary is {pay}"),
        stated: Stated { countries, ..Stated::default() },
        ..Posting::default()
    };
    let salary =
        reading::read(&posting).salary.filter(|salary| salary.interval == PayInterval::Year);
    let least = salary.and_then(|salary| salary.min.or(salary.max).zip(salary.currency));
    least.map_or(pay, |(amount, currency)| format!("{} {currency}", grouped(amount.round() as i64)))
}

/// Whole words between single spaces, so that `go` is not found in `google`.
pub fn spaced(text: &str) -> String {
    split_words(&fold(text)).fold(" ".to_owned(), |all, word| all + word + " ")
}

impl Rubric {
    pub fn new(wishes: &[Wish]) -> Self {
        Self(wishes.iter().filter_map(|wish| Some((wish.clone(), Test::of(wish)?))).collect())
    }

    /// `None` when a deal-breaker rules the posting out.
    pub fn judge(&self, job: &Traits) -> Option<Judgment> {
        let (mut earned, mut possible, mut wishes_met) = (0.0, 0.0, Vec::new());
        for (position, (wish, test)) in self.0.iter().enumerate() {
            let weight = wish.weight as f64;
            match (wish.stance, test.holds(wish.subject, job)) {
                (Stance::Require, Some(false)) | (Stance::Exclude, Some(true)) => return None,
                (Stance::Require | Stance::Exclude, _) => continue,
                (Stance::Prefer, Some(true)) => {
                    earned += weight;
                    wishes_met.push(position);
                }
                (Stance::Avoid, Some(false)) => earned += weight,
                _ => {}
            }
            possible += weight;
        }
        Some(Judgment { score: (possible > 0.0).then(|| 100.0 * earned / possible), wishes_met })
    }
}

impl Test {
    fn of(wish: &Wish) -> Option<Self> {
        match wish.subject {
            Subject::Remote | Subject::Sponsorship => Some(Self::Fact),
            Subject::Pay => {
                let (amount, currency) = wish.value.trim().rsplit_once(' ')?;
                let is_code =
                    currency.len() == 3 && currency.bytes().all(|c| c.is_ascii_alphabetic());
                is_code.then_some(Self::Pay(parse_amount(amount).ok()?, currency.to_uppercase()))
            }
            _ => {
                let phrases: Vec<_> =
                    wish.value.split(',').map(spaced).filter(|p| p.len() > 1).collect();
                (!phrases.is_empty()).then_some(Self::Phrases(phrases))
            }
        }
    }

    /// `None` where the posting does not say.
    fn holds(&self, subject: Subject, job: &Traits) -> Option<bool> {
        match (self, subject) {
            (Self::Phrases(phrases), _) => {
                let is_in = |text: &str| phrases.iter().any(|phrase| text.contains(phrase));
                let text = match subject {
                    Subject::Title => &job.title,
                    Subject::Company => &job.company,
                    Subject::Location => &job.location,
                    _ if is_in(&job.title) => return Some(true),
                    _ => &job.description,
                };
                (text.len() > 1).then(|| is_in(text))
            }
            (Self::Pay(least, currency), _) => {
                let is_comparable = job.reading.salary.as_ref()?.currency.as_ref()? == currency;
                job.top_yearly_pay.filter(|_| is_comparable).map(|pay| pay >= *least)
            }
            (Self::Fact, Subject::Remote) => Some(job.reading.is_remote),
            (Self::Fact, _) => match job.reading.sponsor_status {
                SponsorStatus::Unconfirmed => None,
                status => Some(status == SponsorStatus::Sponsors),
            },
        }
    }
}
