//! A loopback server that speaks both model APIs, and misbehaves on request.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::watch;

#[derive(Clone)]
pub enum Behaviour {
    /// Makes its answer from the material that it was sent.
    Answer(fn(&Value) -> Value),
    /// Gives a whole answer, but says that it ran out of tokens.
    Truncate(fn(&Value) -> Value),
    Stall,
    /// Answers 429, and quotes the key.
    Throttle,
    /// Answers 529 once, and then as [`Behaviour::Answer`].
    Overloaded(fn(&Value) -> Value),
    /// Refuses what OpenAI's API gained lately, as Mistral and DeepSeek do.
    Dated(fn(&Value) -> Value),
    /// Answers 400, with the reason where Mistral puts it.
    Complain,
}

#[derive(Clone)]
pub struct Question {
    pub key: String,
    pub model: String,
    pub system: String,
    pub material: Value,
}

#[derive(Clone)]
pub struct FakeModel {
    pub host: String,
    behaviour: Arc<Mutex<Behaviour>>,
    questions: watch::Sender<Vec<Question>>,
    is_held: watch::Sender<bool>,
}

impl FakeModel {
    pub async fn start(behaviour: Behaviour) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let model = Self {
            host: listener.local_addr().unwrap().to_string(),
            behaviour: Arc::new(Mutex::new(behaviour)),
            questions: watch::Sender::default(),
            is_held: watch::Sender::default(),
        };
        let routes = Router::new().route("/v1/messages", post(answer));
        let routes = routes.route("/v1/chat/completions", post(answer)).with_state(model.clone());
        tokio::spawn(axum::serve(listener, routes).into_future());
        model
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.host)
    }

    pub fn behave(&self, behaviour: Behaviour) {
        *self.behaviour.lock().unwrap() = behaviour;
    }

    /// While it is held, it takes questions and answers none.
    pub fn hold(&self, is_held: bool) {
        self.is_held.send_replace(is_held);
    }

    pub fn questions(&self) -> Vec<Question> {
        self.questions.borrow().clone()
    }

    pub fn forget(&self) {
        self.questions.send_modify(Vec::clear);
    }

    /// Waits for `count` questions, and a moment more for any that should not come.
    pub async fn await_questions(&self, count: usize) {
        self.questions.subscribe().wait_for(|all| all.len() >= count).await.unwrap();
        tokio::time::sleep(Duration::from_millis(300)).await;
    }
}

async fn answer(
    State(model): State<FakeModel>,
    uri: Uri,
    headers: HeaderMap,
    Json(body): Json<Value>,
) -> Response {
    let is_anthropic = uri.path() == "/v1/messages";
    let header = |name| headers.get(name).map_or("", |value| value.to_str().unwrap());
    let text = |pointer| body.pointer(pointer).and_then(Value::as_str).unwrap().to_owned();
    let (key, system, user, schema) = if is_anthropic {
        assert!(!header("anthropic-version").is_empty() && body["max_tokens"].is_u64());
        let schema = &body["output_config"]["format"]["schema"];
        (header("x-api-key"), "/system", "/messages/0/content", schema)
    } else {
        let key = header("authorization").trim_start_matches("Bearer ");
        let schema = &body["response_format"]["json_schema"]["schema"];
        (key, "/messages/0/content", "/messages/1/content", schema)
    };
    let is_dated = body["response_format"]["type"] == "json_object" && body["max_tokens"].is_u64();
    if !is_dated {
        assert_strict(schema);
    }
    let material: Value = serde_json::from_str(&text(user)).unwrap();
    let question = Question {
        key: key.to_owned(),
        model: text("/model"),
        system: text(system),
        material: material.clone(),
    };
    model.questions.send_modify(|all| all.push(question));
    model.is_held.subscribe().wait_for(|is_held| !is_held).await.unwrap();

    let behaviour = model.behaviour.lock().unwrap().clone();
    let (text, stop_reason, finish_reason) = match behaviour {
        Behaviour::Answer(make) => (make(&material).to_string(), "end_turn", "stop"),
        Behaviour::Truncate(make) => (make(&material).to_string(), "max_tokens", "length"),
        Behaviour::Overloaded(make) => {
            model.behave(Behaviour::Answer(make));
            return (StatusCode::from_u16(529).unwrap(), [("retry-after", "0")]).into_response();
        }
        Behaviour::Dated(make) if is_dated => (make(&material).to_string(), "end_turn", "stop"),
        Behaviour::Dated(_) => return StatusCode::UNPROCESSABLE_ENTITY.into_response(),
        Behaviour::Complain => {
            let error = json!({ "object": "error", "message": "Invalid model" });
            return (StatusCode::BAD_REQUEST, Json(error)).into_response();
        }
        Behaviour::Stall => std::future::pending().await,
        Behaviour::Throttle => {
            let error = json!({ "error": { "message": format!("Slow down, {key}") } });
            let wait = [("retry-after", "3600")];
            return (StatusCode::TOO_MANY_REQUESTS, wait, Json(error)).into_response();
        }
    };
    let reply = if is_anthropic {
        let content = json!([{ "type": "thinking" }, { "type": "text", "text": text }]);
        json!({ "content": content, "stop_reason": stop_reason })
    } else {
        let message = json!({ "content": format!("```json\n{text}\n```") });
        json!({ "choices": [{ "message": message, "finish_reason": finish_reason }] })
    };
    Json(reply).into_response()
}

/// What both APIs demand of a schema that they are to enforce.
fn assert_strict(schema: &Value) {
    assert!(schema["type"].is_string() && schema["format"].is_null(), "{schema}");
    for bound in ["minimum", "maximum", "minLength", "maxLength", "maxItems"] {
        assert!(schema[bound].is_null(), "{schema}");
    }
    if let Some(fields) = schema["properties"].as_object() {
        assert_eq!(schema["additionalProperties"], false);
        assert_eq!(schema["required"].as_array().unwrap().len(), fields.len());
        fields.values().for_each(assert_strict);
    }
    schema.get("items").into_iter().for_each(assert_strict);
}
