//! What a token is for.

use jobwire_protocol::Scope;
use url::Url;

use super::{Parameters, Refusal, redirects};
use crate::clock::{HOUR, MINUTE, Millis};
use crate::context::App;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Resource {
    /// A person's own account, over MCP and REST.
    Seeker,
    Hiring,
}

impl Resource {
    pub fn at(path: &str) -> Option<Self> {
        match path.trim_end_matches('/') {
            "" | "/api/mcp" | "/api/v1" => Some(Self::Seeker),
            "/api/mcp/hiring" => Some(Self::Hiring),
            _ => None,
        }
    }

    /// The one that a request's `resource` parameters name, if it has any (RFC 8707).
    pub fn indicated(app: &App, parameters: &Parameters) -> Result<Option<Self>, Refusal> {
        let named: Vec<Option<Self>> = (parameters.all("resource"))
            .map(|text| {
                let url = Url::parse(text).ok().filter(|url| url.fragment().is_none())?;
                Self::at(url.path()).filter(|_| Self::is_served_at(app, &url))
            })
            .collect();
        match named.first() {
            None => Ok(None),
            Some(&first) if first.is_some() && named.iter().all(|one| *one == first) => Ok(first),
            Some(_) => {
                let message = format!("`resource` must be one endpoint of {}.", app.base_url);
                Err(Refusal::new("invalid_target", message))
            }
        }
    }

    /// On its own machine, the server answers to `localhost` and `127.0.0.1` alike.
    pub fn is_served_at(app: &App, url: &Url) -> bool {
        url.origin().ascii_serialization() == app.base_url
            || (redirects::is_loopback(url) && url.port() == Some(app.settings.listen.port()))
    }

    /// Each needs those before it.
    pub fn scopes(self) -> &'static [Scope] {
        match self {
            Self::Seeker => &[Scope::Read, Scope::Write],
            Self::Hiring => &Scope::HIRING,
        }
    }

    /// The widest of its scopes in `asked`, with those that it needs.
    pub fn scopes_up_to(self, asked: &[Scope]) -> Option<&'static [Scope]> {
        let all = self.scopes();
        all.iter().rposition(|scope| asked.contains(scope)).map(|widest| &all[..=widest])
    }

    pub fn access_lifetime(self) -> Millis {
        match self {
            Self::Seeker => HOUR,
            Self::Hiring => 15 * MINUTE,
        }
    }
}
