//! How each well-known client is pointed at this server.

pub struct Client {
    pub slug: &'static str,
    pub name: &'static str,
    /// It runs on its maker's servers, and takes a URL but no header.
    pub is_hosted: bool,
    pub instruction: &'static str,
    /// With `{endpoint}` and one `{secret}`.
    pub setup: &'static str,
}

const CONNECTOR_URL: &str = "{endpoint}/k/{secret}";

pub const CLIENTS: &[Client] = &[
    Client {
        slug: "claude-code",
        name: "Claude Code",
        is_hosted: false,
        instruction: "Run this in a terminal:",
        setup: r#"claude mcp add --transport http jobwire {endpoint} --header "Authorization: Bearer {secret}""#,
    },
    Client {
        slug: "claude",
        name: "claude.ai",
        is_hosted: true,
        instruction: "In claude.ai or Claude desktop, open Settings, then Connectors, add a custom \
                      connector, and give it this URL:",
        setup: CONNECTOR_URL,
    },
    Client {
        slug: "chatgpt",
        name: "ChatGPT",
        is_hosted: true,
        instruction: "Turn on developer mode in ChatGPT's settings, create an app with no \
                      authentication, and give it this URL:",
        setup: CONNECTOR_URL,
    },
    Client {
        slug: "cursor",
        name: "Cursor",
        is_hosted: false,
        instruction: "Add this to ~/.cursor/mcp.json:",
        setup: r#"{
  "mcpServers": {
    "jobwire": {
      "url": "{endpoint}",
      "headers": { "Authorization": "Bearer {secret}" }
    }
  }
}"#,
    },
    Client {
        slug: "vscode",
        name: "VS Code",
        is_hosted: false,
        instruction: "Run “MCP: Open User Configuration” from the command palette, and add this:",
        setup: r#"{
  "servers": {
    "jobwire": {
      "type": "http",
      "url": "{endpoint}",
      "headers": { "Authorization": "Bearer {secret}" }
    }
  }
}"#,
    },
];
