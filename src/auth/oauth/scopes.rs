//! OAuth's scopes: those of the tools, and those that only identify the person.

use std::fmt;

use jobwire_protocol::Scope;
use serde::{Deserialize, Serialize};

pub const IDENTITY_SCOPES: [&str; 4] = ["openid", "profile", "email", "offline_access"];

#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Scopes(Vec<String>);

impl Scopes {
    pub fn parse(spaced: &str) -> Self {
        Self(spaced.replace("full", "read write").split_whitespace().map(str::to_owned).collect())
    }

    /// `tools`, and the identity scopes of these.
    pub fn with_tools(&self, tools: &[Scope]) -> Self {
        let identity = IDENTITY_SCOPES.into_iter().filter(|name| self.has(name));
        Self(tools.iter().map(|scope| scope.as_str()).chain(identity).map(str::to_owned).collect())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|held| held == name)
    }

    pub fn covers(&self, other: &Self) -> bool {
        other.0.iter().all(|name| self.has(name))
    }

    pub fn tools(&self) -> Vec<Scope> {
        self.0.iter().filter_map(|name| name.parse().ok()).collect()
    }

    pub fn only_identify(&self) -> bool {
        self.0.iter().all(|name| IDENTITY_SCOPES.contains(&name.as_str()))
    }
}

impl fmt::Display for Scopes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.join(" "))
    }
}
