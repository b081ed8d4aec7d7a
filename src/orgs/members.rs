//! Members and invitations. An organisation always keeps an admin.

use jobwire_protocol::{ActivityKind, OrgRole};
use sqlx::types::Text;

use super::{Organisation, require};
use crate::activity::Change;
use crate::clock::{DAY, Millis};
use crate::context::{App, Call, Caller};
use crate::error::{Error, Result};
use crate::outbound::mail::{Delivery, Mail};
use crate::store::{Tx, sql};
use crate::users;

const INVITATION_DAYS: i64 = 14;

/// A person's place in an organisation, or their invitation to one.
#[derive(sqlx::FromRow)]
pub struct Membership {
    #[sqlx(flatten)]
    pub organisation: Organisation,
    pub account_id: String,
    /// None for the local user.
    pub email: Option<String>,
    pub role: Text<OrgRole>,
    /// Set until the invitation is accepted.
    pub invited_until: Option<Millis>,
}

/// The members and open invitations of an organisation.
pub async fn of_organisation(app: &App, org_id: &str) -> Result<Vec<Membership>> {
    select(app, "org_id", org_id).await
}

/// The organisations that a person belongs to, or is invited to.
pub async fn of_person(app: &App, account_id: &str) -> Result<Vec<Membership>> {
    select(app, "account_id", account_id).await
}

async fn select(app: &App, column: &str, id: &str) -> Result<Vec<Membership>> {
    let text = format!(
        "SELECT organisation.*, account_id, email, role, invited_until FROM membership
         JOIN organisation ON organisation.id = org_id JOIN account ON account.id = account_id
         WHERE {column} = $1 AND (invited_until IS NULL OR invited_until > $2) ORDER BY slug, email"
    );
    sql!(text, id, app.now()).all(&app.db).await
}

/// How the log and the lists name a person.
pub fn label(email: Option<String>) -> String {
    email.unwrap_or_else(|| "the operator".to_owned())
}

/// Invites an address. Its account is made now, so it can sign in even where sign-up is closed.
/// False if no mail went out: the invitation stands all the same.
pub async fn invite(call: &Call, email: &str, role: OrgRole) -> Result<bool> {
    require(call, OrgRole::Admin)?;
    let app = &call.app;
    let account_id = users::find_or_create(app, email).await?;
    let mut tx = call.begin().await?;
    let invited = sql!(
        "INSERT INTO membership (org_id, account_id, role, invited_until) VALUES ($1, $2, $3, $4)
         ON CONFLICT (org_id, account_id) DO UPDATE SET role = $3, invited_until = $4
         WHERE membership.invited_until IS NOT NULL",
        call.account_id(),
        &account_id,
        role,
        app.now() + INVITATION_DAYS * DAY,
    );
    if invited.execute(&mut tx).await? == 0 {
        return Err(Error::invalid("That person is a member already.").with_field("email"));
    }
    call.commit(tx, change(format!("Invited a person as {role}"), &account_id)).await?;
    let Organisation { name, .. } = super::load(&app.db, call.account_id()).await?;
    let text = format!(
        "{} invites you to join {name} on Jobwire, as {role}.\n\n\
         Sign in with this address within {INVITATION_DAYS} days, and accept:\n{}\n",
        call.caller.name,
        app.url("/hiring"),
    );
    let letter = Mail { to: users::normal_email(email)?, subject: format!("Join {name}"), text };
    let sending = app.send_mail(letter).await;
    let delivery =
        sending.inspect_err(|error| tracing::error!("cannot mail an invitation: {error:#}"));
    Ok(matches!(delivery, Ok(Delivery::Sent)))
}

