//! A job's contacts. Each has a name of its own, and none is replaced unasked. Pure.

use jobwire_protocol::JobContact;
use jobwire_text::is_same_name;

use crate::error::{Error, Result};

pub const MOST_CONTACTS: usize = 30;

pub fn add(contacts: &mut Vec<JobContact>, new: &JobContact) -> Result<()> {
    let is_full = contacts.len() >= MOST_CONTACTS;
    match contacts.iter_mut().find(|known| is_same_name(&known.name, &new.name)) {
        Some(known) => *known = combined(known, new).ok_or_else(|| name_in_use(known))?,
        None if is_full => {
            return Err(Error::forbidden(format!("A job has {MOST_CONTACTS} contacts at most.")));
        }
        None => contacts.push(new.clone()),
    }
    Ok(())
}

/// Where nobody can be asked: a namesake with other details is kept under a numbered name.
pub fn keep_both(contacts: &mut Vec<JobContact>, new: &JobContact) {
    let mut numbered = new.clone();
    for number in 2.. {
        match contacts.iter_mut().find(|known| is_same_name(&known.name, &numbered.name)) {
            None => return contacts.push(numbered),
            Some(known) => match combined(known, new) {
                Some(both) => return *known = both,
                None => numbered.name = format!("{} ({number})", new.name),
            },
        }
    }
}

/// `None` if they disagree.
fn combined(known: &JobContact, new: &JobContact) -> Option<JobContact> {
    let detail = |known: &Option<String>, new: &Option<String>| match (known, new) {
        (Some(known), Some(new)) if !is_same_name(known, new) => None,
        _ => Some(known.clone().or_else(|| new.clone())),
    };
    Some(JobContact {
        name: known.name.clone(),
        role: detail(&known.role, &new.role)?,
        email: detail(&known.email, &new.email)?,
        phone: detail(&known.phone, &new.phone)?,
    })
}

fn name_in_use(known: &JobContact) -> Error {
    let message = format!(
        "This job already has a contact named {}, with other details. Change that one, or give \
         this one a name that tells them apart.",
        known.name,
    );
    Error::invalid(message).with_field("contact.name")
}
