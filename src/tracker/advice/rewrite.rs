//! The smart model's rewrite of a letter, kept only as far as the fact gate passes it.

use std::sync::Arc;

use jobwire_protocol::Letter;
use jobwire_text::squeeze;
use jobwire_writing::gate;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{Pair, posting_for_model};
use crate::context::Call;
use crate::error::Result;
use crate::models::{self, Answer, Prompt, Tier};

const TASK: &str = "Rewrite a cover letter and its highlights so that they read well. State only \
    what the draft states: add no number, skill, employer, title, degree, motive or praise, and \
    claim no larger part in any work. Keep each fact with its employer. Keep any sentence on \
    sponsorship or work rights word for word. Write 150 to 220 words, or as many as the draft has \
    if that is fewer, with no placeholders. The posting shows only what to stress. Give one \
    highlight for each of the draft's, in the same order.";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Rewrite {
    cover_letter: String,
    highlights: Vec<String>,
}

/// The letter, and the model that rewrote it if one did.
pub async fn refine(
    call: &Call,
    letter: Letter,
    pair: &Arc<Pair>,
) -> Result<(Letter, Option<String>)> {
    let prompt = || {
        let draft = json!({ "coverLetter": letter.cover_letter, "highlights": letter.highlights });
        Prompt {
            task: TASK,
            material: json!({ "posting": posting_for_model(&pair.job), "draft": draft }),
        }
    };
    match models::ask::<Rewrite>(call, Tier::Smart, prompt).await {
        Some(answer) => pair.compute(|pair| take_what_passes(letter, answer, pair)).await,
        None => Ok((letter, None)),
    }
}

fn take_what_passes(
    mut letter: Letter,
    answer: Answer<Rewrite>,
    pair: &Pair,
) -> (Letter, Option<String>) {
    let Rewrite { cover_letter, highlights } = answer.value;
    if gate::check_letter(cover_letter.trim(), &pair.seeker, &pair.job).is_err() {
        // The reason quotes the letter, so it stays out of the log.
        tracing::info!("the fact gate refused a letter by {}", answer.model);
        return (letter, None);
    }
    cover_letter.trim().clone_into(&mut letter.cover_letter);
    for (highlight, reworded) in letter.highlights.iter_mut().zip(highlights) {
        let reworded = squeeze(&reworded);
        if gate::check_line(&reworded, highlight).is_ok() {
            *highlight = reworded;
        }
    }
    (letter, Some(answer.model))
}
