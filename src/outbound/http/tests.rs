use axum::Router;
use axum::extract::RawQuery;
use axum::response::Redirect;
use axum::routing::get;
use reqwest::header::AUTHORIZATION;

use super::*;

/// Starts a server, and gives its `host:port`.
async fn serve() -> String {
    let secret = async |headers: HeaderMap| headers.contains_key(AUTHORIZATION).to_string();
    let routes = Router::new()
        .route("/secret", get(secret))
        .route("/go", get(async |RawQuery(to): RawQuery| Redirect::to(&to.unwrap())))
        .route("/loop", get(async || Redirect::to("/loop")))
        .route("/large", get(async || "x".repeat(2 << 20)))
        .route("/silent", get(std::future::pending::<()>));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let host = listener.local_addr().unwrap().to_string();
    tokio::spawn(axum::serve(listener, routes).into_future());
    host
}

fn request(host: &str, path: &str) -> Request {
    Request::get(format!("http://{host}{path}").parse().unwrap()).header(AUTHORIZATION, "key")
}

#[tokio::test]
async fn every_redirect_is_checked() {
    let (first, second) = (serve().await, serve().await);
    let away = request(&first, &format!("/go?http://{second}/secret"));
    let refused = Http::new(vec![first]).fetch(away.clone()).await;
    assert!(matches!(refused, Err(FetchError::Refused(Refusal::NotPublic(at))) if at == second));
    let refused = Http::new(Vec::new()).fetch_configured(away).await;
    assert!(matches!(refused, Err(FetchError::Refused(Refusal::NotPublic(at))) if at == second));
}

#[tokio::test]
async fn a_name_is_checked_as_it_is_resolved() {
    let by_name = request(&serve().await.replace("127.0.0.1", "localhost"), "/secret");
    let error = Http::new(Vec::new()).send(Route::Public, by_name).await.unwrap_err();
    assert!(matches!(error.into(), FetchError::Refused(Refusal::NotPublic(_))));
}

#[tokio::test]
async fn a_secret_stays_with_its_origin() {
    let (first, second) = (serve().await, serve().await);
    let http = Http::new(vec![first.clone(), second.clone()]);
    assert_eq!(http.fetch(request(&first, "/go?/secret")).await.unwrap().body, b"true");
    let away = request(&first, &format!("/go?http://{second}/secret"));
    assert_eq!(http.fetch(away).await.unwrap().body, b"false");
}

#[tokio::test]
async fn a_reply_is_capped_in_size_time_and_redirects() {
    let (host, http) = (serve().await, Http::new(Vec::new()));
    let large = http.fetch_configured(request(&host, "/large")).await;
    assert!(matches!(large, Err(FetchError::TooLarge(_))));
    let endless = http.fetch_configured(request(&host, "/loop")).await;
    assert!(matches!(endless, Err(FetchError::TooManyRedirects(5))));
    let hasty = Request { timeout: Duration::from_millis(50), ..request(&host, "/silent") };
    assert!(matches!(http.fetch_configured(hasty).await, Err(FetchError::TimedOut(_))));
}
