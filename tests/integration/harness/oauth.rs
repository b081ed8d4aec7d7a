//! An OAuth client, step by step.

use std::collections::HashMap;

use reqwest::Response;
use serde_json::{Value, json};
use url::Url;

use super::{Agent, Browser, Site, http};

pub const REDIRECT: &str = "https://agent.example.com/callback";
// The example of RFC 7636.
const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";

pub struct OauthClient<'a> {
    pub site: &'a Site,
    pub id: String,
    /// The path of the resource that it asks for.
    pub endpoint: &'static str,
}

impl Site {
    pub async fn register(&self, metadata: Value) -> Response {
        http().post(self.url("/oauth/register")).json(&metadata).send().await.unwrap()
    }

    pub async fn oauth_client(&self, endpoint: &'static str) -> OauthClient<'_> {
        let metadata = json!({ "client_name": "Quill <b>Agent</b>", "redirect_uris": [REDIRECT] });
        let client: Value = self.register(metadata).await.json().await.unwrap();
        OauthClient { site: self, id: client["client_id"].as_str().unwrap().to_owned(), endpoint }
    }
}

impl OauthClient<'_> {
    /// The path of a sound request, with `changes` laid over its parameters.
    pub fn authorize(&self, changes: &[(&str, &str)]) -> String {
        let resource = self.site.url(self.endpoint);
        let mut parameters = HashMap::from([
            ("response_type", "code"),
            ("client_id", &self.id),
            ("redirect_uri", REDIRECT),
            ("code_challenge", CHALLENGE),
            ("code_challenge_method", "S256"),
            ("resource", &resource),
            ("state", "a b&c"),
        ]);
        parameters.extend(changes.iter().copied());
        let mut query = url::form_urlencoded::Serializer::new(String::new());
        format!("/oauth/authorize?{}", query.extend_pairs(parameters).finish())
    }

    /// The code for a consent with these boxes ticked.
    pub async fn code(
        &self,
        person: &Browser,
        changes: &[(&str, &str)],
        ticked: &[&str],
    ) -> String {
        let mut form = vec![("decision", "approve")];
        form.extend(ticked.iter().map(|scope| ("scope", *scope)));
        redirected(&person.submit(&self.authorize(changes), &form).await)["code"].clone()
    }

    pub async fn post(&self, path: &str, fields: &[(&str, &str)]) -> Value {
        let mut form = HashMap::from([("client_id", self.id.as_str())]);
        form.extend(fields.iter().copied());
        let response = http().post(self.site.url(path)).form(&form).send().await.unwrap();
        response.json().await.unwrap_or_default()
    }

    pub async fn exchange(&self, code: &str, changes: &[(&str, &str)]) -> Value {
        let sound =
            [("grant_type", "authorization_code"), ("code", code), ("code_verifier", VERIFIER)];
        self.post("/oauth/token", &[&sound, changes].concat()).await
    }

    pub async fn refresh(&self, tokens: &Value) -> Value {
        let token = tokens["refresh_token"].as_str().unwrap();
        self.post("/oauth/token", &[("grant_type", "refresh_token"), ("refresh_token", token)])
            .await
    }

    /// The tokens for a consent with these boxes ticked.
    pub async fn connect(&self, person: &Browser, ticked: &[&str]) -> Value {
        self.exchange(&self.code(person, &[], ticked).await, &[]).await
    }

    pub fn agent(&self, tokens: &Value) -> Agent {
        let token = tokens["access_token"].as_str().unwrap_or_else(|| panic!("{tokens}"));
        Agent::new(self.site.url(self.endpoint), Some(token.to_owned()))
    }

    /// The HTTP status of a request with these tokens.
    pub async fn status(&self, tokens: &Value) -> u16 {
        let list = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" });
        self.agent(tokens).post().json(&list).send().await.unwrap().status().as_u16()
    }
}

/// The query with which a response sends the browser to another site.
#[track_caller]
pub fn redirected(response: &Response) -> HashMap<String, String> {
    assert_eq!(response.status(), 303);
    let location = Url::parse(response.headers()["location"].to_str().unwrap()).unwrap();
    location.query_pairs().into_owned().collect()
}
