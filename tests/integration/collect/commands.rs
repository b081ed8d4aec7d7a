use futures_util::future::join_all;

use super::*;
use crate::harness::assert_includes;

const MINUTE: i64 = 60_000;

#[tokio::test]
async fn each_bad_input_has_its_own_code_and_charges_nothing() {
    let scene = Scene::new(json!({})).await;
    let loopback = format!("http://{}/careers", scene.boards.address);
    for (pointer, value, code) in [
        ("/commandKey", json!("my-key"), "invalid_command_key"),
        ("/commandKey", json!(uuid::Uuid::new_v4().to_string()), "invalid_command_key"),
        ("/commandKey", json!(key(-16 * MINUTE)), "command_key_expired"),
        ("/commandKey", json!(key(6 * MINUTE)), "command_key_in_future"),
        ("/expectedPricingVersion", json!("p0"), "PRICE_CHANGED"),
        ("/productId", json!("people-search"), "unknown_product"),
        ("/input/boards", json!(["ftp://example.com/jobs"]), "unsupported_url"),
        ("/input/boards", json!(["https://boards.greenhouse.io"]), "unsupported_url"),
        ("/input/boards", json!([board("quick"), loopback]), "private_url"),
        ("/input/boards", json!(["Nobody Ltd"]), "unknown_company"),
        ("/input/boards", json!([]), "no_sources"),
        ("/input", json!({ "places": ["Xyzzy"] }), "unknown_place"),
        ("/input/maxResults", json!(0), "invalid_arguments"),
        ("/input/maxResults", json!(501), "task_budget_exceeded"),
    ] {
        let mut order = order(&scene.agent, input(&["quick"], 5)).await;
        *order.pointer_mut(pointer).unwrap() = value;
        let refusal = scene.agent.refusal("collect_search_jobs", order.clone()).await;
        assert_eq!(refusal["code"], code, "{refusal}");
        assert_eq!(scene.agent.refusal("collect_search_jobs", order.clone()).await, refusal);
        if pointer != "/commandKey" && code != "invalid_arguments" {
            let receipt = scene.agent.call("collect_get_command", receipt_of(&order)).await;
            assert_includes(&receipt, &json!({ "outcome": "rejected", "error": { "code": code } }));
        }
    }
    assert_eq!((scene.balance().await, scene.count("task").await), ((10_000, 0), 0));
    assert!(scene.boards.asked("").is_empty());

    let reader = scene.site.agent(&["--read-only"]).await;
    let listed = reader.rpc("tools/list", json!({})).await.to_string();
    for (tool, is_listed) in [
        ("estimate", true),
        ("search_jobs", false),
        ("cancel_task", false),
        ("seal_command", false),
    ] {
        assert_eq!(listed.contains(&format!("\"name\":\"collect_{tool}\"")), is_listed, "{tool}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn sixty_four_racing_creates_with_one_key_make_one_task() {
    let scene = Scene::new(json!({})).await;
    let order = order(&scene.agent, input(&["quick"], 10)).await;
    let replies =
        join_all((0..64).map(|_| scene.agent.call("collect_search_jobs", order.clone()))).await;
    let id = &replies[0]["task"]["taskId"];
    assert!(replies.iter().all(|reply| reply["task"]["taskId"] == *id));
    assert_eq!(replies.iter().filter(|reply| reply["replayed"] == false).count(), 1);
    ended(&scene.agent, id).await;
    assert_eq!((scene.count("task").await, scene.balance().await), (1, (9_997, 0)));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_seal_and_a_late_create_have_exactly_one_winner() {
    let scene = Scene::new(json!({})).await;
    let mut accepted = 0;
    for round in 0..16 {
        let order = order(&scene.agent, input(&["quick"], 1)).await;
        let after = |millis: u64| tokio::time::sleep(Duration::from_millis(millis));
        let creating = async {
            after(round % 4).await;
            scene.agent.try_call("collect_search_jobs", order.clone()).await
        };
        let sealing = async {
            after(round / 4).await;
            scene.agent.call("collect_seal_command", receipt_of(&order)).await
        };
        let (created, sealed) = tokio::join!(creating, sealing);
        let last = scene.agent.call("collect_get_command", receipt_of(&order)).await;
        assert_eq!(created.is_err(), sealed["outcome"] == "not_accepted_final", "{sealed}");
        match created {
            Ok(reply) => {
                assert_eq!(last, reply["command"]);
                accepted += 1;
            }
            Err(refusal) => {
                assert_eq!((&refusal["code"], last), (&json!("command_sealed"), sealed))
            }
        }
    }
    assert_eq!(scene.count("task").await, accepted);
}

#[tokio::test]
async fn a_command_in_progress_cannot_be_sealed_until_its_server_must_have_died() {
    let scene = Scene::new(json!({})).await;
    let receipt = json!({ "kind": "tasks.create", "key": key(0) });
    scene.agent.call("collect_seal_command", receipt.clone()).await;
    scene.site.database.execute("UPDATE command_receipt SET outcome = 'processing'").await;
    for (seconds, read, sealed) in
        [(0, "processing", "processing"), (61, "unknown", "not_accepted_final")]
    {
        scene.site.advance(Duration::from_secs(seconds));
        assert_eq!(scene.agent.call("collect_get_command", receipt.clone()).await["outcome"], read);
        assert_eq!(
            scene.agent.call("collect_seal_command", receipt.clone()).await["outcome"],
            sealed
        );
    }
}
