//! The workspace's rule: nothing changes and nothing is spent without `confirm: true`.
//!
//! A refusal is a preview. Ask after the call's own checks, so that what it promises can happen.

use jobwire_protocol::ErrorCode;
use jobwire_text::counted;

use crate::error::{Error, Result};

/// `effect` completes the sentence "This would …", and `credits` is its cost.
pub fn require(confirmed: bool, effect: &str, credits: i64) -> Result<()> {
    if confirmed {
        return Ok(());
    }
    let cost = if credits == 0 { "nothing".to_owned() } else { counted(credits, "credit") };
    let message = format!("Nothing was changed. This would {effect}, and cost {cost}.");
    let error = Error::new(ErrorCode::ConfirmationRequired, message).with_field("confirm");
    Err(error.advising_agents("If the user wants that, call again with confirm: true."))
}
