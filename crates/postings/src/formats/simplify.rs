//! Simplify's `listings.json`, its lists of new-graduate roles and internships. They have no text.

use jobwire_protocol::JobType;
use serde_json::Value;

use super::context::{id_from_url, required_url};
use super::fields::places;
use super::{Context, Fields, Format, Reading};
use crate::posting::{Posting, Stated};

pub const FORMAT: Format = Format { name: "Simplify listings", marks: &["is_visible"], posting };

fn posting(listing: &Value, context: &mut Context) -> Reading {
    let url = required_url(listing["url"].raw())?;
    let eligibility = match listing["sponsorship"].raw() {
        "Offers Sponsorship" => Some("This role offers visa sponsorship."),
        "Does Not Offer Sponsorship" => Some("This role does not offer visa sponsorship."),
        "U.S. Citizenship is Required" => Some("U.S. citizenship is required for this role."),
        _ => None,
    };
    // Only the internship lists say which term a role is for.
    let is_internship = !listing["terms"].is_null() || !listing["season"].is_null();
    Ok(Posting {
        origin: "simplify".to_owned(),
        external_id: listing["id"].optional().unwrap_or_else(|| id_from_url(&url)),
        company: context.listed_employer(listing["company_name"].optional(), url.as_str()),
        title: listing["title"].line(),
        location: places(listing["locations"].items().iter().map(Fields::line)),
        url: url.into(),
        posted_at: listing["date_posted"].time(),
        stated: Stated {
            job_type: Some(if is_internship { JobType::Internship } else { JobType::NewGrad }),
            eligibility: eligibility.map(str::to_owned),
            ..Stated::default()
        },
        closed: listing["active"] == false || listing["is_visible"] == false,
        ..Posting::default()
    })
}
