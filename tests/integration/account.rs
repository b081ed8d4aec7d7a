//! Anonymous owners, the move at sign-in, export and erasure.

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Agent, Browser, Database, RESUME, Site, assert_includes, posting};

const USER: [&str; 2] = ["--user", "noor@example.com"];

async fn open_site() -> (Site, Vec<Value>) {
    let site = Site::with(json!({ "signup": "open" })).await;
    site.import(&["1", "2", "3"].map(|id| posting(id, json!({})))).await;
    let slugs = site.database.texts("SELECT slug FROM job ORDER BY title").await;
    (site, slugs.iter().map(|slug| json!({ "slug": slug })).collect())
}

/// A new anonymous owner, and the agent of the key that they made.
async fn visitor(site: &Site) -> (Browser, Agent) {
    let browser = site.stranger();
    let made = browser.post("/api/keys", json!({ "name": "Laptop", "scopes": ["write"] })).await;
    let made: Value = made.json().await.unwrap();
    let agent = Agent::new(site.url("/api/mcp"), Some(made["secret"].as_str().unwrap().to_owned()));
    (browser, agent)
}

async fn works(agent: &Agent) -> bool {
    let list = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" });
    agent.post().json(&list).send().await.unwrap().status() == 200
}

async fn erase(browser: &Browser) -> u16 {
    let request = browser.request(Method::DELETE, "/api/account").json(&json!({}));
    browser.send(request).await.status().as_u16()
}

async fn owned_tables(database: &Database) -> Vec<String> {
    let query = match database {
        Database::Sqlite(_) => {
            "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c
             WHERE t.type = 'table' AND c.name = 'account_id'"
        }
        Database::Postgres(_) => {
            "SELECT table_name::text FROM information_schema.columns
             WHERE table_schema = 'public' AND column_name = 'account_id'"
        }
    };
    database.texts(query).await
}

#[tokio::test]
async fn every_owned_table_is_in_the_list_that_merge_export_and_erasure_follow() {
    let site = Site::start().await;
    let export = site.signed_in(&[]).await.export().await;
    let owned = owned_tables(&site.database).await;
    assert!(owned.len() > 10);
    let missing: Vec<_> = owned.iter().filter(|table| export.get(table).is_none()).collect();
    assert!(missing.is_empty(), "add {missing:?} to src/account/tables.rs");
}

#[tokio::test]
async fn signing_in_moves_a_visitor_into_an_account_that_has_data() {
    let (site, jobs) = open_site().await;
    site.file("old.md", RESUME);
    site.run(&[&["import", "resume", "old.md"], &USER[..]].concat()).await;
    let resident = site.agent(&USER).await;
    let held = json!({ "dailyLimit": 2, "standardAnswers": { "Notice period": "A month" } });
    resident.call("update_preferences", held).await;
    let (browser, agent) = visitor(&site).await;
    browser.upload_resume("new.md", RESUME).await;
    let brought =
        json!({ "dailyLimit": 9, "keywords": ["rust"], "standardAnswers": { "Start": "May" } });
    agent.call("update_preferences", brought).await;
    for (who, job) in [(&resident, 0), (&resident, 1), (&agent, 1), (&agent, 2)] {
        who.call("add_to_queue", jobs[job].clone()).await;
        who.call("check_fit", jobs[job].clone()).await;
    }
    agent.call("report_application", json!({ "slug": jobs[1]["slug"], "status": "applied" })).await;
    let with_old_cookie = browser.request(Method::GET, "/api/account/export");

    browser.sign_in(&site, &USER).await;

    let expected = json!({
        "profile": { "resumeFileName": "new.md" },
        "preferences": { "dailyLimit": 2, "keywords": ["rust"] },
        "limits": { "usedToday": 1 },
        "queue": { "counts": { "queued": 2, "applied": 1 } },
    });
    assert_includes(&agent.call("agent_briefing", json!({})).await, &expected);
    let export = browser.export().await;
    let answers = json!({ "Notice period": "A month", "Start": "May" });
    assert_eq!(export["profile"][0]["preferences"]["standardAnswers"], answers);
    assert_eq!(export["resume"].as_array().unwrap().len(), 2);
    assert!(export["activity"].to_string().contains("report_application"));
    assert_eq!(with_old_cookie.send().await.unwrap().status(), 401);
    assert!(site.database.texts("SELECT id FROM account WHERE is_anonymous").await.is_empty());
}

