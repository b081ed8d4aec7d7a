//! `/operator`: sources and their health, registers and imports.

use askama::Template;
use axum::extract::State;
use jobwire_protocol::{SourceOutcome, route};

use crate::catalog::search::{self, Page as Slice};
use crate::catalog::sources::{self, Source};
use crate::catalog::sponsors;
use crate::context::App;
use crate::error::Error;
use crate::outbound::mail::{self, Unsent};
use crate::web::labels::Label;
use crate::web::page::{Frame, Page, render};

#[derive(Template)]
#[template(path = "operator.html")]
struct Operator {
    frame: Frame,
    open_jobs: i64,
    sources: Vec<Source>,
    in_trouble: usize,
    registers: Vec<(String, i64)>,
    outbox: Vec<Unsent>,
}

pub async fn show(State(app): State<App>, frame: Frame) -> Page {
    if !frame.visitor.is_operator() {
        let message = "It is the operator's. On the server, `jobwire login` prints their link.";
        return Err(Error::forbidden(message).into());
    }
    let mut sources = sources::list(&app.db, None).await?;
    sources.sort_by_key(|source| !is_in_trouble(source));
    render(Operator {
        frame,
        open_jobs: search::search(&app.db, "", &[], Slice::default()).await?.total,
        in_trouble: sources.iter().filter(|source| is_in_trouble(source)).count(),
        sources,
        registers: sponsors::imported(&app.db).await?,
        outbox: mail::outbox(&app.db).await?,
    })
}

fn is_in_trouble(source: &Source) -> bool {
    use SourceOutcome::{Blocked, Failed, Partial};
    matches!(source.outcome(), Some(Partial | Blocked | Failed))
}
