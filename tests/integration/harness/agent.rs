//! An MCP client. Every reply that it gets is checked against the tool's output schema.

use std::collections::HashMap;
use std::sync::LazyLock;

use jsonschema::Validator;
use reqwest::RequestBuilder;
use serde_json::{Value, json};

static OUTPUT_SCHEMAS: LazyLock<HashMap<String, Validator>> = LazyLock::new(|| {
    let contract: Value =
        serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/contract.json"))).unwrap();
    let options = jsonschema::options().should_validate_formats(true);
    let operations = contract["operations"].as_array().unwrap().iter();
    let tools = operations.filter(|operation| operation["kind"] == "tool");
    let name = |tool: &Value| tool["name"].as_str().unwrap().to_owned();
    tools.map(|tool| (name(tool), options.build(&tool["outputSchema"]).unwrap())).collect()
});

#[derive(Clone)]
pub struct Agent {
    pub endpoint: String,
    pub secret: Option<String>,
    client: reqwest::Client,
}

impl Agent {
    pub fn new(endpoint: String, secret: Option<String>) -> Self {
        Self { endpoint, secret, client: super::http() }
    }

    /// A POST with the credential, and nothing else yet.
    pub fn post(&self) -> RequestBuilder {
        let request = self.client.post(&self.endpoint);
        self.secret.iter().fold(request, |request, secret| request.bearer_auth(secret))
    }

    /// The whole response to a request of version 2025-11-25.
    pub async fn rpc(&self, method: &str, params: Value) -> Value {
        let body = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let request = self.post().header("MCP-Protocol-Version", "2025-11-25").json(&body);
        request.send().await.unwrap().json().await.unwrap()
    }

    /// A tool's structured result, or its `{code, message}`.
    pub async fn try_call(&self, tool: &str, arguments: Value) -> Result<Value, Value> {
        let response =
            self.rpc("tools/call", json!({ "name": tool, "arguments": arguments })).await;
        let result = response.get("result").unwrap_or_else(|| panic!("{tool}: {response}"));
        if result["isError"] == true {
            assert_eq!(result.get("structuredContent"), None);
            return Err(
                serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap()
            );
        }
        let output = result["structuredContent"].clone();
        if let Some(Err(fault)) = OUTPUT_SCHEMAS.get(tool).map(|schema| schema.validate(&output)) {
            panic!("{tool} broke its output schema at {}: {fault}", fault.instance_path());
        }
        Ok(output)
    }

    pub async fn call(&self, tool: &str, arguments: Value) -> Value {
        self.try_call(tool, arguments).await.unwrap_or_else(|error| panic!("{tool}: {error}"))
    }

    pub async fn refusal(&self, tool: &str, arguments: Value) -> Value {
        self.try_call(tool, arguments).await.expect_err(tool)
    }
}
