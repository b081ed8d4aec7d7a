//! The OAuth server, by its RFCs. `e2e/` runs the official clients against it.

mod clients;
mod hiring;

use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::oauth::redirected;
use crate::harness::{Site, http};

const MCP: &str = "/api/mcp";

#[tokio::test]
async fn a_bare_401_leads_to_the_metadata_under_the_name_that_was_dialled() {
    let site = Site::start().await;
    for (path, scope) in
        [(MCP, "read write"), ("/api/mcp/hiring", "hiring:read hiring:write hiring:spend")]
    {
        for endpoint in [site.url(path), site.url(path).replace("127.0.0.1", "localhost")] {
            let refusal = http().post(&endpoint).json(&json!({})).send().await.unwrap();
            let metadata = endpoint.replace("/api", "/.well-known/oauth-protected-resource/api");
            let expected = format!("Bearer resource_metadata=\"{metadata}\", scope=\"{scope}\"");
            assert_eq!(refusal.headers()["www-authenticate"], expected);
            let document: Value = http().get(metadata).send().await.unwrap().json().await.unwrap();
            assert_eq!(document["resource"], endpoint);
            assert_eq!(document["authorization_servers"], json!([site.url("")]));
        }
    }
}

#[tokio::test]
async fn consent_follows_sign_in_and_shows_the_client_as_text() {
    let site = Site::start().await;
    let (client, person) = (site.oauth_client(MCP).await, site.stranger());
    let request = client.authorize(&[]);
    let detour = person.get(&request).await;
    person.page(detour.headers()["location"].to_str().unwrap()).await;
    let link = site.run(&["login"]).await.replace(&site.url(""), "");
    assert_eq!(person.get(&link).await.headers()["location"], request);

    let page = person.get(&request).await;
    let policy = page.headers()["content-security-policy"].to_str().unwrap();
    assert!(policy.contains("frame-ancestors 'none'"));
    let text = page.text().await.unwrap();
    assert!(
        text.contains("agent.example.com")
            && text.contains("Not verified")
            && !text.contains("<b>")
    );

    let denial = redirected(&person.submit(&request, &[("decision", "deny")]).await);
    assert_eq!(
        [&denial["error"], &denial["state"], &denial["iss"]],
        ["access_denied", "a b&c", &site.url("")]
    );
}

#[tokio::test]
async fn a_faulty_request_is_redirected_only_to_a_registered_address() {
    let site = Site::start().await;
    let (client, person) = (site.oauth_client(MCP).await, site.signed_in(&[]).await);
    for (change, error) in [
        (("code_challenge", ""), "invalid_request"),
        (("code_challenge_method", "plain"), "invalid_request"),
        (("response_type", "token"), "unsupported_response_type"),
        (("scope", "ingest"), "invalid_scope"),
        (("resource", "https://other.example.com/api/mcp"), "invalid_target"),
    ] {
        let request = client.authorize(&[change]);
        let answer = redirected(&person.get(&request).await);
        assert_eq!([&answer["error"], &answer["iss"]], [error, &site.url("")], "{change:?}");
        assert_eq!(site.stranger().get(&request).await.status(), 400);
    }
    for change in
        [("client_id", "unknown"), ("redirect_uri", "https://agent.example.com/callback/x")]
    {
        assert_eq!(person.get(&client.authorize(&[change])).await.status(), 400, "{change:?}");
    }
}

#[tokio::test]
async fn consent_narrows_and_never_widens() {
    let site = Site::start().await;
    let (client, person) = (site.oauth_client(MCP).await, site.signed_in(&[]).await);
    let tokens = client.connect(&person, &[]).await;
    assert_eq!(tokens["scope"], "read");
    let params = json!({ "name": "log_note", "arguments": { "message": "Hello" } });
    let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
    let refusal = client.agent(&tokens).post().json(&call).send().await.unwrap();
    assert_eq!(refusal.status(), 403);
    assert!(refusal.headers()["www-authenticate"].to_str().unwrap().contains("insufficient_scope"));

    let code = client.code(&person, &[("scope", "read")], &["write"]).await;
    assert_eq!(client.exchange(&code, &[]).await["scope"], "read");

    let tokens = client.connect(&person, &["write"]).await;
    let token = tokens["refresh_token"].as_str().unwrap();
    let less = [("grant_type", "refresh_token"), ("refresh_token", token), ("scope", "read")];
    let less = client.post("/oauth/token", &less).await;
    assert_eq!(client.agent(&less).post().json(&call).send().await.unwrap().status(), 403);
    assert_eq!(client.refresh(&less).await["scope"], "read write");
}

