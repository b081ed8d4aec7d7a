//! Organisations: who belongs to one, in what role, and whether their assistants may act in it.
//!
//! An organisation has an account of its own. A caller who is [bound](bind) to it acts on that
//! account, so its lock, its credits and its activity log work as a person's do.

mod access;
pub mod limits;
pub mod members;

pub use access::{bind, require, scopes_of};
use jobwire_protocol::{ActivityKind, OrgRole, Policy};
use jobwire_text as text;

use crate::activity::Change;
use crate::clock::Millis;
use crate::context::{App, Call};
use crate::error::{Error, Result};
use crate::store::{Db, Executor, Tx, sql};
use crate::{crypto, worker};

/// The work that brings the seekers' catalog in step with an organisation's published jobs.
pub const LISTING: &str = "list_published_jobs";

const LONGEST_SLUG: usize = 40;
const LONGEST_NAME: usize = 120;
const LONGEST_RETENTION_DAYS: i64 = 3650;

#[derive(Debug, Clone, sqlx::FromRow)]
pub struct Organisation {
    pub id: String,
    pub slug: String,
    pub name: String,
    pub allows_assistants: bool,
    /// By the operator: its published jobs may enter the seekers' catalog.
    pub is_approved: bool,
    /// A candidate is erased after so many days without activity.
    pub retention_days: Option<i64>,
}

/// Makes an organisation with the caller as its admin.
pub async fn create(call: &Call, slug: &str, name: &str) -> Result<Organisation> {
    let (id, slug, name) = (crypto::new_id(), valid_slug(slug)?, valid_name(name)?);
    let mut tx = call.begin().await?;
    let text = "INSERT INTO account (id, created_at) VALUES ($1, $2)";
    sql!(text, &id, call.app.now()).execute(&mut tx).await?;
    let text = "INSERT INTO organisation (id, slug, name) VALUES ($1, $2, $3)
        ON CONFLICT DO NOTHING RETURNING *";
    let created = sql!(text, &id, &slug, name).optional(&mut tx).await?;
    let taken = || Error::invalid(format!("“{slug}” is taken. Choose another.")).with_field("slug");
    let organisation = created.ok_or_else(taken)?;
    members::put(&mut tx, &id, call.account_id(), OrgRole::Admin).await?;
    let change =
        Change::new(ActivityKind::Organisation, format!("Created the organisation {slug}"));
    call.commit(tx, change.on(&id)).await?;
    Ok(organisation)
}

pub async fn load<'a>(on: impl Into<Executor<'a>>, id: &str) -> Result<Organisation> {
    let found = sql!("SELECT * FROM organisation WHERE id = $1", id).optional(on).await?;
    found.ok_or_else(|| Error::not_found("There is no such organisation."))
}

pub async fn by_slug(db: &Db, slug: &str) -> Result<Organisation> {
    let query = sql!("SELECT * FROM organisation WHERE slug = $1", slug.trim().to_lowercase());
    let missing = || format!("There is no organisation `{}`.", text::clip(slug, LONGEST_SLUG));
    query.optional(db).await?.ok_or_else(|| Error::not_found(missing()))
}

pub async fn all(app: &App) -> Result<Vec<Organisation>> {
    sql!("SELECT * FROM organisation ORDER BY slug").all(&app.db).await
}

pub async fn set_policy(call: &Call, policy: Policy) -> Result<()> {
    require(call, OrgRole::Admin)?;
    let name = policy.name.as_deref().map(valid_name).transpose()?;
    if policy.retention_days.is_some_and(|days| !(0..=LONGEST_RETENTION_DAYS).contains(&days)) {
        let message = format!("Keep candidates 1 to {LONGEST_RETENTION_DAYS} days; 0 is no limit.");
        return Err(Error::invalid(message).with_field("retention_days"));
    }
    let changes = [
        name.as_ref().map(|name| format!("Named it {name}")),
        (policy.allows_assistants)
            .map(|is_on| format!("Turned assistants {}", if is_on { "on" } else { "off" })),
        policy.retention_days.map(|days| match days {
            0 => "Set no retention period".to_owned(),
            days => format!("Set the retention period to {}", text::counted(days, "day")),
        }),
    ];
    let changes: Vec<String> = changes.into_iter().flatten().collect();
    if changes.is_empty() {
        return Ok(());
    }
    let mut tx = call.begin().await?;
    if let Some(name) = &name {
        rename_on_jobs(&mut tx, call.account_id(), name, call.app.now()).await?;
    }
    sql!(
        "UPDATE organisation SET name = coalesce($2, name),
             allows_assistants = coalesce($3, allows_assistants),
             retention_days = nullif(coalesce($4, retention_days), 0)
         WHERE id = $1",
        call.account_id(),
        name,
        policy.allows_assistants,
        policy.retention_days,
    )
    .execute(&mut tx)
    .await?;
    call.commit(tx, Change::new(ActivityKind::Organisation, changes.join(". "))).await
}

/// Before the organisation itself is renamed. A job for another company keeps that one's name.
async fn rename_on_jobs(tx: &mut Tx, org_id: &str, name: &str, now: Millis) -> Result<()> {
    let text = "UPDATE hiring_job SET company = $2
        WHERE org_id = $1 AND company = (SELECT name FROM organisation WHERE id = $1)";
    sql!(text, org_id, name).execute(&mut *tx).await?;
    relist(tx, org_id, now).await
}

/// The operator's decision, never an admin's: the door must have established that. The call is on
/// the organisation's account.
pub async fn set_approved(call: &Call, is_approved: bool) -> Result<()> {
    let mut tx = call.begin().await?;
    let text = "UPDATE organisation SET is_approved = $2 WHERE id = $1";
    sql!(text, call.account_id(), is_approved).execute(&mut tx).await?;
    relist(&mut tx, call.account_id(), call.app.now()).await?;
    let summary = if is_approved { "Approved for the catalog" } else { "Withdrew the approval" };
    call.commit(tx, Change::new(ActivityKind::Organisation, summary)).await
}

/// Part of any change to what an organisation publishes, or may publish.
pub async fn relist(tx: &mut Tx, org_id: &str, now: Millis) -> Result<()> {
    worker::schedule(tx, LISTING, org_id, now).await
}

fn valid_slug(given: &str) -> Result<String> {
    let slug = given.trim().to_lowercase();
    let is_word = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_alphanumeric());
    if slug.len() <= LONGEST_SLUG && slug.split('-').all(is_word) {
        return Ok(slug);
    }
    let message =
        format!("A short name has up to {LONGEST_SLUG} letters, digits and hyphens: acme-labs.");
    Err(Error::invalid(message).with_field("slug"))
}

fn valid_name(given: &str) -> Result<String> {
    let name = text::squeeze(given);
    if (1..=LONGEST_NAME).contains(&name.chars().count()) {
        return Ok(name);
    }
    Err(Error::invalid(format!("A name has 1 to {LONGEST_NAME} characters.")).with_field("name"))
}
