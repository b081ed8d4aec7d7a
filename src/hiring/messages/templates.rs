//! A message's wording: the built-in templates, an organisation's own, and their placeholders.

use std::sync::LazyLock;

use jobwire_protocol::{ActivityKind, MessageTemplate};
use jobwire_text::{clip, fold, pattern, squeeze};
use regex::{Captures, Regex};

use crate::activity::Change;
use crate::context::Call;
use crate::error::{Error, Result};
use crate::hiring::jobs::Job;
use crate::hiring::org_view::OrgView;
use crate::store::sql;

const MOST_SAVED: usize = 50;
const PLACEHOLDERS: [&str; 4] = ["name", "first_name", "job", "company"];
/// They state nothing that the recruiter has not: no reason, no date and no terms.
const BUILT_IN: [[&str; 3]; 4] = [
    [
        "call",
        "A call about {job} at {company}",
        "Dear {name},\n\nWe would like to talk with you about the role of {job}.\n\n{company}",
    ],
    [
        "offer",
        "An offer from {company}",
        "Dear {name},\n\nWe are glad to offer you the role of {job}. Please reply to this \
         message, so that we can go through the terms with you.\n\n{company}",
    ],
    [
        "rejection",
        "Your application for {job} at {company}",
        "Dear {name},\n\nThank you for your interest in the role of {job}. We have decided not \
         to take your application further. We wish you well in your search.\n\n{company}",
    ],
    [
        "update",
        "Your application for {job} at {company}",
        "Dear {name},\n\nThank you for your interest in the role of {job}. We are still \
         considering applications, yours among them.\n\n{company}",
    ],
];

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{+ *([\w .]{1,40}?) *\}+"));

/// By name. One that is saved under a built-in name takes its place.
pub async fn all(org: OrgView<'_>) -> Result<Vec<MessageTemplate>> {
    let text = "SELECT name, subject, text FROM message_template WHERE org_id = $1";
    let saved: Vec<(String, String, String)> = sql!(text, org.org_id).all(&org.app.db).await?;
    let built_in = BUILT_IN.map(|parts| parts.map(str::to_owned).into());
    let each = saved.into_iter().chain(built_in);
    let mut all =
        Vec::from_iter(each.map(|(name, subject, text)| MessageTemplate { name, subject, text }));
    all.sort_by(|one, other| one.name.cmp(&other.name));
    all.dedup_by(|later, earlier| later.name == earlier.name);
    Ok(all)
}

/// The named template, with `subject` and `text` in place of its own where they are given.
pub async fn wording(
    org: OrgView<'_>,
    name: Option<&str>,
    subject: Option<&str>,
    text: Option<&str>,
) -> Result<MessageTemplate> {
    let mut wording = MessageTemplate::default();
    if let Some(name) = name {
        let all = all(org).await?;
        let names = Vec::from_iter(all.iter().map(|one| one.name.as_str())).join(", ");
        let unknown = Error::invalid(format!("There is no such template. There are: {names}."));
        let found = all.into_iter().find(|one| one.name == key(name));
        wording = found.ok_or(unknown.with_field("template"))?;
    }
    wording.subject = subject.map_or(wording.subject, squeeze);
    wording.text = text.map_or(wording.text, |text| text.trim().to_owned());
    for (field, part) in [("subject", &wording.subject), ("text", &wording.text)] {
        let mut found = PLACEHOLDER.captures_iter(part);
        let message = match found.find(|found| !PLACEHOLDERS.contains(&&found[1])) {
            _ if part.is_empty() => format!("A message needs a {field}, or a template."),
            Some(stray) => format!(
                "{} stands for nothing. Use {{name}}, {{first_name}}, {{job}} or {{company}}.",
                clip(&stray[0], 50),
            ),
            None => continue,
        };
        return Err(Error::invalid(message).with_field(field));
    }
    Ok(wording)
}

/// In one pass, so that a name is never read as a placeholder.
pub fn fill(part: &str, job: &Job, name: &str) -> String {
    let value = |found: &Captures| match &found[1] {
        "name" => name,
        "first_name" => first_name(name),
        "job" => job.title.as_str(),
        _ => job.company.as_str(),
    };
    PLACEHOLDER.replace_all(part, value).into_owned()
}

fn first_name(name: &str) -> &str {
    let given_names = name
        .split_once(", ")
        .filter(|(family, _)| !family.contains(' '))
        .map_or(name, |(_, given)| given);
    given_names.split(' ').find(|it| !jobwire_resume::is_honorific(it)).unwrap_or(name)
}

/// Without a wording, deletes it.
pub async fn save(call: &Call, name: &str, wording: Option<MessageTemplate>) -> Result<()> {
    let (org_id, name) = (call.account_id(), key(name));
    let refusal = |message: String| Err(Error::invalid(message).with_field("save_as"));
    let mut tx = call.begin().await?;
    let text = "DELETE FROM message_template WHERE org_id = $1 AND name = $2";
    let was_saved = sql!(text, org_id, &name).execute(&mut tx).await? > 0;
    let others = sql!("SELECT name FROM message_template WHERE org_id = $1", org_id);
    let summary = match wording {
        None if was_saved => "Deleted a message template",
        None => return refusal("You have saved no template of that name.".to_owned()),
        Some(_) if name.is_empty() => return refusal("A template needs a name.".to_owned()),
        Some(_) if others.column::<String>(&mut tx).await?.len() >= MOST_SAVED => {
            return refusal(format!("There is room for {MOST_SAVED} templates. Delete one."));
        }
        Some(MessageTemplate { subject, text, .. }) => {
            let insert = "INSERT INTO message_template VALUES ($1, $2, $3, $4)";
            sql!(insert, org_id, &name, subject, text).execute(&mut tx).await?;
            "Saved a message template"
        }
    };
    call.commit(tx, Change::new(ActivityKind::Hiring, summary)).await
}

fn key(name: &str) -> String {
    fold(&squeeze(name))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_first_name_is_no_title_and_no_family_name() {
        assert_eq!(["Dr. Elena Sokol", "Sokol, Elena"].map(super::first_name), ["Elena"; 2]);
    }
}
