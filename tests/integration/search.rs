//! `search_jobs`: its words, filters, defaults and pages.

use jiff::{SignedDuration, Timestamp};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::harness::{Agent, Database, Site, posting};

/// Each job's id is one letter. They are posted two days apart, `a` last.
async fn catalog() -> (Site, Agent) {
    let jobs = [
        (
            "a",
            "C++ Developer",
            "Austin, TX",
            "We sponsor H-1B visas. Salary: $150,000 - $180,000 a year.",
        ),
        (
            "b",
            "C# Developer",
            "München, Germany",
            "ASP.NET and machine learning. 5+ years of experience.",
        ),
        (
            "c",
            "C Developer",
            "Milan, Italy",
            "Learning a machine. Our café has a net. 2+ years of experience.",
        ),
        (
            "d",
            "Registered Nurse",
            "Remote - US",
            "We cannot sponsor visas. Pay: $40 - $50 per hour.",
        ),
        ("e", "Software Engineering Intern", "São Paulo, Brazil", "Node.js all summer."),
        ("f", "Accountant", "Europe", "Salary: €160,000 a year."),
    ];
    let records = jobs.into_iter().zip(0..).map(|((id, title, location, text), age)| {
        let posted_at = Timestamp::now() - SignedDuration::from_hours(1 + age * 48);
        posting(id, json!({ "title": title, "location": location, "description": text, "postedAt": posted_at }))
    });
    let site = Site::start().await;
    site.import(&records.collect::<Vec<_>>()).await;
    let agent = site.agent(&[]).await;
    (site, agent)
}

fn letters(reply: &Value) -> String {
    let results = reply["results"].as_array().unwrap().iter();
    results.map(|job| job["url"].as_str().unwrap().rsplit('/').next().unwrap()).collect()
}

async fn expect(agent: &Agent, cases: &[(Value, &str)]) {
    for (arguments, expected) in cases {
        let reply = agent.call("search_jobs", arguments.clone()).await;
        assert_eq!(letters(&reply), *expected, "{arguments}");
        assert_eq!(reply["total"], expected.len(), "{arguments}");
    }
}

#[tokio::test]
async fn words_keep_their_signs_and_lose_their_accents() {
    let (_site, agent) = catalog().await;
    let cases = [
        ("C++", "a"),
        ("c#", "b"),
        ("C", "c"),
        (".NET", "b"),
        ("net", "c"),
        ("CAFE", "c"),
        ("node.js", "e"),
        ("machine learning", "bc"),
        ("\"machine learning\"", "b"),
        ("larkspur nurse", "d"),
        ("\"nurse larkspur\"", ""),
        ("developer OR nurse", ""),
        ("_remote_", ""),
        ("*", ""),
    ];
    expect(&agent, &cases.map(|(words, found)| (json!({ "q": words }), found))).await;
}

#[tokio::test]
async fn a_total_for_one_type_in_one_country_is_that_of_the_page() {
    let (_site, agent) = catalog().await;
    let cases = [
        (json!({ "country": "US", "type": "experienced" }), "ad"),
        (json!({ "country": "US", "type": "experienced", "q": "nurse" }), "d"),
        (json!({ "country": "US", "type": "internship" }), ""),
        (json!({ "country": "BR", "type": "internship" }), "e"),
        (json!({ "country": "REMOTE", "type": "experienced" }), "d"),
    ];
    expect(&agent, &cases).await;
}

#[tokio::test]
async fn postings_that_older_rules_indexed_are_found_until_they_are_read_again() {
    let (site, agent) = catalog().await;
    let entry = match site.database {
        Database::Sqlite(_) => "'_every_ _in_us _type_experienced night shift'",
        Database::Postgres(_) => "'_every_ _in_us _type_experienced night:1 shift:2'::tsvector",
    };
    site.database.execute("DELETE FROM job_search").await;
    let index = "INSERT INTO job_search (rowid, terms) SELECT sort_key";
    site.database
        .execute(&format!("{index}, {entry} FROM job WHERE title = 'Registered Nurse'"))
        .await;
    site.database.execute("UPDATE job SET rules_version = 1").await;
    let search = json!({ "country": "US", "type": "experienced", "q": "\"night shift\"" });
    expect(&agent, &[(search, "d")]).await;
}

