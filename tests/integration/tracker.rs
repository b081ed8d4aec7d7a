//! A tracker spreadsheet, into the board and out of it.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::harness::{Agent, Site, assert_includes, http, posting};

async fn import(agent: &Agent, file: impl AsRef<[u8]>) -> Value {
    let file = json!({ "base64": BASE64_STANDARD.encode(file) });
    agent.call("import_tracker", json!({ "file": file, "confirm": true })).await
}

async fn job_at(agent: &Agent, company: &str) -> Value {
    let id = agent.call("get_board", json!({ "q": company })).await["jobs"][0]["id"].take();
    agent.call("get_board", json!({ "jobId": id })).await["job"].take()
}

async fn export(agent: &Agent) -> String {
    let link = agent.call("get_board", json!({ "export": true })).await["export"]["url"].take();
    http().get(link.as_str().unwrap()).send().await.unwrap().text().await.unwrap()
}

#[tokio::test]
async fn a_tracker_as_people_keep_it_loses_nothing_and_imports_once() {
    let site = Site::start().await;
    let agent = site.seeker().await;
    site.import(&[posting("a", json!({}))]).await;
    let tracker = "\u{feff}My search;;\r\n\r\n\
        Employer;Position;Stage;Date Applied;Link;Salary\r\n\
        Larkspur;Backend;Phone screen;03/04/2025;https://larkspur.example.com/jobs/a;90k\r\n\
        Köln Werke;Analyst;Rejected after interview;25/04/2025;;\r\n\
        Fennel;Analyst;Applied;Mar 3;;\r\n\
        Quillon;Analyst;Hmm;;;\r\n\
        ;Analyst;Applied;;;\r\n";
    let imported = import(&agent, tracker).await;
    assert_eq!(imported["stages"], json!({ "applied": 1, "rejected": 1, "screening": 1 }));
    let problems = imported["problems"].as_array().unwrap().iter();
    assert!(
        problems.map(|problem| &problem.as_str().unwrap()[..5]).eq(["row 6", "row 7", "row 8"])
    );
    let expected = json!({
        "title": "Backend Engineer a",
        "appliedOn": "2025-04-03",
        "history": [{ "note": "Stage: Phone screen\nSalary: 90k" }],
    });
    assert_includes(&job_at(&agent, "larkspur").await, &expected);
    let undated = json!({ "appliedOn": null, "history": [{ "note": "Date Applied: Mar 3" }] });
    assert_includes(&job_at(&agent, "fennel").await, &undated);
    assert_includes(&import(&agent, tracker).await, &json!({ "added": 0, "alreadyOnBoard": 3 }));
}

#[tokio::test]
async fn a_date_with_two_meanings_is_never_guessed() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    let mut arguments =
        json!({ "csv": "company,role,applied\nFennel,Analyst,03/04/2025", "confirm": true });
    assert_eq!(agent.refusal("import_tracker", arguments.clone()).await["field"], "dateOrder");
    arguments["dateOrder"] = "month_first".into();
    agent.call("import_tracker", arguments).await;
    assert_eq!(job_at(&agent, "fennel").await["appliedOn"], "2025-03-04");
}

#[tokio::test]
async fn a_workbook_gives_its_dates_links_and_every_sheet() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    let workbook = include_bytes!("../fixtures/tracker.xlsx");
    assert_eq!(import(&agent, workbook).await["stages"], json!({ "interview": 1, "saved": 1 }));
    let expected = json!({ "appliedOn": "2025-03-04", "applyUrl": "https://fennel.example.com/7" });
    assert_includes(&job_at(&agent, "fennel").await, &expected);
    let cut_short = json!({ "file": { "base64": BASE64_STANDARD.encode(&workbook[..900]) } });
    assert_eq!(agent.refusal("import_tracker", cut_short).await["code"], "invalid_arguments");
}

#[tokio::test]
async fn an_export_has_no_formula_and_imports_to_the_same_board() {
    let site = Site::start().await;
    let (agent, other) =
        (site.agent(&[]).await, site.agent(&["--user", "other@example.com"]).await);
    let job = json!({
        "elsewhere": { "company": "=1+1", "title": "@Zoë, \"lead\"", "location": "+Köln" },
        "note": "-2+3\n=4",
        "contact": { "name": "Noor", "email": "noor@example.com" },
        "followUpOn": "2031-01-05",
        "confirm": true,
    });
    agent.call("track_job", job).await;
    let file = export(&agent).await;
    let row = csv::Reader::from_reader(file.as_bytes()).into_records().next().unwrap().unwrap();
    assert_eq!(&row[0], "'=1+1");
    assert!(
        row.iter().flat_map(str::lines).all(|line| !line.starts_with(['=', '+', '-', '@'])),
        "{file}"
    );
    import(&other, &file).await;
    assert_eq!(export(&other).await, file);
}

#[tokio::test]
async fn a_stage_is_read_from_all_the_columns_that_tell_it() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    let tracker = "Company,Position/Role,Applied?,Date applied (ISO),Status (pick one),Outcome\n\
        Fennel,Analyst,yes,2025-03-04,Applied,Rejected\n\
        Quillon,Analyst,yes,,,\n\
        Orrery,Analyst,yes,2025-03-05,Shortlisted,\n\
        Ormond,Analyst,no,TBD,,\n\
        Harlow,Analyst,no,,Applying,\n";
    let stages = json!({ "rejected": 1, "applied": 1, "screening": 1, "saved": 2 });
    assert_eq!(import(&agent, tracker).await["stages"], stages);
    assert_eq!(job_at(&agent, "fennel").await["appliedOn"], "2025-03-04");
}

#[tokio::test]
async fn the_same_role_in_another_city_is_another_job() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    import(&agent, "company,title,city\nFennel,Nurse,Leeds").await;
    let later = "company,title,city\nFennel,Nurse,\"Leeds, UK\"\nFennel,Nurse,York";
    assert_includes(&import(&agent, later).await, &json!({ "added": 1, "alreadyOnBoard": 1 }));
}
