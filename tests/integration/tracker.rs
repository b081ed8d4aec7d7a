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
    assert_eq!(
        imported["stages"],
        json!({ "applied": 1, "rejected": 1, "saved": 1, "screening": 1 })
    );
    let problems = imported["problems"].as_array().unwrap().iter();
    assert!(
        problems.map(|problem| &problem.as_str().unwrap()[..5]).eq(["row 6", "row 8", "the s"])
    );
    assert_eq!(job_at(&agent, "quillon").await["history"][0]["note"], "Stage: Hmm");
    let expected = json!({
        "title": "Backend Engineer a",
        "appliedOn": "2025-04-03",
        "history": [{ "note": "Stage: Phone screen\nSalary: 90k" }],
    });
    assert_includes(&job_at(&agent, "larkspur").await, &expected);
    let undated = json!({ "appliedOn": null, "history": [{ "note": "Date Applied: Mar 3" }] });
    assert_includes(&job_at(&agent, "fennel").await, &undated);
    assert_includes(&import(&agent, tracker).await, &json!({ "added": 0, "alreadyOnBoard": 4 }));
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
        "contact": { "name": "Noor", "email": "noor@example.com", "phone": "+44 20 7946 0000" },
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
    assert_includes(&import(&agent, &file).await, &json!({ "added": 0, "updated": 0 }));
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
    assert_includes(&import(&agent, later).await, &json!({ "added": 1, "updated": 1 }));
}

#[tokio::test]
async fn a_tracker_from_excel_reads_in_each_language() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    for tracker in [
        "Firma;Stelle;Status;Beworben am\r\nMüller Bäder;Bürokraft;Absage;3. März 2025\r\n",
        "Société;Intitulé du poste;Statut;Date de candidature\r\nCrédit Léman;Chargé d’études;Refusée;3 mars 2025\r\n",
        "Compañía;Puesto;Estado;Fecha de envío\r\nDiseños Peña;Técnico;Rechazada;3 de marzo de 2025\r\n",
    ] {
        import(&agent, encoding_rs::WINDOWS_1252.encode(tracker).0).await;
        let company = tracker.lines().nth(1).unwrap().split(';').next().unwrap();
        let expected =
            json!({ "company": company, "stage": "rejected", "appliedOn": "2025-03-03" });
        assert_includes(&job_at(&agent, company).await, &expected);
    }
}

#[tokio::test]
async fn a_preview_lets_the_user_map_what_is_unknown() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    let csv = "Mijn lijst\nBedrijf;Functie;Status;Wanneer\nFennel;Analist;Loopt;5-Oct\n";
    let mut arguments = json!({ "csv": csv, "preview": true, "confirm": true });
    let unmapped = json!([{ "name": "Bedrijf", "field": "other", "sample": "Fennel" }]);
    let previewed = async |arguments: &Value| {
        agent.call("import_tracker", arguments.clone()).await["preview"].take()
    };
    assert_includes(&previewed(&arguments).await["columns"], &unmapped);
    arguments["columns"] =
        json!({ "Bedrijf": "company", "functie": "title", "Wanneer": "applied_on" });
    let unknown = json!({ "statuses": [{ "text": "Loopt", "stage": null }], "rows": [{ "stage": "applied" }] });
    assert_includes(&previewed(&arguments).await, &unknown);
    assert_eq!(agent.call("get_board", json!({})).await["total"], 0);

    (arguments["statuses"], arguments["year"]) = (json!({ "loopt": "interview" }), json!(2025));
    arguments["preview"] = json!(false);
    agent.call("import_tracker", arguments).await;
    let expected = json!({ "stage": "interview", "appliedOn": "2025-10-05" });
    assert_includes(&job_at(&agent, "fennel").await, &expected);
}

