//! Corrections to a resume's facts: what they outlive, what they reach, and how they are undone.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Agent, Browser, Database, RESUME, Site, assert_includes, posting};

/// [`RESUME`] once its writer has moved on.
fn later_resume() -> String {
    let new_job = "## Experience\n\n### Staff Engineer, Ormond Bank\n\nMar 2025 – Present\n\n\
        - Built a ledger in Python and PostgreSQL for 12 branches\n";
    RESUME.replace("Jul 2024 – Present", "Jul 2024 – Feb 2025").replace("## Experience\n", new_job)
}

async fn seeker() -> (Site, Agent, Browser) {
    let site = Site::start().await;
    let (agent, browser) = (site.seeker().await, site.signed_in(&[]).await);
    (site, agent, browser)
}

async fn profile(agent: &Agent) -> Value {
    agent.call("get_profile", json!({})).await
}

/// The refusal, or an empty object.
async fn save(browser: &Browser, form: Value) -> Value {
    let request = browser.request(Method::PATCH, "/api/profile/facts").json(&form);
    browser.send(request).await.json().await.unwrap()
}

async fn job(site: &Site, agent: &Agent, changes: Value) -> Value {
    site.import(&[posting("1", changes)]).await;
    json!({ "jobId": agent.call("search_jobs", json!({})).await["results"][0]["id"] })
}

#[tokio::test]
async fn a_corrected_title_leaves_the_rest_of_the_history_to_the_next_resume() {
    let (site, agent, browser) = seeker().await;
    let mut jobs = profile(&agent).await["experience"].take();
    jobs[0]["title"] = json!("Payments Engineer");
    assert_eq!(save(&browser, json!({ "experience": jobs })).await, json!({}));

    browser.upload_resume("later.md", &later_resume()).await;

    let expected = json!({
        "experience": [
            { "employer": "Ormond Bank", "end": "present" },
            { "title": "Payments Engineer", "end": "2025-02" },
            { "title": "Junior Developer" },
        ],
        "corrections": [{ "path": "experience.1.title" }],
    });
    assert_includes(&profile(&agent).await, &expected);
    let pack = agent.call("get_apply_pack", job(&site, &agent, json!({})).await).await;
    assert!(pack["headline"].as_str().unwrap().contains("Staff Engineer"), "{pack}");
}

#[tokio::test]
async fn each_correction_is_undone_alone_on_the_site_or_by_an_agent() {
    let (site, agent, browser) = seeker().await;
    for edit in
        ["experience.0.title=Cook", "experience.0.location=Porto", "experience.1.title=Baker"]
    {
        site.run(&["profile", "set", "--correct", edit]).await;
    }
    let listed = profile(&agent).await["corrections"].take();
    let id = |path: &str| {
        let correction = listed.as_array().unwrap().iter().find(|it| it["path"] == path);
        correction.unwrap()["id"].as_str().unwrap()
    };
    let page = browser.page("/profile").await;
    assert!(page.contains("Tallowmere Freight, title: “Cook” in place of “Software Engineer”"));

    let undo = format!("/api/profile/corrections/{}", id("experience.0.title"));
    for status in [200, 404] {
        let request = browser.request(Method::DELETE, &undo).json(&json!({}));
        assert_eq!(browser.send(request).await.status(), status);
    }
    let reset = json!({ "reset": [id("experience.1.title")], "confirm": true });
    let expected = json!([
        { "title": "Software Engineer", "location": "Porto" },
        { "title": "Junior Developer" },
    ]);
    assert_includes(&agent.call("correct_profile", reset).await["facts"]["experience"], &expected);
}

#[tokio::test]
async fn fit_counts_what_was_added_and_not_what_was_taken_out() {
    let (site, agent, browser) = seeker().await;
    let description = "Requirements\n- Experience with Linux\n- Experience with Kubernetes";
    let job = job(&site, &agent, json!({ "description": description })).await;
    let met = async || {
        let fit = agent.call("check_fit", job.clone()).await;
        [0, 1].map(|at| fit["requirements"][at]["coverage"] == "met")
    };
    assert_eq!(met().await, [true, false]);
    save(&browser, json!({ "skills": ["Python", "Kubernetes"] })).await;
    assert_eq!(met().await, [false, true]);
    let file = agent.call("get_resume_text", json!({})).await;
    assert!(file["text"].as_str().unwrap().contains("Linux"));
}