#[tokio::test]
async fn the_move_keeps_both_sides_rights_and_each_resumes_corrections() {
    let (site, _) = open_site().await;
    let (resident, (browser, agent)) = (site.signed_in(&USER).await, visitor(&site).await);
    let old_jobs =
        json!({ "location": "Porto", "experience": [{ "title": "Cook", "bullets": [] }] });
    let new_skills = json!({ "location": "Braga", "name": "Noor", "skills": ["Welding"] });
    for (who, facts, rights) in [
        (&resident, old_jobs, &[("US", "h1b")][..]),
        (&browser, new_skills, &[("US", "opt"), ("IN", "citizen")][..]),
    ] {
        who.upload_resume("resume.md", RESUME).await;
        let correction = who.request(Method::PATCH, "/api/profile/facts").json(&facts);
        assert_eq!(who.send(correction).await.status(), 200);
        for (country, kind) in rights {
            who.post("/api/profile/rights", json!({ "country": country, "kind": kind })).await;
        }
        site.advance(Duration::from_mins(1));
    }

    browser.sign_in(&site, &USER).await;

    let profile = agent.call("get_profile", json!({})).await;
    let expected = json!({
        "name": "Noor",
        "location": "Porto",
        "skills": ["Welding"],
        "workRights": [{ "country": "US", "kind": "h1b" }, { "country": "IN", "kind": "citizen" }],
    });
    assert_includes(&profile, &expected);
    assert_ne!(profile["experience"][0]["title"], "Cook");
    let shelved = site.database.texts("SELECT corrections FROM resume WHERE NOT is_default").await;
    assert!(shelved[0].contains("Cook"));
}

#[tokio::test]
async fn a_move_that_fails_moves_nothing() {
    let (site, jobs) = open_site().await;
    let (browser, agent) = visitor(&site).await;
    agent.call("add_to_queue", jobs[0].clone()).await;
    let link = site.run(&["login"]).await.replace(&site.url(""), "");
    site.database.execute("ALTER TABLE budget_use RENAME TO hidden").await;
    assert_eq!(browser.get(&link).await.status(), 500);
    site.database.execute("ALTER TABLE hidden RENAME TO budget_use").await;
    let export = browser.export().await;
    assert_eq!(export["account"][0]["is_anonymous"], true);
    assert!(export["credential"][0].is_object() && export["board_entry"][0].is_object());
}

#[tokio::test]
async fn one_signed_in_account_never_moves_into_another() {
    let (site, jobs) = open_site().await;
    let browser = site.signed_in(&USER).await;
    site.agent(&USER).await.call("add_to_queue", jobs[0].clone()).await;
    browser.sign_in(&site, &[]).await;
    assert_eq!(browser.export().await["board_entry"], json!([]));
}

#[tokio::test]
async fn private_jobs_are_found_after_the_move_and_leave_the_index_at_erasure() {
    let (site, _) = open_site().await;
    let (browser, agent) = visitor(&site).await;
    site.give_private_job(&browser, "Harpsichord Tuner").await;
    browser.sign_in(&site, &USER).await;
    let search = json!({ "q": "harpsichord", "excludeQueued": false });
    assert_eq!(agent.call("search_jobs", search.clone()).await["total"], 1);
    assert_eq!(site.agent(&[]).await.call("search_jobs", search).await["total"], 0);
    assert!(browser.export().await["job_posting"].to_string().contains("Harpsichord"));
    assert_eq!(erase(&browser).await, 200);
    assert_eq!(site.database.texts("SELECT CAST(count(*) AS TEXT) FROM job_search").await, ["3"]);
}

#[tokio::test]
async fn an_anonymous_key_ends_after_ninety_idle_days_and_stays_ended() {
    let (site, _) = open_site().await;
    let ((browser, idle), (_, busy)) = (visitor(&site).await, visitor(&site).await);
    let resident = site.agent(&USER).await;
    site.advance(Duration::from_hours(89 * 24));
    assert!(works(&busy).await);
    browser.page("/cart").await;
    site.advance(Duration::from_hours(24));
    assert!(!works(&idle).await && works(&busy).await && works(&resident).await);
    browser.submit("/sign-in", &[("email", USER[1])]).await;
    let mail = site.database.texts("SELECT text FROM outbox").await;
    let code: String = mail[0].chars().filter(char::is_ascii_digit).take(6).collect();
    let entry = browser.submit("/sign-in/code", &[("email", USER[1]), ("code", &code)]).await;
    assert_eq!(entry.status(), 303);
    assert!(!works(&idle).await);
}

#[tokio::test]
async fn a_visitor_whom_nobody_can_reach_is_erased() {
    let (site, _) = open_site().await;
    visitor(&site).await;
    site.advance(Duration::from_hours(91 * 24));
    let swept = async {
        while !site.database.texts("SELECT id FROM account WHERE is_anonymous").await.is_empty() {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), swept).await.unwrap();
}

