//! Jobwire, a self-hosted job server for the AI agent that you already use.
//!
//! The product's interface is its tools, routes and commands. This library exposes only what the
//! program and its tests need. `docs/architecture.md` follows a request through the modules.

mod account;
mod activity;
mod apply;
mod auth;
mod call;
mod catalog;
mod cli;
mod clock;
mod collect;
mod context;
mod credits;
mod crypto;
mod demo;
mod error;
#[cfg(test)]
mod fuzz;
mod handlers;
mod hiring;
mod mcp;
mod metrics;
mod models;
mod operations;
mod orgs;
mod outbound;
mod profile;
mod server;
mod settings;
mod site;
mod store;
mod throttle;
mod tracker;
mod users;
mod web;
mod worker;
mod workspace;

pub use cli::main;
pub use server::Server;
