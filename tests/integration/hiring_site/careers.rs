use std::time::Duration;

use regex::Regex;
use reqwest::Method;
use serde_json::{Value, json};

use super::{Employer, path, text};
use crate::harness::{Agent, Browser, RESUME, Site, assert_includes};

const NOOR: [(&str, &str); 3] =
    [("name", "Noor Haddad"), ("email", "noor@example.com"), ("resume", RESUME)];

/// Sends a form as a browser does, and gives the status and the page.
async fn apply(browser: &Browser, page: &str, fields: &[(&str, &str)]) -> (u16, String) {
    let part = |(name, value): &(&str, &str)| {
        let file = if *name == "resume" { "; filename=\"cv.md\"" } else { "" };
        format!(
            "--edge\r\nContent-Disposition: form-data; name=\"{name}\"{file}\r\n\r\n{value}\r\n"
        )
    };
    let body = fields.iter().map(part).collect::<String>() + "--edge--\r\n";
    let request = browser.request(Method::POST, page).body(body);
    let response =
        browser.send(request.header("Content-Type", "multipart/form-data; boundary=edge")).await;
    (response.status().as_u16(), response.text().await.unwrap())
}

fn captured(pattern: &str, page: &str) -> String {
    Regex::new(pattern).unwrap().captures(page).expect(pattern)[1].to_owned()
}

async fn publish(employer: &Employer) -> String {
    let questions =
        json!([{ "question": "Can you work nights?", "required": true, "options": ["Yes", "No"] }]);
    path(&employer.save(json!({ "published": true, "questions": questions })).await["careers_url"])
}

