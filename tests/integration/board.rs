//! The board, lists, insights, corrections, and the rule that every change is confirmed.

mod records;
mod warnings;

use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::{Agent, Site, assert_includes, posting};

async fn track(agent: &Agent, mut arguments: Value) -> Value {
    arguments["confirm"] = true.into();
    agent.call("track_job", arguments).await["job"].take()
}

fn elsewhere(company: &str) -> Value {
    json!({ "company": company, "title": "Analyst" })
}

async fn first_job(site: &Site, agent: &Agent) -> Value {
    site.import(&[posting("a", json!({ "description": "Requirements\n- Python\n- Haskell" }))])
        .await;
    agent.call("search_jobs", json!({})).await["results"][0]["id"].take()
}

#[tokio::test]
async fn nothing_changes_without_confirmation() {
    let site = Site::start().await;
    let (agent, owner) = (site.seeker().await, site.signed_in(&[]).await);
    let job = first_job(&site, &agent).await;
    site.import(&[posting("b", json!({}))]).await;
    agent.call("add_to_queue", json!({ "jobId": job })).await;
    let other = agent.call("search_jobs", json!({})).await["results"][0]["id"].take();
    let rows = async || {
        let mut tables = owner.export().await;
        for volatile in ["activity", "credential", "session"] {
            tables[volatile].take();
        }
        tables
    };
    let before = rows().await;
    for (tool, arguments) in [
        ("save_search", json!({ "name": "All" })),
        ("review_matches", json!({ "shortlist": [other] })),
        ("track_job", json!({ "jobId": job, "stage": "offer", "note": "Soon" })),
        ("track_job", json!({ "elsewhere": elsewhere("Quillon") })),
        ("claim_job", json!({ "jobId": job })),
        ("update_list", json!({ "name": "Best", "add": [other] })),
        ("import_tracker", json!({ "csv": "company,title\nQuillon,Analyst" })),
        ("save_report", json!({ "name": "Now" })),
        ("correct_profile", json!({ "location": "Lisbon" })),
    ] {
        let refusal = agent.refusal(tool, arguments).await;
        assert_eq!(refusal["code"], "confirmation_required", "{tool}: {refusal}");
        assert!(refusal["message"].as_str().unwrap().contains("cost nothing"));
    }
    assert_eq!(rows().await, before);
}

#[tokio::test]
async fn no_move_gets_an_agent_round_the_daily_limit() {
    let site = Site::start().await;
    let agent = site.seeker().await;
    let job = first_job(&site, &agent).await;
    agent.call("update_preferences", json!({ "dailyLimit": 1 })).await;
    agent.call("get_apply_pack", json!({ "jobId": job })).await;
    let sent = track(&agent, json!({ "elsewhere": elsewhere("Quillon") })).await;
    track(&agent, json!({ "jobId": sent["id"], "undo": true })).await;
    let old = "company,title,status\nFennel,Analyst,rejected";
    for (tool, arguments) in [
        ("track_job", json!({ "jobId": job, "stage": "interview", "confirm": true })),
        ("track_job", json!({ "jobId": job, "appliedOn": "2020-01-01", "confirm": true })),
        ("track_job", json!({ "elsewhere": elsewhere("Fennel"), "confirm": true })),
        ("import_tracker", json!({ "csv": old, "confirm": true })),
    ] {
        assert_eq!(agent.refusal(tool, arguments).await["code"], "limit_exhausted");
    }
    let owner = site.signed_in(&[]).await;
    assert_eq!(
        owner.post("/api/tracker", json!({ "csv": old, "confirm": true })).await.status(),
        200
    );
    assert_eq!(agent.call("list_queue", json!({})).await["counts"]["applied"], 1);
}

