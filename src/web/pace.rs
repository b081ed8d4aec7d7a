//! Refuses a request whose body arrives too slowly.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::CONNECTION;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::time::{Instant, timeout_at};

use crate::error::Error;

/// Each byte of a body earns its sender this much more time: a floor of about 8 KB a second.
const TIME_A_BYTE: Duration = Duration::from_micros(125);

/// `patience` is how far a client may fall behind. Its handler sees only a broken body, so the
/// cause is named here.
pub async fn require(State(patience): State<Duration>, request: Request, next: Next) -> Response {
    if request.body().is_end_stream() {
        return next.run(request).await;
    }
    let stalled = Arc::new(AtomicBool::new(false));
    let response = next.run(request.map(|body| paced(body, patience, stalled.clone()))).await;
    if stalled.load(Ordering::Relaxed) {
        let error = Error::invalid("The request arrived too slowly. Send it again.");
        return (StatusCode::REQUEST_TIMEOUT, [(CONNECTION, "close")], error).into_response();
    }
    response
}

/// Counts only the time spent waiting for the client, and not a handler's own between reads.
fn paced(body: Body, patience: Duration, stalled: Arc<AtomicBool>) -> Body {
    let chunks = stream::try_unfold(
        (body.into_data_stream(), patience),
        move |(mut rest, left)| async move {
            let deadline = Instant::now() + left;
            let chunk =
                timeout_at(deadline, rest.next()).await?.transpose().map_err(io::Error::other)?;
            Ok::<_, io::Error>(chunk.map(|chunk| {
                let left =
                    deadline.duration_since(Instant::now()) + TIME_A_BYTE * chunk.len() as u32;
                (chunk, (rest, left.min(patience)))
            }))
        },
    );
    Body::from_stream(chunks.inspect_err(move |error| {
        stalled.store(error.kind() == io::ErrorKind::TimedOut, Ordering::Relaxed);
    }))
}