/// Waits until the seekers' catalog has so many jobs.
async fn listed(seeker: &Agent, count: usize) -> Value {
    for _ in 0..150 {
        let found = seeker.call("search_jobs", json!({})).await;
        if found["total"] == count {
            return found["results"].clone();
        }
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    panic!("the catalog never had {count} jobs");
}

#[tokio::test]
async fn only_a_published_job_has_a_page_and_its_text_stays_text() {
    let site = Site::start().await;
    let (alder, visitor) = (Employer::new(&site, "alder").await, site.stranger());
    let unpublished = format!("/careers/alder/{}", alder.job);
    assert_eq!(visitor.get(&unpublished).await.status(), 404);
    assert_eq!(apply(&visitor, &unpublished, &NOOR).await.0, 404);
    assert_eq!(visitor.get("/careers/alder").await.status(), 404);

    let title = "C++ </script><b>Engineer";
    let description =
        "<script>alert(1)</script>\n\n[Click](javascript:alert(1))\n\nPay: $40 - $50 per hour.";
    alder.save(json!({ "title": title, "description": description })).await;
    let page = visitor.page(&publish(&alder).await).await;
    assert!(!page.contains("<script>") && !page.contains("<b>") && !page.contains("javascript:"));
    let data = serde_json::from_str(&captured(r#"ld\+json">(.*?)</script>"#, &page)).unwrap();
    let expected = json!({
        "@type": "JobPosting",
        "title": title,
        "jobLocation": [{ "address": { "addressLocality": "Chicago", "addressCountry": "US" } }],
        "baseSalary": { "currency": "USD", "value": { "minValue": 40.0, "unitText": "HOUR" } },
    });
    assert_includes(&data, &expected);

    site.run(&["org", "create", "birch", "--admin", "admin@birch.example.com"]).await;
    assert_eq!(visitor.get(&format!("/careers/birch/{}", alder.job)).await.status(), 404);
    alder.save(json!({ "status": "closed" })).await;
    assert!(!visitor.page(&unpublished).await.contains("JobPosting"));
    assert_eq!(apply(&visitor, &unpublished, &NOOR).await.0, 403);
}

#[tokio::test]
async fn the_catalog_follows_publication_and_the_operators_approval() {
    let site = Site::start().await;
    let (alder, birch) = (Employer::new(&site, "alder").await, Employer::new(&site, "birch").await);
    let seeker = site.seeker().await;
    birch
        .save(json!({ "published": true, "title": "Unapproved", "description": "Anything" }))
        .await;
    site.run(&["org", "set", "alder", "--approved", "yes"]).await;
    let page = publish(&alder).await;
    let job = json!({ "slug": listed(&seeker, 1).await[0]["slug"] });
    assert_eq!(path(&seeker.call("get_job", job.clone()).await["applyUrl"]), page);
    assert!(seeker.call("get_apply_pack", job).await.to_string().contains("Can you work nights?"));

    alder.save(json!({ "published": false })).await;
    listed(&seeker, 0).await;
    alder.save(json!({ "published": true })).await;
    listed(&seeker, 1).await;
    site.run(&["org", "set", "alder", "--approved", "no"]).await;
    listed(&seeker, 0).await;
}

#[tokio::test]
async fn an_application_becomes_one_candidate_and_replaces_nobody() {
    let site = Site::start().await;
    let alder = Employer::new(&site, "alder").await;
    let (page, seeker) =
        (publish(&alder).await, site.signed_in(&["--user", "private@example.com"]).await);
    let nights = captured(r#"name="(answer_\w+)""#, &seeker.page(&page).await);
    let with =
        |answer| [&NOOR[..], &[(nights.as_str(), answer), ("cover_letter", "Dear Alder")]].concat();

    for (answer, advice) in [("", "needs an answer"), ("Maybe", "takes one of: Yes, No")] {
        let (status, form) = apply(&seeker, &page, &with(answer)).await;
        assert!(status == 400 && form.contains(advice) && form.contains("Dear Alder"), "{advice}");
    }
    assert!(apply(&seeker, &page, &with("Yes")[1..]).await.1.contains("Give your full name"));
    let confirmation = async |fields: &[(&str, &str)]| {
        captured(r#"id="confirmation">(.+?)<"#, &apply(&seeker, &page, fields).await.1)
    };
    assert_eq!(confirmation(&with("Yes")).await, confirmation(&with("Yes")).await);
    let shortlist =
        async || alder.agent.call("hiring_shortlist", json!({ "job_id": alder.job })).await;
    let first = shortlist().await;
    assert_includes(&first, &json!({ "total": 1, "candidates": [{ "name": "Noor Haddad" }] }));

    let mut other = with("No");
    other[2].1 = "Noor Haddad\n\nExperience\nBaker, Crumb, 2020 - 2024\n- Baked bread";
    confirmation(&other).await;
    let flagged =
        json!({ "total": 2, "candidates": [{ "flags": [{ "kind": "possible_duplicate" }] }] });
    assert_includes(&shortlist().await, &flagged);
    let id = text(&first["candidates"][0]["candidate_id"]);
    assert!(alder.admin.page(&alder.report_page(&id)).await.contains("Dear Alder"));
    let copy = alder.admin.page(&format!("/api/hiring/alder/candidates/{id}/export")).await;
    assert!(copy.contains("Can you work nights?") && copy.contains("Castellan"));
    let log = alder.admin.page("/hiring/alder/activity?all=true").await;
    assert!(!copy.contains("private@") && !log.contains("private@") && !log.contains("Haddad"));
}

#[tokio::test]
async fn one_network_can_send_thirty_applications_an_hour() {
    let site = Site::start().await;
    let (alder, visitor) = (Employer::new(&site, "alder").await, site.stranger());
    let page = path(&alder.save(json!({ "published": true })).await["careers_url"]);
    let short =
        [NOOR[0], NOOR[1], ("resume_text", "Noor Haddad\nSkills\nPython, SQL and some baking")];
    for _ in 0..30 {
        assert_eq!(apply(&visitor, &page, &short).await.0, 200);
    }
    assert_eq!(apply(&visitor, &page, &short).await.0, 429);
    site.advance(Duration::from_secs(3601));
    assert_eq!(apply(&visitor, &page, &short).await.0, 200);
}

/// Publishes the job with these questions, all required. Gives its page, and their fields' names.
async fn ask(site: &Site, employer: &Employer, wordings: &[&str]) -> (String, Vec<String>) {
    let questions: Value =
        wordings.iter().map(|it| json!({ "question": it, "required": true })).collect();
    let saved = employer.save(json!({ "published": true, "questions": questions })).await;
    let page = path(&saved["careers_url"]);
    let (form, names) = (site.stranger().page(&page).await, Regex::new(r"answer_\w+").unwrap());
    (page, names.find_iter(&form).map(|name| name.as_str().to_owned()).collect())
}

async fn stored_answers(site: &Site) -> Value {
    serde_json::from_str(&site.database.texts("SELECT answers FROM job_application").await[0])
        .unwrap()
}

#[tokio::test]
async fn two_questions_with_one_wording_keep_their_own_answers() {
    let site = Site::start().await;
    let alder = Employer::new(&site, "alder").await;
    let (page, names) = ask(&site, &alder, &["Why?", "Why?"]).await;
    let fields = [&NOOR[..], &[(&*names[0], "The team"), (&*names[1], "The hours")]].concat();
    assert_eq!(apply(&site.stranger(), &page, &fields).await.0, 200);
    let expected = json!([{ "answer": "The team" }, { "answer": "The hours" }]);
    assert_includes(&stored_answers(&site).await, &expected);
}

#[tokio::test]
async fn a_form_opened_before_an_edit_keeps_its_answers_under_the_wording_that_it_showed() {
    let site = Site::start().await;
    let (alder, visitor) = (Employer::new(&site, "alder").await, site.stranger());
    let (page, names) = ask(&site, &alder, &["Why us?"]).await;
    ask(&site, &alder, &["Why Alder?"]).await;
    ask(&site, &alder, &["What draws you here?"]).await;
    let fields = [&NOOR[..], &[(&*names[0], "The team")]].concat();
    let (status, form) = apply(&visitor, &page, &fields[1..]).await;
    assert!(status == 400 && form.contains("Why us?") && form.contains("The team"));
    assert_eq!(apply(&visitor, &page, &fields).await.0, 200);
    assert_eq!(
        stored_answers(&site).await,
        json!([{ "question": "Why us?", "answer": "The team" }])
    );

    let (status, reply) = apply(&visitor, &page, &[("answer_typo", "The hours")]).await;
    assert!(
        status == 400 && reply.contains("no question answer_typo") && reply.contains("The hours")
    );
}

#[tokio::test]
async fn whatever_stops_an_application_the_reply_holds_what_was_written() {
    let site = Site::start().await;
    let (alder, visitor) = (Employer::new(&site, "alder").await, site.stranger());
    let (page, names) = ask(&site, &alder, &["Why us?"]).await;
    let refused = async |resume: &str, expected: u16, cause: &str| {
        let written = [("cover_letter", "Dear Alder"), (&*names[0], "The team")];
        let fields = [&NOOR[..2], &[("resume", resume)], &written].concat();
        let (status, reply) = apply(&visitor, &page, &fields).await;
        assert_eq!(status, expected, "{cause}");
        for part in [cause, "Noor Haddad", "Dear Alder", "The team"] {
            assert!(reply.contains(part), "{cause}: {part}");
        }
    };
    refused(&"a".repeat(12 << 20), 413, "over 10 MB").await;
    alder.save(json!({ "status": "closed" })).await;
    refused(RESUME, 403, "no longer accepting").await;
    alder.save(json!({ "published": false })).await;
    refused(RESUME, 404, "No job is published").await;
}

#[tokio::test]
async fn links_in_a_description_keep_their_addresses() {
    let site = Site::start().await;
    let alder = Employer::new(&site, "alder").await;
    let description = "[Perks](https://alder.example/perks?a=1&b=\"2\"), ![Map](https://alder.example/map.png), \
        <jobs@alder.example> and [more](alder.example/more).";
    alder.save(json!({ "description": description })).await;
    let page = site.stranger().page(&publish(&alder).await).await;
    let article = captured(r"(?s)<article.*?>(.*)</article>", &page);
    let article = article.replace(r#" rel="nofollow noopener noreferrer""#, "");
    let expected = r#"<p><a href="https://alder.example/perks?a=1&amp;b=%222%22">Perks</a>, <a href="https://alder.example/map.png">Map</a>, <a href="mailto:jobs@alder.example">jobs@alder.example</a> and more (alder.example/more).</p>"#;
    assert_eq!(article.trim(), expected);
}

#[tokio::test]
async fn a_new_name_reaches_the_organisations_own_jobs_and_the_catalog() {
    let site = Site::start().await;
    let (alder, seeker) = (Employer::new(&site, "alder").await, site.seeker().await);
    let for_client = json!({ "title": "Baker", "description": "Bread", "company": "Tansy Bakery" });
    alder.agent.call("hiring_save_job", for_client).await;
    site.run(&["org", "set", "alder", "--approved", "yes"]).await;
    publish(&alder).await;
    listed(&seeker, 1).await;
    site.run(&["org", "set", "alder", "--name", "Alder Works"]).await;
    let companies = site.database.texts("SELECT company FROM hiring_job ORDER BY company").await;
    assert_eq!(companies, ["Alder Works", "Tansy Bakery"]);
    for _ in 0..150 {
        if listed(&seeker, 1).await.to_string().contains("Alder Works") {
            return;
        }
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    panic!("the catalog kept the old name");
}