#[tokio::test]
async fn a_refresh_that_repeats_the_first_request_loses_no_scope() {
    let site = Site::start().await;
    let (client, person) = (site.oauth_client(MCP).await, site.signed_in(&[]).await);
    let asked = ("scope", "offline_access");
    let first = client.exchange(&client.code(&person, &[asked], &["write"]).await, &[]).await;
    let token = first["refresh_token"].as_str().unwrap();
    let again = [("grant_type", "refresh_token"), ("refresh_token", token), asked];
    assert_eq!(client.post("/oauth/token", &again).await["scope"], "read write offline_access");
}

#[tokio::test]
async fn a_code_is_bound_to_its_request_and_its_replay_ends_the_connection() {
    let site = Site::start().await;
    let (client, person) = (site.oauth_client(MCP).await, site.signed_in(&[]).await);
    let (other, hiring) = (site.oauth_client(MCP).await.id, site.url("/api/mcp/hiring"));
    let code = client.code(&person, &[], &["write"]).await;
    for (change, error) in [
        (("code_verifier", "another"), "invalid_grant"),
        (("client_id", other.as_str()), "invalid_grant"),
        (("redirect_uri", "https://agent.example.com/other"), "invalid_grant"),
        (("resource", hiring.as_str()), "invalid_target"),
        (("grant_type", "password"), "unsupported_grant_type"),
    ] {
        assert_eq!(client.exchange(&code, &[change]).await["error"], error, "{change:?}");
    }
    let tokens = client.exchange(&code, &[]).await;
    assert_eq!(client.status(&tokens).await, 200);
    assert_eq!(client.exchange(&code, &[]).await["error"], "invalid_grant");
    assert_eq!(client.status(&tokens).await, 401);

    let late = client.code(&person, &[], &[]).await;
    site.advance(Duration::from_mins(11));
    assert_eq!(client.exchange(&late, &[]).await["error"], "invalid_grant");
}

#[tokio::test]
async fn tokens_last_an_hour_and_thirty_days() {
    let site = Site::start().await;
    let (client, person) = (site.oauth_client(MCP).await, site.signed_in(&[]).await);
    let first = client.connect(&person, &[]).await;
    assert_eq!(first["expires_in"], 3600);
    site.advance(Duration::from_mins(61));
    assert_eq!(client.status(&first).await, 401);
    site.advance(Duration::from_hours(29 * 24));
    let second = client.refresh(&first).await;
    assert_eq!(client.status(&second).await, 200);
    site.advance(Duration::from_hours(30 * 24));
    assert_eq!(client.refresh(&second).await["error"], "invalid_grant");
}

#[tokio::test]
async fn a_refresh_token_works_once_even_in_a_race() {
    let site = Site::start().await;
    let (client, person) = (site.oauth_client(MCP).await, site.signed_in(&[]).await);
    let (raced, apart) = (client.connect(&person, &[]).await, client.connect(&person, &[]).await);
    let replies = futures_util::future::join_all((0..6).map(|_| client.refresh(&raced))).await;
    let (won, lost): (Vec<_>, Vec<_>) = replies.iter().partition(|reply| reply["error"].is_null());
    assert!(
        won.len() == 1 && lost.iter().all(|reply| reply["error"] == "invalid_grant"),
        "{replies:?}"
    );
    assert_eq!(client.status(won[0]).await, 401);
    assert_eq!(client.status(&apart).await, 200);
    let record = client.agent(&apart).call("get_activity", json!({ "changesOnly": true })).await;
    assert!(record.to_string().contains("used twice"));
}

