use axum::http::StatusCode;

use super::*;
use crate::harness::{assert_includes, posting};

#[tokio::test]
async fn only_what_matches_is_delivered_charged_and_kept_and_for_that_account_alone() {
    let scene = Scene::new(json!({ "price_collection": 3 })).await;
    let wanted = json!({ "boards": [board("quick")], "q": "backend pumps", "places": ["Berlin"] });
    let order = order(&scene.agent, wanted).await;
    assert!(scene.boards.asked("").is_empty(), "an estimate fetches nothing");
    let id = &scene.agent.call("collect_search_jobs", order.clone()).await["task"]["taskId"];
    let report = ended(&scene.agent, id).await;
    let task = json!({ "status": "succeeded", "resultCount": 2, "reservedCredits": 150, "chargedCredits": 6 });
    assert_includes(
        &report,
        &json!({ "task": task, "sources": [{ "outcome": "ok", "matched": 2 }] }),
    );
    assert_eq!(scene.balance().await, (9_994, 0));
    assert_eq!((scene.count("job").await, scene.boards.asked("/quick/").len()), (2, 1));
    let job = json!({ "jobId": report["results"][0]["jobId"] });
    assert_eq!(scene.agent.call("add_to_queue", job.clone()).await["status"], "queued");

    let other = scene.site.agent(&["--user", "noor@example.com"]).await;
    let cancel = json!({ "taskId": id, "commandKey": key(0) });
    for (tool, arguments) in [
        ("get_job", job),
        ("collect_get_task", json!({ "taskId": id })),
        ("collect_cancel_task", cancel),
    ] {
        assert_eq!(other.refusal(tool, arguments).await["code"], "not_found", "{tool}");
    }
    assert_eq!(other.call("collect_get_command", receipt_of(&order)).await["outcome"], "unknown");
    assert_eq!(other.call("collect_list_tasks", json!({})).await["tasks"], json!([]));
    assert_eq!(other.call("search_jobs", json!({})).await["total"], 0);
    let by_name = json!({ "productId": "job-search", "input": { "boards": ["Quick Works"] } });
    assert_eq!(other.refusal("collect_estimate", by_name.clone()).await["code"], "unknown_company");
    let own = scene.agent.call("collect_estimate", by_name).await;
    assert_eq!(own["sources"][0]["url"], board("quick"));
}

#[tokio::test]
async fn places_are_shared_among_boards_and_results_are_paged() {
    let scene = Scene::new(json!({})).await;
    serve(&scene.boards, "large", 40, Duration::ZERO);
    serve(&scene.boards, "late", 40, Duration::from_millis(200));
    let report = collect(&scene.agent, input(&["large", "late", "quick", "large"], 21)).await;
    let shares =
        [(40, 9), (40, 9), (3, 3)].map(|(all, got)| json!({ "matched": all, "delivered": got }));
    assert_includes(
        &report,
        &json!({ "task": { "sourceCount": 3, "chargedCredits": 21 }, "sources": shares }),
    );
    assert!(report["hint"].as_str().unwrap().contains("83 postings matched"));
    assert_eq!(scene.count("job").await, 21);

    let (mut page, mut results) =
        (json!({ "taskId": report["task"]["taskId"], "limit": 8 }), Vec::new());
    for _ in 0..3 {
        let reply = scene.agent.call("collect_get_task", page.clone()).await;
        results.extend(reply["results"].as_array().unwrap().clone());
        page["cursor"] = reply["nextCursor"].clone();
    }
    assert_eq!((&json!(results), &page["cursor"]), (&report["results"], &Value::Null));
}

#[tokio::test]
async fn default_pages_of_a_task_over_thirty_boards_fit_10_kb_and_miss_nothing() {
    let scene = Scene::new(json!({})).await;
    let names: Vec<String> = (0..30).map(|number| format!("pumps{number}")).collect();
    names.iter().for_each(|name| serve(&scene.boards, name, 1, Duration::ZERO));
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let report = collect(&scene.agent, input(&names, 30)).await;
    assert_eq!(report["task"]["resultCount"], 30);

    let mut page = json!({ "taskId": report["task"]["taskId"], "cursor": "" });
    let mut results = Vec::new();
    while page["cursor"].is_string() {
        let reply = scene.agent.call("collect_get_task", page.clone()).await;
        assert!(format!("{reply:#}").len() < 10_000);
        results.extend(reply["results"].as_array().unwrap().clone());
        page["cursor"] = reply["nextCursor"].clone();
    }
    assert_eq!(json!(results), report["results"]);
}

