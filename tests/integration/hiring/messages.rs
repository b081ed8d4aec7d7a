//! Writing to candidates, and the calls that they book.

use futures_util::future::join_all;
use tokio::sync::mpsc::UnboundedReceiver;

use super::invitations::mailing_site;
use super::*;
use crate::harness::assert_includes;

/// What the mail server is sent, until `mails` more have ended.
async fn received(lines: &mut UnboundedReceiver<String>, mails: usize) -> String {
    let mut all = String::new();
    while all.matches("\n.\n").count() < mails {
        let line = tokio::time::timeout(Duration::from_secs(60), lines.recv()).await;
        all += &(line.expect("another mail").unwrap() + "\n");
    }
    all.replace("=\n", "")
}

#[tokio::test]
async fn a_rejection_is_mailed_once_and_one_that_fails_changes_nothing() {
    let (site, mut lines) = mailing_site().await;
    let firm = Firm::found(&site, "acme").await;
    let (noor, ines) =
        (firm.place("Noor Haddad", WEAK).await, firm.place("Ines Duarte", WEAK).await);
    let tom =
        firm.on_job("hiring_add_candidate", json!({ "name": "Tom Ek" })).await["candidate_id"]
            .take();
    let order = json!({ "job_id": firm.job, "candidate_ids": [noor, ines, tom], "template": "rejection", "stage": "screen", "decision": "not_progressing" });
    let quote = firm.agent.call(MESSAGE, order.clone()).await;
    assert_eq!(
        each(&quote["letters"], "to"),
        json!(["ines.duarte@example.com", "noor.haddad@example.com"])
    );
    assert!(quote["letters"][1]["text"].as_str().unwrap().starts_with("Dear Noor Haddad,"));
    assert_eq!(quote["warnings"][0], "Tom Ek has no email address, and is left out.");
    let confirmed =
        with(order.clone(), json!({ "confirmation_token": quote["confirmation_token"] }));
    let altered = with(confirmed.clone(), json!({ "text": "Something else." }));
    assert_eq!(firm.agent.refusal(MESSAGE, altered).await["code"], "confirmation_invalid");
    let rival = firm.quoted(MESSAGE, order).await;
    site.advance(Duration::from_secs(1));

    for reply in join_all((0..3).map(|_| firm.agent.call(MESSAGE, confirmed.clone()))).await {
        assert_eq!(each(&reply["letters"], "delivery"), json!(["failed", "sent"]));
        assert!(!reply.to_string().contains('@'), "{reply}");
    }
    assert_eq!(firm.agent.refusal(MESSAGE, rival).await["code"], "confirmation_invalid");
    let sent = Vec::from_iter(std::iter::from_fn(|| lines.try_recv().ok()));
    for part in ["RCPT TO:<noor.haddad@example.com>", "Reply-To: admin@acme.example.com"] {
        assert_eq!(sent.iter().filter(|line| line.contains(part)).count(), 1, "{sent:?}");
    }
    let told = json!({ "stage": "screen", "decision": "not_progressing", "awaits_message": false, "messages": [{ "delivery": "sent", "written_by": "admin" }] });
    assert_includes(&firm.brief(&noor).await, &told);
    assert_includes(
        &firm.brief(&ines).await,
        &json!({ "stage": "applied", "decision": null, "messages": [{ "delivery": "failed" }] }),
    );
}

#[tokio::test]
async fn a_message_that_was_interrupted_is_not_sent_again() {
    let (site, mut lines) = mailing_site().await;
    let firm = Firm::found(&site, "acme").await;
    let noor = firm.place("Noor Haddad", WEAK).await;
    let order = json!({ "job_id": firm.job, "candidate_ids": [noor], "template": "update" });
    let confirmed = firm.quoted(MESSAGE, order).await;
    firm.agent.call(MESSAGE, confirmed.clone()).await;
    received(&mut lines, 1).await;
    site.database.execute("UPDATE candidate_message SET delivery = 'sending', tried_at = 1").await;
    let again = "INSERT INTO work (kind, subject, due_at) SELECT 'hiring_messages', org_id || ' ' || batch_id, 0
        FROM candidate_message JOIN report r ON r.id = report_id WHERE TRUE
        ON CONFLICT (kind, subject) DO UPDATE SET requests = work.requests + 1";
    site.database.execute(again).await;
    assert_eq!(firm.agent.call(MESSAGE, confirmed).await["letters"][0]["delivery"], "unknown");
    assert!(std::iter::from_fn(|| lines.try_recv().ok()).all(|line| !line.contains("RCPT")));
}