#[tokio::test]
async fn either_side_can_end_a_connection() {
    let site = Site::start().await;
    let (client, person) = (site.oauth_client(MCP).await, site.signed_in(&[]).await);
    let tokens = client.connect(&person, &[]).await;
    let token = [("token", tokens["refresh_token"].as_str().unwrap())];
    site.oauth_client(MCP).await.post("/oauth/revoke", &token).await;
    assert_eq!(client.status(&tokens).await, 200);
    client.post("/oauth/revoke", &token).await;
    assert_eq!(client.status(&tokens).await, 401);

    let tokens = client.connect(&person, &[]).await;
    let path =
        format!("/api/connections/{}", site.database.texts("SELECT id FROM oauth_grant").await[0]);
    assert!(person.page("/agent").await.contains(&path));
    assert_eq!(
        person.send(person.request(Method::DELETE, &path).json(&json!({}))).await.status(),
        200
    );
    assert_eq!(client.status(&tokens).await, 401);
    assert_eq!(client.refresh(&tokens).await["error"], "invalid_grant");
}

#[tokio::test]
async fn only_an_access_token_in_a_header_opens_its_own_resource() {
    let site = Site::start().await;
    let (client, person) = (site.oauth_client(MCP).await, site.signed_in(&[]).await);
    let tokens = client.connect(&person, &[]).await;
    let [access, refresh] =
        ["access_token", "refresh_token"].map(|name| tokens[name].as_str().unwrap());
    for (path, bearer, status) in [
        ("/api/v1/get_preferences", access, 200),
        ("/api/v1/get_preferences", refresh, 401),
        ("/api/mcp/hiring", access, 401),
        (&format!("/api/mcp/k/{access}"), "", 401),
    ] {
        let request = http().post(site.url(path)).bearer_auth(bearer).json(&json!({}));
        assert_eq!(request.send().await.unwrap().status(), status, "{path}");
    }
}

#[tokio::test]
async fn a_get_that_probes_for_oauth_is_challenged() {
    let site = Site::start().await;
    let probe = http().get(site.url(MCP)).header("MCP-Protocol-Version", "2025-11-25");
    let reply = probe.send().await.unwrap();
    assert_eq!(reply.status(), 401);
    assert!(reply.headers()["www-authenticate"].to_str().unwrap().contains("resource_metadata"));
}

#[tokio::test]
async fn a_second_refresh_ends_the_connection_unless_it_is_within_the_grace_period() {
    let site = Site::with(json!({ "refresh_grace": 600 })).await;
    let (client, person) = (site.oauth_client(MCP).await, site.signed_in(&[]).await);
    let code = client.code(&person, &[], &[]).await;
    let shared = client.exchange(&code, &[]).await;
    let first = client.refresh(&shared).await;
    site.advance(Duration::from_mins(8));
    let second = client.refresh(&shared).await;
    assert_eq!([client.status(&first).await, client.status(&second).await], [200, 200]);
    assert!(!person.page("/agent").await.contains("twice"));

    site.advance(Duration::from_mins(3));
    assert_eq!(client.refresh(&shared).await["error"], "invalid_grant");
    assert_eq!(client.status(&second).await, 401);
    assert!(person.page("/agent").await.contains("twice"));

    let code = client.code(&person, &[], &[]).await;
    client.exchange(&code, &[]).await;
    assert_eq!(client.exchange(&code, &[]).await["error"], "invalid_grant");
}

#[tokio::test]
async fn consent_after_signing_out_leads_to_sign_in_and_back() {
    let site = Site::start().await;
    let request = site.oauth_client(MCP).await.authorize(&[]);
    let reply = site.stranger().submit(&request, &[("decision", "approve")]).await;
    let next = reply.headers()["location"].to_str().unwrap();
    assert!(next.starts_with("/sign-in?next=%2Foauth%2Fauthorize"), "{next}");
}
