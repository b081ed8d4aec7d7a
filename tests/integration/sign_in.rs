//! Links, codes, cookies, and the limits on strangers. `e2e/` has SMTP and the providers.

use std::time::Duration;

use reqwest::{Method, Response};
use serde_json::json;

use crate::harness::{Browser, Site};

const EMAIL: &str = "noor@example.com";

async fn open_site() -> Site {
    Site::with(json!({ "signup": "open" })).await
}

async fn ask_for_code(site: &Site, browser: &Browser) -> String {
    assert_eq!(browser.submit("/sign-in", &[("email", " Noor@Example.com")]).await.status(), 200);
    let mail = site.database.texts("SELECT text FROM outbox ORDER BY id DESC").await;
    mail[0].chars().filter(char::is_ascii_digit).take(6).collect()
}

async fn enter(browser: &Browser, code: &str) -> Response {
    browser.submit("/sign-in/code", &[("email", EMAIL), ("code", code)]).await
}

async fn has_account(browser: &Browser) -> bool {
    browser.get("/api/account/export").await.status() == 200
}

#[tokio::test]
async fn a_link_works_once_and_within_the_hour() {
    let site = Site::start().await;
    let link = async || site.run(&["login"]).await.replace(&site.url(""), "");
    let (first, late, browser) = (link().await, link().await, site.stranger());
    assert!(!has_account(&browser).await);
    browser.get(&first).await;
    assert!(has_account(&browser).await);
    assert_eq!(site.stranger().get(&first).await.status(), 401);
    site.advance(Duration::from_mins(61));
    assert_eq!(site.stranger().get(&late).await.status(), 401);
}

#[tokio::test]
async fn a_code_works_once_and_for_ten_minutes() {
    let site = open_site().await;
    let browser = site.stranger();
    let code = ask_for_code(&site, &browser).await;
    assert_eq!(enter(&browser, &format!("{} {}", &code[..3], &code[3..])).await.status(), 303);
    assert!(browser.page("/cart").await.contains(EMAIL));
    assert_eq!(enter(&site.stranger(), &code).await.status(), 401);
    let late = ask_for_code(&site, &browser).await;
    site.advance(Duration::from_mins(11));
    assert_eq!(enter(&browser, &late).await.status(), 401);
}

#[tokio::test]
async fn five_wrong_guesses_spoil_a_code_and_an_address_gets_five_an_hour() {
    let site = open_site().await;
    let browser = site.stranger();
    let code = ask_for_code(&site, &browser).await;
    futures_util::future::join_all((0..5).map(|_| enter(&browser, "1"))).await;
    assert_eq!(enter(&browser, &code).await.status(), 401);
    for _ in 0..4 {
        ask_for_code(&site, &browser).await;
    }
    let refusal = browser.submit("/sign-in", &[("email", EMAIL)]).await;
    assert!(refusal.status() == 429 && refusal.headers().contains_key("retry-after"));
    site.advance(Duration::from_mins(61));
    assert_eq!(enter(&browser, &ask_for_code(&site, &browser).await).await.status(), 303);
}

#[tokio::test]
async fn closed_sign_up_admits_only_those_who_were_added_and_does_not_say_who() {
    let site = Site::start().await;
    let browser = site.stranger();
    let ask = async || browser.submit("/sign-in", &[("email", EMAIL)]).await.text().await.unwrap();
    let unknown = ask().await;
    assert!(site.database.texts("SELECT text FROM outbox").await.is_empty());
    site.run(&["login", "--user", EMAIL]).await;
    assert_eq!(ask().await, unknown);
    let code = ask_for_code(&site, &browser).await;
    assert!(site.signed_in(&[]).await.page("/operator").await.contains(&code));
    assert_eq!(enter(&browser, &code).await.status(), 303);
    assert_eq!(browser.get("/operator").await.status(), 403);
}

#[tokio::test]
async fn signing_out_ends_the_session_on_the_server() {
    let site = Site::start().await;
    let browser = site.signed_in(&[]).await;
    let with_old_cookie = browser.request(Method::GET, "/api/account/export");
    browser.submit("/sign-out", &[]).await;
    assert_eq!(with_old_cookie.send().await.unwrap().status(), 401);
}

#[tokio::test]
async fn sign_in_leads_to_no_other_site() {
    let site = Site::start().await;
    let browser = site.signed_in(&[]).await;
    assert_eq!(browser.get("/sign-in?next=/cart").await.headers()["location"], "/cart");
    for next in ["https://example.com", "//example.com", "/%5Cexample.com", "/%09/example.com"] {
        assert_eq!(browser.get(&format!("/sign-in?next={next}")).await.status(), 200, "{next}");
    }
}

#[tokio::test]
async fn over_https_the_cookie_is_bound_to_the_host() {
    let site = Site::with(json!({ "public_url": "https://jobs.example.com" })).await;
    let link = site.run(&["login"]).await.replace("https://jobs.example.com", "");
    let response = site.stranger().get(&link).await;
    let cookie = response.headers()["set-cookie"].to_str().unwrap();
    for part in ["__Host-jobwire_session=", "HttpOnly", "Secure", "SameSite=Lax"] {
        assert!(cookie.contains(part), "{cookie}");
    }
}

#[tokio::test]
async fn new_owners_are_limited_by_the_address_that_a_trusted_proxy_gives() {
    for (proxies, from_elsewhere) in [(json!([]), 429), (json!(["127.0.0.0/8"]), 200)] {
        let site = Site::with(json!({ "signup": "open", "trusted_proxies": proxies })).await;
        let arrive = async |hops: String| {
            let request = site.stranger().request(Method::POST, "/api/tools/log_note");
            let request = request.header("x-forwarded-for", hops).json(&json!({ "message": "Hi" }));
            request.send().await.unwrap().status()
        };
        for visit in 0..=30 {
            let status = arrive(format!("192.0.2.{visit}, 2001:db8::{visit}")).await;
            assert_eq!(status, if visit < 30 { 200 } else { 429 });
        }
        assert_eq!(arrive("198.51.100.7".to_owned()).await, from_elsewhere);
    }
}

#[tokio::test]
async fn a_browser_on_a_local_address_gets_its_session_without_a_cookie() {
    let site = Site::start().await;
    let (browser, link) = (site.stranger(), site.run(&["login"]).await.replace(&site.url(""), ""));
    let page =
        browser.send(browser.request(Method::GET, &link).header("Accept", "text/html")).await;
    let page = page.text().await.unwrap();
    assert!(!has_account(&browser).await);

    let secret = page.split(r#"name="secret" value=""#).nth(1).unwrap().split('"').next().unwrap();
    let kept = browser.request(Method::GET, "/operator").header("Jobwire-Session", secret);
    assert_eq!(browser.send(kept).await.status(), 200);
    let chosen = [("secret", secret), ("next", "//other.example")];
    assert_eq!(browser.submit("/sign-in/with-cookie", &chosen).await.headers()["location"], "/");
    assert!(browser.page("/").await.contains("data-exposed"));

    let taken = browser.submit("/sign-in/without-cookie", &[]).await;
    assert_eq!(taken.text().await.unwrap(), secret);
    assert!(!has_account(&browser).await);
}
