//! Asks a model for closer wordings of a draft's lines. It sees no name and no contact detail.

use std::collections::BTreeMap;

use jobwire_fit::Role;
use jobwire_writing::tailoring::Tailored;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::Call;
use crate::error::Result;
use crate::models::{self, Prompt, Tier};

const MOST_LINES: usize = 60;
const TASK: &str = "Reword a resume's lines where that makes them clearer, or closer to the job's \
    own terms. Keep each line's language, facts, figures and share of the credit. Add no skill, \
    number or claim. Leave out the lines that need no change.";

#[derive(Serialize)]
struct Material<'a> {
    job: &'a str,
    requirements: Vec<&'a str>,
    lines: BTreeMap<usize, &'a str>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Rewordings {
    lines: Vec<Rewording>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Rewording {
    /// The line's key.
    number: usize,
    text: String,
}

/// The draft, and the model's name if one answered.
pub async fn offer(
    call: &Call,
    mut draft: Tailored,
    job: &str,
    role: &Role,
) -> Result<(Tailored, Option<String>)> {
    let material = serde_json::to_value(Material {
        job,
        requirements: role.requirements().iter().map(|demand| &*demand.text).collect(),
        lines: draft.bullets().into_iter().take(MOST_LINES).enumerate().collect(),
    })?;
    let prompt = || Prompt { task: TASK, material };
    let Some(answer) = models::ask::<Rewordings>(call, Tier::Smart, prompt).await else {
        return Ok((draft, None));
    };
    // One offer for each line, so that a claim cannot grow by small steps.
    let offers: BTreeMap<usize, String> =
        answer.value.lines.into_iter().map(|it| (it.number, it.text)).collect();
    let checking = tokio::task::spawn_blocking(move || {
        offers.into_iter().for_each(|(number, text)| draft.reword(number, &text));
        draft
    });
    Ok((checking.await?, Some(answer.model)))
}
