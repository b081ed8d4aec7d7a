//! Whether one person can take one job, apart from how well they fit it.
//!
//! `blocked` needs the posting's words and a fact that the person stated. Silence on either side,
//! and all other doubt, is `check`.

mod residence;
mod routes;
#[cfg(test)]
mod tests;

use std::sync::{Arc, OnceLock};

use jobwire_geo as geo;
use jobwire_protocol::{
    BarKind, Condition, Coverage, Eligibility, EligibilityVerdict, Reading, Reason, RightKind,
    SponsorDetail, SponsorStatus,
};
use jobwire_text::{join_and, spaced};

use self::residence::Homes;
use super::candidate::Candidate;
use super::digest::Digest;
use super::rights::{self, Standing};
use super::score::Comparison;
use super::{Role, Seeker, credential, skills};

/// What is worked out once about a seeker, however many jobs are judged.
#[derive(Default)]
pub struct Prepared {
    homes: OnceLock<Homes>,
    digest: Arc<OnceLock<Digest>>,
}

impl Prepared {
    /// With a place for the digest that all seekers of the same facts and resume text may share.
    pub fn sharing(digest: Arc<OnceLock<Digest>>) -> Self {
        Self { homes: OnceLock::new(), digest }
    }
}

pub struct Applicant<'a> {
    pub seeker: &'a Seeker,
    pub prepared: &'a Prepared,
}

/// Whether a posting has anything that could block anyone.
pub fn may_block(posting: &Reading) -> bool {
    posting.sponsor_status == SponsorStatus::NoSponsor
        || posting.is_remote && posting.conditions.iter().flatten().any(limits_residence)
}

fn limits_residence(rule: &Condition) -> bool {
    rule.kind == BarKind::Residence && rule.is_implied.is_none()
}

/// The verdict and the kinds alone, for a row of a list.
pub fn in_short(eligibility: Eligibility) -> Eligibility {
    let is_blocked = eligibility.verdict == EligibilityVerdict::Blocked;
    let deciding = eligibility.reasons.iter().flatten().filter(|it| it.blocks == is_blocked);
    let mut kinds: Vec<BarKind> = deciding.map(|it| it.kind).collect();
    kinds.dedup();
    Eligibility { verdict: eligibility.verdict, kinds: Some(kinds), reasons: None }
}

