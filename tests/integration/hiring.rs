//! The hiring toolset, through a recruiter's agent.

mod access;
mod evidence;
mod invitations;
mod privacy;
mod spending;
mod upgrade;

use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::{Agent, Site};

const DESCRIPTION: &str = "Requirements\n- Python in production\n- PostgreSQL\n- Kubernetes\n\
    Nice to have\n- Kafka";
const STRONG: &str = "Backend Engineer, Quillon, Mar 2019 - Present\n\
    - Built REST APIs in Python on PostgreSQL that serve 1,200,000 requests a day\n\
    - Deployed the services on Kubernetes with a team of six people";
const WEAK: &str =
    "Pastry Chef, Tansy Bakery, Mar 2019 - Present\n- Baked bread for 300 guests a day";

const INVITE: &str = "hiring_invite_to_interview";

/// An organisation with one job, and its admin's agent.
struct Firm {
    agent: Agent,
    job: Value,
}

async fn site(mut settings: Value) -> Site {
    settings["member_rate_limit"] = json!(0);
    settings["org_rate_limit"] = json!(0);
    Site::with(settings).await
}

fn prices() -> Value {
    json!({ "monthly_org_credits": 100, "price_analysis": 2, "price_interview": 20 })
}

async fn agent_of(site: &Site, slug: &str, email: &str, flags: &[&str]) -> Agent {
    let key = site.run(&[&["key", "create", "--org", slug, "--user", email], flags].concat()).await;
    Agent::new(site.url("/api/mcp/hiring"), Some(key))
}

async fn member_of(site: &Site, slug: &str, email: &str) -> Agent {
    site.run(&["org", "member", "set", slug, email, "member"]).await;
    agent_of(site, slug, email, &[]).await
}

fn resume(name: &str, work: &str) -> String {
    let mailbox = name.to_lowercase().replace(' ', ".");
    format!("{name}\n{mailbox}@example.com\n\nExperience\n{work}")
}

impl Firm {
    async fn found(site: &Site, slug: &str) -> Self {
        let admin = format!("admin@{slug}.example.com");
        site.run(&["org", "create", slug, "--admin", &admin]).await;
        let agent = agent_of(site, slug, &admin, &[]).await;
        let job = json!({ "title": "Backend Engineer", "description": DESCRIPTION });
        Self { job: agent.call("hiring_save_job", job).await["job_id"].take(), agent }
    }

    async fn add(&self, name: &str, work: &str) -> Value {
        let given = json!({ "resume_text": resume(name, work) });
        self.agent.call("hiring_add_candidate", given).await["candidate_id"].take()
    }

    fn pair(&self, candidate: &Value) -> Value {
        json!({ "job_id": self.job, "candidate_id": candidate })
    }

    /// The arguments, with the token of a quote for them.
    async fn quoted(&self, tool: &str, mut arguments: Value) -> Value {
        let mut quote = self.agent.call(tool, arguments.clone()).await;
        arguments["confirmation_token"] = quote["confirmation_token"].take();
        arguments
    }

    async fn confirm(&self, tool: &str, arguments: Value) -> Value {
        self.agent.call(tool, self.quoted(tool, arguments).await).await
    }

    async fn analyse(&self, candidates: &[&Value]) -> Value {
        let asked = json!({ "job_id": self.job, "candidate_ids": candidates });
        self.finished(&self.confirm("hiring_analyze_resumes", asked).await).await
    }

    async fn search(&self) -> Value {
        let asked = json!({ "job_id": self.job });
        self.finished(&self.agent.call("hiring_rediscover_talent", asked).await).await
    }

    async fn finished(&self, started: &Value) -> Value {
        for _ in 0..600 {
            let handle = json!({ "handle": started["handle"] });
            let progress = self.agent.call("hiring_check_progress", handle).await;
            if progress["status"] != "running" {
                return progress;
            }
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
        panic!("{started} never ended");
    }

    async fn balance(&self) -> Value {
        self.agent.call("hiring_overview", json!({})).await["credit_balance"].take()
    }

    /// Invites a candidate, and stores one answer of theirs. Gives the report's id.
    async fn interview(&self, site: &Site, candidate: &Value, answer: &str) -> String {
        self.confirm("hiring_invite_to_interview", self.pair(candidate)).await;
        let brief = self.agent.call("hiring_candidate_brief", self.pair(candidate)).await;
        let report = brief["report_id"].as_str().unwrap();
        let insert = format!(
            "INSERT INTO interview_turn (interview_id, position, question, answer, answered_at)
             SELECT id, 0, 'What went wrong?', '{answer}', 1 FROM interview WHERE report_id = '{report}'"
        );
        site.database.execute(&insert).await;
        report.to_owned()
    }

    async fn read(&self, uri: &str) -> Value {
        self.agent.rpc("resources/read", json!({ "uri": uri })).await
    }
}
