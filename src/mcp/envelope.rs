//! Settles which version a request speaks, and holds a modern one to its `_meta` and headers.

use axum::http::HeaderMap;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use jobwire_text::clip;
use serde_json::json;

use super::rpc::{Fault, HEADER_MISMATCH, INVALID_PARAMS, Request, UNSUPPORTED_VERSION};
use super::version::Version;

const VERSION_HEADER: &str = "MCP-Protocol-Version";
const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
pub const CAPABILITIES_KEY: &str = "io.modelcontextprotocol/clientCapabilities";

/// What a transport knows of a message beside its body.
#[derive(Clone, Copy)]
pub enum Envelope<'a> {
    Http(&'a HeaderMap),
    /// With the version that `initialize` fixed.
    Stdio(Version),
}

impl Envelope<'_> {
    pub fn version_of(self, request: &Request) -> Result<Version, Fault> {
        let stated = self.header(VERSION_HEADER);
        let is_modern = request.method == "server/discover"
            || request.params["_meta"].get(VERSION_KEY).is_some()
            || stated.as_deref() == Some(Version::FIRST_MODERN.as_str());
        match request.method.as_str() {
            "initialize" if request.params["_meta"].get(VERSION_KEY).is_none() => {
                Ok(Version::negotiate(request.params["protocolVersion"].as_str()))
            }
            _ if is_modern => self.modern_version(request),
            _ => self.stated_version(),
        }
    }

    pub fn stated_version(self) -> Result<Version, Fault> {
        match (self, self.header(VERSION_HEADER)) {
            (Self::Stdio(version), _) => Ok(version),
            (_, None) => Ok(Version::UNSTATED),
            (_, Some(stated)) => Version::parse(&stated).ok_or_else(|| unsupported(&stated)),
        }
    }

    fn modern_version(self, request: &Request) -> Result<Version, Fault> {
        let meta = &request.params["_meta"];
        let missing = |key| Fault::bad_request(INVALID_PARAMS, format!("`_meta` lacks `{key}`."));
        let stated = meta[VERSION_KEY].as_str().ok_or_else(|| missing(VERSION_KEY))?;
        self.require(VERSION_HEADER, stated)?;
        let version = Version::parse(stated).ok_or_else(|| unsupported(stated))?;
        if !version.is_modern() {
            return Ok(version);
        }
        meta[CAPABILITIES_KEY].as_object().ok_or_else(|| missing(CAPABILITIES_KEY))?;
        self.require("Mcp-Method", &request.method)?;
        let subject = match request.method.as_str() {
            "tools/call" | "prompts/get" => request.params["name"].as_str(),
            "resources/read" => request.params["uri"].as_str(),
            "tasks/get" | "tasks/update" | "tasks/cancel" => request.params["taskId"].as_str(),
            _ => None,
        };
        subject.map_or(Ok(()), |subject| self.require("Mcp-Name", subject))?;
        Ok(version)
    }

    /// Proxies route on these headers, so they must not disagree with the body.
    fn require(self, name: &str, expected: &str) -> Result<(), Fault> {
        if matches!(self, Self::Stdio(_)) || self.header(name).as_deref() == Some(expected) {
            return Ok(());
        }
        let message =
            format!("The {name} header must be `{}`, as in the body.", clip(expected, 80));
        Err(Fault::bad_request(HEADER_MISMATCH, message))
    }

    fn header(self, name: &str) -> Option<String> {
        let Self::Http(headers) = self else { return None };
        let value = headers.get(name)?.to_str().ok()?.trim();
        match value.strip_prefix("=?base64?").and_then(|rest| rest.strip_suffix("?=")) {
            Some(encoded) => String::from_utf8(BASE64_STANDARD.decode(encoded).ok()?).ok(),
            None => Some(value.to_owned()),
        }
    }
}

fn unsupported(requested: &str) -> Fault {
    Fault {
        data: json!({ "supported": Version::ALL, "requested": clip(requested, 80) }),
        ..Fault::bad_request(UNSUPPORTED_VERSION, "This protocol version is not supported.")
    }
}
