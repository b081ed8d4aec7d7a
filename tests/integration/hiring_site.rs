//! An organisation's pages, and the pages that its candidates see.

mod careers;
mod interviews;
mod pages;

use serde_json::{Value, json};

use crate::harness::{Agent, Browser, RESUME, Site};

const DESCRIPTION: &str = "We pay $120,000 - $150,000 a year, and we sponsor work visas.\n\n\
    Requirements\n- Python in production\n- Experience with Erlang\n- Must be a US citizen";

/// An organisation with one job, and its admin's agent and browser.
struct Employer {
    slug: &'static str,
    agent: Agent,
    admin: Browser,
    job: String,
}

impl Employer {
    async fn new(site: &Site, slug: &'static str) -> Self {
        let email = format!("admin@{slug}.example.com");
        site.run(&["org", "create", slug, "--admin", &email]).await;
        let secret = site.run(&["key", "create", "--user", &email, "--org", slug]).await;
        let agent = Agent::new(site.url("/api/mcp/hiring"), Some(secret));
        let draft = json!({ "title": "Backend Engineer", "location": "Chicago, IL", "description": DESCRIPTION });
        let job = text(&agent.call("hiring_save_job", draft).await["job_id"]);
        Self { slug, agent, admin: site.signed_in(&["--user", &email]).await, job }
    }

    async fn save(&self, mut changes: Value) -> Value {
        changes["job_id"] = self.job.clone().into();
        self.agent.call("hiring_save_job", changes).await
    }

    /// Puts someone on the job, and gives their id.
    async fn add(&self, name: &str) -> String {
        let candidate = json!({ "name": name, "resume_text": RESUME, "job_id": self.job });
        text(&self.agent.call("hiring_add_candidate", candidate).await["candidate_id"])
    }

    async fn brief(&self, candidate: &str) -> Value {
        let which = json!({ "candidate_id": candidate, "job_id": self.job });
        self.agent.call("hiring_candidate_brief", which).await
    }

    /// Invites a candidate, and gives the path of their link.
    async fn invite(&self, candidate: &str) -> String {
        let mut order = json!({ "candidate_id": candidate, "job_id": self.job });
        let quote = self.agent.call("hiring_invite_to_interview", order.clone()).await;
        order["confirmation_token"] = quote["confirmation_token"].clone();
        path(&self.agent.call("hiring_invite_to_interview", order).await["interview_url"])
    }

    fn report_page(&self, candidate: &str) -> String {
        format!("/hiring/{}/jobs/{}/candidates/{candidate}", self.slug, self.job)
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_else(|| panic!("{value} is no string")).to_owned()
}

fn path(link: &Value) -> String {
    url::Url::parse(&text(link)).unwrap()[url::Position::BeforePath..].to_owned()
}