impl<'a> Applicant<'a> {
    pub fn digest(&self) -> &'a Digest {
        let Seeker { facts, resume_text, .. } = self.seeker;
        self.prepared.digest.get_or_init(|| Candidate::new(facts, resume_text).digest)
    }

    fn homes(&self) -> &'a Homes {
        self.prepared.homes.get_or_init(|| Homes::of(self.seeker))
    }

    /// `unlisted_in` holds the codes of the countries whose imported register lacks the employer.
    pub fn judge(&self, posting: &Reading, unlisted_in: &str) -> Eligibility {
        let mut reasons = self.bars(posting, unlisted_in);
        reasons
            .extend(posting.conditions.iter().flatten().filter_map(|it| self.lacking(it, posting)));
        reasons.sort_by_key(|reason| (!reason.blocks, reason.kind as u8));
        let verdict = match reasons.first() {
            None => EligibilityVerdict::Eligible,
            Some(Reason { blocks: true, .. }) => EligibilityVerdict::Blocked,
            Some(_) => EligibilityVerdict::Check,
        };
        Eligibility { verdict, kinds: None, reasons: Some(reasons) }
    }

    /// The kind of the first reason that blocks, without the cost of the others.
    pub fn blocked_by(&self, posting: &Reading) -> Option<BarKind> {
        self.bars(posting, "")
            .into_iter()
            .filter(|it| it.blocks)
            .map(|it| it.kind)
            .min_by_key(|it| *it as u8)
    }

    fn bars(&self, posting: &Reading, unlisted_in: &str) -> Vec<Reason> {
        let each = self
            .workplaces(posting)
            .into_iter()
            .map(|it| self.in_country(it, posting, unlisted_in));
        let badness = |reasons: &Vec<Reason>| (reasons.iter().any(|it| it.blocks), reasons.len());
        let mut reasons =
            each.min_by_key(badness).unwrap_or_else(|| self.in_unknown_country(posting));
        if let Some(others) = posting.possible_countries.as_ref() {
            let is_alike = |other: &String| {
                badness(&self.in_country(other, posting, unlisted_in)) == badness(&reasons)
            };
            if !others.iter().all(is_alike) {
                reasons = vec![check(
                    BarKind::Sponsorship,
                    "The posting does not make its country clear.",
                    None,
                )];
            }
        }
        let rules = posting.conditions.iter().flatten().filter(|it| it.kind == BarKind::Residence);
        reasons.extend(rules.filter_map(|rule| self.homes().against(rule, posting.is_remote)));
        reasons
    }

    /// The job's countries: those that the person lives in, may work in or looks in, if it has any.
    fn workplaces<'r>(&self, posting: &'r Reading) -> Vec<&'r str> {
        let stated = posting.countries.iter().chain(posting.remote_countries.iter().flatten());
        let mut all: Vec<&str> = stated.map(String::as_str).collect();
        if all.is_empty() && posting.is_remote && posting.country != "EU" {
            all.extend(self.homes().country());
        } else if all.is_empty() && posting.country == "EU" {
            all =
                geo::all_countries().filter(|code| geo::is_eu(code)).collect::<Vec<&'static str>>();
        }
        let is_own = |code: &&str| self.homes().would_live_in(code);
        if all.iter().any(is_own) { all.into_iter().filter(is_own).collect() } else { all }
    }

    fn in_unknown_country(&self, posting: &Reading) -> Vec<Reason> {
        let quote = posting.sponsor_evidence.as_deref();
        if self.seeker.rights.ruled_out_by(posting) {
            return vec![block(
                BarKind::Sponsorship,
                "The user needs sponsorship, and the posting rules it out.",
                quote,
            )];
        }
        vec![check(
            BarKind::Sponsorship,
            "The posting does not say which country the job is in.",
            quote,
        )]
    }

    fn in_country(&self, country: &str, posting: &Reading, unlisted_in: &str) -> Vec<Reason> {
        let rights = &self.seeker.rights;
        let standing = rights.in_country(country);
        let status = self.status_demanded(country, posting, standing);
        let is_settled =
            status.iter().any(|it| it.blocks) || standing.needs_sponsorship == Some(false);
        let mut reasons = status;
        if !is_settled {
            reasons.extend(sponsorship(country, posting, standing));
        }
        if standing.needs_sponsorship == Some(true) && !reasons.iter().any(|it| it.blocks) {
            let doubts = routes::doubts(country, posting, unlisted_in, rights);
            reasons.extend(doubts.iter().map(|doubt| check(BarKind::VisaRoute, doubt, None)));
        }
        reasons
    }

    /// Citizenship, export control and clearances, which ask for more than a right to work.
    fn status_demanded(&self, country: &str, posting: &Reading, standing: Standing) -> Vec<Reason> {
        let right = self.seeker.rights.right_in(country);
        let is_citizen = right.is_some_and(|it| {
            it.country == country && matches!(it.kind, RightKind::Citizen | RightKind::EuCitizen)
        });
        let is_settled = right.is_some_and(|it| rights::is_permanent(it.kind));
        let is_resident = right.is_some_and(|it| it.kind == RightKind::PermanentResident);
        let is_foreign = !is_citizen && (is_resident || standing.needs_sponsorship == Some(true));
        let is_firm = posting.sponsor_status == SponsorStatus::NoSponsor;
        let quote_of = |kind| {
            posting
                .conditions
                .iter()
                .flatten()
                .find(|it| it.kind == kind)
                .map(|it| it.quote.as_str())
        };
        let (export, mut reasons) = (quote_of(BarKind::ExportControl), Vec::new());
        let demand = posting
            .sponsor_evidence
            .as_deref()
            .filter(|_| posting.sponsor_detail == Some(SponsorDetail::CitizensOnly));
        let is_met =
            |quote: &str| is_citizen || is_settled && admits_the_settled(quote, is_resident);
        if let Some(quote) = demand.filter(|quote| !is_met(quote)) {
            let is_for_export =
                export.is_some_and(|it| quote.starts_with(it.trim_end_matches('…')));
            let kind = if is_for_export { BarKind::ExportControl } else { BarKind::Citizenship };
            reasons.push(match is_firm && is_foreign {
                true => block(
                    kind,
                    "The posting demands a citizenship or status that the user does not have.",
                    Some(quote),
                ),
                false => check(
                    kind,
                    "The posting restricts citizenship. The user's stated rights do not settle it.",
                    Some(quote),
                ),
            });
        }
        let is_us_person =
            self.seeker.rights.right_in("US").is_some_and(|it| rights::is_permanent(it.kind));
        if export.is_some()
            && !is_us_person
            && reasons.iter().all(|it| it.kind != BarKind::ExportControl)
        {
            let message = "Export rules may limit this job to citizens and permanent residents, or need a licence.";
            reasons.push(check(BarKind::ExportControl, message, export));
        }
        if let Some(quote) = quote_of(BarKind::Clearance) {
            let is_for_citizens = is_firm && country == "US" && posting.sponsor_detail.is_some();
            reasons.push(match is_for_citizens && is_foreign {
                true => block(
                    BarKind::Clearance,
                    "A US security clearance is for citizens alone.",
                    Some(quote),
                ),
                false => check(
                    BarKind::Clearance,
                    "The user must hold a clearance, or be able to get one.",
                    Some(quote),
                ),
            });
        }
        reasons
    }

    fn is_licensed_elsewhere(&self, states: &[String]) -> bool {
        let held = self.seeker.facts.certifications.join("\n");
        let own = [geo::states(&held), geo::states_named(&held)].concat();
        let is_there =
            own.iter().any(|(country, code)| states.contains(&format!("{country}-{code}")));
        !own.is_empty() && !is_there && !credential::is_compact(&held)
    }

    /// A resume that is silent on a licence or a language does not say that the person lacks it.
    fn lacking(&self, condition: &Condition, posting: &Reading) -> Option<Reason> {
        let message = match (condition.kind, condition.allowed.as_deref()) {
            (BarKind::Language, Some(names)) => {
                let speaks = names
                    .iter()
                    .filter_map(|name| skills::named(name))
                    .any(|it| self.digest().speaks(it));
                (!speaks).then(|| {
                    format!("The job needs {}, which the resume does not show.", names.join(" or "))
                })?
            }
            (BarKind::Licence, Some(states)) if self.is_licensed_elsewhere(states) => {
                "The resume's licence is of another state than the job.".to_owned()
            }
            (BarKind::Licence, _) => {
                let role = Role::of_requirement(&condition.quote, posting);
                let finding = *Comparison::on(Some(self.seeker.rights.today), self.digest(), &role)
                    .findings
                    .first()?;
                match finding.coverage {
                    Coverage::Met => return None,
                    Coverage::PartlyMet => {
                        "The resume shows only a part of this, or a licence of another place."
                    }
                    Coverage::Missing => {
                        "The resume does not show this licence or certificate, in date."
                    }
                }
                .to_owned()
            }
            _ => return None,
        };
        Some(check(condition.kind, &message, Some(&condition.quote)))
    }
}

