//! Tables of candidates, in and out.

use std::io::{Cursor, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::*;
use crate::harness::assert_includes;

const TABLE: &str = "Exported on Monday\n\
    First Name;Last Name;E-mail;Gender;Stage;Status;Applied;Source;Notes\n\
    Noor;Haddad;noor@example.com;F;Phone Screen;Active;25/03/2025;Referral;=1+1\n\
    Zoë;Köhler;zoe@example.com;F;Onsite;Rejected;01/04/2025;Fair;\n\
    ;;nobody@example.com;;;;;;\n\
    Tom;Ek;tom at example;M;;;;;\n\
    Sam;Reyes;;M;Lunch;;;;\n\
    Ada;Lund;ada@example.com;F;Hired;;soon;;\n";

fn zip(files: &[(&str, &str)]) -> String {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    BASE64_STANDARD.encode(zip.finish().unwrap().into_inner())
}

#[tokio::test]
async fn an_import_names_bad_rows_keeps_the_rest_and_can_be_repeated() {
    let site = site(json!({})).await;
    let firm = Firm::found(&site, "acme").await;
    let (noors, strangers) = (resume("Noor Haddad", STRONG), resume("Bo Yu", WEAK));
    let resumes = zip(&[
        ("cvs/Haddad_Noor_Resume.txt", &noors),
        ("Sam Reyes/cv.txt", ""),
        ("Bo Yu.txt", &strangers),
        ("__MACOSX/._a", ""),
    ]);
    let given = json!({ "csv": TABLE, "resumes_base64": resumes });
    let preview = firm.on_job(IMPORT, with(given.clone(), json!({ "preview": true }))).await;
    assert_includes(&preview, &json!({ "added": 3, "skipped": 3, "is_imported": false }));
    assert_eq!(preview["columns"][3]["field"], "ignore");
    assert!(site.database.texts("SELECT id FROM candidate").await.is_empty());

    let first = firm.on_job(IMPORT, given.clone()).await;
    assert_includes(&first, &json!({ "added": 3, "skipped": 3, "resumes": 1 }));
    let problems = first["problems"].to_string();
    for part in [
        "row 5: it has no name",
        "row 6: its email",
        "row 8: \\\"soon",
        "“Lunch” is unknown",
        "Bo Yu.txt",
        "row 7: kept without its resume",
    ] {
        assert!(problems.contains(part), "{part}: {problems}");
    }
    let list =
        firm.on_job("hiring_shortlist", json!({ "include_rejected": true })).await["candidates"]
            .take();
    assert_eq!(each(&list, "name"), json!(["Noor Haddad", "Zoë Köhler", "Sam Reyes"]));
    assert_eq!(each(&list, "stage"), json!(["screen", "final_round", "applied"]));
    assert_eq!(each(&list, "decision"), json!([null, "not_progressing", null]));

    let noor = &list[0]["candidate_id"];
    firm.agent
        .call("hiring_add_candidate", json!({ "candidate_id": noor, "email": "new@example.com" }))
        .await;
    firm.on_job(UPDATE, json!({ "candidate_ids": [noor], "stage": "offer" })).await;
    let mended = with(given, json!({ "csv": TABLE.replace("soon", "02/04/2025") }));
    assert_includes(
        &firm.on_job(IMPORT, mended).await,
        &json!({ "added": 1, "already_present": 3, "resumes": 0 }),
    );
    let brief = firm
        .agent
        .call("hiring_candidate_brief", with(firm.pair(noor), json!({ "include_contact": true })))
        .await;
    assert_includes(
        &brief,
        &json!({ "stage": "offer", "contact": { "email": "new@example.com" } }),
    );
    assert_eq!(each(&brief["notes"], "text"), json!(["=1+1"]));
    let report = firm.on_job("hiring_report", json!({})).await;
    assert_includes(&report, &json!({ "awaiting_message": 0, "median_days_to_hire": null }));
    assert_eq!(
        each(&report["funnel"], "median_days"),
        Value::from(vec![Value::Null; 6]),
        "no file tells them"
    );
}

#[tokio::test]
async fn what_a_file_leaves_open_is_asked_and_never_guessed() {
    let site = site(json!({})).await;
    let firm = Firm::found(&site, "acme").await;
    let mut given = json!({ "job_id": firm.job, "csv": "Wer,Applied,Stage\nTom Ek,03/04/2025,Lunch\nTom Ek,04/04/2025,Lunch" });
    assert!(
        refused(&firm.agent, IMPORT, given.clone()).await.contains("The columns are: Wer, Applied")
    );
    given =
        with(given, json!({ "columns": { "Wer": "name" }, "stages": { "lunch": "interview" } }));
    assert!(refused(&firm.agent, IMPORT, given.clone()).await.contains("day or the month"));
    let made = firm.agent.call(IMPORT, with(given, json!({ "date_order": "month_first" }))).await;
    assert_includes(&made, &json!({ "added": 1, "already_present": 1 }));
    let csv = firm.on_job("hiring_report", json!({ "export": true })).await["csv"].take();
    assert!(csv.as_str().unwrap().contains(r#""Interview","","","","2025-03-04""#), "{csv}");

    let namesakes = "Name,Email\nBo Yu,one@example.com\nBo Yu,two@example.com";
    let made = firm.agent.call(IMPORT, json!({ "csv": namesakes, "resumes_base64": zip(&[("Bo Yu.txt", &resume("Bo Yu", WEAK))]) })).await;
    assert_includes(&made, &json!({ "added": 2, "resumes": 0 }));
    for table in [
        json!({ "resume_text": TABLE }),
        json!({ "resume_base64": zip(&[("xl/workbook.xml", "")]) }),
    ] {
        assert!(refused(&firm.agent, "hiring_add_candidate", table).await.contains(IMPORT));
    }
    for (given, cause) in [
        (json!({ "csv": " \n" }), "empty"),
        (json!({ "csv": TABLE, "resumes_base64": "AAAA" }), "not a zip"),
    ] {
        assert!(refused(&firm.agent, IMPORT, given).await.contains(cause), "{cause}");
    }
}

#[tokio::test]
async fn an_export_is_for_admins_is_safe_in_a_spreadsheet_and_imports_again() {
    let site = site(json!({})).await;
    let (firm, successor) = (Firm::found(&site, "acme").await, Firm::found(&site, "next").await);
    firm.on_job(IMPORT, json!({ "csv": TABLE })).await;
    let pooled = json!({ "resume_text": resume("Bo Yu", STRONG), "phone": "+44 20 7946 0958" });
    firm.agent.call("hiring_add_candidate", pooled).await;
    member_of(&site, "acme", "sam@example.com").await;
    let export = async |user: &str, slug: &str, query: &str| {
        let browser = site.signed_in(&["--user", user]).await;
        browser.get(&format!("/api/hiring/{slug}/export{query}")).await
    };
    assert_eq!(export("sam@example.com", "acme", "").await.status(), 403);
    let csv = export("admin@acme.example.com", "acme", "?job_id=").await.text().await.unwrap();
    assert!(csv.contains(r#""'=1+1""#) && csv.contains(r#""'+44 20"#), "{csv}");
    let resumes =
        export("admin@acme.example.com", "acme", "?resumes=true").await.bytes().await.unwrap();
    assert_eq!(
        site.database.texts("SELECT id FROM activity WHERE kind = 'disclosure'").await.len(),
        2
    );

    let given = json!({ "csv": csv, "resumes_base64": BASE64_STANDARD.encode(resumes) });
    assert_eq!(firm.agent.call(IMPORT, given.clone()).await["added"], 0);
    assert_includes(
        &successor.agent.call(IMPORT, given).await,
        &json!({ "added": 4, "resumes": 1 }),
    );
    let again = export("admin@next.example.com", "next", "").await.text().await.unwrap();
    let ids = regex::Regex::new("[0-9a-f-]{36}").unwrap();
    assert_eq!(ids.replace_all(&again, ""), ids.replace_all(&csv, ""));
}

#[tokio::test]
async fn a_row_that_gains_its_address_is_the_same_person_if_more_than_the_name_says_so() {
    let site = site(json!({})).await;
    let firm = Firm::found(&site, "acme").await;
    let added = async |rows: &str| {
        let csv = format!("Name,Email,Phone\n{rows}");
        firm.agent.call(IMPORT, json!({ "csv": csv })).await["added"].take()
    };
    assert_eq!(added("Tom Ek,,+1 202 555 0101\nSam Reyes,,").await, 2);
    assert_eq!(added("Tom Ek,tom@example.com,+1 202 555 0101").await, 0);
    assert_eq!(added("Sam Reyes,sam@example.com,").await, 1);
    let csv = "Name,Email,Stage,Notes\nTom J. Ek,tom@example.com,Rejected after interview,likes Go";
    let made = firm.agent.call(IMPORT, json!({ "csv": csv })).await;
    assert!(made["problems"].to_string().contains("Tom Ek has the same address"), "{made}");
    assert_eq!(made["stages"][0]["read_as"], "not_progressing");
}
