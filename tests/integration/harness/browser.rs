//! A visitor to the site, who keeps cookies and follows no redirect.

use std::collections::BTreeMap;
use std::sync::Mutex;

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::header::{COOKIE, SET_COOKIE};
use reqwest::{Method, RequestBuilder, Response};
use serde_json::{Value, json};

use super::Site;

pub struct Browser {
    base_url: String,
    client: reqwest::Client,
    cookies: Mutex<BTreeMap<String, String>>,
}

impl Site {
    /// A browser that has never been here.
    pub fn stranger(&self) -> Browser {
        Browser { base_url: self.url(""), client: super::http(), cookies: Mutex::default() }
    }

    /// A browser that followed the link of `jobwire login` with these flags.
    pub async fn signed_in(&self, flags: &[&str]) -> Browser {
        let browser = self.stranger();
        browser.sign_in(self, flags).await;
        browser
    }
}

impl Browser {
    pub async fn sign_in(&self, site: &Site, flags: &[&str]) {
        let link = url::Url::parse(&site.run(&[&["login"], flags].concat()).await).unwrap();
        assert_eq!(self.get(link.path()).await.status(), 303);
    }

    /// A request with the cookies, for [`Browser::send`].
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let cookies: Vec<String> = self.cookies.lock().unwrap().values().cloned().collect();
        let url = format!("{}{path}", self.base_url);
        self.client.request(method, url).header(COOKIE, cookies.join("; "))
    }

    pub async fn send(&self, request: RequestBuilder) -> Response {
        let response = request.send().await.unwrap();
        for line in response.headers().get_all(SET_COOKIE) {
            let pair = line.to_str().unwrap().split(';').next().unwrap();
            let name = pair.split('=').next().unwrap();
            self.cookies.lock().unwrap().insert(name.to_owned(), pair.to_owned());
        }
        response
    }

    pub async fn get(&self, path: &str) -> Response {
        self.send(self.request(Method::GET, path)).await
    }

    /// The text of a page that must open.
    pub async fn page(&self, path: &str) -> String {
        let response = self.get(path).await;
        assert_eq!(response.status(), 200, "{path}");
        response.text().await.unwrap()
    }

    pub async fn post(&self, path: &str, body: Value) -> Response {
        self.send(self.request(Method::POST, path).json(&body)).await
    }

    pub async fn upload_resume(&self, name: &str, text: &str) {
        let file = json!({ "fileName": name, "base64": BASE64_STANDARD.encode(text) });
        assert_eq!(self.post("/api/profile/resume", json!({ "file": file })).await.status(), 200);
    }

    /// The owner's rows, by table.
    pub async fn export(&self) -> Value {
        let mut export: Value =
            serde_json::from_str(&self.page("/api/account/export").await).unwrap();
        export["tables"].take()
    }

    pub async fn submit(&self, path: &str, fields: &[(&str, &str)]) -> Response {
        self.send(self.request(Method::POST, path).form(fields)).await
    }
}
