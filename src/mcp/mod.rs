//! The Model Context Protocol, 2024-11-05 to 2026-07-28, over stateless HTTP and stdio.
//!
//! A transport hands a message to its [`Connection`], which frames it as JSON-RPC, settles its
//! version, and passes it down the call path. Nothing is kept between requests.

mod connection;
mod describe;
mod envelope;
pub mod http;
mod listing;
mod methods;
mod rpc;
mod skills;
pub mod stdio;
mod tasks;
mod version;

use connection::Connection;

pub const SEEKER_PATH: &str = "/api/mcp";
pub const HIRING_PATH: &str = "/api/mcp/hiring";
/// One message, on either transport. It has room for a tracker of 5 MB as base64.
pub const MAX_MESSAGE_BYTES: usize = 8 << 20;