#[tokio::test]
async fn an_export_has_the_files_and_no_secret_and_erasure_leaves_no_row() {
    let (site, jobs) = open_site().await;
    let bystander = site.seeker().await;
    let (browser, agent) = (site.signed_in(&USER).await, site.agent(&USER).await);
    browser.upload_resume("resume.md", RESUME).await;
    agent.call("get_apply_pack", jobs[0].clone()).await;
    site.oauth_client("/api/mcp").await.connect(&browser, &[]).await;
    browser.submit("/sign-in", &[("email", USER[1])]).await;
    let export = browser.export().await;
    assert_eq!(export["resume"][0]["bytes"], BASE64_STANDARD.encode(RESUME));
    for hash in
        site.database.texts("SELECT hash FROM credential UNION SELECT hash FROM session").await
    {
        assert!(!export.to_string().contains(&hash));
    }

    assert_eq!(erase(&browser).await, 200);

    let id = export["account"][0]["id"].as_str().unwrap();
    let owned = owned_tables(&site.database).await;
    let owned = owned.iter().map(|table| format!("{table} WHERE account_id = '{id}'"));
    for rows in owned.chain(["outbox", "sign_in_code", "oauth_token"].map(String::from)) {
        assert!(
            site.database.texts(&format!("SELECT 'row' FROM {rows}")).await.is_empty(),
            "{rows}"
        );
    }
    assert!(!works(&agent).await);
    bystander.call("get_resume_text", json!({})).await;
}

#[tokio::test]
async fn an_organisation_goes_with_its_last_member_and_never_loses_its_last_admin() {
    let site = Site::start().await;
    site.run(&["org", "create", "alder", "--admin", USER[1]]).await;
    let (admin, local) = (site.signed_in(&USER).await, site.signed_in(&[]).await);
    let client = site.oauth_client("/api/mcp/hiring").await;
    assert_eq!(client.status(&client.connect(&admin, &[]).await).await, 200);
    let join = "INSERT INTO membership (org_id, account_id, role) SELECT id, 'local', 'member' FROM organisation";
    site.database.execute(join).await;
    assert_eq!(erase(&admin).await, 403);
    site.database.execute("UPDATE membership SET role = 'admin'").await;
    assert_eq!(erase(&admin).await, 200);
    let names = site.database.texts("SELECT actor_name FROM activity").await.join("\n");
    assert!(names.contains("a former member through Quill") && !names.contains(USER[1]), "{names}");
    assert_eq!(erase(&local).await, 200);
    assert_eq!(site.database.texts("SELECT id FROM account").await, ["local"]);
}

#[tokio::test]
async fn an_export_says_which_job_each_id_is() {
    let (site, jobs) = open_site().await;
    let browser = site.signed_in(&USER).await;
    site.agent(&USER).await.call("add_to_queue", jobs[0].clone()).await;
    let export: Value = browser.get("/api/account/export").await.json().await.unwrap();
    let id = export["tables"]["board_entry"][0]["job_id"].as_str().unwrap();
    let expected = json!({
        "title": "Backend Engineer 1",
        "company": "Larkspur Pay",
        "url": "https://larkspur.example.com/jobs/1",
    });
    assert_includes(&export["jobs"][id], &expected);
    assert_eq!(export["jobs"].as_object().unwrap().len(), 1);
}

/// Whether a file of the running server holds `word`, in any case.
fn is_on_disk(site: &Site, word: &str) -> bool {
    let files = std::fs::read_dir(site.path("data")).unwrap();
    let mut contents = files.map(|file| std::fs::read(file.unwrap().path()).unwrap());
    contents.any(|bytes| String::from_utf8_lossy(&bytes).to_lowercase().contains(word))
}

#[tokio::test]
async fn what_is_erased_leaves_the_files_and_the_list_of_employers() {
    let (site, _) = open_site().await;
    let (browser, agent) = (site.signed_in(&USER).await, site.agent(&USER).await);
    browser.upload_resume("resume.md", RESUME).await;
    let elsewhere = json!({ "company": "Zyxwick Harps", "title": "Tuner" });
    agent
        .call("track_job", json!({ "elsewhere": elsewhere, "stage": "applied", "confirm": true }))
        .await;
    // The index stores only the end of a word that starts like the one before it.
    let traces = ["castellan", "yxwick", USER[1]];
    let is_sqlite = matches!(site.database, Database::Sqlite(_));
    assert!(traces.iter().all(|word| is_on_disk(&site, word) == is_sqlite));

    assert_eq!(erase(&browser).await, 200);

    assert_eq!(site.database.texts("SELECT name FROM company").await, ["Larkspur Pay"]);
    assert_eq!(traces.map(|word| is_on_disk(&site, word)), [false; 3]);
}

#[tokio::test]
async fn a_deleted_resume_leaves_the_files() {
    let site = Site::start().await;
    let browser = site.signed_in(&[]).await;
    browser.upload_resume("resume.md", RESUME).await;
    let id = site.database.texts("SELECT id FROM resume").await.remove(0);
    let request = browser.request(Method::DELETE, &format!("/api/resumes/{id}")).json(&json!({}));
    assert_eq!(browser.send(request).await.status(), 200);
    assert!(!is_on_disk(&site, "castellan"));
}
