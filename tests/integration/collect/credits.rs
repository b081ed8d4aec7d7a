use futures_util::future::join_all;

use super::*;

const DAY: Duration = Duration::from_secs(24 * 3600);

#[tokio::test]
async fn the_allowance_is_filled_up_each_month_and_grants_do_not_lapse() {
    let scene = Scene::new(json!({ "monthly_credits": 4, "monthly_org_credits": 70 })).await;
    assert_eq!(scene.site.run(&["credits", "grant", "10"]).await, "14 credits available.");
    collect(&scene.agent, input(&["quick"], 5)).await;
    assert_eq!(scene.balance().await, (11, 0));
    for _ in 0..2 {
        scene.site.advance(31 * DAY);
        assert_eq!(scene.balance().await, (14, 0));
    }
    for _ in 0..2 {
        collect(&scene.agent, input(&["quick"], 5)).await;
    }
    let usage = scene.agent.call("collect_get_usage", json!({})).await;
    assert_eq!(usage["chargedThisMonth"], json!({ "collection": 6 }));
    scene.site.advance(31 * DAY);
    assert_eq!(scene.balance().await, (12, 0));

    scene.site.run(&["org", "create", "norvale", "--admin", "noor@example.com"]).await;
    let granted = scene.site.run(&["credits", "grant", "5", "--org", "norvale"]).await;
    assert_eq!(granted, "75 credits available.");
    for bad in ["0", "-5", "9223372036854775807"] {
        assert!(scene.site.try_run(&["credits", "grant", bad]).await.stderr.contains("Grant 1 to"));
    }
}

#[tokio::test]
async fn a_daily_budget_counts_one_connections_charges_and_reservations() {
    let scene = Scene::new(json!({ "daily_budget": 20 })).await;
    let spend = async |agent: &Agent, most| {
        agent.try_call("collect_search_jobs", order(agent, input(&["stuck"], most)).await).await
    };
    collect(&scene.agent, input(&["quick"], 20)).await;
    spend(&scene.agent, 17).await.unwrap();
    let estimate = json!({ "productId": "job-search", "input": input(&["quick"], 1) });
    assert_eq!(scene.agent.call("collect_estimate", estimate).await["affordable"], false);
    assert_eq!(spend(&scene.agent, 1).await.unwrap_err()["code"], "daily_budget_exceeded");
    spend(&scene.site.agent(&[]).await, 20).await.unwrap();
    scene.site.advance(DAY);
    spend(&scene.agent, 20).await.unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn racing_tasks_pass_neither_the_balance_nor_the_limit_on_tasks() {
    let scene = Scene::new(json!({ "monthly_credits": 65 })).await;
    for (most, accepted, code) in [(10, 6, "insufficient_credits"), (1, 14, "too_many_tasks")] {
        let attempt = async |_| {
            let order = order(&scene.agent, input(&["stuck"], most)).await;
            scene.agent.try_call("collect_search_jobs", order).await.err()
        };
        let refusals: Vec<Value> =
            join_all((0..16).map(attempt)).await.into_iter().flatten().collect();
        assert_eq!(refusals.len(), 16 - accepted);
        assert!(refusals.iter().all(|refusal| refusal["code"] == code));
        scene.site.run(&["credits", "grant", "100"]).await;
    }
    assert_eq!(scene.balance().await, (191, 74));
}

#[tokio::test]
async fn only_its_own_person_can_raise_a_connections_budget() {
    let scene = Scene::new(json!({ "task_budget": 5 })).await;
    let id = scene.site.database.texts("SELECT id FROM credential").await.remove(0);
    let (path, raised) = (format!("/api/budgets/{id}"), json!({ "perTask": 9, "daily": 30 }));
    let by_agent = Agent::new(scene.site.url(&path), scene.agent.secret.clone());
    assert!(by_agent.post().json(&raised).send().await.unwrap().status().is_client_error());
    let other = scene.site.signed_in(&["--user", "noor@example.com"]).await;
    assert_eq!(other.post(&path, raised.clone()).await.status(), 404);
    let owner = scene.site.signed_in(&[]).await;
    assert_eq!(owner.post(&path, json!({ "perTask": -1, "daily": 30 })).await.status(), 400);
    let refused = order(&scene.agent, input(&["quick"], 9)).await;
    let refusal = scene.agent.refusal("collect_search_jobs", refused).await;
    assert_eq!(refusal["code"], "task_budget_exceeded");

    assert_eq!(owner.post(&path, raised).await.status(), 200);
    let report = collect(&scene.agent, input(&["quick"], 9)).await;
    let task = format!("/tasks/{}", report["task"]["taskId"].as_str().unwrap());
    assert!(owner.page("/tasks").await.contains(&task));
    assert_eq!(other.get(&task).await.status(), 404);
    assert!(scene.site.stranger().page("/tasks").await.contains("No tasks yet"));
}

#[tokio::test]
async fn an_anonymous_owner_has_no_allowance() {
    let scene = Scene::new(json!({ "signup": "open" })).await;
    let usage = scene.site.stranger().post("/api/tools/collect_get_usage", json!({})).await;
    assert_eq!(usage.json::<Value>().await.unwrap()["balance"]["available"], 0);
}
