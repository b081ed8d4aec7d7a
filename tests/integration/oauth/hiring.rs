//! Grants that are bound to an organisation.

use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::oauth::{OauthClient, REDIRECT, redirected};
use crate::harness::{Browser, Site, http};

const HIRING: &str = "/api/mcp/hiring";
const ADMIN: &str = "rosa@example.com";

async fn admin_of(slugs: &[&str]) -> (Site, Browser) {
    let site = Site::start().await;
    for slug in slugs {
        site.run(&["org", "create", slug, "--admin", ADMIN]).await;
    }
    let person = site.signed_in(&["--user", ADMIN]).await;
    (site, person)
}

async fn user_info(site: &Site, tokens: &Value) -> Value {
    let request = http().get(site.url("/oauth/userinfo"));
    let request = request.bearer_auth(tokens["access_token"].as_str().unwrap());
    request.send().await.unwrap().json().await.unwrap()
}

#[tokio::test]
async fn a_person_chooses_among_their_own_organisations() {
    let (site, person) = admin_of(&["alder", "birch"]).await;
    site.run(&["org", "create", "cedar", "--admin", "other@example.com"]).await;
    let client = site.oauth_client(HIRING).await;
    let chooser = person.page(&client.authorize(&[])).await;
    assert!(chooser.contains("organisation=birch") && !chooser.contains("cedar"));
    let foreign = client.authorize(&[("organisation", "cedar")]);
    assert_eq!(person.submit(&foreign, &[("decision", "approve")]).await.status(), 403);

    let asked =
        [("organisation", "birch"), ("scope", "hiring:read openid profile email offline_access")];
    let tokens = client.exchange(&client.code(&person, &asked, &[]).await, &[]).await;
    assert_eq!(tokens["scope"], asked[1].1);
    let claims = user_info(&site, &tokens).await;
    assert_eq!([&claims["email"], &claims["organisation"]], [ADMIN, "birch"]);
}

#[tokio::test]
async fn a_token_lasts_fifteen_minutes_and_opens_hiring_alone() {
    let (site, person) = admin_of(&["alder"]).await;
    let client = site.oauth_client(HIRING).await;
    let tokens = client.connect(&person, &["hiring:write", "hiring:spend"]).await;
    assert_eq!(tokens["scope"], "hiring:read hiring:write hiring:spend");
    assert_eq!(user_info(&site, &tokens).await.as_object().unwrap().len(), 1);
    assert_eq!(site.oauth_client("/api/mcp").await.status(&tokens).await, 401);
    site.advance(Duration::from_mins(14));
    assert_eq!(client.status(&tokens).await, 200);
    site.advance(Duration::from_mins(1));
    assert_eq!(client.status(&tokens).await, 401);
    assert_eq!(client.status(&client.refresh(&tokens).await).await, 200);
}

#[tokio::test]
async fn spending_goes_with_writing_and_a_viewer_has_neither() {
    let (site, person) = admin_of(&["alder"]).await;
    let client = site.oauth_client(HIRING).await;
    assert_eq!(client.connect(&person, &["hiring:spend"]).await["scope"], "hiring:read");
    site.database.execute("UPDATE membership SET role = 'viewer'").await;
    assert!(
        !person.page(&client.authorize(&[("prompt", "consent")])).await.contains("Make changes")
    );
    assert_eq!(client.connect(&person, &["hiring:write"]).await["scope"], "hiring:read");
}

#[tokio::test]
async fn consent_is_remembered_for_one_client_and_organisation_until_it_is_withdrawn() {
    let (site, person) = admin_of(&["alder", "birch"]).await;
    let (client, alder) = (site.oauth_client(HIRING).await, [("organisation", "alder")]);
    client.exchange(&client.code(&person, &alder, &["hiring:write"]).await, &[]).await;
    let code = &redirected(&person.get(&client.authorize(&alder)).await)["code"];
    let tokens = client.exchange(code, &[]).await;
    assert_eq!(tokens["scope"], "hiring:read hiring:write");
    for request in [
        client.authorize(&[("organisation", "birch")]),
        client.authorize(&[alder[0], ("scope", "hiring:read email")]),
        client.authorize(&[alder[0], ("prompt", "consent")]),
        site.oauth_client(HIRING).await.authorize(&alder),
    ] {
        assert_eq!(person.get(&request).await.status(), 200, "{request}");
    }
    client.post("/oauth/revoke", &[("token", tokens["access_token"].as_str().unwrap())]).await;
    assert_eq!(person.get(&client.authorize(&alder)).await.status(), 200);
}

#[tokio::test]
async fn a_program_on_the_device_is_approved_anew_each_time() {
    let (site, person) = admin_of(&["alder"]).await;
    let on_device = ["http://127.0.0.1:8787/callback", "com.example.agent:/callback"];
    let metadata = json!({ "redirect_uris": [REDIRECT, on_device[0], on_device[1]] });
    let issued: Value = site.register(metadata).await.json().await.unwrap();
    let id = issued["client_id"].as_str().unwrap().to_owned();
    let client = OauthClient { site: &site, id, endpoint: HIRING };
    for uri in on_device {
        let returning = [("redirect_uri", uri)];
        client.exchange(&client.code(&person, &returning, &[]).await, &[]).await;
        assert_eq!(person.get(&client.authorize(&returning)).await.status(), 200, "{uri}");
    }
    assert_eq!(person.get(&client.authorize(&[])).await.status(), 303);
}

#[tokio::test]
async fn the_switch_and_membership_are_checked_on_every_request() {
    let (site, person) = admin_of(&["alder"]).await;
    let client = site.oauth_client(HIRING).await;
    let tokens = client.connect(&person, &[]).await;
    site.database.execute("UPDATE organisation SET allows_assistants = FALSE").await;
    assert_eq!(client.status(&tokens).await, 403);
    assert!(person.page(&client.authorize(&[])).await.contains("turned off"));
    site.database.execute("UPDATE organisation SET allows_assistants = TRUE").await;
    assert_eq!(client.status(&tokens).await, 200);
    site.database.execute("DELETE FROM membership").await;
    assert_eq!(client.status(&tokens).await, 401);
    assert_eq!(client.refresh(&tokens).await["error"], "invalid_grant");
}