#[tokio::test]
async fn impossible_facts_are_refused_at_every_door_and_dates_are_read_as_people_write_them() {
    let (site, agent, browser) = seeker().await;
    let cook = |start, end| json!({ "experience": [{ "title": "Cook", "start": start, "end": end, "bullets": [] }] });
    for (form, field) in [
        (json!({ "contact": { "email": "not an email" } }), "contact.email"),
        (json!({ "contact": { "phone": "call me" } }), "contact.phone"),
        (json!({ "years": -5 }), "years"),
        (cook("2024-06", "2023"), "experience.0.end"),
        (cook("2024-06", "2024-05"), "experience.0.end"),
        (cook("present", ""), "experience.0.start"),
    ] {
        assert_eq!(save(&browser, form).await["field"], field);
    }
    let by_agent = json!({ "email": "not an email", "confirm": true });
    assert_eq!(agent.refusal("correct_profile", by_agent).await["code"], "invalid_arguments");
    assert!(!site.try_run(&["profile", "set", "--correct", "experience.1.end=2019"]).await.success);
    assert_eq!(profile(&agent).await["corrections"], json!([]));

    for (start, end, stored) in
        [("June 2024", "Present", ["2024-06", "present"]), ("06/2024", "2024", ["2024-06", "2024"])]
    {
        assert_eq!(save(&browser, cook(start, end)).await, json!({}));
        let job = &profile(&agent).await["experience"][0];
        assert_eq!([&job["start"], &job["end"]], stored);
    }
}

/// Stores whole values as release 0.1.0 did, and migrates them.
async fn migrate(database: &Database, whole: &Value) {
    let migration = match database {
        Database::Sqlite(_) => include_str!("../../migrations/sqlite/0021_corrections.sql"),
        Database::Postgres(_) => include_str!("../../migrations/postgres/0021_corrections.sql"),
    };
    let store =
        format!("INSERT INTO profile (account_id, corrections) VALUES ('local', '{whole}')");
    let setup = [&store, "DROP INDEX job_by_company"];
    for statement in setup.into_iter().chain(migration.split_terminator(";\n")) {
        database.execute(statement).await;
    }
}

#[tokio::test]
async fn lists_that_were_stored_whole_become_single_corrections() {
    let (site, agent, browser) = seeker().await;
    let read = profile(&agent).await;
    let mut studies = read["education"].clone();
    studies.as_array_mut().unwrap().reverse();
    let mut job = read["experience"][1].clone();
    job["title"] = json!("Developer");
    let whole = json!({
        "experience": [job], "education": studies, "skills": ["Go", "Welding"], "years": 9,
        "contact.phone": null,
    });
    let record =
        "UPDATE activity SET summary = 'Corrected experience' WHERE action = 'get_profile'";
    site.database.execute(record).await;
    migrate(&site.database, &whole).await;

    let migrated = profile(&agent).await;
    for fact in ["experience", "education", "skills", "years"] {
        assert_eq!(migrated[fact], whole[fact]);
    }
    assert_eq!(migrated["contact"]["phone"], Value::Null);
    browser.upload_resume("later.md", &later_resume()).await;
    let jobs = json!([{ "employer": "Ormond Bank" }, { "title": "Developer" }]);
    assert_includes(&profile(&agent).await["experience"], &jobs);
}

#[tokio::test]
async fn a_history_that_was_frozen_gains_the_job_that_it_hid() {
    let (site, agent, browser) = seeker().await;
    let mut jobs = profile(&agent).await["experience"].take();
    jobs[0]["title"] = json!("Payments Engineer");
    browser.upload_resume("later.md", &later_resume()).await;
    migrate(&site.database, &json!({ "experience": jobs })).await;
    let expected =
        json!([{ "employer": "Ormond Bank" }, { "title": "Payments Engineer", "end": "2025-02" }]);
    assert_includes(&profile(&agent).await["experience"], &expected);
}
