//! The seeker's and the operator's pages. They only read; their forms call the web API.

mod cart;

use axum::Router;
use axum::routing::get;

use crate::context::App;

pub fn routes() -> Router<App> {
    Router::new().route("/cart", get(cart::show))
}
