//! Turns figures as they were offered into a salary by the hour or the year, if they are plausible.

use jobwire_protocol::{PayInterval, Salary};
use jobwire_text::grouped;

use super::currency::{self, Currency};
use crate::posting::PayPeriod;

/// Part-time work and internships pay down to this share of a currency's least full-time pay.
const PART_TIME: f64 = 0.3;
/// Without a period, a figure is hourly only if that comes to at most this share of the most pay.
const UNMARKED_HOURLY: f64 = 0.25;

pub(super) struct Offer<'a> {
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub currency: Option<&'a str>,
    pub period: Option<PayPeriod>,
    /// How many times a year a monthly figure is paid, when that is stated.
    pub payments: Option<u8>,
    /// The source calls it pay outright, so that a low figure or a missing period can be trusted.
    pub is_sure: bool,
}

impl Offer<'_> {
    pub fn salary(&self) -> Option<Salary> {
        let (low, high) = (self.min.or(self.max)?, self.max.or(self.min)?);
        let bounds = match self.currency {
            Some(code) => currency::by_code(code),
            None => currency::by_code("USD"),
        };
        let period = self.period.or_else(|| self.likely_period(high, bounds?))?;
        let times = self.times_a_year(period);
        if let Some(bounds) = bounds {
            let (least, most) = if self.is_sure {
                (bounds.least * PART_TIME, bounds.most)
            } else {
                (bounds.least, bounds.most / 2.0)
            };
            if low * times < least || high * times > most {
                return None;
            }
        }
        let is_annualised = !matches!(period, PayPeriod::Hour | PayPeriod::Year);
        let convert = |figure: f64| if is_annualised { (figure * times).round() } else { figure };
        Some(Salary {
            min: self.min.map(convert),
            max: self.max.map(convert),
            currency: self.currency.map(str::to_owned),
            interval: if period == PayPeriod::Hour { PayInterval::Hour } else { PayInterval::Year },
            stated: is_annualised.then(|| self.describe(period)),
        })
    }

    fn likely_period(&self, figure: f64, currency: &Currency) -> Option<PayPeriod> {
        let yearly = |period| figure * self.times_a_year(period);
        if figure >= currency.least {
            Some(PayPeriod::Year)
        } else if !self.is_sure {
            None
        } else if yearly(PayPeriod::Month) >= currency.least {
            currency.is_quoted_monthly.then_some(PayPeriod::Month)
        } else {
            let band = currency.least..=currency.most * UNMARKED_HOURLY;
            band.contains(&yearly(PayPeriod::Hour)).then_some(PayPeriod::Hour)
        }
    }

    fn times_a_year(&self, period: PayPeriod) -> f64 {
        match period {
            PayPeriod::Hour => 2080.0,
            PayPeriod::Day => 260.0,
            PayPeriod::Week => 52.0,
            PayPeriod::Month => self.payments.unwrap_or(12).into(),
            PayPeriod::Year => 1.0,
        }
    }

    /// Such as `From 3,900 EUR a month, paid 14 times a year`.
    fn describe(&self, period: PayPeriod) -> String {
        let figures = match (self.min.map(written), self.max.map(written)) {
            (Some(min), Some(max)) if min == max => min,
            (Some(min), Some(max)) => format!("{min} to {max}"),
            (Some(min), None) => format!("From {min}"),
            (None, max) => format!("Up to {}", max.unwrap_or_default()),
        };
        let currency = self.currency.map(|code| format!(" {code}")).unwrap_or_default();
        match (period, self.payments) {
            (PayPeriod::Day, _) => format!("{figures}{currency} a day"),
            (PayPeriod::Week, _) => format!("{figures}{currency} a week"),
            (_, Some(times)) => format!("{figures}{currency} a month, paid {times} times a year"),
            (_, None) => format!("{figures}{currency} a month"),
        }
    }
}

/// `85,000` or `42.50`.
fn written(figure: f64) -> String {
    let cents = (figure * 100.0).round() as i64;
    match cents % 100 {
        0 => grouped(cents / 100),
        part => format!("{}.{part:02}", grouped(cents / 100)),
    }
}
