//! SmartRecruiters' posting API: a list item, which has no text, or one posting in full.

use serde_json::Value;

use super::context::required_url;
use super::fields::{job_type, pay_of, place, sections};
use super::{Context, Fault, Fields, Format, Reading};
use crate::posting::{Posting, Stated};

pub const FORMAT: Format =
    Format { name: "SmartRecruiters", marks: &["releasedDate", "jobAd"], posting };

const SECTIONS: [&str; 4] =
    ["companyDescription", "jobDescription", "qualifications", "additionalInformation"];

fn posting(job: &Value, context: &mut Context) -> Reading {
    if job["visibility"] == "INTERNAL" {
        return Err(Fault::Unlisted);
    }
    let id = job["id"].line();
    let company = job["company"]["identifier"].optional().ok_or(Fault::Missing("company id"))?;
    let url = required_url(&format!("https://jobs.smartrecruiters.com/{company}/{id}"))?;
    let site = &job["location"];
    let parts = SECTIONS.map(|name| &job["jobAd"]["sections"][name]);
    let salary = job["compensation"].get("salary").unwrap_or(&job["compensation"]);
    let labels = ["typeOfEmployment", "experienceLevel"].map(|field| job[field]["label"].raw());
    let location = site["fullLocation"].optional().map(|full| full.replace(", ,", ","));
    Ok(Posting {
        origin: format!("smartrecruiters:{}", company.to_lowercase()),
        external_id: id,
        company: context.employer(job["company"]["name"].optional(), url.as_str()),
        title: job["name"].line(),
        location: location.unwrap_or_else(|| place(site, ["city", "region", "country"])),
        url: url.into(),
        apply_url: job["applyUrl"].optional(),
        posted_at: job["releasedDate"].time(),
        description: sections(parts.map(|part| (part["title"].raw(), part["text"].raw()))),
        department: job["department"]["label"].optional(),
        stated: Stated {
            countries: site["country"].optional().iter().map(|code| code.to_uppercase()).collect(),
            remote: site["remote"].as_bool(),
            job_type: job_type(&labels),
            pay: pay_of(salary),
            ..Stated::default()
        },
        closed: job["active"] == false,
        ..Posting::default()
    })
}