#[tokio::test]
async fn cancelling_keeps_and_charges_what_was_collected() {
    let scene = Scene::new(json!({})).await;
    let id = create(&scene.agent, input(&["quick", "stuck"], 10)).await;
    let running = report_when(&scene.agent, &id, |task| task["sourcesDone"] == 1).await;
    assert_eq!(scene.balance().await, (9_990, 10));
    let cancel = json!({ "taskId": id, "commandKey": running["cancelKey"] });
    for replayed in [false, true] {
        let reply = scene.agent.call("collect_cancel_task", cancel.clone()).await;
        let task = json!({ "status": "cancelled", "resultCount": 3, "chargedCredits": 3 });
        assert_includes(&reply, &json!({ "task": task, "replayed": replayed }));
        assert_eq!(scene.balance().await, (9_997, 0));
    }
    let receipt = json!({ "kind": "tasks.cancel", "key": running["cancelKey"] });
    assert_eq!(scene.agent.call("truefetch_get_command", receipt).await["taskId"], id);
}

#[tokio::test]
async fn a_task_whose_boards_all_fail_or_that_keeps_breaking_off_costs_nothing() {
    let scene = Scene::new(json!({})).await;
    scene.boards.on("/boards/shut/", |_| StatusCode::FORBIDDEN);
    let report = collect(&scene.agent, input(&["gone", "shut"], 10)).await;
    let sources = json!([{ "outcome": "failed" }, { "outcome": "blocked" }]);
    assert_includes(&report, &json!({ "task": { "status": "failed" }, "sources": sources }));

    let id = create(&scene.agent, input(&["stuck"], 10)).await;
    report_when(&scene.agent, &id, |task| task["status"] == "running").await;
    scene.site.database.execute("UPDATE task SET runs = 10").await;
    scene.site.advance(Duration::from_secs(60));
    assert_eq!(ended(&scene.agent, &id).await["task"]["status"], "failed");
    assert_eq!(scene.balance().await, (10_000, 0));

    let newest =
        scene.agent.call("collect_list_tasks", json!({ "limit": 1, "status": "failed" })).await;
    let older =
        scene.agent.call("collect_list_tasks", json!({ "cursor": newest["nextCursor"] })).await;
    assert_eq!((&newest["tasks"][0]["taskId"], &older["tasks"]), (&id, &json!([report["task"]])));
}

#[tokio::test]
async fn followed_boards_are_the_default_and_a_shared_posting_is_given_as_itself() {
    let scene = Scene::new(json!({})).await;
    scene.site.run(&["source", "add", &board("quick")]).await;
    scene.site.run(&["source", "sync"]).await;
    let shared = "SELECT id || posting_hash FROM job WHERE account_id IS NULL ORDER BY id";
    let before = scene.site.database.texts(shared).await;
    let user = scene.site.agent(&["--user", "noor@example.com"]).await;
    let report = collect(&user, json!({})).await;
    assert_eq!(report["task"]["resultCount"], 3);
    for result in report["results"].as_array().unwrap() {
        assert!(before.iter().any(|job| job.starts_with(result["jobId"].as_str().unwrap())));
    }

    serve(&scene.boards, "quick", 5, Duration::ZERO);
    assert_eq!(
        collect(&user, json!({ "boards": ["quick works"] })).await["task"]["resultCount"],
        5
    );
    assert_eq!(scene.site.database.texts(shared).await, before);
    assert_eq!(user.call("search_jobs", json!({})).await["total"], 5);
}

#[tokio::test]
async fn a_company_without_a_board_gives_its_stored_postings_free() {
    let scene = Scene::new(json!({})).await;
    scene.site.import(&[posting("1", json!({}))]).await;
    let report = collect(&scene.agent, json!({ "boards": ["Larkspur Pay", board("quick")] })).await;
    let task = json!({ "status": "partial", "resultCount": 4, "chargedCredits": 3 });
    assert_includes(
        &report,
        &json!({ "task": task, "sources": [{ "outcome": "partial", "delivered": 1 }] }),
    );
    assert!(scene.boards.asked("larkspur").is_empty());
}

#[tokio::test]
async fn a_board_that_a_posting_links_to_takes_the_companys_name_only_if_it_is_its_own() {
    let scene = Scene::new(json!({})).await;
    let linking = |company: &str, name| {
        posting(name, json!({ "company": company, "url": board(name) + "/jobs/1" }))
    };
    scene.site.import(&[linking("Larkspur Pay", "larkspurpay"), linking("Okapi", "agency")]).await;
    let order =
        json!({ "productId": "job-search", "input": { "boards": ["larkspur pay", "Okapi"] } });
    let sources = json!([{ "url": board("larkspurpay"), "company": "Larkspur Pay" }, { "url": board("agency") }]);
    assert_eq!(scene.agent.call("collect_estimate", order).await["sources"], sources);
}

