//! `/cart`: the queue.

use askama::Template;
use axum::extract::State;
use jobwire_protocol::{JobFlag, QueueCounts, QueueItem, QueueStatus, tool};
use serde::Deserialize;

use crate::context::App;
use crate::profile;
use crate::tracker::entries;
use crate::tracker::view::{self, Slice};
use crate::web::labels::Label;
use crate::web::page::{Frame, Page, Params, render};

const PAGE: i64 = 50;

#[derive(Deserialize)]
pub struct Choice {
    status: Option<QueueStatus>,
    offset: Option<u32>,
}

#[derive(Template)]
#[template(path = "cart.html")]
struct Cart {
    frame: Frame,
    status: QueueStatus,
    offset: i64,
    counts: QueueCounts,
    jobs: Vec<QueueItem>,
}

pub async fn show(State(app): State<App>, frame: Frame, Params(choice): Params<Choice>) -> Page {
    let account_id = frame.account_id();
    let status = choice.status.unwrap_or(QueueStatus::Queued);
    let offset = choice.offset.unwrap_or(0).into();
    let profile = profile::load(&app, account_id).await?;
    let slice = Slice { status: Some(status), limit: PAGE, offset };
    let jobs = view::list(&app, account_id, &profile, slice).await?;
    let counts = entries::counts(&app.db, account_id).await?;
    render(Cart { frame, status, offset, counts, jobs })
}

impl Cart {
    fn count(&self, status: QueueStatus) -> i64 {
        match status {
            QueueStatus::Queued => self.counts.queued,
            QueueStatus::Applied => self.counts.applied,
            QueueStatus::Skipped => self.counts.skipped,
            QueueStatus::Failed => self.counts.failed,
        }
    }

    fn has_more(&self) -> bool {
        self.offset + PAGE < self.count(self.status)
    }
}
