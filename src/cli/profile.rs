//! `profile show` and `set`.

use anyhow::{Context, anyhow, ensure};
use clap::builder::BoolishValueParser;
use clap::{Args, Subcommand};
use jobwire_geo as geo;
use jobwire_protocol::{Patch, ResumeFacts, RightKind, UpdatePreferencesInput, WorkRight};
use serde_json::{Value, json};

use super::{User, output};
use crate::context::App;
use crate::profile::rights::{self, WorkRights};
use crate::profile::{self, corrections, preferences};
use crate::tracker::questions;

#[derive(Subcommand)]
pub enum Command {
    /// Print the profile and the preferences, as JSON
    Show(User),
    /// State work rights, safety settings, saved answers or corrections
    #[command(arg_required_else_help = true)]
    Set(Box<Set>),
}

#[derive(Args)]
pub struct Set {
    /// A right to work, such as US:opt:2027-06-30 or EU:eu_citizen. It replaces that country's.
    /// Kinds: citizen, permanent_resident, eu_citizen, opt, stem_opt, cpt, h1b, tn, employer_visa,
    /// open_permit, none
    #[arg(long, value_name = "COUNTRY:KIND[:LAST_DAY]", value_parser = right)]
    right: Vec<WorkRight>,
    /// Forget the rights in a country
    #[arg(long, value_name = "COUNTRY", value_parser = country)]
    remove_right: Vec<String>,
    /// Whether you need sponsorship wherever no right is stated
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    needs_sponsorship: Option<bool>,
    /// The most applications by agents in any 24 hours: 1 to 100, or none
    #[arg(long, value_name = "N", value_parser = |text: &str| setting(text, 1))]
    daily_limit: Option<Patch<i64>>,
    /// Agents skip jobs that score less: 0 to 100, or none
    #[arg(long, value_name = "N", value_parser = |text: &str| setting(text, 0))]
    min_fit_score: Option<Patch<i64>>,
    /// Save an answer to a form's question. An empty one removes it
    #[arg(long, value_name = "QUESTION=ANSWER", value_parser = pair)]
    answer: Vec<(String, String)>,
    /// Correct a fact of the resume, such as contact.phone=555-0100, experience.0.title=Cook or
    /// skills='["Rust"]'. An empty value goes back to the resume's
    #[arg(long, value_name = "FACT=VALUE", value_parser = correction)]
    correct: Vec<(String, Patch<Value>)>,
    #[command(flatten)]
    user: User,
}

impl Command {
    pub async fn run(self, app: &App) -> anyhow::Result<()> {
        match self {
            Self::Show(user) => show(app, &user.account_id(app).await?).await,
            Self::Set(set) => set.run(app).await,
        }
    }
}

async fn show(app: &App, account_id: &str) -> anyhow::Result<()> {
    let profile = profile::load(app, account_id).await?;
    let preferences = profile.seeker.preferences.clone();
    let open = questions::open(&app.db, account_id, &preferences, usize::MAX).await?;
    let mut shown = json!(profile.into_profile(open.into_iter().map(|(text, _)| text).collect()));
    shown["preferences"] = json!(preferences);
    Ok(output::line(format!("{shown:#}"))?)
}

impl Set {
    async fn run(self, app: &App) -> anyhow::Result<()> {
        const ACTION: &str = "profile set";
        let Self { right, remove_right, needs_sponsorship, correct, user, .. } = self;
        if !correct.is_empty() {
            user.change(app, ACTION, async |call| corrections::correct(call, correct).await)
                .await?;
        }
        if !right.is_empty() || !remove_right.is_empty() || needs_sponsorship.is_some() {
            let edit = |rights: &mut WorkRights| {
                let replaced = right.iter().map(|new| &new.country).chain(&remove_right);
                rights
                    .stated
                    .retain(|old| !replaced.clone().any(|country| *country == old.country));
                rights.stated.extend(right);
                rights.needs_sponsorship = needs_sponsorship.or(rights.needs_sponsorship);
            };
            user.change(app, ACTION, async |call| profile::set_rights(call, edit).await).await?;
        }
        let input = UpdatePreferencesInput {
            daily_limit: self.daily_limit.unwrap_or_default(),
            min_fit_score: self.min_fit_score.unwrap_or_default(),
            standard_answers: (!self.answer.is_empty()).then(|| self.answer.into_iter().collect()),
            ..UpdatePreferencesInput::default()
        };
        if input != UpdatePreferencesInput::default() {
            user.change(app, ACTION, async |call| preferences::update(call, input).await).await?;
        }
        Ok(output::line("Saved. `jobwire profile show` prints the profile.")?)
    }
}

fn right(text: &str) -> anyhow::Result<WorkRight> {
    let mut parts = text.splitn(3, ':').map(str::trim);
    let country = country(parts.next().unwrap_or_default())?;
    let letters = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    let named = letters(parts.next().context("give it as COUNTRY:KIND, such as US:citizen")?);
    let kind = RightKind::ALL.into_iter().find(|kind| letters(kind.as_str()) == named);
    let kinds = RightKind::ALL.map(RightKind::as_str).join(", ");
    let kind = kind.with_context(|| format!("the kind is one of: {kinds}"))?;
    let right = WorkRight { country, kind, until: parts.next().map(str::to_owned) };
    rights::check(&right).map_err(anyhow::Error::msg)?;
    Ok(right)
}

fn country(text: &str) -> anyhow::Result<String> {
    let code = if text.eq_ignore_ascii_case("EU") { Some("EU") } else { geo::country_code(text) };
    code.map(str::to_owned)
        .ok_or_else(|| anyhow!("`{text}` is no country; give a code such as US or EU"))
}

fn setting(text: &str, least: i64) -> anyhow::Result<Patch<i64>> {
    let number = text.parse().ok().filter(|number| (least..=100).contains(number));
    ensure!(number.is_some() || text == "none", "give a number from {least} to 100, or none");
    Ok(number.into())
}

fn pair(text: &str) -> anyhow::Result<(String, String)> {
    let (name, value) = text.split_once('=').context("it lacks the `=` between its two parts")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

fn correction(text: &str) -> anyhow::Result<(String, Patch<Value>)> {
    let (path, value) = pair(text)?;
    let is_json = path == "years"
        || path.ends_with(".bullets")
        || json!(ResumeFacts::default())[&path].is_array();
    let edit = match value.as_str() {
        "" => Patch::Clear,
        json if is_json => {
            Patch::Set(serde_json::from_str(json).context("give this fact as JSON")?)
        }
        _ => Patch::Set(value.into()),
    };
    Ok((path, edit))
}
