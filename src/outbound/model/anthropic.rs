//! Anthropic's Messages API, with structured output.

use reqwest::header::HeaderName;
use serde::Deserialize;
use serde_json::json;

use super::{Endpoint, MOST_TOKENS, ModelError, Question, Request};

#[derive(Deserialize)]
struct Message {
    content: Vec<Block>,
    stop_reason: String,
}

/// A block of thinking has no text.
#[derive(Deserialize)]
struct Block {
    text: Option<String>,
}

pub fn request(endpoint: &Endpoint, question: &Question) -> Request {
    let body = json!({
        "model": question.model,
        "max_tokens": MOST_TOKENS,
        "system": question.system,
        "messages": [{ "role": "user", "content": question.user }],
        "output_config": { "format": { "type": "json_schema", "schema": question.schema } },
    });
    let request = Request::post_json(endpoint.at("messages"), &body)
        .header(HeaderName::from_static("anthropic-version"), "2023-06-01");
    match &endpoint.key {
        Some(key) => request.header(HeaderName::from_static("x-api-key"), key),
        None => request,
    }
}

pub fn text(body: &[u8]) -> Result<String, ModelError> {
    let message: Message = serde_json::from_slice(body).map_err(|_| ModelError::Misshapen)?;
    if message.stop_reason != "end_turn" {
        return Err(ModelError::Unfinished);
    }
    Ok(message.content.into_iter().filter_map(|block| block.text).collect())
}
