//! `model set`, `show`, `check` and `remove`: a user's own model.

use std::io::{self, IsTerminal};

use clap::Subcommand;
use jobwire_text::join_and;
use url::Url;

use super::{User, output};
use crate::context::App;
use crate::models::own::{self, OwnModel};
use crate::models::{self, Provider};

#[derive(Subcommand)]
pub enum Command {
    /// Give an account its own model. The API key is read from standard input
    Set {
        /// `openai` is any server that speaks its API
        provider: Provider,
        /// Reads resumes and judges fit
        fast: String,
        /// Writes letters. By default, the fast model
        smart: Option<String>,
        /// The API's address, which must be public. By default, the provider's own
        #[arg(long)]
        url: Option<Url>,
        #[command(flatten)]
        user: User,
    },
    /// Show an account's own model, without its key
    Show(User),
    /// Ask the models that serve an account one short question each
    Check(User),
    /// Forget an account's own model and its key
    Remove(User),
}

impl Command {
    pub async fn run(self, app: &App) -> anyhow::Result<()> {
        let said = match self {
            Self::Set { provider, fast, smart, url, user } => {
                if io::stdin().is_terminal() {
                    eprint!("API key (empty for none): ");
                }
                let key = io::stdin().lines().next().transpose()?;
                let choice = OwnModel { provider, url, fast_model: fast, smart_model: smart };
                let set = async |call: &_| own::set(call, choice, key.as_deref()).await;
                user.change(app, "model set", set).await?;
                "Saved. Try it with `jobwire model check`.".to_owned()
            }
            Self::Show(user) => match own::describe(app, &user.account_id(app).await?).await? {
                Some(choice) => serde_json::to_string(&choice)?,
                None => "This account has no model of its own.".to_owned(),
            },
            Self::Check(user) => {
                let models = user.change(app, "model check", models::check).await?;
                format!("{} answered.", join_and(&models))
            }
            Self::Remove(user) => {
                user.change(app, "model remove", own::remove).await?;
                "Removed.".to_owned()
            }
        };
        Ok(output::line(said)?)
    }
}
