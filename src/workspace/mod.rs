//! The `workspace` toolset: from a match to an offer.
//!
//! Every tool that changes something previews it first; see [`crate::context::confirm`].

mod facts;

use crate::context::Call;
use crate::error::Result;
use crate::protocol::*;

impl WorkspaceToolset for Call {
    async fn correct_profile(&self, input: CorrectProfileInput) -> Result<CorrectProfileOutput> {
        facts::correct(self, input).await
    }
}
