//! An agent writes, Jobwire checks and keeps, and the person vouches.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Agent, Browser, Site, assert_includes, posting};

const TRUE: &str = "At Tallowmere Freight I built the billing service that issues forty thousand invoices a month.";
const STORY: &str = "I once talked a furious harbour pilot out of cancelling his contract.";

struct Desk {
    site: Site,
    agent: Agent,
    person: Browser,
    job: Value,
}

impl Desk {
    async fn new() -> Self {
        let site = Site::start().await;
        site.import(&[posting("a", json!({}))]).await;
        let (agent, person) = (site.seeker().await, site.signed_in(&[]).await);
        let job = agent.call("search_jobs", json!({})).await["results"][0]["slug"].take();
        Self { site, agent, person, job }
    }

    async fn call(&self, tool: &str, mut arguments: Value) -> Value {
        arguments["jobId"] = self.job.clone();
        self.agent.call(tool, arguments).await
    }

    async fn save(&self, kind: &str, text: &str, about: &str) -> Value {
        self.call(
            "save_writing",
            json!({ "kind": kind, "text": text, "about": about, "confirm": true }),
        )
        .await
    }

    async fn letter(&self) -> Value {
        self.call("get_apply_pack", json!({})).await["coverLetter"].take()
    }

    async fn approve(&self, saved: &Value) -> u16 {
        let path = format!("/api/writings/{}/approval", saved["saved"]["id"].as_str().unwrap());
        self.person.post(&path, json!({})).await.status().as_u16()
    }

    async fn page(&self) -> String {
        self.person.page(&format!("/jobs/{}", self.job.as_str().unwrap())).await
    }
}

#[tokio::test]
async fn a_false_letter_is_not_kept_and_an_unverified_one_waits_for_the_person() {
    let desk = Desk::new().await;
    let refused = desk.save("letter", &TRUE.replace("forty", "ninety"), "").await;
    assert_eq!((&refused["verdict"], &refused["saved"]), (&json!("refused"), &Value::Null));
    let source = &refused["sentences"][0]["sources"][0];
    assert!(source["text"].as_str().unwrap().contains("40,000") && source["id"].is_string());
    let unknown = json!({ "text": TRUE, "lineIds": ["nowhere"] });
    assert_eq!(desk.agent.refusal("check_writing", unknown).await["field"], "lineIds");

    let (first, again) = (desk.save("letter", TRUE, "").await, desk.save("letter", TRUE, "").await);
    assert_eq!(first["saved"], again["saved"]);
    assert_eq!(desk.letter().await, TRUE);

    let text = format!("{TRUE} {STORY}");
    let waiting = desk.save("letter", &text, "").await;
    assert_includes(
        &waiting,
        &json!({ "verdict": "review", "saved": { "version": 2, "isInUse": false } }),
    );
    let pack = desk.call("get_apply_pack", json!({})).await;
    assert!(
        !pack.to_string().contains(STORY)
            && pack["cautions"][0].as_str().unwrap().contains("ASK THE USER")
    );
    assert!(desk.page().await.contains("Waits for you"));
    assert_eq!((desk.approve(&first).await, desk.approve(&waiting).await), (400, 200));
    assert_eq!(desk.letter().await, text);
    assert_eq!(desk.save("letter", &format!("{STORY} {TRUE}"), "").await["saved"]["isInUse"], true);

    desk.site.run(&["profile", "set", "--correct", "experience.0.employer=Norvale"]).await;
    assert!(!desk.letter().await.as_str().unwrap().contains(STORY));
}

#[tokio::test]
async fn a_follow_up_may_name_the_days_and_people_on_the_board() {
    let desk = Desk::new().await;
    let round =
        json!({ "at": "2025-12-16T23:30", "zone": "America/Chicago", "people": ["Marcus Lee"] });
    let change = json!({
        "stage": "interview", "appliedOn": "2025-12-04", "contact": { "name": "Priya Raman" },
        "interview": round, "confirm": true,
    });
    desk.call("track_job", change).await;
    for (text, status, source) in [
        ("Dear Priya,", "supported", json!("board")),
        (
            "I applied for the role on December 4th and wanted to ask for news.",
            "supported",
            json!("board"),
        ),
        ("I am following up on my application of 4 Dec 2025.", "supported", json!("board")),
        ("Thank you for speaking with me on Tuesday, December 16.", "supported", json!("board")),
        ("I enjoyed our conversation with Marcus Lee.", "supported", json!("board")),
        ("I applied for the role on December 16.", "unverified", Value::Null),
        ("Thank you for speaking with me on Monday.", "unverified", Value::Null),
        ("I enjoyed our conversation with Ottoline Vance.", "unverified", Value::Null),
        ("I worked for Marcus Lee.", "contradicted", Value::Null),
    ] {
        let checked = desk.call("check_writing", json!({ "text": text })).await;
        let sentence = &checked["sentences"][0];
        assert_eq!(
            [&sentence["status"], &sentence["sources"][0]["kind"]],
            [&json!(status), &source],
            "{sentence}"
        );
    }
}

