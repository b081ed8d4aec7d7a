//! Preferences, safety settings, work rights and the resume.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::harness::{RESUME, Site, assert_includes, http, posting};

#[tokio::test]
async fn an_agent_can_only_tighten_the_safety_settings() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    agent.call("update_preferences", json!({ "dailyLimit": 9, "minFitScore": 40 })).await;
    agent.call("update_preferences", json!({ "dailyLimit": 5, "minFitScore": 60 })).await;
    for (field, value) in [
        ("dailyLimit", json!(6)),
        ("dailyLimit", Value::Null),
        ("minFitScore", json!(59)),
        ("minFitScore", json!("null")),
    ] {
        let refusal =
            agent.refusal("update_preferences", json!({ field: value, "remoteOk": false })).await;
        assert_includes(&refusal, &json!({ "code": "forbidden", "field": field }));
    }
    let kept = json!({ "dailyLimit": 5, "minFitScore": 60, "remoteOk": true });
    assert_includes(&agent.call("get_preferences", json!({})).await, &kept);
    let changes = agent.call("get_activity", json!({ "changesOnly": true })).await;
    let summary = "Changed dailyLimit from 9 to 5, minFitScore from 40 to 60";
    assert_includes(&changes["items"][0], &json!({ "kind": "settings", "summary": summary }));

    site.run(&["profile", "set", "--daily-limit", "none", "--min-fit-score", "10"]).await;
    let loosened = json!({ "dailyLimit": null, "minFitScore": 10 });
    assert_includes(&agent.call("get_preferences", json!({})).await, &loosened);
}

#[tokio::test]
async fn an_update_touches_only_what_it_names() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    let update = async |change| agent.call("update_preferences", change).await;
    let first = json!({
        "countries": ["uk", "IT", "ASIA", "Atlantis", "REMOTE", "GB"],
        "keywords": ["rust"],
        "tracks": ["software"],
        "standardAnswers": { "Notice period": "A month", "Salary expectations": "90,000" },
    });
    let reply = update(first).await;
    assert_eq!(reply["preferences"]["countries"], json!(["GB", "IT", "REMOTE"]));
    assert_eq!(reply["warnings"].as_array().unwrap().len(), 2);
    let second = json!({
        "keywords": [],
        "tracks": null,
        "countries": ["Atlantis"],
        "standardAnswers": { "notice period": "" },
    });
    let reply = update(second).await;
    assert_eq!(reply["changed"], json!(["keywords", "standardAnswers"]));
    assert_eq!(reply["preferences"]["standardAnswers"], json!({ "Salary expectations": "90,000" }));
}

#[tokio::test]
async fn an_agent_cannot_save_answers_about_work_rights() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    for question in [
        "Will you need visa sponsorship?",
        "Are you legally authorised to work in Canada?",
        "Country of citizenship",
        "Do you hold a security clearance?",
    ] {
        let change = json!({ "standardAnswers": { "Notice period": "A month", question: "No" } });
        assert_eq!(agent.refusal("update_preferences", change).await["code"], "forbidden");
    }
    let change = json!({ "standardAnswers": { "Anything else?": "I am a US citizen." } });
    assert_eq!(agent.refusal("update_preferences", change).await["code"], "forbidden");
    assert_eq!(agent.call("get_preferences", json!({})).await["standardAnswers"], json!({}));
}

#[tokio::test]
async fn the_user_states_work_rights_by_command() {
    let site = Site::start().await;
    let agent = site.seeker().await;
    let warnings = async || agent.call("agent_briefing", json!({})).await["warnings"].to_string();
    assert!(warnings().await.contains("No work rights"));
    site.run(&["profile", "set", "--right", "us:H-1B:2020-01-31", "--right", "Germany:citizen"])
        .await;
    assert!(warnings().await.contains("ended on 2020-01-31"));
    site.run(&["profile", "set", "--right", "US:opt", "--remove-right", "DE"]).await;
    let shown: Value = serde_json::from_str(&site.run(&["profile", "show"]).await).unwrap();
    assert_eq!(shown["workRights"], json!([{ "country": "US", "kind": "opt", "until": null }]));
    assert_eq!(shown["needsSponsorship"], true);
    let refusal = site.try_run(&["profile", "set", "--right", "FR:opt"]).await;
    assert!(!refusal.success && refusal.stderr.contains("only in the United States"));
}

#[tokio::test]
async fn corrections_outlive_an_upload_and_a_bad_file_changes_nothing() {
    let site = Site::start().await;
    let agent = site.seeker().await;
    site.run(&["profile", "set", "--correct", "contact.phone=555 0100"]).await;
    assert!(
        site.try_run(&["profile", "set", "--correct", "shoe=42"]).await.stderr.contains("`shoe`")
    );
    site.file("new.md", RESUME.replace("imani.castellan@", "imani@"));
    site.run(&["import", "resume", "new.md"]).await;
    site.file("broken.pdf", "%PDF-1.7 and nothing more");
    assert!(site.try_run(&["import", "resume", "broken.pdf"]).await.stderr.contains("damaged"));
    let expected = json!({
        "contact": { "email": "imani@example.com", "phone": "555 0100" },
        "resume": { "fileName": "new.md" },
    });
    assert_includes(&agent.call("get_profile", json!({})).await, &expected);
    let summary = agent.rpc("resources/read", json!({ "uri": "imba://profile" })).await;
    assert!(summary["result"]["contents"][0]["text"].as_str().unwrap().contains("Phone: 555 0100"));
}

