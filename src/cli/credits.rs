//! `credits grant`.

use clap::Subcommand;
use jobwire_text::counted;

use super::{User, org, output};
use crate::context::{App, Call};
use crate::credits;

#[derive(Subcommand)]
pub enum Command {
    /// Add credits that do not lapse, and print the new balance
    Grant {
        #[arg(value_name = "N", allow_negative_numbers = true)]
        credits: i64,
        /// Grant them to this organisation
        #[arg(long, value_name = "SLUG", conflicts_with = "user")]
        org: Option<String>,
        #[command(flatten)]
        user: User,
    },
}

impl Command {
    pub async fn run(self, app: &App) -> anyhow::Result<()> {
        let Self::Grant { credits, org, user } = self;
        let granting = async |call: &Call| {
            credits::grant(call, credits).await?;
            credits::balance(app, call.account_id()).await
        };
        let balance = match org {
            Some(slug) => org::change(app, &slug, "credits grant", granting).await?,
            None => user.change(app, "credits grant", granting).await?,
        };
        Ok(output::line(format!("{} available.", counted(balance.available, "credit")))?)
    }
}
