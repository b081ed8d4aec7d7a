//! Everything that leaves this machine.

mod guard;
mod http;

pub use guard::Refusal;
pub use http::{FetchError, Http, Reply, Request};