#[tokio::test]
async fn a_corrected_file_changes_only_what_was_corrected() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    let file = |rows: &str| format!("Company,Title,Status,Date applied\n{rows}");
    let first = "Fennel,Analyst,Applied,2025-03-03\nQuillon,Anaylst,Offer,2025-03-04\n\
        Orrery,Baker,Rejected,2025-03-05\n";
    import(&agent, file(first)).await;
    let fennel = job_at(&agent, "fennel").await["id"].take();
    agent
        .call("track_job", json!({ "jobId": fennel, "stage": "interview", "confirm": true }))
        .await;

    let second = "Fennel,Analyst,Applied,2025-03-03\nQuillon,Analyst,Applied,2025-03-04\n\
        Orrery,Baker,Interview,2025-11-09\nOrrery,Baker,Rejected,2025-03-06\n";
    let counts = json!({ "added": 1, "updated": 2, "alreadyOnBoard": 1 });
    assert_includes(&import(&agent, file(second)).await, &counts);
    assert_includes(
        &job_at(&agent, "quillon").await,
        &json!({ "title": "Analyst", "stage": "applied" }),
    );
    let stages = json!({ "applied": 1, "interview": 2, "rejected": 1, "offer": 0 });
    assert_includes(&agent.call("get_board", json!({})).await["counts"], &stages);
    assert_eq!(import(&agent, file(second)).await["alreadyOnBoard"], 4);
}

#[tokio::test]
async fn a_corrected_name_under_one_link_is_the_same_application() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    for (names, added) in
        [("Quilon Labs,Dve", 1), ("Quillon,Dve", 0), ("Quillon,Dev", 0), ("Quillon,Baker", 1)]
    {
        let file = format!(
            "Company,Title,Status,Date applied,Link\n{names},Offer,2025-10-02,https://example.com/jobs"
        );
        assert_eq!(import(&agent, file).await["added"], added, "{names}");
    }
}

#[tokio::test]
async fn an_export_imports_to_the_same_funnel() {
    let site = Site::start().await;
    let (agent, other) =
        (site.agent(&[]).await, site.agent(&["--user", "other@example.com"]).await);
    for (company, stages) in [
        ("Fennel", &["interview", "rejected"][..]),
        ("Quillon", &["offer", "withdrawn"]),
        ("Orrery", &["applied", "failed"]),
    ] {
        for stage in stages {
            let job = json!({ "company": company, "title": "Analyst" });
            agent
                .call("track_job", json!({ "elsewhere": job, "stage": stage, "confirm": true }))
                .await;
        }
    }
    import(&other, export(&agent).await).await;
    let funnel = json!({ "applied": 2, "replied": 2, "screening": 2, "interview": 2, "offer": 1 });
    for agent in [agent, other] {
        assert_eq!(agent.call("get_insights", json!({})).await["insights"]["funnel"], funnel);
    }
}

#[tokio::test]
async fn a_workbook_keeps_the_links_behind_its_cells_and_its_times() {
    let site = Site::start().await;
    let agent = site.agent(&[]).await;
    import(&agent, include_bytes!("../fixtures/tracker-links.xlsx")).await;
    let jobs = agent.call("get_board", json!({ "q": "fennel" })).await["jobs"].take();
    let links = json!([{ "applyUrl": "https://fennel.example.com/2" }, { "applyUrl": "https://fennel.example.com/1" }]);
    assert_includes(&jobs, &links);
    let first = agent.call("get_board", json!({ "jobId": jobs[1]["id"] })).await["job"].take();
    let note = "Company: https://fennel.example.com/\nMeeting: 2025-03-10 14:30\nCall at: 09:15";
    assert_eq!(first["history"][0]["note"], note);
}

#[tokio::test]
async fn every_door_takes_a_tracker_of_five_megabytes() {
    let site = Site::start().await;
    let (agent, owner) = (site.agent(&[]).await, site.signed_in(&[]).await);
    let mut csv = b"Company,Title\nFennel,Analyst\n".to_vec();
    while csv.len() < 5 << 20 {
        csv.extend([&[b' '; 1 << 16][..], b"\n"].concat());
    }
    csv.truncate(5 << 20);
    let arguments = json!({ "file": { "base64": BASE64_STANDARD.encode(csv) }, "preview": true });
    assert_eq!(agent.call("import_tracker", arguments.clone()).await["added"], 1);
    let rest = http().post(site.url("/api/v1/import_tracker")).bearer_auth(agent.secret.unwrap());
    assert_eq!(rest.json(&arguments).send().await.unwrap().status(), 200);
    assert_eq!(owner.post("/api/tracker", arguments).await.status(), 200);
}
