//! What looks like a contact detail, and is no candidate's: all that the organisation wrote in a
//! job, and a link that a colleague put in a note.

use std::collections::{BTreeSet, HashSet};

use jobwire_protocol::ResumeFacts;
use jobwire_text as text;
use jobwire_text::contacts as links;

use super::details::{self, Detail, Kind};
use crate::context::Call;
use crate::error::Result;
use crate::store::{Json, sql};

/// A shorter part of a name is in too many hosts by chance.
const SHORTEST_NAME: usize = 4;

/// What was written of the jobs and candidates that one reply is about.
pub struct Sources {
    published: Vec<String>,
    notes: Vec<String>,
    names: Vec<String>,
    resumes: Vec<(Json<ResumeFacts>, String)>,
    answers: Vec<String>,
}

#[derive(Default)]
pub struct Exempt(HashSet<String>);

impl Sources {
    pub async fn load(call: &Call, ids: &BTreeSet<String>) -> Result<Self> {
        let (db, org_id) = (&call.app.db, call.account_id());
        let among = "IN (SELECT value FROM json_each($2))";
        let of_candidates = |select: &str, joins: &str| {
            let text = format!(
                "SELECT {select} FROM candidate c {joins} WHERE c.org_id = $1 AND c.id {among}"
            );
            sql!(text, org_id, Json(ids))
        };
        let published = format!(
            "SELECT title || '\n' || company || '\n' || location || '\n' || description
             FROM hiring_job WHERE org_id = $1 AND id {among}
             UNION ALL SELECT name FROM organisation WHERE id = $1"
        );
        let resumes = "JOIN candidate_resume ON candidate_id = c.id";
        let reports = "JOIN report r ON r.candidate_id = c.id";
        let notes = format!("{reports} JOIN decision ON report_id = r.id AND note IS NOT NULL");
        let answers = format!(
            "{reports} JOIN interview i ON report_id = r.id
             JOIN interview_turn ON interview_id = i.id AND answer IS NOT NULL"
        );
        Ok(Self {
            published: sql!(published, org_id, Json(ids)).column(db).await?,
            notes: of_candidates("note", &notes).column(db).await?,
            names: of_candidates("name", "").column(db).await?,
            resumes: of_candidates("facts, text", resumes).all(db).await?,
            answers: of_candidates("answer", &answers).column(db).await?,
        })
    }

    /// The links in notes, but for those on a site that a candidate gave or that bears their name.
    fn colleagues_links(&self) -> HashSet<String> {
        let resumes =
            self.resumes.iter().flat_map(|(facts, text)| facts.0.links.iter().chain([text]));
        let given: HashSet<String> =
            plain_links(resumes.chain(&self.answers)).map(|link| links::host(&link)).collect();
        let mut names: Vec<String> = self.names.iter().flat_map(|name| text::words(name)).collect();
        names.retain(|name| name.len() >= SHORTEST_NAME);
        let is_personal =
            |host: String| given.contains(&host) || names.iter().any(|name| host.contains(name));
        plain_links(&self.notes).filter(|link| !is_personal(links::host(link))).collect()
    }
}

impl From<Sources> for Exempt {
    fn from(sources: Sources) -> Self {
        let mut exempt = sources.colleagues_links();
        // In lower case too, as a job's Lumen.ai is a resume's lumen.ai.
        for text in sources.published.iter().flat_map(|text| [text.clone(), text.to_lowercase()]) {
            exempt.extend(details::find(&text).iter().map(|detail| links::normal(detail.text)));
        }
        Self(exempt)
    }
}

impl Exempt {
    pub fn covers(&self, detail: &Detail) -> bool {
        self.0.contains(&links::normal(detail.text))
    }
}

/// Those that lead to no person's profile.
fn plain_links<'a>(texts: impl IntoIterator<Item = &'a String>) -> impl Iterator<Item = String> {
    let found = texts.into_iter().flat_map(|text| details::find(text));
    found.filter(|detail| detail.kind == Kind::Link).map(|detail| links::normal(detail.text))
}
