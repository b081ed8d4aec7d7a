//! Postings that a user pastes, or saves with the browser extension.

use reqwest::StatusCode;
use serde_json::{Value, json};

use crate::harness::{Agent, Site, assert_includes, http};

const URL: &str = "https://jobs.example.com/nurse";

fn marked_up(title: &str, url: &str) -> String {
    let job = json!({
        "@type": "JobPosting",
        "title": title,
        "url": url,
        "hiringOrganization": { "name": "Harlow Clinic" },
        "description": "<p>We are unable to sponsor visas.</p>",
    });
    job.to_string()
}

async fn ingest(site: &Site, agent: &Agent, page: Value) -> (StatusCode, Value) {
    let request = http().post(site.url("/api/ingest")).bearer_auth(agent.secret.as_ref().unwrap());
    let response = request.json(&page).send().await.unwrap();
    (response.status(), response.json().await.unwrap())
}

#[tokio::test]
async fn a_page_is_saved_once_for_its_owner_alone() {
    let site = Site::start().await;
    let extension = site.agent(&["--scope", "ingest"]).await;
    let linked_data = [marked_up("Porter", "/porter"), marked_up("Nurse", URL)];
    let page = json!({ "url": URL, "linkedData": linked_data, "text": "Cookies. Menu." });
    let (_, saved) = ingest(&site, &extension, page.clone()).await;
    assert_includes(
        &saved,
        &json!({ "title": "Nurse", "sponsorStatus": "no_sponsor", "isNew": true }),
    );
    let (_, again) = ingest(&site, &extension, page).await;
    assert_includes(&again, &json!({ "jobId": saved["jobId"], "isNew": false }));
    assert_eq!(site.database.texts("SELECT stage FROM board_entry").await, ["saved"]);

    let job = json!({ "jobId": saved["jobId"] });
    assert_eq!(site.agent(&[]).await.call("get_job", job.clone()).await["applyUrl"], URL);
    let other = site.agent(&["--user", "other@example.com"]).await;
    assert_eq!(other.refusal("get_job", job).await["code"], "not_found");
}

#[tokio::test]
async fn the_ingest_scope_saves_postings_and_does_nothing_else() {
    let site = Site::start().await;
    let page = json!({ "title": "Nurse", "company": "Harlow Clinic", "text": "Night shifts." });
    let extension = site.agent(&["--scope", "ingest"]).await;
    assert_eq!(extension.rpc("tools/list", json!({})).await["result"]["tools"], json!([]));
    let reading = extension.rpc("tools/call", json!({ "name": "get_profile" })).await;
    assert_eq!(reading["error"]["data"]["code"], "unknown_tool");
    assert_eq!(ingest(&site, &site.agent(&[]).await, page.clone()).await.0, StatusCode::FORBIDDEN);
    let browser = site.signed_in(&[]).await;
    assert_eq!(browser.post("/api/ingest", page.clone()).await.status(), StatusCode::UNAUTHORIZED);

    for (field, value) in [("company", " "), ("text", ""), ("url", "file:///posting.html")] {
        let mut faulty = page.clone();
        faulty[field] = json!(value);
        let (status, refusal) = ingest(&site, &extension, faulty).await;
        assert_eq!((status, &refusal["field"]), (StatusCode::BAD_REQUEST, &json!(field)));
    }
    assert_eq!(site.database.texts("SELECT id FROM job").await, [""; 0]);
}

#[tokio::test]
async fn a_pasted_posting_needs_a_confirmation_and_no_address() {
    let site = Site::start().await;
    let agent = site.seeker().await;
    let mut pasted =
        json!({ "title": "Data Engineer", "company": "Quillon", "text": "Requirements\n- Kafka" });
    assert_eq!(
        agent.refusal("save_posting", pasted.clone()).await["code"],
        "confirmation_required"
    );
    assert_eq!(site.database.texts("SELECT id FROM job").await, [""; 0]);
    pasted["confirm"] = json!(true);
    let saved = agent.call("save_posting", pasted).await;
    let fit = agent.call("check_fit", json!({ "jobId": saved["jobId"] })).await;
    assert_eq!(fit["keywordsMatched"][0], "kafka");
}

#[tokio::test]
async fn a_pasted_posting_keeps_its_text_and_can_be_edited_and_deleted() {
    let site = Site::start().await;
    let (agent, owner) = (site.agent(&[]).await, site.signed_in(&[]).await);
    let save = async |mut arguments: Value| {
        arguments["confirm"] = json!(true);
        agent.call("save_posting", arguments).await
    };
    let pasted = |text| json!({ "title": "Developer", "company": "Quillon", "text": text });
    let text = "You know List<String>.\nYou close each <div> with </div>.";
    let (first, second) = (save(pasted(text)).await, save(pasted("Another team.")).await);
    assert_ne!(first["jobId"], second["jobId"]);
    let again = save(pasted("Another team.")).await;
    assert_includes(&again, &json!({ "jobId": second["jobId"], "isNew": false }));
    let job = json!({ "jobId": first["jobId"] });
    assert_eq!(agent.call("get_job", job.clone()).await["descriptionText"], text);
    let form = owner.page(&format!("/jobs/{}/edit", first["slug"].as_str().unwrap())).await;
    assert!(form.contains("You know List"));

    let edited = save(json!({ "jobId": first["jobId"], "text": "We cannot sponsor visas." })).await;
    let expected =
        json!({ "jobId": first["jobId"], "title": "Developer", "sponsorStatus": "no_sponsor" });
    assert_includes(&edited, &expected);
    assert_eq!(save(pasted(text)).await["isNew"], true, "the edit is not pasted over");

    save(json!({ "jobId": first["jobId"], "remove": true })).await;
    assert_eq!(agent.refusal("get_job", job).await["code"], "not_found");
    assert_eq!(agent.call("get_board", json!({})).await["total"], 2);

    site.import(&[crate::harness::posting("a", json!({}))]).await;
    let shared = &site.database.texts("SELECT id FROM job WHERE account_id IS NULL").await[0];
    let deletion = json!({ "jobId": shared, "remove": true, "confirm": true });
    assert_eq!(agent.refusal("save_posting", deletion).await["code"], "forbidden");
}