#[tokio::test]
async fn the_file_comes_inline_or_behind_a_link_that_expires() {
    let site = Site::start().await;
    for tool in ["get_resume_text", "get_resume_file"] {
        assert_eq!(site.agent(&[]).await.refusal(tool, json!({})).await["code"], "no_resume");
    }
    let agent = site.seeker().await;
    let inline = agent.call("get_resume_file", json!({})).await;
    assert_eq!(
        BASE64_STANDARD.decode(inline["base64"].as_str().unwrap()).unwrap(),
        RESUME.as_bytes()
    );

    let link = agent.call("get_resume_file", json!({ "delivery": "link" })).await;
    let url = link["url"].as_str().unwrap();
    let fetch = async |url: &str| http().get(url).send().await.unwrap();
    assert_eq!(fetch(url).await.text().await.unwrap(), RESUME);
    assert_eq!(fetch(&url.replacen("-1", "-2", 1)).await.status(), 404);
    site.advance(Duration::from_mins(16));
    assert_eq!(fetch(url).await.status(), 404);

    site.file(
        "padded.json",
        r#"{"basics":{"name":"Odile Marchetti"}}"#.to_owned() + &" ".repeat(5 << 20),
    );
    site.run(&["import", "resume", "padded.json"]).await;
    assert_eq!(agent.refusal("get_resume_file", json!({})).await["code"], "too_large");
}

#[tokio::test]
async fn a_state_after_its_town_is_not_taken_for_a_country() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    for (given, stored) in [
        (json!(["Canada", "Atlanta", "GA"]), json!(["CA"])),
        (json!(["Atlanta", "Georgia", "Spain"]), json!(["ES"])),
        (json!(["Berlin", "DE", "GA"]), json!(["DE", "GA"])),
    ] {
        let reply = agent.call("update_preferences", json!({ "countries": given })).await;
        assert_eq!(reply["preferences"]["countries"], stored);
        assert_ne!(reply["warnings"], json!([]));
    }
}

#[tokio::test]
async fn work_rights_are_answered_only_for_a_country_that_is_known() {
    let site = Site::start().await;
    let agent = site.seeker().await;
    site.run(&["profile", "set", "--right", "GB:citizen", "--right", "US:opt"]).await;
    for (id, description, answer) in [
        ("a", "We match your 401(k), and do not sponsor H-1B visas.", "Yes"),
        ("b", "We pay £52,000.", "No"),
        ("c", "We build microscopes.", "ASK THE USER before submitting"),
    ] {
        let title = format!("Optician {id}{id}");
        let changes =
            json!({ "title": title, "location": "Cambridge", "description": description });
        site.import(&[posting(id, changes)]).await;
        let found = agent.call("search_jobs", json!({ "q": title, "country": "ALL" })).await;
        let pack =
            agent.call("get_apply_pack", json!({ "jobId": found["results"][0]["id"] })).await;
        let mut answers = pack["answers"].as_array().unwrap().iter();
        let asked = answers.find(|it| it["question"].to_string().contains("require visa"));
        assert_eq!(asked.unwrap()["answer"], answer, "{description}");
        assert_eq!(pack["cautions"].to_string().contains("which country"), id == "c");
    }
}

#[tokio::test]
async fn a_quoted_refusal_is_never_headed_as_an_offer() {
    let site = Site::start().await;
    let description = "We sponsor visas. We are unable to provide visa sponsorship.";
    site.import(&[posting("1", json!({ "description": description }))]).await;
    let slug = site.database.texts("SELECT slug FROM job").await.remove(0);
    let page = site.signed_in(&[]).await.page(&format!("/jobs/{slug}")).await;
    assert!(page.contains("May not sponsor this role") && !page.contains("Sponsors, with"));
}

#[tokio::test]
async fn home_ticks_only_the_steps_that_were_taken() {
    let site = Site::start().await;
    site.import(&["1", "2"].map(|id| posting(id, json!({})))).await;
    let slugs = site.database.texts("SELECT slug FROM job").await;
    let (browser, agent) = (site.signed_in(&[]).await, site.seeker().await);
    site.run(&["profile", "set", "--daily-limit", "3", "--answer", "Notice=A month"]).await;
    let applied = json!({ "slug": slugs[0], "status": "applied" });
    assert_eq!(browser.post("/api/tools/report_application", applied).await.status(), 200);
    assert!(browser.page("/").await.contains("1 of 5 done"));

    agent.call("update_preferences", json!({ "countries": ["US"] })).await;
    for tool in ["add_to_queue", "get_apply_pack"] {
        agent.call(tool, json!({ "slug": slugs[1] })).await;
    }
    let page = browser.page("/").await;
    assert!(page.contains("4 of 5 done"));
    assert!(page.contains("packs leave 5 questions open"), "no form was read");
}

#[tokio::test]
async fn a_right_to_confirm_comes_with_its_last_day() {
    let site = Site::start().await;
    let browser = site.signed_in(&[]).await;
    let resume =
        RESUME.replace("Backend engineer", "Work authorization: STEM OPT until June 14, 2039");
    browser.upload_resume("resume.md", &resume).await;
    assert!(browser.page("/profile").await.contains(r#"name="until" value="2039-06-14""#));
}
