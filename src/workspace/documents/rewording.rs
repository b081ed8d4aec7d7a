//! Asks a model for closer wordings of a draft's lines. It sees no name and no contact detail.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::Call;
use crate::fit::Role;
use crate::models::{self, Prompt, Tier};
use crate::writing::tailoring::Tailored;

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

/// Gives the model's name, if one answered.
pub async fn offer(call: &Call, draft: &mut Tailored, job: &str, role: &Role) -> Option<String> {
    let material = serde_json::to_value(Material {
        job,
        requirements: role.requirements().iter().map(|demand| &*demand.text).collect(),
        lines: draft.bullets().into_iter().take(MOST_LINES).enumerate().collect(),
    });
    let material = material.ok()?;
    let answer =
        models::ask::<Rewordings>(call, Tier::Smart, || Prompt { task: TASK, material }).await?;
    // One offer for each line, so that a claim cannot grow by small steps.
    let offers: BTreeMap<usize, String> =
        answer.value.lines.into_iter().map(|it| (it.number, it.text)).collect();
    for (number, text) in offers {
        draft.reword(number, &text);
    }
    Some(answer.model)
}
