//! SmartRecruiters lists 100 postings a page, without their text.

use jobwire_postings::formats::smartrecruiters::FORMAT;

use super::paged::{Layout, Listing};
use crate::catalog::sources::fetcher::{Stop, url};
use crate::catalog::sources::read::Run;
use crate::outbound::Request;

const LAYOUT: Layout = Layout { format: &FORMAT, items: "content", total: "totalFound", key: "id" };

pub async fn read(run: &mut Run<'_>, company: &str) -> Result<(), Stop> {
    let list = url(format!("https://api.smartrecruiters.com/v1/companies/{company}/postings"))?;
    let page_at = |offset: usize| {
        let mut page = list.clone();
        page.set_query(Some(&format!("limit=100&offset={offset}")));
        Request::get(page)
    };
    let first = run.fetcher.json(page_at(0)).await?;
    if first[LAYOUT.total] == 0 {
        let doubt = "unconfirmed board: SmartRecruiters answers the same for an unknown company";
        run.read.reason = Some(doubt.to_owned());
    }
    let mut listing = Listing::new(&LAYOUT);
    let listed = listing.read_pages(run, first, page_at).await.map(|()| run.end_list());
    let texts = listing.read_texts(run, |id| url(format!("{list}/{id}")).map(Request::get)).await;
    listed.and(texts)
}
