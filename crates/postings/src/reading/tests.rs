//! Mistakes that users reported in similar products, and text that is no posting at all.

use jobwire_protocol::{JobType, PayInterval, SponsorDetail, SponsorStatus};
use jobwire_text::squeeze;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn of_text(text: &str) -> Reading {
    read(&Posting { title: "Analyst".into(), description: text.into(), ..Posting::default() })
}

fn countries(location: &str) -> Vec<String> {
    read(&Posting { location: location.into(), ..Posting::default() }).countries
}

fn pay(text: &str) -> Option<(Option<f64>, Option<f64>)> {
    of_text(text).salary.map(|salary| (salary.min, salary.max))
}

#[test]
fn a_word_between_the_verb_and_sponsorship_does_not_hide_a_refusal() {
    let refusal = "Tarnwick does not arrange work-permit sponsorship for this job.";
    let reading = of_text(&format!("Come and build pumps. {refusal} Apply today."));
    assert_eq!(reading.sponsor_status, SponsorStatus::NoSponsor);
    assert_eq!(reading.sponsor_evidence.as_deref(), Some(refusal));
}

#[test]
fn sponsoring_a_club_says_nothing_of_visas() {
    let reading = of_text("We sponsor the city's chess club.");
    assert_eq!(
        (reading.sponsor_status, reading.sponsor_evidence),
        (SponsorStatus::Unconfirmed, None)
    );
}

#[test]
fn a_hedged_offer_is_not_a_firm_yes() {
    let reading = of_text("Visa help might be possible for staff engineers.");
    assert_eq!(reading.sponsor_status, SponsorStatus::Sponsors);
    assert_eq!(reading.sponsor_detail, Some(SponsorDetail::Conditional));
}

#[test]
fn india_is_not_found_in_indianola() {
    assert_eq!(countries("Indianola, Iowa"), ["US"]);
}

#[test]
fn a_canadian_sibling_leaves_california_in_the_us() {
    assert_eq!(countries("Calgary, AB; San Diego, CA"), ["CA", "US"]);
}

#[test]
fn georgia_can_be_the_country() {
    assert_eq!(countries("Batumi, Georgia"), ["GE"]);
}

#[test]
fn a_thousands_suffix_covers_both_ends() {
    assert_eq!(pay("$95-125k"), Some((Some(95_000.0), Some(125_000.0))));
}

#[test]
fn austrian_monthly_pay_counts_fourteen_times() {
    let salary = of_text("Ab 4.100,00 € monatlich, 14 Gehälter").salary.unwrap();
    assert_eq!(
        (salary.min, salary.max, salary.interval),
        (Some(57_400.0), None, PayInterval::Year)
    );
    assert_eq!(salary.stated.unwrap(), "From 4,100 EUR a month, paid 14 times a year");
}

#[test]
fn pay_may_be_absent_open_or_a_range() {
    assert_eq!(pay("To be agreed"), None);
    assert_eq!(pay("From $88,000"), Some((Some(88_000.0), None)));
    assert_eq!(pay("$70,000-$80,000"), Some((Some(70_000.0), Some(80_000.0))));
}

#[test]
fn a_companys_age_is_not_experience() {
    let reading = of_text("We have built cranes for 18 years. Graduates are welcome.");
    assert_eq!((reading.yoe_min, reading.job_type), (None, JobType::NewGrad));
}

/// Any character, among the words and marks that the rules look for.
const JUMBLE: &str = concat!(
    r"(\PC|[0-9]{1,7}|[-\n,;:?.()*\\^$€•❌ ]|, 000| - |\. |İ|ß|万|visa |sponsor |sponsorship |not |we |",
    r"this |role |need |without |including |US |citizen |clearance |must |years |experience |salary |",
    r"per month|remote |Location: |live in |fluent |German |or |Georgia|Benefits:\n){0,40}"
);

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_read_and_quoted_truly(title in JUMBLE, location in JUMBLE, description in JUMBLE) {
        let source = squeeze(&[&title, &description].map(|text| jobwire_text::layout::tidy(text)).join(" "));
        let reading = read(&Posting { title, location, description, ..Posting::default() });
        match reading.sponsor_evidence {
            Some(quote) => prop_assert!(source.contains(&quote)),
            None => prop_assert_eq!(reading.sponsor_status, SponsorStatus::Unconfirmed),
        }
    }
}