#[tokio::test]
async fn an_accounts_tasks_take_turns_and_hold_up_nobody_else() {
    let scene = Scene::new(json!({})).await;
    let mut ids = Vec::new();
    for _ in 0..20 {
        ids.push(create(&scene.agent, input(&["stuck"], 1)).await);
    }
    let is_running = |task: &Value| task["status"] == "running";
    for id in &ids[..4] {
        report_when(&scene.agent, id, is_running).await;
    }
    let other = scene.site.agent(&["--user", "noor@example.com"]).await;
    let alone = collect(&other, json!({ "boards": ["jobs.lever.co/gone"] })).await;
    assert_eq!(alone["task"]["sourcesDone"], 1);
    assert_eq!(scene.count("task WHERE status = 'queued'").await, 16);

    let cancel = json!({ "taskId": ids[0], "commandKey": key(0) });
    scene.agent.call("collect_cancel_task", cancel).await;
    report_when(&scene.agent, &ids[4], is_running).await;
    assert_eq!(scene.count("task WHERE status = 'queued'").await, 15);
}

#[tokio::test]
async fn slow_syncs_hold_up_no_task() {
    let scene = Scene::new(json!({})).await;
    for number in 0..16 {
        let name = format!("stuck{number}");
        serve(&scene.boards, &name, 1, NEVER);
        scene.site.run(&["source", "add", &board(&name)]).await;
    }
    let report = collect(&scene.agent, json!({ "boards": ["jobs.lever.co/gone"] })).await;
    assert_eq!(report["task"]["sourcesDone"], 1);
}

#[tokio::test]
async fn an_ended_task_goes_after_90_days_and_its_jobs_and_charge_stay() {
    let scene = Scene::new(json!({ "monthly_credits": 0 })).await;
    scene.site.run(&["credits", "grant", "20"]).await;
    let old = collect(&scene.agent, input(&["quick"], 5)).await;
    for (days, is_kept) in [(89, true), (2, false)] {
        scene.site.advance(Duration::from_hours(days * 24));
        collect(&scene.agent, input(&["gone"], 5)).await;
        let which = json!({ "taskId": old["task"]["taskId"] });
        assert_eq!(scene.agent.try_call("collect_get_task", which).await.is_ok(), is_kept);
    }
    assert_eq!((scene.count("task").await, scene.count("task_result").await), (2, 0));
    scene.agent.call("get_job", json!({ "jobId": old["results"][0]["jobId"] })).await;
    assert_eq!(scene.balance().await, (17, 0));
}

#[tokio::test]
async fn a_match_in_the_text_never_takes_the_place_of_a_match_in_a_title() {
    let scene = Scene::new(json!({})).await;
    serve(&scene.boards, "late", 5, Duration::from_millis(200));
    let text = "You sell our backend.";
    let job = |id: i64| {
        let url = format!("{}/jobs/{id}", board("sales"));
        json!({ "id": id, "title": format!("Seller {id}"), "absolute_url": url, "content": text })
    };
    let reply = json!({ "jobs": [job(1), job(2), job(3)] }).to_string();
    scene.boards.on("/boards/sales/jobs", move |_| reply.clone());
    for (most, sellers, engineers) in [(4, 0, 4), (7, 2, 5)] {
        let mut wanted = input(&["sales", "late"], most);
        wanted["q"] = json!("backend");
        let sources = json!([{ "matched": 3, "delivered": sellers }, { "delivered": engineers }]);
        assert_includes(&collect(&scene.agent, wanted).await["sources"], &sources);
    }
}

#[tokio::test]
async fn the_starter_list_knows_companies_and_all_unknown_ones_are_named_at_once() {
    let scene = Scene::new(json!({})).await;
    let naming =
        |names: &[&str]| json!({ "productId": "job-search", "input": { "boards": names } });
    let estimate = scene.agent.call("collect_estimate", naming(&["match group"])).await;
    let board = json!([{ "url": "https://jobs.lever.co/matchgroup", "company": "Match Group" }]);
    assert_eq!(estimate["sources"], board);
    let refusal =
        scene.agent.refusal("collect_estimate", naming(&["Okapi", "Ramp", "Quillon"])).await;
    assert!(refusal["message"].as_str().unwrap().contains(r#""Okapi" or "Quillon""#), "{refusal}");
}