#[tokio::test]
async fn every_filter_narrows() {
    let (site, agent) = catalog().await;
    site.run(&["profile", "set", "--right", "EU:eu_citizen"]).await;
    let cases = [
        (json!({ "country": "it" }), "c"),
        (json!({ "country": "EU" }), "bcf"),
        (json!({ "country": "AMER" }), "ade"),
        (json!({ "country": "REMOTE" }), "d"),
        (json!({ "country": "UK" }), ""),
        (json!({ "type": "internship" }), "e"),
        (json!({ "tracks": ["healthcare", "finance"] }), "df"),
        (json!({ "maxYoe": 2 }), "acdef"),
        (json!({ "window": "3d" }), "ab"),
        (json!({ "window": "7d", "q": "\"years of experience\"" }), "bc"),
        (json!({ "window": "3d", "q": "\"years of experience\"" }), "b"),
        (json!({ "window": "7d", "q": "\"machine learning\" developer" }), "b"),
        (json!({ "sponsor": "hide_no_sponsor" }), "abcef"),
        (json!({ "sponsor": "sponsors" }), "a"),
        (json!({ "sponsor": "likely" }), "a"),
        (json!({ "remote": false, "country": "US" }), "a"),
        (json!({ "minPay": 100_000 }), "adf"),
        (json!({ "minPay": 110_000 }), "af"),
        (json!({ "minPay": 110_000, "currency": "eur" }), "af"),
        (json!({ "onlyWhereAuthorized": true }), "bcf"),
    ];
    expect(&agent, &cases).await;
    assert_eq!(
        agent.refusal("search_jobs", json!({ "country": "ZZ" })).await["code"],
        "invalid_country"
    );
}

#[tokio::test]
async fn preferences_fill_the_gaps_and_an_empty_result_names_its_cause() {
    let (_site, agent) = catalog().await;
    agent.call("update_preferences", json!({ "countries": ["DE", "IT"] })).await;
    expect(&agent, &[(json!({}), "bc"), (json!({ "country": "ALL" }), "abcdef")]).await;
    agent.call("update_preferences", json!({ "hideNoSponsor": true })).await;
    let first = agent.call("search_jobs", json!({})).await["results"][0]["id"].clone();
    agent.call("add_to_queue", json!({ "jobId": first })).await;
    expect(
        &agent,
        &[(json!({}), "c"), (json!({ "excludeQueued": false, "country": "ALL" }), "abcef")],
    )
    .await;
    let empty = agent.call("search_jobs", json!({ "q": "C++" })).await;
    assert!(
        empty["hint"].as_str().unwrap().contains("1 job without `country` (from the preferences)")
    );
}

#[tokio::test]
async fn remote_roles_follow_the_preferences_in_searches_and_matches() {
    let places = [
        "Berlin",
        "Berlin or Remote",
        "Remote - Germany",
        "Remote - EMEA",
        "Remote",
        "Remote - US",
    ];
    let records = ('a'..).zip(places).zip(0..).map(|((id, place), age)| {
        let posted_at = Timestamp::now() - SignedDuration::from_hours(age);
        posting(&id.to_string(), json!({ "location": place, "postedAt": posted_at }))
    });
    let site = Site::start().await;
    site.import(&records.collect::<Vec<_>>()).await;
    let agent = site.agent(&[]).await;
    agent.call("save_search", json!({ "name": "Any", "confirm": true })).await;
    for (countries, remote_ok, usual, only_remote) in [
        (json!(["DE"]), true, "abcde", "bcde"),
        (json!(["DE"]), false, "ab", "bcde"),
        (json!(["DE", "REMOTE"]), false, "abcde", "bcde"),
        (json!(["REMOTE"]), true, "bcdef", "bcdef"),
        (json!([]), false, "ab", "bcdef"),
    ] {
        let preferences = json!({ "countries": countries, "remoteOk": remote_ok });
        agent.call("update_preferences", preferences).await;
        let cases = [
            (json!({}), usual),
            (json!({ "remote": true }), only_remote),
            (json!({ "country": "REMOTE" }), "bcdef"),
            (json!({ "country": "ALL" }), "abcdef"),
        ];
        expect(&agent, &cases).await;
        assert_eq!(agent.call("get_matches", json!({ "view": "all" })).await["total"], usual.len());
    }
}

#[tokio::test]
async fn a_cursor_holds_its_place_when_postings_arrive() {
    let (site, agent) = catalog().await;
    let first = agent.call("search_jobs", json!({ "limit": 4 })).await;
    site.import(&[posting("new", json!({}))]).await;
    let rest =
        agent.call("search_jobs", json!({ "limit": 4, "cursor": first["nextCursor"] })).await;
    assert_eq!((letters(&first), letters(&rest)), ("abcd".into(), "ef".into()));
    assert_eq!(rest.get("nextCursor"), None);
    assert_eq!(letters(&agent.call("search_jobs", json!({ "offset": 4 })).await), "def");
    assert_eq!(agent.call("search_jobs", json!({ "offset": 99 })).await["total"], 7);
}

