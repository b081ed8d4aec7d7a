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
