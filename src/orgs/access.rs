//! Binds a caller to an organisation. Doors do this on every request and keep nothing, so a
//! removal, a demotion or the switch bites on the next one.

use jobwire_protocol::{ErrorCode, OrgRole, Scope};
use sqlx::types::Text;

use super::members;
use crate::context::{App, Call, Caller, Member};
use crate::error::{Error, Result};
use crate::store::sql;

/// The most that a role may hold.
pub fn scopes_of(role: OrgRole) -> &'static [Scope] {
    match role {
        OrgRole::Viewer => &[Scope::HiringRead],
        OrgRole::Member | OrgRole::Admin => &Scope::HIRING,
    }
}

/// `person`, acting in the organisation. An agent keeps those of its scopes that the role allows;
/// the person themselves has them all. Fails as `unauthorized` for someone who is no member, and as
/// `access_denied` for an agent while assistants are off.
pub async fn bind(app: &App, person: &Caller, org_id: &str) -> Result<Caller> {
    let found: Option<(Text<OrgRole>, String, bool, Option<String>)> = sql!(
        "SELECT role, slug, allows_assistants, email FROM membership
         JOIN organisation ON organisation.id = org_id JOIN account ON account.id = account_id
         WHERE org_id = $1 AND account_id = $2 AND invited_until IS NULL",
        org_id,
        person.person_id(),
    )
    .optional(&app.db)
    .await?;
    let Some((Text(role), slug, allows_assistants, email)) = found else {
        let message = "You are not a member of this organisation. Ask an admin to invite you.";
        return Err(Error::new(ErrorCode::Unauthorized, message));
    };
    if person.is_agent() && !allows_assistants {
        return Err(Error::new(
            ErrorCode::AccessDenied,
            "An admin has turned off AI assistants for this organisation. Connecting again will \
             not help: ask an admin to turn them on.",
        ));
    }
    let is_granted = |scope: &Scope| match scope {
        _ if !person.is_agent() => true,
        Scope::HiringSpend => person.may(Scope::HiringWrite) && person.may(Scope::HiringSpend),
        scope => person.may(*scope),
    };
    let who = members::label(email);
    Ok(Caller {
        account_id: org_id.to_owned(),
        name: if person.is_agent() { format!("{who} through {}", person.name) } else { who },
        scopes: scopes_of(role).iter().copied().filter(is_granted).collect(),
        member: Some(Member { account_id: person.person_id().to_owned(), slug, role }),
        ..person.clone()
    })
}

/// The member behind a call, if they have `role` or a higher one.
pub fn require(call: &Call, role: OrgRole) -> Result<&Member> {
    let member = call.caller.member.as_ref().filter(|member| member.role >= role);
    member.ok_or_else(|| Error::forbidden(format!("This takes the {role} role. Ask an admin.")))
}
