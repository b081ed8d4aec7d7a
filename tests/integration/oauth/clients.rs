//! Registration, and metadata documents on a loopback host.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect};
use serde_json::{Value, json};

use super::MCP;
use crate::harness::Site;
use crate::harness::oauth::{OauthClient, REDIRECT};

#[tokio::test]
async fn a_redirect_is_https_loopback_or_an_apps_own() {
    let site = Site::start().await;
    for (uri, status) in [
        ("https://agent.example.com/callback?tenant=1", 201),
        ("http://localhost:8787/callback", 201),
        ("http://[::1]/callback", 201),
        ("cursor://anysphere.cursor-mcp/oauth/callback", 201),
        ("com.example.agent:/callback", 201),
        ("http://agent.example.com/callback", 400),
        ("http://localhost.example.com/callback", 400),
        ("https://agent.example.com/callback#part", 400),
        ("javascript://x/%0Aalert(1)", 400),
        ("/callback", 400),
    ] {
        assert_eq!(
            site.register(json!({ "redirect_uris": [uri] })).await.status(),
            status,
            "{uri}"
        );
    }
    assert_eq!(site.register(json!([])).await.status(), 400);
}

#[tokio::test]
async fn a_secret_that_was_issued_is_required() {
    let site = Site::start().await;
    let metadata =
        json!({ "redirect_uris": [REDIRECT], "token_endpoint_auth_method": "client_secret_basic" });
    let issued: Value = site.register(metadata).await.json().await.unwrap();
    let [id, secret] = ["client_id", "client_secret"].map(|name| issued[name].as_str().unwrap());
    let client = OauthClient { site: &site, id: id.to_owned(), endpoint: MCP };
    let code = client.code(&site.signed_in(&[]).await, &[], &[]).await;
    assert_eq!(client.exchange(&code, &[]).await["error"], "invalid_client");
    let tokens = client.exchange(&code, &[("client_secret", secret)]).await;
    let form = [
        ("grant_type", "refresh_token"),
        ("refresh_token", tokens["refresh_token"].as_str().unwrap()),
    ];
    let refresh =
        crate::harness::http().post(site.url("/oauth/token")).basic_auth(id, Some(secret));
    assert_eq!(refresh.form(&form).send().await.unwrap().status(), 200);
}

#[tokio::test]
async fn an_unused_registration_expires() {
    let site = Site::start().await;
    let (used, unused) = (site.oauth_client(MCP).await, site.oauth_client(MCP).await);
    let person = site.signed_in(&[]).await;
    used.connect(&person, &[]).await;
    site.advance(Duration::from_hours(31 * 24));
    assert_eq!(person.get(&used.authorize(&[])).await.status(), 200);
    assert_eq!(person.get(&unused.authorize(&[])).await.status(), 400);
}

/// Gives its `host:port`, and how often it has been asked.
async fn host_documents() -> (String, Arc<AtomicUsize>) {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (host, hits) = (listener.local_addr().unwrap().to_string(), Arc::new(AtomicUsize::new(0)));
    let (base, counter) = (format!("http://{host}"), hits.clone());
    let serve = async move |Path(name): Path<String>| {
        let is_first = counter.fetch_add(1, Ordering::SeqCst) == 0;
        let mut document = json!({
            "client_id": format!("{base}/{name}"),
            "client_name": "Quill",
            "redirect_uris": ["http://localhost/callback"],
            "token_endpoint_auth_method": "private_key_jwt",
        });
        match name.as_str() {
            "impostor" => document["client_id"] = format!("{base}/sound").into(),
            "huge" => document["padding"] = "x".repeat(100_000).into(),
            "moved" => return Redirect::to("/sound").into_response(),
            "guarded" if !is_first => return StatusCode::FORBIDDEN.into_response(),
            "withdrawn" if !is_first => return StatusCode::NOT_FOUND.into_response(),
            _ => {}
        }
        ([("cache-control", "public, max-age=600")], axum::Json(document)).into_response()
    };
    let routes = axum::Router::new().route("/{name}", axum::routing::get(serve));
    tokio::spawn(axum::serve(listener, routes).into_future());
    (host, hits)
}

#[tokio::test]
async fn a_metadata_document_names_a_client_and_is_cached_as_it_asks() {
    let (host, hits) = host_documents().await;
    let site = Site::with(json!({ "allow_hosts": [host] })).await;
    let person = site.signed_in(&[]).await;
    let client =
        |name| OauthClient { site: &site, id: format!("http://{host}/{name}"), endpoint: MCP };
    let any_port = [("redirect_uri", "http://localhost:51234/callback")];
    let sound = client("sound");
    let page = person.page(&sound.authorize(&any_port)).await;
    assert!(page.contains("Verified domain") && page.contains("a program on this device"));
    let tokens = sound.exchange(&sound.code(&person, &any_port, &[]).await, &any_port).await;
    assert_eq!(sound.status(&tokens).await, 200);
    assert_eq!(hits.load(Ordering::SeqCst), 1);
    site.advance(Duration::from_mins(11));
    assert_eq!(person.get(&sound.authorize(&[])).await.status(), 400);
    assert_eq!(hits.load(Ordering::SeqCst), 2);
    for name in ["impostor", "huge", "moved", "", "a/../sound"] {
        assert_eq!(person.get(&client(name).authorize(&any_port)).await.status(), 400, "{name}");
    }
}

#[tokio::test]
async fn the_last_good_document_stands_in_for_one_that_is_withheld_but_not_for_one_that_is_gone() {
    for (name, later) in [("guarded", 200), ("withdrawn", 400)] {
        let (host, hits) = host_documents().await;
        let site = Site::with(json!({ "allow_hosts": [host] })).await;
        let person = site.signed_in(&[]).await;
        let client =
            OauthClient { site: &site, id: format!("http://{host}/{name}"), endpoint: MCP };
        let request = client.authorize(&[("redirect_uri", "http://localhost/callback")]);
        person.page(&request).await;
        site.advance(Duration::from_hours(48));
        assert_eq!(person.get(&request).await.status(), later, "{name}");
        assert_eq!(hits.load(Ordering::SeqCst), 2);
    }
}

#[tokio::test]
async fn the_operator_can_stop_inviting_metadata_documents() {
    let site = Site::with(json!({ "client_documents": false })).await;
    let metadata = site.stranger().page("/.well-known/oauth-authorization-server").await;
    let metadata: Value = serde_json::from_str(&metadata).unwrap();
    assert_eq!(metadata["client_id_metadata_document_supported"], false);
}

#[tokio::test]
async fn a_document_on_a_private_address_is_not_fetched() {
    let (host, hits) = host_documents().await;
    let site = Site::start().await;
    for (scheme, why) in [("http", "plain https URL"), ("https", "not a public address")] {
        let client =
            OauthClient { site: &site, id: format!("{scheme}://{host}/sound"), endpoint: MCP };
        let page = site.stranger().get(&client.authorize(&[])).await.text().await.unwrap();
        assert!(page.contains(why), "{page}");
    }
    assert_eq!(hits.load(Ordering::SeqCst), 0);
}
