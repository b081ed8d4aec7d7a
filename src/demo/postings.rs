//! The demo's postings, dated from today. A fictional agency publishes each one, so its apply link
//! leads to a form that works.

use std::collections::BTreeMap;

use jobwire_postings::posting::Posting;
use jobwire_protocol::{ActivityKind, JobDraft, ScreeningQuestion};
use jobwire_text::words;
use serde::Deserialize;

use crate::activity::Change;
use crate::catalog;
use crate::clock::HOUR;
use crate::context::{App, Call, Caller};
use crate::error::Result;
use crate::hiring::{careers, jobs};
use crate::orgs::{self, Organisation};

const HOURS_APART: i64 = 11;

#[derive(Deserialize)]
struct Parts {
    /// Newest first: employer, role, title, location, pay and terms.
    postings: Vec<[String; 6]>,
    questions: Vec<ScreeningQuestion>,
    /// Each one's name and introduction.
    employers: BTreeMap<String, [String; 2]>,
    roles: BTreeMap<String, String>,
    terms: BTreeMap<String, String>,
}

/// `person` becomes the agency's admin, and can watch applications arrive.
pub async fn fill(app: &App, person: &Caller) -> anyhow::Result<()> {
    let parts: Parts = toml::from_str(include_str!("postings.toml"))?;
    let creating = async |call: Call| orgs::create(&call, "waypoint", "Waypoint Talent").await;
    let agency = Call::record(app, person, "demo", None, creating).await?;
    let admin = orgs::bind(app, person, &agency.id).await?;
    let publishing = |call| publish(call, &agency, &parts);
    let postings = Call::record(app, &admin, "demo", None, publishing).await?;
    catalog::save(app, None, postings, app.now()).await?;
    Ok(())
}

/// Gives the postings as an import would, under ids that are the same on every run: the tools'
/// examples name one.
async fn publish(call: Call, agency: &Organisation, parts: &Parts) -> Result<Vec<Posting>> {
    let (mut tx, mut postings) = (call.begin().await?, Vec::new());
    for (row, number) in parts.postings.iter().zip(1..) {
        let posted_at = call.app.now() - number * HOURS_APART * HOUR;
        let job = jobs::store(&mut tx, &agency.id, parts.draft(row), posted_at).await?;
        postings.push(Posting {
            origin: format!("import:{}", words(&job.company).join("-")),
            external_id: number.to_string(),
            ..careers::posting(&call.app, agency, &job)
        });
    }
    call.commit(tx, Change::new(ActivityKind::Hiring, "Published the demo's jobs")).await?;
    Ok(postings)
}

impl Parts {
    fn draft(&self, [employer, role, title, location, pay, term]: &[String; 6]) -> JobDraft {
        let [company, introduction] = &self.employers[employer];
        let paragraphs = [introduction, &self.roles[role], pay, &self.terms[term]];
        JobDraft {
            title: Some(title.clone()),
            company: Some(company.clone()),
            location: Some(location.clone()),
            description: Some(paragraphs.map(|text| text.trim()).join("\n\n")),
            questions: Some(self.questions.clone()),
            published: Some(true),
            ..JobDraft::default()
        }
    }
}
