//! A model's follow-up question. The model sees one question and its answer, and what it writes
//! reaches the candidate only if it passes [`is_fit_to_ask`].

use jobwire_fit::addresses_a_model;
use jobwire_text::squeeze;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::questions::is_off_limits;
use crate::context::Call;
use crate::models::{self, Prompt, Tier};

/// In one interview.
pub const MOST_FOLLOW_UPS: usize = 3;
const LONGEST_QUESTION: usize = 300;

const TASK: &str = "You help to run a written job interview. If the candidate's answer makes a \
    claim about their work that lacks what they did themselves, how, or with what result, ask one \
    short, neutral follow-up question about that claim, in the language of the answer. Ask only \
    about work: never about age, family, health, origin, beliefs, pay or work rights. Give no \
    opinion and promise nothing. If the answer is complete, leave both fields empty.";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FollowUp {
    /// The words of the answer that the question is about, copied exactly.
    claim: String,
    /// One question, ending in a question mark.
    question: String,
}

pub enum Outcome {
    Question(String),
    NothingToAsk,
    ModelFailed,
}

pub async fn ask(call: &Call, title: &str, question: &str, answer: &str) -> Outcome {
    if answer.lines().any(addresses_a_model) {
        return Outcome::NothingToAsk;
    }
    let material = json!({ "job": title, "question": question, "answer": answer });
    let reply = models::ask::<FollowUp>(call, Tier::Fast, || Prompt { task: TASK, material }).await;
    let Some(reply) = reply else { return Outcome::ModelFailed };
    let (claim, question) = (squeeze(&reply.value.claim), squeeze(&reply.value.question));
    let is_grounded = !claim.is_empty() && squeeze(answer).contains(&claim);
    match is_grounded && is_fit_to_ask(&question) {
        true => Outcome::Question(question),
        false => Outcome::NothingToAsk,
    }
}

fn is_fit_to_ask(question: &str) -> bool {
    question.ends_with(['?', '？'])
        && question.chars().count() <= LONGEST_QUESTION
        && !["://", "www.", "@"].iter().any(|sign| question.contains(sign))
        && !is_off_limits(question)
}
