//! Accepts connections, and drops those whose client is too slow.

use std::io;
use std::pin::pin;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, HttpBody};
use axum::extract::{ConnectInfo, Request};
use axum::serve::Listener;
use futures_util::{StreamExt, stream};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::time::{Instant, timeout_at};

/// Each byte of a body earns its sender this much more time: a floor of about 8 KB a second.
const TIME_A_BYTE: Duration = Duration::from_micros(125);

/// Serves until `stop`, and then until the requests in progress have their answers. `patience` is
/// how long a client may take over a request's head, stay idle, or fall behind with a body.
pub async fn serve(
    mut listener: TcpListener,
    routes: Router,
    patience: Duration,
    stop: impl Future,
) {
    let open = GracefulShutdown::new();
    let mut stop = pin!(stop);
    loop {
        let (socket, peer) = tokio::select! {
            accepted = Listener::accept(&mut listener) => accepted,
            _ = &mut stop => break,
        };
        _ = socket.set_nodelay(true);
        let routes = TowerToHyperService::new(routes.clone());
        let service = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            routes.call(request.map(|body| paced(Body::new(body), patience)))
        });
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(patience)
            .serve_connection(TokioIo::new(socket), service);
        tokio::spawn(open.watch(connection));
    }
    drop(listener);
    open.shutdown().await;
}

/// Counts only the time spent waiting for the client, and not a handler's own between reads.
fn paced(body: Body, patience: Duration) -> Body {
    if body.is_end_stream() {
        return body;
    }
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
    Body::from_stream(chunks)
}
