//! What a person keeps on the board is neither lost, replaced nor misdated.

use std::time::Duration;

use serde_json::{Value, json};

use super::{elsewhere, first_job, track};
use crate::harness::{Agent, Site, assert_includes};

async fn detail(agent: &Agent, id: &Value) -> Value {
    agent.call("get_board", json!({ "jobId": id })).await["job"].take()
}

#[tokio::test]
async fn leaving_the_queue_or_the_short_list_keeps_notes_and_contacts() {
    let site = Site::start().await;
    let agent = site.seeker().await;
    let job = first_job(&site, &agent).await;
    let contact = json!({ "name": "Noor" });
    track(&agent, json!({ "jobId": job, "stage": "queued", "note": "Met", "contact": contact }))
        .await;
    let removed = agent.call("remove_from_queue", json!({ "jobId": job })).await;
    assert_includes(&removed, &json!({ "keptAsSaved": true, "queueCounts": { "total": 0 } }));
    for decision in ["dismiss", "restore"] {
        agent.call("review_matches", json!({ decision: [job], "confirm": true })).await;
    }
    let kept = detail(&agent, &job).await;
    assert_includes(&kept, &json!({ "stage": "saved", "contacts": [contact] }));
    assert!(kept["history"].to_string().contains("Met"));
}

#[tokio::test]
async fn signing_in_keeps_what_both_sides_wrote() {
    let site = Site::with(json!({ "signup": "open" })).await;
    let user = ["--user", "noor@example.com"];
    let (agent, resident) = (site.agent(&user).await, site.signed_in(&user).await);
    let (visitor, job) = (site.stranger(), first_job(&site, &agent).await);
    let held =
        json!({ "stage": "saved", "source": "fair", "contact": { "name": "Sam", "role": "HR" } });
    let brought = json!({ "stage": "interview", "followUpOn": "2031-01-05", "contact": { "name": "Sam", "role": "CTO" } });
    for (browser, mut edits, wish) in
        [(&resident, held, "kayaks"), (&visitor, brought, "sabbaticals")]
    {
        (edits["jobId"], edits["confirm"]) = (job.clone(), json!(true));
        assert_eq!(browser.post("/api/tools/track_job", edits).await.status(), 200);
        let wish = json!({ "stance": "prefer", "subject": "text", "value": wish, "weight": 1 });
        assert_eq!(browser.post("/api/rubric", wish).await.status(), 200);
    }
    visitor.sign_in(&site, &user).await;
    let expected = json!({
        "stage": "interview",
        "source": "fair",
        "followUpOn": "2031-01-05",
        "contacts": [{ "name": "Sam", "role": "CTO" }, { "name": "Sam (2)", "role": "HR" }],
    });
    assert_includes(&detail(&agent, &job).await, &expected);
    let page = visitor.page("/matches").await;
    assert!(page.contains("kayaks") && page.contains("sabbaticals"));
}

#[tokio::test]
async fn dates_outlive_a_slip_show_in_the_history_and_can_be_cleared() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    let id = first_job(&site, &agent).await;
    let dates = json!({ "appliedOn": "2025-10-12", "repliedOn": "2025-10-20", "source": "fair" });
    let mut first = dates.clone();
    (first["jobId"], first["stage"]) = (id.clone(), json!("interview"));
    let history = json!([{ "at": "2025-10-20T00:00:00Z" }, { "at": "2025-10-12T00:00:00Z" }]);
    assert_includes(&track(&agent, first).await["history"], &history);
    for stage in ["applied", "saved", "interview"] {
        track(&agent, json!({ "jobId": id, "stage": stage })).await;
    }
    assert_includes(&detail(&agent, &id).await, &dates);

    let cleared = json!({ "jobId": id, "appliedOn": "", "repliedOn": "", "source": "" });
    let expected = json!({ "appliedOn": null, "repliedOn": null, "isSourceStated": false });
    assert_includes(&track(&agent, cleared).await, &expected);

    let slipped = track(&agent, json!({ "elsewhere": elsewhere("Quillon") })).await["id"].take();
    track(&agent, json!({ "jobId": slipped, "stage": "offer" })).await;
    let back = track(&agent, json!({ "jobId": slipped, "stage": "applied" })).await;
    assert_eq!(back["repliedOn"], Value::Null);
}

