//! Quotes, tokens, charges and refunds.

use futures_util::future::join_all;

use super::*;
use crate::harness::assert_includes;

const ANALYSE: &str = "hiring_analyze_resumes";

#[tokio::test]
async fn racing_retries_return_the_first_result_and_charge_once() {
    let site = site(prices()).await;
    let firm = Firm::found(&site, "acme").await;
    let ids = [firm.add("Noor Haddad", STRONG).await, firm.add("Ines Duarte", WEAK).await];
    let asked = json!({ "job_id": firm.job, "candidate_ids": ids });
    let quote = firm.agent.call(ANALYSE, asked.clone()).await;
    assert_includes(&quote, &json!({ "status": "needs_confirmation", "cost": 4, "balance": 100 }));
    assert_eq!(
        firm.agent.call("hiring_shortlist", json!({ "job_id": firm.job })).await["total"],
        0
    );

    let (confirmed, stale) =
        (firm.quoted(ANALYSE, asked.clone()).await, firm.quoted(ANALYSE, asked.clone()).await);
    let replies = join_all((0..6).map(|_| firm.agent.call(ANALYSE, confirmed.clone()))).await;
    assert!(replies.iter().all(|reply| *reply == replies[0]));
    assert_includes(
        &firm.finished(&replies[0]).await,
        &json!({ "status": "completed", "charged": 4 }),
    );
    assert!(
        firm.agent.refusal(ANALYSE, stale).await["message"].as_str().unwrap().contains("price")
    );
    site.advance(Duration::from_mins(20));
    assert_eq!(firm.agent.call(ANALYSE, confirmed).await, replies[0]);
    assert_eq!(firm.agent.call(ANALYSE, asked).await["cost"], 0);
    assert_eq!(firm.balance().await, 96);
}

#[tokio::test]
async fn a_token_is_bound_to_its_person_its_arguments_and_fifteen_minutes() {
    let site = site(prices()).await;
    let firm = Firm::found(&site, "acme").await;
    let colleague = member_of(&site, "acme", "sam@example.com").await;
    let (noor, ines) = (firm.add("Noor Haddad", STRONG).await, firm.add("Ines Duarte", WEAK).await);
    let confirmed =
        firm.quoted(ANALYSE, json!({ "job_id": firm.job, "candidate_ids": [noor] })).await;
    let (mut other, mut invitation) = (confirmed.clone(), firm.pair(&noor));
    other["candidate_ids"] = json!([ines]);
    invitation["confirmation_token"] = confirmed["confirmation_token"].clone();
    let mut refusals = vec![
        colleague.refusal(ANALYSE, confirmed.clone()).await,
        firm.agent.refusal(ANALYSE, other).await,
        firm.agent.refusal(INVITE, invitation).await,
    ];
    site.advance(Duration::from_mins(15));
    refusals.push(firm.agent.refusal(ANALYSE, confirmed).await);
    assert!(refusals.iter().all(|one| one["code"] == "confirmation_invalid"), "{refusals:?}");
    assert_eq!(firm.balance().await, 100);
}

#[tokio::test]
async fn an_analysis_that_fails_is_refunded_and_none_starts_beyond_the_balance() {
    let site = site(json!({ "monthly_org_credits": 5, "price_analysis": 2 })).await;
    let firm = Firm::found(&site, "acme").await;
    let (noor, ines) = (firm.add("Noor Haddad", STRONG).await, firm.add("Ines Duarte", WEAK).await);
    let sam = firm.add("Sam Reyes", STRONG).await;
    let all = firm
        .quoted(ANALYSE, json!({ "job_id": firm.job, "candidate_ids": [noor, ines, sam] }))
        .await;
    assert_eq!(firm.agent.refusal(ANALYSE, all).await["code"], "insufficient_credits");
    site.database.execute("DELETE FROM candidate_resume WHERE text LIKE 'Ines%'").await;
    assert_includes(&firm.analyse(&[&noor, &ines]).await, &json!({ "charged": 2, "refunded": 2 }));
    assert_eq!(firm.balance().await, 3);
}

#[tokio::test]
async fn results_claim_a_refund_only_where_there_was_one() {
    let site = site(prices()).await;
    let firm = Firm::found(&site, "acme").await;
    let noor = firm.add("Noor Haddad", STRONG).await;
    let analysis = firm.analyse(&[&noor]).await;
    site.run(&["candidate", "erase", noor.as_str().unwrap(), "--org", "acme"]).await;
    let message = "There are results for 0 of 1 candidate. 1 had their data erased.";
    let expected =
        json!({ "status": "completed", "charged": 2, "refunded": 0, "message": message });
    assert_includes(&firm.finished(&analysis).await, &expected);
}
