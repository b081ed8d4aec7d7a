//! `credits grant`.

use clap::Subcommand;

use super::{User, output};
use crate::context::App;
use crate::credits;
use crate::text::counted;

#[derive(Subcommand)]
pub enum Command {
    /// Add credits that do not lapse, and print the new balance
    Grant {
        #[arg(value_name = "N", allow_negative_numbers = true)]
        credits: i64,
        #[command(flatten)]
        user: User,
    },
}

impl Command {
    pub async fn run(self, app: &App) -> anyhow::Result<()> {
        let Self::Grant { credits, user } = self;
        let granting = user.change(app, "credits grant", async |call| {
            credits::grant(call, credits).await?;
            credits::balance(app, call.account_id()).await
        });
        Ok(output::line(format!("{} available.", counted(granting.await?.available, "credit")))?)
    }
}
