//! OpenAI's Chat Completions API, which Ollama, llama.cpp and most gateways speak too.

use reqwest::header::AUTHORIZATION;
use serde::Deserialize;
use serde_json::json;

use super::{Endpoint, MOST_TOKENS, ModelError, Question, Request};

#[derive(Deserialize)]
struct Completion {
    choices: Vec<Choice>,
}

#[derive(Deserialize)]
struct Choice {
    message: Message,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    content: Option<String>,
}

/// Which of the API's fields a server takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// OpenAI's newer models refuse `max_tokens`.
    Current,
    /// Mistral refuses `max_completion_tokens`, and DeepSeek a schema.
    Older,
}

pub fn request(endpoint: &Endpoint, question: &Question, dialect: Dialect) -> Request {
    let schema = json!({ "name": "answer", "strict": true, "schema": question.schema });
    let (limit, format) = match dialect {
        Dialect::Current => {
            ("max_completion_tokens", json!({ "type": "json_schema", "json_schema": schema }))
        }
        Dialect::Older => ("max_tokens", json!({ "type": "json_object" })),
    };
    let body = json!({
        "model": question.model,
        limit: MOST_TOKENS,
        "messages": [
            { "role": "system", "content": question.system },
            { "role": "user", "content": question.user },
        ],
        "response_format": format,
    });
    let request = Request::post_json(endpoint.at("chat/completions"), &body);
    match &endpoint.key {
        Some(key) => request.header(AUTHORIZATION, &format!("Bearer {key}")),
        None => request,
    }
}

pub fn text(body: &[u8]) -> Result<String, ModelError> {
    let completion: Completion = serde_json::from_slice(body).map_err(|_| ModelError::Misshapen)?;
    let choice = completion.choices.into_iter().next().ok_or(ModelError::Misshapen)?;
    let is_cut = matches!(choice.finish_reason.as_deref(), Some("length" | "content_filter"));
    choice.message.content.filter(|_| !is_cut).ok_or(ModelError::Unfinished)
}