#[tokio::test]
async fn without_a_mail_server_a_message_is_only_recorded_as_sent_by_hand() {
    let site = site(json!({})).await;
    let firm = Firm::found(&site, "acme").await;
    let noor = firm.place("Noor Haddad", WEAK).await;
    firm.on_job(UPDATE, json!({ "candidate_ids": [noor], "decision": "not_progressing" })).await;
    let own = |text: &str| json!({ "job_id": firm.job, "save_as": "Rejection", "subject": "{job}", "text": text });
    assert!(
        refused(&firm.agent, MESSAGE, own("Hi {nickname}"))
            .await
            .contains("{nickname} stands for nothing")
    );
    let kept = firm.agent.call(MESSAGE, own("Sorry, {first_name}.")).await;
    assert_eq!(each(&kept["templates"], "name"), json!(["call", "offer", "rejection", "update"]));
    let order = json!({ "job_id": firm.job, "candidate_ids": [noor], "template": "rejection" });
    assert_eq!(
        firm.agent.refusal(MESSAGE, firm.quoted(MESSAGE, order.clone()).await).await["code"],
        "mail_failed"
    );
    let untold = async || {
        firm.agent.call("hiring_overview", json!({})).await["awaiting_message"]["total"].take()
    };
    assert_eq!(untold().await, 1);
    firm.confirm(MESSAGE, with(order, json!({ "by_hand": true }))).await;
    assert_eq!(untold().await, 0);
    let record =
        json!([{ "subject": "Backend Engineer", "text": "Sorry, Noor.", "delivery": "by_hand" }]);
    assert_includes(&firm.brief(&noor).await["messages"], &record);
}

#[tokio::test]
async fn a_time_goes_to_one_candidate_and_both_sides_get_its_invitation() {
    let (site, mut lines) = mailing_site().await;
    let firm = Firm::found(&site, "acme").await;
    let both = [firm.place("Noor Haddad", STRONG).await, firm.place("Tom Ek", STRONG).await];
    let offer = |slots: Value| json!({ "job_id": firm.job, "candidate_ids": both, "template": "call", "slots": slots, "place": "Room 2; ask, at the desk" });
    assert!(
        refused(&firm.agent, MESSAGE, offer(json!(["2020-01-01T09:00:00Z"])))
            .await
            .contains("has passed")
    );
    let (nine, overlapping, ten) =
        ("2097-03-04T09:00:00Z", "2097-03-04T09:15:00Z", "2097-03-04T10:00:00Z");
    firm.confirm(MESSAGE, offer(json!(["2097-03-04T10:00:00+01:00", overlapping, ten]))).await;
    let mails = received(&mut lines, 2).await;
    let links = regex::Regex::new(r"/call/\w+").unwrap();
    let links = Vec::from_iter(links.find_iter(&mails).map(|link| link.as_str()));
    let browser = site.stranger();
    let book = async |who: usize, slot: &str| {
        browser
            .post(&format!("/api{}", links[who]), json!({ "slot": slot }))
            .await
            .status()
            .as_u16()
    };

    assert_eq!((book(0, nine).await, book(0, nine).await), (200, 200));
    let invitations = received(&mut lines, 2).await;
    for (part, count) in [
        ("method=REQUEST", 2),
        ("DTSTART:20970304T090000Z", 2),
        ("DTEND:20970304T093000Z", 2),
        (r"LOCATION:Room 2\; ask\, at the desk", 2),
        ("RCPT TO:<admin@acme", 1),
        ("RCPT TO:<noor", 1),
    ] {
        assert_eq!(invitations.matches(part).count(), count, "{part}: {invitations}");
    }
    assert_eq!(firm.brief(&both[0]).await["messages"][0]["call_at"], nine);
    let page = browser.page(links[1]).await;
    assert!(page.contains(ten) && !page.contains(overlapping));
    assert_eq!((book(1, overlapping).await, book(1, "2097-03-05T09:00:00Z").await), (400, 400));
    assert_eq!(book(0, ten).await, 200);
    assert_eq!(received(&mut lines, 2).await.matches("SEQUENCE:1").count(), 2);
    let again = firm.agent.call(MESSAGE, offer(json!([nine]))).await["warnings"].to_string();
    assert!(again.contains("Noor Haddad has a call on"), "{again}");
    firm.on_job(UPDATE, json!({ "candidate_ids": [both[1]], "decision": "not_progressing" })).await;
    assert_eq!(book(1, nine).await, 400);
    let update = json!({ "job_id": firm.job, "candidate_ids": both, "template": "update" });
    assert_eq!(firm.agent.call(MESSAGE, update).await["letters"].as_array().unwrap().len(), 1);
    firm.on_job(UPDATE, json!({ "candidate_ids": [both[0]], "decision": "hired" })).await;
    let back = with(offer(json!([nine])), json!({ "stage": "screen" }));
    assert!(refused(&firm.agent, MESSAGE, back).await.contains("recorded as hired"));
}