#[tokio::test]
async fn a_bullet_and_a_summary_reach_the_tailored_resume_and_an_answer_the_form() {
    let desk = Desk::new().await;
    let checked = desk.call("check_writing", json!({ "text": TRUE })).await;
    let line = checked["sentences"][0]["sources"][0]["id"].as_str().unwrap();
    let (bullet, summary) = (
        "Built a Python billing service issuing 40,000 invoices a month",
        "Backend engineer who built a billing service in Python.",
    );
    desk.save("bullet", bullet, line).await;
    desk.save("summary", summary, "").await;
    let draft = desk.call("tailor_resume", json!({ "confirm": true })).await["text"].to_string();
    assert!(
        draft.contains(bullet) && draft.contains(summary) && !draft.contains("that issues"),
        "{draft}"
    );

    let questions = json!([{ "question": "What have you built?" }, { "question": "Do you have a CPA?" }, { "question": "What have you built?", "maxLength": 20 }]);
    desk.save("answer", TRUE, "What have you built?").await;
    desk.save("answer", "Yes", "Do you have a CPA?").await;
    let pack = desk.call("get_apply_pack", json!({ "questions": questions, "brief": true })).await;
    assert_includes(
        &pack["answers"],
        &json!([{ "answer": TRUE }, { "source": "ask_user" }, { "source": "ask_user" }]),
    );
    assert!(pack["toWriteFrom"]["evidence"][0]["lines"][0]["id"].is_string());
}

#[tokio::test]
async fn a_proposed_fact_counts_once_the_person_confirms_it() {
    let desk = Desk::new().await;
    let facts = json!([{ "kind": "story", "text": STORY }, { "kind": "expected_pay", "text": "About 120k", "amount": 120_000, "currency": "usd" }]);
    desk.agent.call("update_preferences", json!({ "proposeFacts": facts })).await;
    let form = json!({ "questions": [{ "question": "Desired salary", "type": "number" }, { "question": "Desired salary in EUR" }] });
    let standing = async || {
        let (checked, pack) = (
            desk.call("check_writing", json!({ "text": STORY })).await,
            desk.call("get_apply_pack", form.clone()).await,
        );
        json!([checked["verdict"], pack["answers"][0]["source"], pack["answers"][1]["source"]])
    };
    assert_eq!(standing().await, json!(["review", "ask_user", "ask_user"]));
    let mut path = String::new();
    for fact in desk.agent.call("get_profile", json!({})).await["ownFacts"].as_array().unwrap() {
        path = format!("/api/profile/facts/{}", fact["id"].as_str().unwrap());
        desk.person.post(&path, json!({})).await;
    }
    assert_eq!(standing().await, json!(["supported", "fact", "ask_user"]));
    desk.person.send(desk.person.request(Method::DELETE, &path).json(&json!({}))).await;
    assert_eq!(standing().await, json!(["supported", "ask_user", "ask_user"]));
}

#[tokio::test]
async fn a_receipt_keeps_what_was_sent_and_names_what_differs() {
    let desk = Desk::new().await;
    desk.site.run(&["profile", "set", "--right", "US:h1b"]).await;
    let answers = json!([
        { "question": "Will you require visa sponsorship?", "answer": "No" },
        { "question": "Phone", "answer": "3125550142" },
    ]);
    let report = desk
        .call(
            "report_application",
            json!({ "status": "applied", "letter": TRUE, "answers": answers }),
        )
        .await;
    assert_eq!(
        report["discrepancies"],
        json!([{ "question": answers[0]["question"], "answer": "No", "expected": "Yes" }])
    );
    let receipt = desk.call("get_documents", json!({})).await["receipt"].take();
    assert_includes(
        &receipt,
        &json!({ "letter": TRUE, "answers": answers, "resumeName": "resume.md" }),
    );

    desk.site.import(&[posting("a", json!({ "description": "Now quite another job." }))]).await;
    desk.call("report_application", json!({ "status": "applied", "letter": "Another letter." }))
        .await;
    assert_eq!(
        desk.call("prepare_interview", json!({ "confirm": true })).await["receipt"],
        receipt
    );
    assert!(desk.page().await.contains("REST APIs on AWS"));
}
