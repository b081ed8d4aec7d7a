//! The OAuth 2.1 authorization server, for two resources: a seeker's account and an organisation.
//!
//! A [`Client`](clients::Client) sends a person an [`Authorization`](authorization::Authorization)
//! to approve. That makes a [`Grant`](grants::Grant), from which all [`tokens`] hang. Tokens are
//! random, stored as hashes and looked up on every request, so a disconnection bites at once.

pub mod authorization;
pub mod clients;
mod documents;
pub mod grants;
mod parameters;
mod redirects;
mod resource;
mod scopes;
pub mod tokens;

pub use parameters::Parameters;
pub use resource::Resource;
pub use scopes::{IDENTITY_SCOPES, Scopes};

use crate::error::Error;

/// Why an OAuth request failed.
pub enum Refusal {
    /// With an error code of the RFCs, and its description.
    Protocol(&'static str, String),
    Other(Error),
}

impl Refusal {
    pub fn new(code: &'static str, description: impl Into<String>) -> Self {
        Self::Protocol(code, description.into())
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}

/// For a person to read, where the client cannot be told.
impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Protocol(_, description) => Self::invalid(description),
            Refusal::Other(error) => error,
        }
    }
}
