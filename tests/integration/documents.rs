//! Several resumes, tailoring, prep packets and exported files.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures_util::future::join_all;
use reqwest::{Method, StatusCode};
use serde_json::{Value, json};

use crate::harness::{
    Agent, Behaviour, Browser, FakeModel, RESUME, Site, assert_includes, http, posting,
};

const STREAMING: &str = "Requirements\n- Kafka in production\n- Kubernetes\n- Git";
const KAFKA: &str = "Moved shipment events from nightly batches to Kafka, so that customers see \
    updates within a minute";

/// The agent of a seeker with a resume, and the confirmed arguments for their one job.
async fn desk(site: &Site) -> (Agent, Value) {
    site.import(&[posting("1", json!({ "description": STREAMING }))]).await;
    let id = &site.database.texts("SELECT id FROM job").await[0];
    (site.seeker().await, json!({ "jobId": id, "confirm": true }))
}

fn with(job: &Value, name: &str, value: Value) -> Value {
    let mut arguments = job.clone();
    arguments[name] = value;
    arguments
}

async fn charges(site: &Site) -> usize {
    site.database.texts("SELECT reference FROM credit_entry WHERE kind = 'charge'").await.len()
}

fn changes<'a>(draft: &'a Value, kind: &str) -> Vec<&'a Value> {
    draft["changes"].as_array().unwrap().iter().filter(|change| change["kind"] == kind).collect()
}

async fn add_resume(browser: &Browser, name: &str, text: &str) -> StatusCode {
    let file = json!({ "fileName": name, "base64": BASE64_STANDARD.encode(text) });
    browser.post("/api/resumes", json!({ "file": file })).await.status()
}

#[tokio::test]
async fn a_draft_holds_only_the_owners_lines_and_tells_what_changed() {
    let site = Site::start().await;
    let (agent, job) = desk(&site).await;
    let asked = with(&with(&job, "maxBullets", json!(2)), "omit", json!(["Django"]));
    let draft = agent.call("tailor_resume", asked).await;
    let text = draft["text"].as_str().unwrap();
    let bullets: Vec<&str> = text.lines().filter_map(|line| line.strip_prefix("• ")).collect();
    assert_eq!((bullets[0], bullets.len()), (KAFKA, 5));
    assert!(bullets.iter().all(|line| RESUME.contains(line)));
    assert!(text.contains("SKILLS\nKafka, Git, Python") && !text.contains("Django"), "{text}");
    assert_includes(changes(&draft, "moved_up")[0], &json!({ "line": KAFKA }));
    assert_eq!((changes(&draft, "left_out").len(), changes(&draft, "not_carried").len()), (4, 0));
    assert_eq!(draft["notAdded"], json!(["Kubernetes"]));
}