/// Accepts an invitation, as the person invited, and records it in the organisation's log.
pub async fn accept(app: &App, person: &Caller, org_id: &str) -> Result<()> {
    let closed = || Error::not_found("This invitation is no longer open. Ask for a new one.");
    let open = of_person(app, &person.account_id).await?;
    let place = open.into_iter().find(|one| one.organisation.id == org_id).ok_or_else(closed)?;
    if place.invited_until.is_none() {
        return Ok(());
    }
    let joiner =
        Caller { account_id: org_id.to_owned(), name: label(place.email), ..person.clone() };
    let joining = async |call: Call| {
        let mut tx = call.begin().await?;
        let text =
            "UPDATE membership SET invited_until = NULL WHERE org_id = $1 AND account_id = $2";
        if sql!(text, org_id, &person.account_id).execute(&mut tx).await? == 0 {
            return Err(closed());
        }
        call.commit(tx, change("Accepted an invitation", &person.account_id)).await
    };
    Call::record(app, &joiner, "join", None, joining).await
}

/// Changes the role of a member, or of an invitation.
pub async fn set_role(call: &Call, account_id: &str, role: OrgRole) -> Result<()> {
    require(call, OrgRole::Admin)?;
    let mut tx = call.begin().await?;
    let text = "UPDATE membership SET role = $3 WHERE org_id = $1 AND account_id = $2";
    let changed = sql!(text, call.account_id(), account_id, role).execute(&mut tx).await?;
    finish(call, tx, changed, change(format!("Made a person {role}"), account_id)).await
}

/// Makes someone a member without asking them, which only the operator's commands do.
pub async fn appoint(call: &Call, account_id: &str, role: OrgRole) -> Result<()> {
    let mut tx = call.begin().await?;
    put(&mut tx, call.account_id(), account_id, role).await?;
    finish(call, tx, 1, change(format!("Made a person {role}"), account_id)).await
}

/// Removes a member or an invitation, with their keys. Anyone may remove themselves.
pub async fn remove(call: &Call, account_id: &str) -> Result<()> {
    let is_leaving = call.caller.person_id() == account_id;
    require(call, if is_leaving { OrgRole::Viewer } else { OrgRole::Admin })?;
    let mut tx = call.begin().await?;
    let text = "UPDATE credential SET revoked_at = coalesce(revoked_at, $3)
        WHERE org_id = $1 AND account_id = $2";
    sql!(text, call.account_id(), account_id, call.app.now()).execute(&mut tx).await?;
    let text = "DELETE FROM oauth_grant WHERE org_id = $1 AND account_id = $2";
    sql!(text, call.account_id(), account_id).execute(&mut tx).await?;
    let text = "DELETE FROM membership WHERE org_id = $1 AND account_id = $2";
    let removed = sql!(text, call.account_id(), account_id).execute(&mut tx).await?;
    finish(call, tx, removed, change("Removed a person", account_id)).await
}

pub(super) async fn put(tx: &mut Tx, org_id: &str, account_id: &str, role: OrgRole) -> Result<()> {
    let text = "INSERT INTO membership (org_id, account_id, role) VALUES ($1, $2, $3)
        ON CONFLICT (org_id, account_id) DO UPDATE SET role = $3, invited_until = NULL";
    sql!(text, org_id, account_id, role).execute(tx).await.map(drop)
}

/// Commits a change of `rows` memberships, unless it found none or left no admin.
async fn finish(call: &Call, mut tx: Tx, rows: u64, change: Change) -> Result<()> {
    if rows == 0 {
        return Err(Error::not_found("That person is not a member."));
    }
    let text = "SELECT account_id FROM membership
        WHERE org_id = $1 AND role = $2 AND invited_until IS NULL LIMIT 1";
    if sql!(text, call.account_id(), OrgRole::Admin).column::<String>(&mut tx).await?.is_empty() {
        return Err(Error::forbidden("This is the only admin. Make someone else an admin first."));
    }
    call.commit(tx, change).await
}

fn change(summary: impl Into<String>, account_id: &str) -> Change {
    Change::new(ActivityKind::Organisation, summary).on(account_id)
}
