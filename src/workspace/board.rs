//! `get_board`: a page of the board or one job of it, and the export.

use jobwire_protocol::{BoardExport, GetBoardInput, GetBoardOutput, JobRef};

use crate::context::Call;
use crate::error::Result;
use crate::profile::{self, downloads};
use crate::tracker::overview::{self, Selection};
use crate::tracker::{detail, spreadsheet};
use crate::{catalog, clock};

pub async fn read(call: &Call, input: GetBoardInput) -> Result<GetBoardOutput> {
    let (app, account_id) = (&call.app, call.account_id());
    let GetBoardInput { base: which, stages, list, due, q, export, limit, offset } = input;
    let profile = profile::load(app, account_id).await?;
    let names_a_job = which != JobRef::default();
    let limit = if names_a_job { 0 } else { limit };
    let selection = Selection { stages, list, due_only: due, words: q, limit, offset };
    let mut board = overview::read(app, account_id, &profile, &selection).await?;
    if names_a_job {
        let job = catalog::find(&app.db, account_id, &which).await?;
        board.job = Some(detail::read(app, account_id, &profile, &job.id).await?);
    }
    if export {
        let file = spreadsheet::export::file(app, account_id).await?;
        let downloads::Handover { url, path, expires_at } =
            downloads::hand_over(call, &file).await?;
        board.export = Some(BoardExport { url, path, expires_at: clock::iso(expires_at) });
    }
    Ok(board)
}