#[tokio::test]
async fn any_text_is_a_safe_query() {
    let (_site, agent) = catalog().await;
    let pieces =
        "\"|'|\\|(|)|*|:|&|!|<->|^|-|+|#|.|_|%|$1|\0| | NEAR | NOT |c|é|İ|開|😀|\u{301}|\u{202e}";
    let pieces: Vec<&str> = pieces.split('|').chain(["|"]).collect();
    let mut random = StdRng::seed_from_u64(3);
    for _ in 0..150 {
        let length = random.random_range(1..12);
        let words: String = (0..length).map(|_| *pieces.choose(&mut random).unwrap()).collect();
        assert!(agent.call("search_jobs", json!({ "q": words })).await["total"].is_i64());
    }
    for long in ["x".repeat(500), "x ".repeat(250), "開".repeat(500)] {
        assert_eq!(agent.call("search_jobs", json!({ "q": long })).await["total"], 0);
    }
}

#[tokio::test]
async fn a_default_page_stays_under_10_kb_and_its_cursor_skips_nothing() {
    let site = Site::start().await;
    let long = |id: &str| {
        posting(
            id,
            json!({ "url": format!("https://larkspur.example.com/{}/{id}", "x".repeat(400)) }),
        )
    };
    site.import(&["a", "b", "c", "d", "e", "f", "g", "h"].map(long)).await;
    let agent = site.agent(&[]).await;
    let first = agent.call("search_jobs", json!({})).await;
    assert!(format!("{first:#}").len() < 10_000);
    assert_eq!(first["limit"], letters(&first).len());
    let rest = agent.call("search_jobs", json!({ "cursor": first["nextCursor"] })).await;
    let all = letters(&agent.call("search_jobs", json!({ "limit": 8 })).await);
    assert_eq!((letters(&first) + &letters(&rest), all.len()), (all.clone(), 8));
}

#[tokio::test]
async fn a_place_a_level_and_a_floor_in_any_currency_narrow_a_search() {
    let (_site, agent) = catalog().await;
    let cases = [
        (json!({ "near": "Round Rock, TX" }), "a"),
        (json!({ "near": "Texas" }), "a"),
        (json!({ "near": "Augsburg", "radiusKm": 80 }), "b"),
        (json!({ "near": "Augsburg", "radiusKm": 20 }), ""),
        (json!({ "country": "ALL", "minPay": 100_000, "currency": "GBP" }), "af"),
        (json!({ "country": "ALL", "type": "all", "level": "entry" }), "e"),
    ];
    expect(&agent, &cases).await;
    let paying = agent.call("search_jobs", cases[4].0.clone()).await;
    assert!(paying["results"][0]["convertedPay"].as_str().unwrap().contains("converted"));
    assert_eq!(paying["leftOut"][0]["name"], "no_pay");
    for (arguments, named) in [
        (json!({ "near": "Springfield" }), "Springfield, IL"),
        (json!({ "near": "Austn" }), "Austin"),
        (json!({ "minPay": 1, "currency": "XQZ" }), "XQZ"),
    ] {
        let refusal = agent.refusal("search_jobs", arguments).await;
        assert!(refusal["message"].as_str().unwrap().contains(named), "{refusal}");
    }
}

#[tokio::test]
async fn a_ranked_search_gives_each_role_once_and_says_what_it_left_out() {
    let site = Site::start().await;
    let job = |id, title, location, text| {
        posting(id, json!({ "title": title, "location": location, "description": text }))
    };
    let backend = "Requirements\n- Python and PostgreSQL\n- Kubernetes and Docker";
    site.import(&[
        job("a", "Line Cook", "Denver, CO", "Requirements\n- Grill and food safety"),
        job("b", "Backend Engineer", "Denver, CO", backend),
        job("c", "Backend Engineer - Austin", "Austin, TX", backend),
        job("d", "Software Engineer", "Denver, CO", "Python.\nWe do not sponsor visas."),
    ])
    .await;
    let ranked = json!({ "sort": "fit", "eligibleOnly": true, "market": true });
    assert_eq!(
        site.agent(&[]).await.refusal("search_jobs", ranked.clone()).await["code"],
        "no_resume"
    );
    let agent = site.seeker().await;
    site.run(&["profile", "set", "--needs-sponsorship", "yes"]).await;
    let reply = agent.call("search_jobs", ranked.clone()).await;
    assert!(["ba", "ca"].contains(&&*letters(&reply)), "{reply}");
    assert_eq!(reply["leftOut"], json!([{ "name": "sponsorship", "count": 1 }]));
    assert_eq!(reply["market"]["postings"], 3);
    let best = &reply["results"][0];
    let fit = agent.call("check_fit", json!({ "jobId": best["id"] })).await;
    assert_eq!(
        (&fit["score"], &fit["eligibility"]["verdict"]),
        (&best["fitScore"], &json!("check"))
    );

    // What is kept in memory follows a posting that changes.
    site.import(&[job("d", "Software Engineer", "Denver, CO", "Python.\nWe sponsor visas.")]).await;
    assert_eq!(agent.call("search_jobs", ranked).await["total"], 3);
}