#[tokio::test]
async fn history_uses_none_of_the_daily_limit() {
    let site = Site::start().await;
    let agent = site.seeker().await;
    let job = first_job(&site, &agent).await;
    agent.call("update_preferences", json!({ "dailyLimit": 1 })).await;
    agent.call("add_to_queue", json!({ "jobId": job })).await;
    site.advance(Duration::from_hours(49));
    track(&agent, json!({ "elsewhere": elsewhere("Quillon") })).await;

    track(&agent, json!({ "elsewhere": elsewhere("Fennel"), "appliedOn": "2025-01-06" })).await;
    track(&agent, json!({ "jobId": job, "appliedOn": "2025-01-06", "stage": "applied" })).await;
    let csv = "company,title,date applied\nOrrery,Analyst,2025-01-07";
    agent.call("import_tracker", json!({ "csv": csv, "confirm": true })).await;
    assert_eq!(agent.call("agent_briefing", json!({})).await["limits"]["usedToday"], 1);
}

#[tokio::test]
async fn a_name_in_use_replaces_nothing_unasked() {
    let site = Site::start().await;
    let (agent, owner) = (site.agent(&[]).await, site.signed_in(&[]).await);
    let job = first_job(&site, &agent).await;
    let contact = |role| json!({ "jobId": job, "contact": { "name": "Sam", "role": role } });
    let replace = ("replace", json!(true));
    for (tool, mut first, mut second, (flag, value)) in [
        ("track_job", contact("HR"), contact("CTO"), ("removeContact", json!("Sam"))),
        ("save_search", json!({ "name": "A", "q": "go" }), json!({ "name": "a" }), replace.clone()),
        (
            "save_report",
            json!({ "name": "A" }),
            json!({ "name": "a", "to": "2025-01-01" }),
            replace,
        ),
    ] {
        (first["confirm"], second["confirm"]) = (json!(true), json!(true));
        let saved = agent.call(tool, first.clone()).await;
        assert_eq!(agent.refusal(tool, second.clone()).await["code"], "invalid_arguments");
        assert_eq!(agent.call(tool, first).await, saved, "a retry changes nothing");
        second[flag] = value;
        assert_ne!(agent.call(tool, second).await, saved);
    }
    for (stance, status) in [("prefer", 200), ("exclude", 400), ("prefer", 200)] {
        let wish = json!({ "stance": stance, "subject": "text", "value": "travel", "weight": 1 });
        assert_eq!(owner.post("/api/rubric", wish).await.status(), status);
    }
}

#[tokio::test]
async fn marking_and_removing_can_be_undone_by_whoever_did_it() {
    let site = Site::start().await;
    let (agent, owner) = (site.seeker().await, site.signed_in(&[]).await);
    let id = first_job(&site, &agent).await;
    let edits =
        json!({ "jobId": id, "stage": "queued", "note": "Met", "contact": { "name": "Noor" } });
    let before = track(&agent, edits).await;
    let undo = json!({ "jobId": id, "undo": true, "confirm": true });
    for (tool, arguments) in [
        ("report_application", json!({ "jobId": id, "status": "applied" })),
        ("remove_from_queue", json!({ "jobId": id })),
        ("track_job", json!({ "jobId": id, "remove": true, "confirm": true })),
    ] {
        assert_eq!(owner.post(&format!("/api/tools/{tool}"), arguments).await.status(), 200);
        assert_eq!(agent.refusal("track_job", undo.clone()).await["code"], "forbidden");
        assert_eq!(owner.post("/api/tools/track_job", undo.clone()).await.status(), 200);
        assert_eq!(detail(&agent, &id).await, before, "{tool}");
    }
    assert_eq!(owner.post("/api/tools/track_job", undo).await.status(), 404);
}

#[tokio::test]
async fn a_move_back_and_forward_is_no_second_application_and_a_contact_needs_a_real_email() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    let job = first_job(&site, &agent).await;
    let first =
        json!({ "jobId": job, "stage": "applied", "appliedOn": "2025-10-01", "confirm": true });
    agent.call("track_job", first).await;
    for stage in ["saved", "applied", "saved", "interview"] {
        agent.call("track_job", json!({ "jobId": job, "stage": stage, "confirm": true })).await;
    }
    let history = detail(&agent, &job).await["history"].take();
    let sent: Vec<_> =
        history.as_array().unwrap().iter().filter(|it| it["stage"] == "applied").collect();
    assert!(
        sent.len() == 1 && sent[0]["at"].as_str().unwrap().starts_with("2025-10-01"),
        "{history}"
    );

    let contact = json!({ "name": "Sam", "email": "not an email" });
    let arguments = json!({ "jobId": job, "contact": contact, "confirm": true });
    let reply =
        agent.rpc("tools/call", json!({ "name": "track_job", "arguments": arguments })).await;
    assert!(reply.to_string().contains("contact.email"), "{reply}");
}
