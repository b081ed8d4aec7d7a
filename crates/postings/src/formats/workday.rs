//! Workday's career-site replies: a list item, which has no text, or one job in full.
//!
//! A posting is its tenant's requisition, so the same one on two of a tenant's sites is one job.

use serde_json::Value;

use super::context::{origin, required_url};
use super::fields::{distinct, is_remote, web_url};
use super::{Context, Fault, Fields, Format, Reading, html};
use crate::posting::{Posting, Stated};

pub const FORMAT: Format =
    Format { name: "Workday", marks: &["externalPath", "jobPostingInfo"], posting };

fn posting(record: &Value, context: &mut Context) -> Reading {
    match record.get("jobPostingInfo") {
        Some(job) => detail(job, context),
        None => list_item(record, context),
    }
}

fn list_item(item: &Value, context: &mut Context) -> Reading {
    let path = item["externalPath"].raw();
    if !path.starts_with('/') {
        return Err(Fault::Missing("externalPath"));
    }
    let url = web_url(&context.link(path));
    let company = context.employer(None, "");
    let named = item["locationsText"].line();
    // "3 Locations" names none of them; the path has the first.
    let location = match path.split('/').collect::<Vec<_>>()[..] {
        [_, "job", first, _] if named.is_empty() || named.ends_with(" Locations") => {
            first.replace('-', " ")
        }
        _ => without_building(&named),
    };
    let by_name = || format!("workday:{}", company.to_lowercase());
    Ok(Posting {
        origin: url.as_ref().map_or_else(by_name, |url| origin("workday", url)),
        external_id: requisition(path, item["bulletFields"].items()),
        company,
        title: item["title"].line(),
        location,
        url: url.map(String::from).unwrap_or_default(),
        stated: Stated { remote: is_remote(item["remoteType"].raw()), ..Stated::default() },
        ..Posting::default()
    })
}

fn detail(job: &Value, context: &mut Context) -> Reading {
    let url = required_url(job["externalUrl"].raw())?;
    let named = job["location"].items().iter().chain(job["additionalLocations"].items());
    let places = distinct(named.map(|place| without_building(place.raw())));
    let first_country = job["jobRequisitionLocation"]["country"]["alpha2Code"].optional();
    Ok(Posting {
        origin: origin("workday", &url),
        external_id: job["jobReqId"].optional().unwrap_or_else(|| requisition(url.path(), &[])),
        // `hiringOrganization` is a payroll entity with its ledger code, not the employer's name.
        company: context.employer(None, url.as_str()),
        title: job["title"].line(),
        location: places.join("; "),
        url: url.into(),
        posted_at: job["startDate"].time(),
        description: html::to_text(job["jobDescription"].raw()),
        stated: Stated {
            countries: first_country.filter(|_| places.len() <= 1).into_iter().collect(),
            remote: is_remote(job["remoteType"].raw()),
            ..Stated::default()
        },
        closed: job["canApply"] == false || job["posted"] == false,
        ..Posting::default()
    })
}

/// A path ends in `_R-7710`, or in `_R-7710-1` on a second site. A bullet usually has the bare id.
pub(super) fn requisition(path: &str, bullets: &[Value]) -> String {
    let slug = path.rsplit('/').next().unwrap_or(path);
    let ending = slug.split_once('_').map_or(slug, |(_, ending)| ending);
    let bare = match ending.rsplit_once('-') {
        Some((id, copy)) if copy.len() == 1 && id.contains(|c: char| c.is_ascii_digit()) => id,
        _ => ending,
    };
    let is_id = |bullet: &String| {
        let rest = ending.strip_prefix(bullet.as_str());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-') && rest.len() <= 3)
    };
    bullets.iter().filter_map(Fields::optional).find(is_id).unwrap_or_else(|| bare.to_owned())
}

fn without_building(place: &str) -> String {
    place.split('~').next().unwrap_or(place).trim().to_owned()
}