fn sponsorship(country: &str, posting: &Reading, standing: Standing) -> Option<Reason> {
    use SponsorStatus::{NoSponsor, Sponsors, Unconfirmed};
    let (place, quote) = (name_of(country), posting.sponsor_evidence.as_deref());
    let elsewhere =
        posting.sponsor_countries.as_ref().filter(|codes| !codes.iter().any(|it| it == country));
    let needs = format!("The user needs sponsorship in {place}");
    let message = match (standing.needs_sponsorship, posting.sponsor_status, posting.sponsor_detail)
    {
        (Some(true), NoSponsor, _)
            if standing.authorized_now == Some(true)
                && quote.is_some_and(|it| it.contains("welcome")) =>
        {
            format!("{needs} later. The posting rules that out, and may take their present visa.")
        }
        (Some(true), NoSponsor, _) => {
            return Some(block(
                BarKind::Sponsorship,
                &format!("{needs}, and the posting rules it out."),
                quote,
            ));
        }
        (_, Sponsors, None) if elsewhere.is_none() => return None,
        (None, ..) => format!("The user has not said whether they may work in {place}."),
        (_, Sponsors, _) => match elsewhere {
            Some(codes) => {
                let names = Vec::from_iter(codes.iter().map(|code| name_of(code)));
                format!("{needs}, and the posting offers it only for {}.", join_and(&names))
            }
            None => format!("{needs}, and the posting offers it only under conditions."),
        },
        (_, Unconfirmed, Some(SponsorDetail::TransferOnly)) => {
            format!("{needs}, and the posting offers only to transfer a visa.")
        }
        (_, _, Some(SponsorDetail::Conditional)) => {
            format!("{needs}, and the posting may rule it out for this role.")
        }
        _ if standing.authorized_now == Some(true) => {
            format!("{needs}, now or later, and the posting does not offer it.")
        }
        _ => format!("{needs}, and the posting does not offer it."),
    };
    Some(check(BarKind::Sponsorship, &message, quote))
}

/// Whether a demand for citizens also takes permanent residents, or the citizens of the whole EU.
fn admits_the_settled(quote: &str, is_resident: bool) -> bool {
    let words: &[&str] = match is_resident {
        true => &[
            " permanent",
            " green card",
            " gc ",
            " s person",
            " us person",
            " settled ",
            " indefinite ",
        ],
        false => &[" eu ", " eea ", " european "],
    };
    let admits = |part: String| {
        let said = words.iter().any(|word| part.contains(word));
        said && ![
            " no green ",
            " no gc ",
            " no permanent ",
            " not eligible ",
            " ineligible ",
            " not be considered ",
        ]
        .iter()
        .any(|it| part.contains(it))
    };
    quote.split([';', '(']).map(spaced).any(admits)
}

fn name_of(country: &str) -> &str {
    geo::country_name(country).unwrap_or(country)
}

fn check(kind: BarKind, message: &str, quote: Option<&str>) -> Reason {
    Reason { kind, blocks: false, message: message.to_owned(), quote: quote.map(str::to_owned) }
}

fn block(kind: BarKind, message: &str, quote: Option<&str>) -> Reason {
    Reason { blocks: true, ..check(kind, message, quote) }
}
