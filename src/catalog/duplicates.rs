//! Decides which open jobs repeat another. Only the first of a group is searchable.

use std::collections::BTreeSet;

use sqlx::types::Text;

use crate::error::Result;
use crate::protocol::SponsorStatus;
use crate::store::{Json, Tx, sql};

#[derive(sqlx::FromRow)]
struct Member {
    id: String,
    account_id: Option<String>,
    origin: String,
    number: i64,
    company_slug: String,
    sponsor_status: Text<SponsorStatus>,
    role_key: String,
    body_key: Option<String>,
    duplicate_of: Option<String>,
}

struct Group<'a> {
    first: &'a Member,
    copies: Vec<&'a Member>,
}

/// Regroups every open job that is linked to these role or body keys. Gives the ids of the jobs
/// whose standing changed.
pub async fn regroup(tx: &mut Tx, keys: BTreeSet<String>) -> Result<Vec<String>> {
    let mut members = linked(tx, keys).await?;
    members.sort_by_key(Member::precedence);
    let mut groups: Vec<Group> = Vec::new();
    let mut changed = Vec::new();
    for member in &members {
        let first = match groups.iter_mut().find(|group| group.takes(member)) {
            Some(group) => {
                group.copies.push(member);
                Some(&group.first.id)
            }
            None => {
                groups.push(Group { first: member, copies: Vec::new() });
                None
            }
        };
        if first != member.duplicate_of.as_ref() {
            let update = sql!("UPDATE job SET duplicate_of = $2 WHERE id = $1", &member.id, first);
            update.execute(&mut *tx).await?;
            changed.push(member.id.clone());
        }
    }
    Ok(changed)
}

async fn linked(tx: &mut Tx, mut keys: BTreeSet<String>) -> Result<Vec<Member>> {
    loop {
        let members: Vec<Member> = sql!(
            "SELECT id, account_id, origin, number, company_slug, sponsor_status, role_key, body_key,
                 duplicate_of
             FROM job WHERE closed_at IS NULL AND id IN (
                 SELECT id FROM job WHERE role_key IN (SELECT value FROM json_each($1))
                 UNION SELECT id FROM job WHERE body_key IN (SELECT value FROM json_each($1)))",
            Json(&keys),
        )
        .all(&mut *tx)
        .await?;
        let known = keys.len();
        keys.extend(members.iter().flat_map(|m| m.body_key.iter().chain([&m.role_key])).cloned());
        if keys.len() == known {
            return Ok(members);
        }
    }
}

impl Member {
    /// Shared before private, then the fuller account, then the earlier arrival.
    fn precedence(&self) -> (bool, bool, bool, i64) {
        let is_silent = self.sponsor_status.0 == SponsorStatus::Unconfirmed;
        (self.account_id.is_some(), self.body_key.is_none(), is_silent, self.number)
    }
}

impl Group<'_> {
    fn takes(&self, job: &Member) -> bool {
        let first = self.first;
        let is_visible = first.account_id.is_none() || first.account_id == job.account_id;
        // Merging must never hide what a copy says of sponsorship.
        let agrees =
            [first.sponsor_status.0, SponsorStatus::Unconfirmed].contains(&job.sponsor_status);
        let is_same_role = job.role_key == first.role_key;
        let is_same_text = job.body_key.is_some() && job.body_key == first.body_key;
        // One board's two postings with the same title and different texts are two openings.
        let is_from_elsewhere = || {
            let mut members = self.copies.iter().chain([&first]);
            members.all(|other| other.origin != job.origin || other.account_id != job.account_id)
        };
        let repeats = match (is_same_role, is_same_text) {
            (true, true) => true,
            (true, false) => is_from_elsewhere(),
            // An employer reuses one text for several levels; two agencies do for one role.
            (false, true) => job.company_slug != first.company_slug,
            (false, false) => false,
        };
        repeats && is_visible && agrees
    }
}
