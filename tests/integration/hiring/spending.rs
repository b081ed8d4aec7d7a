//! Quotes, tokens, charges and refunds.

use futures_util::future::join_all;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;
use tokio::sync::mpsc;

use super::*;
use crate::harness::{assert_includes, http};

const ANALYSE: &str = "hiring_analyze_resumes";
const INVITE: &str = "hiring_invite_to_interview";

fn prices() -> Value {
    json!({ "monthly_org_credits": 100, "price_analysis": 2, "price_interview": 20 })
}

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
async fn without_mail_the_quote_warns_and_a_retry_gives_the_same_link() {
    let site = site(prices()).await;
    let firm = Firm::found(&site, "acme").await;
    let pair = firm.pair(&firm.add("Noor Haddad", STRONG).await);
    assert!(
        firm.agent.call(INVITE, pair.clone()).await["warnings"]
            .to_string()
            .contains("cannot reach")
    );
    let confirmed = firm.quoted(INVITE, pair.clone()).await;
    let replies = join_all((0..4).map(|_| firm.agent.call(INVITE, confirmed.clone()))).await;
    assert!(
        replies.iter().all(|reply| *reply == replies[0] && reply["delivery"] == "no_public_url")
    );
    let token =
        replies[0]["interview_url"].as_str().unwrap().strip_prefix(&site.url("/interview/"));
    assert_ne!(site.database.texts("SELECT token_hash FROM interview").await, [token.unwrap()]);
    assert_eq!(firm.balance().await, 80);
    site.database.execute("UPDATE interview SET consented_at = 1").await;
    assert!(
        firm.agent.refusal(INVITE, pair.clone()).await["message"].to_string().contains("already")
    );
    site.advance(Duration::from_hours(14 * 24));
    assert_ne!(firm.confirm(INVITE, pair).await["interview_url"], replies[0]["interview_url"]);
}

#[tokio::test]
async fn inviting_again_replaces_an_unused_link_and_its_quote_says_what_stands_against_it() {
    let site = site(prices()).await;
    let firm = Firm::found(&site, "acme").await;
    let noor = firm.add("Noor Haddad", STRONG).await;
    let stale = firm.quoted(INVITE, firm.pair(&noor)).await;
    site.advance(Duration::from_secs(1));
    let first = firm.confirm(INVITE, firm.pair(&noor)).await;
    assert_eq!(firm.agent.refusal(INVITE, stale).await["code"], "confirmation_invalid");

    let decision = json!({ "candidate_id": noor, "decision": "not_progressing" });
    firm.agent.call("hiring_record_decision", decision).await;
    firm.agent.call("hiring_save_job", json!({ "job_id": firm.job, "status": "closed" })).await;
    let warnings = firm.agent.call(INVITE, firm.pair(&noor)).await["warnings"].to_string();
    for part in ["invited already", "not progressing", "job is closed"] {
        assert!(warnings.contains(part), "{warnings}");
    }
    let second = firm.confirm(INVITE, firm.pair(&noor)).await;
    for (reply, status) in [(first, 404), (second, 200)] {
        let page = http().get(reply["interview_url"].as_str().unwrap()).send().await.unwrap();
        assert_eq!(page.status(), status);
    }
    assert_eq!(firm.balance().await, 80);
}

/// A mail server that knows no Ines. Gives its address, and each line that it is sent.
async fn mail_server() -> (String, mpsc::UnboundedReceiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (url, (sender, lines)) =
        (format!("smtp://{}", listener.local_addr().unwrap()), mpsc::unbounded_channel());
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let (input, mut output) = stream.into_split();
            let (mut input, mut in_body) = (BufReader::new(input).lines(), false);
            _ = output.write_all(b"220 ready\r\n").await;
            while let Ok(Some(line)) = input.next_line().await {
                let reply = match line.as_str() {
                    line if in_body && line != "." => "",
                    "DATA" => "354 go on\r\n",
                    line if line.contains("ines") => "550 no such mailbox\r\n",
                    _ => "250 ok\r\n",
                };
                in_body = line == "DATA" || reply.is_empty();
                _ = sender.send(line);
                _ = output.write_all(reply.as_bytes()).await;
            }
        }
    });
    (url, lines)
}

#[tokio::test]
async fn an_invitation_is_mailed_once_and_one_that_bounces_costs_nothing() {
    let ((smtp, mut lines), mut settings) = (mail_server().await, prices());
    settings["smtp_url"] = json!(smtp);
    settings["mail_from"] = json!("jobs@example.com");
    settings["public_url"] = json!("https://jobs.example.com");
    let site = site(settings).await;
    let firm = Firm::found(&site, "acme").await;
    let confirmed = firm.quoted(INVITE, firm.pair(&firm.add("Noor Haddad", STRONG).await)).await;
    for _ in 0..2 {
        let reply = firm.agent.call(INVITE, confirmed.clone()).await;
        assert_includes(&reply, &json!({ "delivery": "sent", "interview_url": null }));
    }
    let sent: Vec<String> = std::iter::from_fn(|| lines.try_recv().ok()).collect();
    for part in ["RCPT TO:<noor.haddad@example.com>", "https://jobs.example.com/interview/"] {
        assert_eq!(sent.iter().filter(|line| line.contains(part)).count(), 1, "{sent:?}");
    }
    let pair = firm.pair(&firm.add("Ines Duarte", WEAK).await);
    let bounced = firm.agent.refusal(INVITE, firm.quoted(INVITE, pair.clone()).await).await;
    assert!(bounced["message"].as_str().unwrap().contains("nothing was charged"));
    assert_eq!(firm.agent.call("hiring_candidate_brief", pair).await["interview"], Value::Null);
    assert_eq!(firm.balance().await, 80);
}
