//! Workday lists 20 postings a page, without their text. Many tenants stop at 2,000, and the rest
//! are then reached by asking for one value of a facet at a time.

use serde_json::{Value, json};
use url::Url;

use super::paged::{Layout, Listing};
use crate::catalog::formats::Fields;
use crate::catalog::formats::workday::FORMAT;
use crate::catalog::sources::fetcher::{Stop, url};
use crate::catalog::sources::read::Run;
use crate::outbound::Request;

const LAYOUT: Layout =
    Layout { format: &FORMAT, items: "jobPostings", total: "total", key: "externalPath" };
const PAGE_SIZE: usize = 20;
const CAP: u64 = 2_000;

pub async fn read(run: &mut Run<'_>, host: &str, tenant: &str, site: &str) -> Result<(), Stop> {
    let api = format!("https://{host}/wday/cxs/{tenant}/{site}");
    let mut listing = Listing::new(&LAYOUT);
    let listed = list(run, &mut listing, &url(format!("{api}/jobs"))?).await;
    let texts = listing.read_texts(run, |path| url(format!("{api}{path}")).map(Request::get)).await;
    listed.and(texts)
}

async fn list(run: &mut Run<'_>, listing: &mut Listing, jobs: &Url) -> Result<(), Stop> {
    let page = |facets: &Value, offset: usize| {
        let body = json!({"appliedFacets": facets, "limit": PAGE_SIZE, "offset": offset, "searchText": ""});
        Request::post_json(jobs.clone(), &body)
    };
    let everything = json!({});
    let first = run.fetcher.json(page(&everything, 0)).await?;
    let mut slices = Vec::new();
    if first["total"] == CAP {
        let complete;
        (slices, complete) = split(first["facets"].items());
        if !complete {
            run.missed(format!("it stops at {CAP} postings, and no facet reaches all the rest"));
        }
    }
    if slices.is_empty() {
        return listing.read_pages(run, first, |offset| page(&everything, offset)).await;
    }
    for slice in &slices {
        let first = run.fetcher.json(page(slice, 0)).await?;
        if first["total"] == CAP {
            run.missed(format!("it stops at {CAP} postings, even within a facet"));
        }
        listing.read_pages(run, first, |offset| page(slice, offset)).await?;
    }
    Ok(())
}

/// The filters that together reach most of a capped board, and whether they reach all of it.
/// A posting may lack a value for some facet, so only the facet that counts most is trusted to.
fn split(facets: &[Value]) -> (Vec<Value>, bool) {
    let count = |value: &Value| value["count"].as_u64().unwrap_or(0);
    let sum =
        |facet: &Value| facet["values"].items().iter().map(count).fold(0, u64::saturating_add);
    let fits = |facet: &&Value| facet["values"].items().iter().all(|value| count(value) < CAP);
    let most = facets.iter().map(sum).max().unwrap_or(0);
    let best = facets.iter().filter(fits).max_by_key(|facet| sum(facet));
    let Some(facet) = best.filter(|facet| sum(facet) > CAP) else {
        return (Vec::new(), most == CAP);
    };
    let filter = |value: &Value| json!({facet["facetParameter"].raw(): [value["id"]]});
    (facet["values"].items().iter().map(filter).collect(), sum(facet) == most)
}
