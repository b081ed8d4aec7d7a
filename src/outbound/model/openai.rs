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

pub fn request(endpoint: &Endpoint, question: &Question) -> Request {
    let body = json!({
        "model": question.model,
        // OpenAI's newer models refuse `max_tokens`. A server that ignores this meets the time cap.
        "max_completion_tokens": MOST_TOKENS,
        "messages": [
            { "role": "system", "content": question.system },
            { "role": "user", "content": question.user },
        ],
        "response_format": {
            "type": "json_schema",
            "json_schema": { "name": "answer", "strict": true, "schema": question.schema },
        },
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