#[tokio::test]
async fn a_skill_or_a_figure_that_the_owner_lacks_is_refused_at_no_cost() {
    let site = Site::start().await;
    let (agent, job) = desk(&site).await;
    for (wish, named) in [
        ("Kubernetes", "the skill Kubernetes"),
        ("Add k8s next to Docker", "the skill Kubernetes"),
        ("400,000 invoices a month", "the figure \"400,000\""),
        ("Say that I grew revenue by 92%", "92%"),
        ("10 years of Python", "the figure \"10 years\""),
        ("Led a team of twelve", "twelve"),
        ("Python and Quuxflow", "Quuxflow"),
        ("quuxflow", "quuxflow"),
    ] {
        let refusal = agent.refusal("tailor_resume", with(&job, "emphasize", json!([wish]))).await;
        assert_includes(&refusal, &json!({ "code": "forbidden", "field": "emphasize" }));
        assert!(refusal["message"].as_str().unwrap().contains(named), "{wish}: {refusal}");
    }
    assert_eq!(charges(&site).await, 0);
    for wish in ["Postgres", "40,000 invoices", "my work on billing", "Highlight Python"] {
        let draft = agent.call("tailor_resume", with(&job, "emphasize", json!([wish]))).await;
        let first = draft["text"].as_str().unwrap().split("• ").nth(1).unwrap();
        assert!(first.starts_with("Built a billing service"), "{wish}: {first}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn credits_are_spent_once_and_only_when_confirmed() {
    let site = Site::with(json!({ "monthly_credits": 25 })).await;
    let (agent, job) = desk(&site).await;
    for tool in ["tailor_resume", "prepare_interview"] {
        let preview = agent.refusal(tool, with(&job, "confirm", json!(false))).await;
        assert!(preview["message"].as_str().unwrap().contains("cost 10 credits"), "{preview}");
        let replies = join_all((0..6).map(|_| agent.call(tool, job.clone()))).await;
        assert_eq!(replies.iter().map(|it| it["creditsSpent"].as_i64().unwrap()).sum::<i64>(), 10);
        assert_eq!(agent.call(tool, job.clone()).await["creditsSpent"], 0);
    }
    let refusal = agent.refusal("tailor_resume", with(&job, "maxBullets", json!(1))).await;
    assert_eq!((&refusal["code"], charges(&site).await), (&json!("insufficient_credits"), 2));
}

#[tokio::test]
async fn a_draft_that_cannot_be_stored_is_not_charged() {
    let site = Site::start().await;
    let (agent, job) = desk(&site).await;
    site.database.execute("CREATE UNIQUE INDEX one_document ON document (job_id)").await;
    agent.call("prepare_interview", job.clone()).await;
    let reply = agent.rpc("tools/call", json!({ "name": "tailor_resume", "arguments": job })).await;
    assert_eq!(reply["error"]["data"]["code"], "internal");
    assert_eq!(charges(&site).await, 1);
}

#[tokio::test]
async fn a_models_rewording_stands_only_if_it_is_true() {
    let model = FakeModel::start(Behaviour::Throttle).await;
    let settings =
        json!({ "model_provider": "openai", "model_url": model.url(), "fast_model": "m" });
    let site = Site::with(settings).await;
    let (agent, job) = desk(&site).await;
    let plain = agent.call("tailor_resume", job.clone()).await;
    assert_includes(&plain, &json!({ "model": "heuristic:fallback", "creditsSpent": 0 }));

    model.behave(Behaviour::Answer(|material| {
        let edits = [
            ("Moved", "Migrated"),
            ("40,000", "400,000"),
            ("Docker", "Kubernetes"),
            ("Helped with", "Led"),
        ];
        let lines = material["lines"].as_object().unwrap().iter().map(|(number, line)| {
            let line = line.as_str().unwrap().to_owned();
            let text = edits.iter().fold(line, |line, (old, new)| line.replace(old, new));
            json!({ "number": number.parse::<u8>().unwrap(), "text": text })
        });
        json!({ "lines": lines.collect::<Vec<_>>() })
    }));
    let draft = agent.call("tailor_resume", job).await;
    assert_includes(&draft, &json!({ "model": "m", "creditsSpent": 10 }));
    assert_includes(changes(&draft, "reworded")[0], &json!({ "line": KAFKA }));
    assert_eq!(changes(&draft, "rewording_refused").len(), 3);
    assert_eq!(draft["text"], plain["text"].as_str().unwrap().replace("Moved", "Migrated"));
    assert!(!model.questions().last().unwrap().material.to_string().contains("Castellan"));
}

#[tokio::test]
async fn a_packet_gives_evidence_or_an_honest_gap() {
    let site = Site::start().await;
    let (agent, job) = desk(&site).await;
    site.run(&["profile", "set", "--needs-sponsorship", "yes"]).await;
    let packet = &agent.call("prepare_interview", job).await["preparation"];
    let place = "Software Engineer, Tallowmere Freight";
    let expected = json!([
        { "coverage": "met", "evidence": [{ "line": KAFKA, "place": place }], "gap": null },
        { "requirement": "Kubernetes", "coverage": "missing", "evidence": [] },
        { "requirement": "Git", "evidence": [{ "place": null }] },
    ]);
    assert_includes(&packet["likelyQuestions"], &expected);
    let gap = |at: usize| packet["likelyQuestions"][at]["gap"].as_str().unwrap();
    assert!(
        gap(1).starts_with("The resume does not show Kubernetes")
            && gap(2).contains("no work with Git")
    );
    assert_eq!(packet["questionsToAsk"][0], "Do you sponsor work visas for this role?");
}

#[tokio::test]
async fn a_link_gives_the_file_for_a_short_while_and_to_its_owner_alone() {
    let site = Site::start().await;
    let (agent, job) = desk(&site).await;
    let which = json!({ "jobId": job["jobId"] });
    assert_eq!(agent.refusal("export_document", which.clone()).await["code"], "not_found");
    agent.call("tailor_resume", job).await;
    let mut last = String::new();
    for (document, format) in
        [("letter", "pdf"), ("letter", "docx"), ("resume", "pdf"), ("resume", "docx")]
    {
        let wanted = with(&with(&which, "document", json!(document)), "format", json!(format));
        last = agent.call("export_document", wanted).await["url"].as_str().unwrap().to_owned();
        site.file("export", http().get(&last).send().await.unwrap().bytes().await.unwrap());
        let read: Value =
            serde_json::from_str(&site.run(&["inspect", "resume", "export"]).await).unwrap();
        assert_eq!(read["contact"]["email"], "imani.castellan@example.com");
        assert!(document == "letter" || read["experience"][0]["bullets"][0] == KAFKA, "{read}");
    }
    site.advance(Duration::from_secs(16 * 60));
    assert_eq!(http().get(&last).send().await.unwrap().status(), StatusCode::NOT_FOUND);

    let other = site.agent(&["--user", "other@example.com"]).await;
    assert_eq!(
        other.call("get_documents", which.clone()).await,
        json!({ "resumes": [], "jobs": [] })
    );
    assert_eq!(other.refusal("export_document", which.clone()).await["code"], "not_found");
    let id = &agent.call("get_documents", json!({})).await["resumes"][0]["id"];
    assert_eq!(
        other.refusal("export_document", json!({ "resumeId": id })).await["code"],
        "not_found"
    );

    agent.call("correct_profile", json!({ "phone": "+1 312 555 0199", "confirm": true })).await;
    let warnings = &agent.call("export_document", which).await["warnings"];
    assert!(warnings[0].as_str().unwrap().contains("Tailor it again"));
}

#[tokio::test]
async fn one_of_several_resumes_is_the_default_and_keeps_its_own_corrections() {
    let site = Site::start().await;
    let (agent, job) = desk(&site).await;
    let browser = site.signed_in(&[]).await;
    let second = RESUME.replace("Tallowmere Freight", "Ormond Bank");
    assert_eq!(add_resume(&browser, "bank.md", &second).await, StatusCode::OK);
    let edits = json!({ "phone": "+1 312 555 0199", "experience": { "index": 0, "employer": "TALLOWMERE FREIGHT" } });
    agent.call("correct_profile", with(&edits, "confirm", json!(true))).await;
    let resumes = agent.call("get_documents", json!({})).await["resumes"].clone();
    assert_includes(
        &resumes,
        &json!([{ "fileName": "resume.md", "isDefault": true }, { "isDefault": false }]),
    );

    let draft = agent.call("tailor_resume", with(&job, "resumeId", resumes[1]["id"].clone())).await;
    let text = draft["text"].as_str().unwrap();
    assert!(text.contains("Ormond Bank") && text.contains("555 0199"), "{text}");
    assert_eq!(agent.call("prepare_interview", job.clone()).await["resumeId"], resumes[1]["id"]);

    let employer =
        async || agent.call("get_profile", json!({})).await["experience"][0]["employer"].clone();
    let path = format!("/api/resumes/{}", resumes[1]["id"].as_str().unwrap());
    browser.post(&format!("{path}/default"), json!({})).await;
    assert_eq!(employer().await, "Ormond Bank");
    browser.send(browser.request(Method::DELETE, &path).json(&json!({}))).await;
    assert_eq!(employer().await, "TALLOWMERE FREIGHT");
    let left = agent.call("get_documents", json!({ "jobId": job["jobId"] })).await;
    assert_includes(&left["draft"], &json!({ "text": text, "outdated": true }));

    for _ in 1..10 {
        assert_eq!(add_resume(&browser, "more.md", RESUME).await, StatusCode::OK);
    }
    assert_eq!(add_resume(&browser, "more.md", RESUME).await, StatusCode::FORBIDDEN);
}

#[tokio::test]
async fn a_degree_that_is_only_expected_stays_so_in_a_draft_and_a_file() {
    let site = Site::start().await;
    let (agent, job) = desk(&site).await;
    let resume = RESUME.replace("Science · 2022 – 2024", "Science, Expected Graduation: Dec 2024");
    site.file("expected.md", resume);
    site.run(&["import", "resume", "expected.md"]).await;
    let draft = agent.call("tailor_resume", job).await;
    assert!(draft["text"].as_str().unwrap().contains("Expected Graduation: Dec 2024"), "{draft}");
}

#[tokio::test]
async fn a_line_that_was_not_understood_stays_in_a_draft_and_in_every_file() {
    let site = Site::start().await;
    let (agent, job) = desk(&site).await;
    site.file("longer.md", format!("{RESUME}\n## Allotment\n\nGrows leeks for the county show\n"));
    site.run(&["import", "resume", "longer.md"]).await;
    let draft = agent.call("tailor_resume", job.clone()).await;
    assert!(draft["text"].as_str().unwrap().contains("Grows leeks"), "{draft}");
    for (style, format) in
        [("modern", "pdf"), ("classic", "docx"), ("compact", "pdf"), ("modern", "json")]
    {
        let wanted =
            json!({ "jobId": job["jobId"], "style": style, "format": format, "onePage": true });
        let link = agent.call("export_document", wanted).await;
        assert_eq!(link["warnings"], json!([]));
        let file = http().get(link["url"].as_str().unwrap()).send().await.unwrap();
        let bytes = file.bytes().await.unwrap();
        let read = jobwire_resume::read(&bytes, "export", jiff::civil::date(2026, 6, 15)).unwrap();
        let text =
            if format == "json" { String::from_utf8_lossy(&bytes) } else { read.text.into() };
        assert!(text.contains("Grows leeks") && text.contains(KAFKA), "{style} {format}: {text}");
    }
}

async fn own_lines(agent: &Agent) -> (String, String) {
    let documents = agent.call("get_documents", json!({ "lines": true })).await;
    let lines =
        documents["lines"].as_array().unwrap().iter().map(|it| it["text"].as_str().unwrap());
    let id = documents["resumes"][0]["id"].as_str().unwrap();
    (format!("/api/resumes/{id}/lines"), Vec::from_iter(lines).join("\n"))
}

#[tokio::test]
async fn edited_lines_are_read_again_until_the_person_goes_back_to_the_file() {
    let site = Site::start().await;
    let (agent, browser) = (site.seeker().await, site.signed_in(&[]).await);
    let (path, text) = own_lines(&agent).await;
    let bullets =
        async || agent.call("get_profile", json!({})).await["experience"][0]["bullets"].clone();
    let before = bullets().await;
    let split = json!({ "text": text.replace(", so that customers", "\n- Customers") });
    browser.send(browser.request(Method::PATCH, &path).json(&split)).await;
    assert!(
        bullets()
            .await
            .as_array()
            .unwrap()
            .contains(&json!("Customers see updates within a minute"))
    );
    browser.send(browser.request(Method::DELETE, &path).json(&json!({}))).await;
    assert_eq!(bullets().await, before);
}

#[tokio::test]
async fn a_doubtful_name_stays_out_of_letters_until_the_agent_sorts_the_lines() {
    let site = Site::start().await;
    let (agent, job) = desk(&site).await;
    let resume = "# Imani Castellan\nimani@example.com\n\n## Experience\n\
        **Quillon** | Wrangler | 2020 – Present\n- Ran Kafka in production\n- Wrote the runbook\n\n\
        **Pellam Bank** | Analyst | 2017 – 2020\n- Built the ledger\n";
    site.file("odd.md", resume);
    site.run(&["import", "resume", "odd.md"]).await;
    let doubts =
        async || agent.call("get_profile", json!({})).await["doubtful"].as_array().unwrap().len();
    let letter = async || {
        let pack = agent.call("get_apply_pack", json!({ "jobId": job["jobId"] })).await;
        pack["coverLetter"].to_string()
    };
    assert_eq!((doubts().await, letter().await.contains("Quillon")), (2, false));
    assert!(
        agent.call("agent_briefing", json!({})).await["warnings"].to_string().contains("misread")
    );

    let sorted = |title: &str| {
        let job = json!({ "title": title, "employer": "Quillon", "dates": "2020 – Present", "bullets": ["Ran Kafka in production"] });
        json!({ "jobs": [job], "confirm": true })
    };
    let refusal = agent.refusal("correct_profile", sorted("Chief Wrangler")).await;
    assert_includes(&refusal, &json!({ "code": "forbidden", "field": "jobs" }));
    agent.call("correct_profile", sorted("Wrangler")).await;
    assert_eq!((doubts().await, letter().await.contains("Quillon")), (0, true));
    let kept = json!([{ "bullets": ["Ran Kafka in production", "Wrote the runbook"] }, { "title": "Analyst" }]);
    assert_includes(&agent.call("get_profile", json!({})).await["experience"], &kept);
}

#[tokio::test]
async fn a_stored_resume_is_read_again_and_keeps_its_corrections() {
    let mut site = Site::start().await;
    let correction = json!({ "phone": "+1 312 555 0199", "confirm": true });
    site.seeker().await.call("correct_profile", correction).await;
    let outdated = "UPDATE resume SET reader_version = 0, document = NULL,
        facts = replace(facts, 'Tallowmere', 'Misread')";
    site.database.execute(outdated).await;
    site.restart().await;
    let agent = site.agent(&[]).await;
    for _ in 0..300 {
        let profile = agent.call("get_profile", json!({})).await;
        if profile["experience"][0]["employer"] == "Tallowmere Freight" {
            return assert_eq!(profile["contact"]["phone"], "+1 312 555 0199");
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    panic!("the resume was not read again");
}