#[tokio::test]
async fn a_job_keeps_its_history_contacts_lists_and_follow_up_for_its_owner_alone() {
    let site = Site::start().await;
    let agent = site.seeker().await;
    let tomorrow =
        (jiff::Timestamp::now() + Duration::from_secs(36 * 3600)).strftime("%F").to_string();
    let edits = json!({
        "elsewhere": elsewhere("Zürich <Re>"),
        "note": "Met at a fair",
        "contact": { "name": "Noor Haddad", "email": "noor@example.com" },
        "followUpOn": tomorrow,
    });
    let job = track(&agent, edits.clone()).await;
    assert_eq!(track(&agent, edits).await, job, "a retry adds nothing");
    assert_includes(
        &job,
        &json!({ "history": [{ "note": "Met at a fair" }, { "stage": "applied" }] }),
    );
    assert!(!agent.call("get_activity", json!({})).await.to_string().contains("Noor"));
    agent.call("update_list", json!({ "name": "Best", "add": [job["id"]], "confirm": true })).await;
    agent.call("update_list", json!({ "name": "best", "rename": "Top", "confirm": true })).await;
    let listed = agent.call("get_board", json!({ "list": "top", "q": "zurich" })).await;
    assert_includes(
        &listed,
        &json!({ "total": 1, "dueFollowUps": 0, "lists": [{ "name": "Top", "jobs": 1 }] }),
    );

    site.advance(Duration::from_secs(48 * 3600));
    assert_eq!(agent.call("agent_briefing", json!({})).await["dueFollowUps"], 1);
    track(&agent, json!({ "jobId": job["id"], "stage": "rejected" })).await;
    assert_eq!(agent.call("get_board", json!({ "due": true })).await["total"], 0);

    let stranger = site.agent(&["--user", "other@example.com"]).await;
    assert_eq!(
        stranger.refusal("get_board", json!({ "jobId": job["id"] })).await["code"],
        "not_found"
    );
    assert_eq!(stranger.call("search_jobs", json!({})).await["total"], 0);
    for page in ["/matches", "/board", "/board?q=re", "/insights"] {
        assert!(!site.stranger().page(page).await.contains("Zürich"));
    }
}

#[tokio::test]
async fn insights_count_a_period_and_a_report_keeps_them() {
    let site = Site::start().await;
    let agent = site.seeker().await;
    let job = first_job(&site, &agent).await;
    let tracker = "company,title,status,source,date applied,response date
        A,Analyst,offer,Referral,2025-03-03,2025-03-05
        B,Analyst,rejected,LinkedIn,2025-03-04,2025-03-14
        C,Analyst,ghosted,linkedin,2025-03-11,
        D,Analyst,applied,LinkedIn,,";
    agent.call("import_tracker", json!({ "csv": tracker, "confirm": true })).await;
    for stage in ["applied", "interview", "withdrawn"] {
        track(&agent, json!({ "jobId": job, "stage": stage })).await;
    }
    let all = agent.call("get_insights", json!({})).await["insights"].take();
    assert_eq!(
        all["funnel"],
        json!({ "applied": 5, "replied": 3, "screening": 2, "interview": 2, "offer": 1 })
    );
    assert_eq!(all["missingSkills"], json!([{ "name": "haskell", "count": 1 }]));

    let march =
        json!({ "name": "March", "from": "2025-03-01", "to": "2025-03-31", "confirm": true });
    let saved = agent.call("save_report", march).await;
    let expected = json!({
        "bySource": [{ "group": "linkedin", "applied": 2, "percent": 50 }, { "group": "referral", "percent": 100 }],
        "byFit": [{ "group": "unknown", "applied": 3, "percent": 67 }],
        "medianDaysToReply": 6,
        "weeks": [{ "name": "2025-02-24", "count": 0 }, { "count": 2 }, { "count": 1 }],
    });
    assert_includes(&saved["insights"], &expected);
    track(&agent, json!({ "jobId": job, "appliedOn": "2025-03-20" })).await;
    let read = agent.call("get_insights", json!({ "reportId": saved["report"]["id"] })).await;
    assert_eq!(read["insights"], saved["insights"]);
}

#[tokio::test]
async fn an_agent_corrects_facts_but_plants_no_claim_and_no_right() {
    let site = Site::start().await;
    let agent = site.seeker().await;
    let before = agent.call("get_profile", json!({})).await;
    agent
        .call(
            "correct_profile",
            json!({ "location": "Lisbon", "skills": ["python"], "confirm": true }),
        )
        .await;
    assert_includes(
        &agent.call("get_profile", json!({})).await,
        &json!({ "location": "Lisbon", "skills": ["python"] }),
    );
    for (mut arguments, code) in [
        (json!({ "skills": ["Python", "Haskell"] }), "forbidden"),
        (json!({ "experience": { "index": 0, "title": "Director of Engineering" } }), "forbidden"),
        (json!({ "experience": { "index": 1, "title": "Developer" } }), "forbidden"),
        (json!({ "experience": { "index": 1, "end": "present" } }), "forbidden"),
        (json!({ "needsSponsorship": false }), "invalid_arguments"),
        (json!({ "dailyLimit": 100 }), "invalid_arguments"),
    ] {
        arguments["confirm"] = true.into();
        assert_eq!(agent.refusal("correct_profile", arguments).await["code"], code);
    }
    agent
        .call("correct_profile", json!({ "reset": ["location", "skills"], "confirm": true }))
        .await;
    assert_eq!(agent.call("get_profile", json!({})).await, before);
}
