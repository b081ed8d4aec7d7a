//! For systems that list postings a page at a time, and give each one's text on request.

use std::collections::HashSet;

use jobwire_postings::formats::{Fault, Format, Reading, json};
use jobwire_postings::posting::Posting;
use jobwire_text::counted;
use serde_json::Value;

use crate::catalog::sources::fetcher::{Stop, for_data, is_gone, off_thread, parse_json};
use crate::catalog::sources::read::{Run, into_records, take};
use crate::outbound::{Reply, Request};

const MOST_LISTED: usize = 25_000;
/// One broken posting must not hide those after it, but this many in a row are an outage.
const MOST_FAILURES_IN_A_ROW: usize = 3;
const LONGEST_ERROR_BYTES: usize = 64 << 10;

/// Where a system's pages keep things.
pub struct Layout {
    pub format: &'static Format,
    pub items: &'static str,
    pub total: &'static str,
    /// The field of an item from which its own address is made.
    pub key: &'static str,
}

/// The postings listed so far, each with its key.
pub struct Listing {
    layout: &'static Layout,
    entries: Vec<(String, Posting)>,
    ids: HashSet<String>,
    /// Of every item, posting or not, over all the lists that were read.
    keys: HashSet<String>,
}

impl Listing {
    pub fn new(layout: &'static Layout) -> Self {
        Self { layout, entries: Vec::new(), ids: HashSet::new(), keys: HashSet::new() }
    }

    pub fn items_seen(&self) -> u64 {
        self.keys.len() as u64
    }

    /// Reads on from the `first` page. Only that page's total counts, since Workday's later ones
    /// say 0, and a page with nothing new is the end, since it answers past the end with the first.
    pub async fn read_pages(
        &mut self,
        run: &mut Run<'_>,
        first: Value,
        page_at: impl Fn(usize) -> Request,
    ) -> Result<(), Stop> {
        let total = first[self.layout.total].as_u64();
        let total = total.ok_or_else(|| Stop::failed("its reply has no count of postings"))?;
        let (mut page, mut offset, mut seen) = (first, 0, HashSet::new());
        loop {
            let items = into_records(take(&mut page, self.layout.items))?;
            let seen_before = seen.len();
            offset += items.len();
            for item in &items {
                let key = item[self.layout.key].as_str();
                if seen.insert(key.map_or_else(|| item.to_string(), str::to_owned)) {
                    // Workday counts a posting that is being taken down, but gives it no path.
                    key.inspect(|key| self.add(run, key, item));
                }
            }
            if seen.len() == seen_before || offset as u64 >= total {
                break;
            }
            if offset.max(self.entries.len()) >= MOST_LISTED {
                return Err(Stop::Failed(format!("it lists more than {MOST_LISTED} postings")));
            }
            page = run.fetcher.json(page_at(offset)).await?;
        }
        if (seen.len() as u64) < total {
            run.missed(format!("its pages gave {} of its {total} postings", seen.len()));
        }
        self.keys.extend(seen);
        Ok(())
    }

    fn add(&mut self, run: &mut Run<'_>, key: &str, item: &Value) {
        let reading = self.layout.format.read(item, &mut run.context());
        let posting = run.accept(reading).filter(|new| self.ids.insert(new.external_id.clone()));
        self.entries.extend(posting.map(|posting| (key.to_owned(), posting)));
    }

    /// Hands every entry to the run, with its text where that is wanted and can be had.
    pub async fn read_texts(
        self,
        run: &mut Run<'_>,
        detail_of: impl Fn(&str) -> Result<Request, Stop>,
    ) -> Result<(), Stop> {
        let (wanted, unwanted): (Vec<_>, Vec<_>) =
            self.entries.into_iter().partition(|(_, posting)| (run.plan.wants_text)(posting));
        run.read.listed.extend(unwanted.into_iter().map(|(_, posting)| posting));
        if let Some(left @ 1..) = wanted.len().checked_sub(run.plan.most_texts) {
            run.missed(format!("the text of {} is still to be read", counted(left, "posting")));
        }
        let (mut end, mut failures) = (Ok(()), 0);
        for (index, (key, listed)) in wanted.into_iter().enumerate() {
            if end.is_err() || index >= run.plan.most_texts {
                run.read.listed.push(listed);
                continue;
            }
            match detail(run, self.layout.format, detail_of(&key)).await {
                Ok(None | Some(Err(Fault::Unlisted))) => {}
                Ok(Some(reading)) => {
                    failures = 0;
                    let Some(full) = run.accept(reading) else {
                        run.read.listed.push(listed);
                        continue;
                    };
                    // The list's id is the one by which the next read will know it.
                    let Posting { origin, external_id, .. } = listed;
                    run.read.postings.push(Posting { origin, external_id, ..full });
                }
                Err(stop) => {
                    failures += 1;
                    run.read.listed.push(listed);
                    match stop {
                        Stop::Failed(reason) | Stop::NoBoard(reason)
                            if failures < MOST_FAILURES_IN_A_ROW =>
                        {
                            run.missed(format!("a posting could not be read: {reason}"));
                        }
                        stop => end = Err(stop),
                    }
                }
            }
        }
        end
    }
}

/// `None` for a posting that closed after it was listed.
async fn detail(
    run: &mut Run<'_>,
    format: &'static Format,
    request: Result<Request, Stop>,
) -> Result<Option<Reading>, Stop> {
    let reply = run.fetcher.send(for_data(request?)).await?;
    if is_gone(&reply) || is_closed_on_workday(&reply) {
        return Ok(None);
    }
    let (record, mut context) = (parse_json(reply).await?, run.context());
    off_thread(move || Some(format.read(&record, &mut context))).await
}

/// Any other 403 is a refusal to answer.
fn is_closed_on_workday(reply: &Reply) -> bool {
    let error = || json::parse(&reply.body).unwrap_or_default();
    reply.status == 403 && reply.body.len() <= LONGEST_ERROR_BYTES && error()["errorCode"] == "S22"
}
