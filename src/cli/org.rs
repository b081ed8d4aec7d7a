//! `org create`, `list`, `set` and `member`. The operator may do all that an admin may.

use clap::Subcommand;
use clap::builder::BoolishValueParser;
use jobwire_protocol::{Actor, OrgRole, Policy, Scope};

use super::output;
use crate::context::{App, Call, Caller, LOCAL_ACCOUNT, Member};
use crate::error::{Error, Result};
use crate::orgs::{self, Organisation, members};
use crate::users;

#[derive(Subcommand)]
pub enum Command {
    /// Make an organisation
    Create {
        /// Its name in links and commands, such as acme-labs
        slug: String,
        /// Its first admin, whose account is created if it is new
        #[arg(long, value_name = "EMAIL")]
        admin: String,
        /// Its name as candidates read it. By default, the slug
        #[arg(long)]
        name: Option<String>,
    },
    /// List the organisations
    List,
    /// Change an organisation's settings
    Set {
        slug: String,
        /// Its name as candidates read it
        #[arg(long)]
        name: Option<String>,
        /// Whether AI assistants may act in it
        #[arg(long, value_name = "on|off", value_parser = BoolishValueParser::new())]
        assistants: Option<bool>,
        /// Whether its published jobs enter the seekers' catalog
        #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new())]
        approved: Option<bool>,
        /// Erase a candidate after so many days without activity; 0 is never
        #[arg(long, value_name = "DAYS")]
        retention_days: Option<i64>,
    },
    /// List, add and remove members
    #[command(subcommand)]
    Member(MemberCommand),
}

#[derive(Subcommand)]
pub enum MemberCommand {
    /// List the members and open invitations
    List { slug: String },
    /// Add a member, or change their role
    Set {
        slug: String,
        email: String,
        /// viewer, member or admin
        role: OrgRole,
    },
    /// Remove a member, and revoke their keys
    Remove { slug: String, email: String },
}

impl Command {
    pub async fn run(self, app: &App) -> anyhow::Result<()> {
        match self {
            Self::Create { slug, admin, name } => {
                let admin = users::find_or_create(app, &admin).await?;
                let admin = Caller::owner(&admin, Actor::Command, "jobwire");
                let name = name.as_deref().unwrap_or(&slug);
                let creating = async |call: Call| orgs::create(&call, &slug, name).await;
                let created = Call::record(app, &admin, "org create", None, creating).await?;
                Ok(output::line(created.slug)?)
            }
            Self::List => {
                let headings = ["SLUG", "NAME", "ASSISTANTS", "APPROVED", "RETENTION DAYS"];
                Ok(output::table(headings, orgs::all(app).await?.into_iter().map(row).collect())?)
            }
            Self::Set { slug, name, assistants, approved, retention_days } => {
                let policy = Policy { name, allows_assistants: assistants, retention_days };
                change(app, &slug, "org set", async |call| orgs::set_policy(call, policy).await)
                    .await?;
                if let Some(is_approved) = approved {
                    let approving = async |call: &Call| orgs::set_approved(call, is_approved).await;
                    change(app, &slug, "org set", approving).await?;
                }
                Ok(output::line("Saved.")?)
            }
            Self::Member(command) => command.run(app).await,
        }
    }
}

impl MemberCommand {
    async fn run(self, app: &App) -> anyhow::Result<()> {
        match self {
            Self::List { slug } => {
                let organisation = orgs::by_slug(&app.db, &slug).await?;
                let members = members::of_organisation(app, &organisation.id).await?;
                let rows = members.into_iter().map(|member| {
                    let status = if member.invited_until.is_some() { "invited" } else { "joined" };
                    [members::label(member.email), member.role.to_string(), status.to_owned()]
                });
                return Ok(output::table(["PERSON", "ROLE", "STATUS"], rows.collect())?);
            }
            Self::Set { slug, email, role } => {
                let person = users::find_or_create(app, &email).await?;
                let setting = async |call: &Call| members::appoint(call, &person, role).await;
                change(app, &slug, "org member set", setting).await?;
            }
            Self::Remove { slug, email } => {
                let unknown = || Error::not_found("That person is not a member.");
                let person = users::find(app, &email).await?.ok_or_else(unknown)?;
                let removing = async |call: &Call| members::remove(call, &person).await;
                change(app, &slug, "org member remove", removing).await?;
            }
        }
        Ok(output::line("Saved.")?)
    }
}

/// Acts in an organisation as the operator, which its activity log shows as `action`.
pub async fn change<T>(
    app: &App,
    slug: &str,
    action: &str,
    run: impl AsyncFnOnce(&Call) -> Result<T>,
) -> Result<T> {
    let Organisation { id, slug, .. } = orgs::by_slug(&app.db, slug).await?;
    let operator = Caller {
        scopes: Scope::HIRING.to_vec(),
        member: Some(Member { account_id: LOCAL_ACCOUNT.to_owned(), slug, role: OrgRole::Admin }),
        ..Caller::owner(&id, Actor::Command, "jobwire")
    };
    Call::record(app, &operator, action, None, |call| async move { run(&call).await }).await
}

/// The id of the organisation that an agent of `person` is to act in. The local user joins it first
/// if need be, so that its admins see that access, and can end it.
pub async fn for_agent_of(app: &App, slug: &str, person: &str) -> Result<String> {
    let org_id = orgs::by_slug(&app.db, slug).await?.id;
    let joined = members::of_person(app, person).await?;
    if person == LOCAL_ACCOUNT && joined.iter().all(|one| one.organisation.id != org_id) {
        let joining = async |call: &Call| members::appoint(call, person, OrgRole::Member).await;
        change(app, slug, "join", joining).await?;
    }
    Ok(org_id)
}

fn row(organisation: Organisation) -> [String; 5] {
    [
        organisation.slug,
        organisation.name,
        if organisation.allows_assistants { "on" } else { "off" }.to_owned(),
        if organisation.is_approved { "yes" } else { "no" }.to_owned(),
        organisation.retention_days.map_or_else(|| "none".to_owned(), |days| days.to_string()),
    ]
}
