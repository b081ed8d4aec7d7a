//! What the server says of itself: to a client that connects, to a browser, and to a stranger.

use serde_json::{Value, json};

use super::rpc::Reply;
use super::version::Version;
use super::{Connection, SEEKER_PATH, tasks};
use crate::auth::keys::{self, HEADER_PREFIX, URL_PREFIX};
use crate::context::App;
use crate::protocol::OperationKind;
use crate::{apply, hiring};

pub fn server_info() -> Value {
    json!({ "name": "jobwire", "version": env!("CARGO_PKG_VERSION") })
}

pub fn handshake(connection: &Connection, version: Version) -> Reply {
    offer(connection, version).with("protocolVersion", version).with("serverInfo", server_info())
}

pub fn discovery(connection: &Connection, version: Version) -> Reply {
    offer(connection, version).with("supportedVersions", Version::ALL)
}

fn offer(connection: &Connection, version: Version) -> Reply {
    let mut capabilities = json!({ "tools": {}, "prompts": {}, "resources": {} });
    if version.is_modern() && tasks::are_served(connection) {
        capabilities["extensions"][tasks::EXTENSION] = json!({});
    }
    if !connection.is_hiring() {
        let instructions = apply::instructions(&connection.caller);
        return Reply::of("capabilities", capabilities).with("instructions", instructions);
    }
    capabilities["completions"] = json!({});
    capabilities["extensions"]["io.modelcontextprotocol/skills"] = json!({});
    capabilities["extensions"]["io.modelcontextprotocol/ui"] = json!({});
    Reply::of("capabilities", capabilities).with("instructions", hiring::guidance::INSTRUCTIONS)
}

/// The answer to a plain GET.
pub fn endpoint(connection: &Connection) -> Value {
    let names = |kind| -> Vec<&str> {
        connection.offered(kind).map(|one| one.uri.as_deref().unwrap_or(&one.name)).collect()
    };
    json!({
        "name": "jobwire",
        "version": env!("CARGO_PKG_VERSION"),
        "description": "An MCP server. Give this address to your agent, which POSTs to it.",
        "transport": "streamable-http",
        "protocolVersions": Version::ALL,
        "tools": names(OperationKind::Tool),
        "prompts": names(OperationKind::Prompt),
        "resources": names(OperationKind::Resource),
        "docs": connection.app.url("/agent/protocol"),
        "howTo": how_to(&connection.app),
    })
}

pub fn unauthorized(app: &App) -> Value {
    json!({
        "error": "unauthorized",
        "message": "This needs an agent key or connector URL that is neither expired nor revoked.",
        "howTo": how_to(app),
    })
}

pub fn not_a_member(app: &App) -> Value {
    json!({
        "error": "invalid_token",
        "message": "This needs a connection or key of a current member of an organisation.",
        "organisations": app.url("/hiring"),
    })
}

fn how_to(app: &App) -> Value {
    let endpoint = app.url(SEEKER_PATH);
    json!({
        "createKey": app.url("/agent"),
        "headerForm": format!("POST {endpoint} with Authorization: Bearer {HEADER_PREFIX}…"),
        "urlForm": format!(
            "{endpoint}/k/{URL_PREFIX}… for clients that cannot set a header; it expires, and can \
             be read-only"
        ),
        "claudeCode": keys::claude_code_command(&endpoint, "<key>"),
    })
}
