//! Named lists of the board's jobs.

use std::collections::BTreeSet;

use const_format::formatcp;
use jobwire_protocol::tool::GET_BOARD;
use jobwire_protocol::{ActivityKind, JobList, JobRef, Stage, UpdateListInput, UpdateListOutput};
use jobwire_text::{counted, is_same_name, join_and, squeeze};

use super::entries::{self, Details};
use crate::activity::Change;
use crate::catalog::{self, JobRow};
use crate::context::{Call, confirm};
use crate::error::{Error, Result};
use crate::store::{Db, Executor, Json, sql};

const MOST_LISTS: usize = 100;
const MOST_JOBS: usize = 5_000;

pub async fn all(db: &Db, account_id: &str) -> Result<Vec<JobList>> {
    let text = "SELECT name, (SELECT count(*) FROM board_entry
            WHERE account_id = $1 AND job_id IN (SELECT value FROM json_each(job_ids)))
        FROM job_list WHERE account_id = $1 ORDER BY name";
    let lists: Vec<(String, i64)> = sql!(text, account_id).all(db).await?;
    Ok(lists.into_iter().map(|(name, jobs)| JobList { name, jobs }).collect())
}

/// The names of the lists that a job is in.
pub async fn holding(db: &Db, account_id: &str, job_id: &str) -> Result<Vec<String>> {
    let text = "SELECT name FROM job_list
        WHERE account_id = $1 AND $2 IN (SELECT value FROM json_each(job_ids)) ORDER BY name";
    sql!(text, account_id, job_id).column(db).await
}

pub async fn job_ids(db: &Db, account_id: &str, name: &str) -> Result<Vec<String>> {
    let lists = stored(db.into(), account_id).await?;
    let list = lists.into_iter().find(|(other, _)| is_same_name(other, name));
    Ok(list.ok_or_else(no_such_list)?.1.0.into_iter().collect())
}

pub async fn update(call: &Call, input: UpdateListInput) -> Result<UpdateListOutput> {
    let account_id = call.account_id();
    let (added, removed) =
        (find_all(call, &input.add).await?, find_all(call, &input.remove).await?);
    let mut tx = call.begin().await?;
    let (own, others): (Vec<_>, Vec<_>) = stored((&mut tx).into(), account_id)
        .await?
        .into_iter()
        .partition(|list| is_same_name(&list.0, &input.name));
    let mut effects = Vec::new();
    let (name, Json(mut ids)) = match own.into_iter().next() {
        Some(list) => list,
        None if input.delete || input.rename.is_some() || !removed.is_empty() => {
            return Err(no_such_list());
        }
        None if others.len() >= MOST_LISTS => {
            return Err(Error::forbidden(format!(
                "There are {MOST_LISTS} lists. Delete one first."
            )));
        }
        None => {
            effects.push("create it".to_owned());
            (squeeze(&input.name), Json::default())
        }
    };
    let text = "DELETE FROM job_list WHERE account_id = $1 AND name = $2";
    sql!(text, account_id, &name).execute(&mut tx).await?;
    if input.delete {
        effects.push("delete it".to_owned());
    } else {
        let new_name = input.rename.as_deref().map_or_else(|| name.clone(), squeeze);
        if others.iter().any(|(other, _)| is_same_name(other, &new_name)) {
            return Err(Error::invalid("Another list has that name.").with_field("rename"));
        }
        let mut saved = 0;
        for job in &added {
            if entries::stage_of(&mut tx, account_id, &job.id).await?.is_none() {
                entries::move_to(&mut tx, call, &job.id, Stage::Saved, Details::default()).await?;
                saved += 1;
            }
        }
        let joined = added.into_iter().filter(|job| ids.insert(job.id.clone())).count();
        let left = removed.iter().filter(|job| ids.remove(&job.id)).count();
        if ids.len() > MOST_JOBS {
            return Err(Error::forbidden(format!("A list holds {MOST_JOBS} jobs at most.")));
        }
        effects.extend((joined > 0).then(|| format!("add {}", counted(joined, "job"))));
        effects.extend((saved > 0).then(|| format!("save {} to the board", counted(saved, "job"))));
        effects.extend((left > 0).then(|| format!("remove {}", counted(left, "job"))));
        effects.extend((new_name != name).then(|| "rename it".to_owned()));
        let text = "INSERT INTO job_list VALUES ($1, $2, $3)";
        sql!(text, account_id, new_name, Json(ids)).execute(&mut tx).await?;
    }
    if effects.is_empty() {
        drop(tx);
    } else {
        let effects = join_and(&effects);
        confirm::require(input.confirm, &format!("change the list \"{name}\": {effects}"), 0)?;
        call.commit(tx, Change::new(ActivityKind::Board, format!("Changed a list: {effects}")))
            .await?;
    }
    Ok(UpdateListOutput { lists: all(&call.app.db, account_id).await? })
}

/// The job of each id or slug.
pub(super) async fn find_all(call: &Call, names: &[String]) -> Result<Vec<JobRow>> {
    let mut jobs = Vec::new();
    for name in names {
        let which = JobRef { job_id: Some(name.clone()), slug: None };
        let found = catalog::find(&call.app.db, call.account_id(), &which).await;
        jobs.push(
            found.map_err(|error| {
                error.with(|f| f.message = format!("\"{name}\": {}", f.message))
            })?,
        );
    }
    Ok(jobs)
}

async fn stored(
    on: Executor<'_>,
    account_id: &str,
) -> Result<Vec<(String, Json<BTreeSet<String>>)>> {
    sql!("SELECT name, job_ids FROM job_list WHERE account_id = $1", account_id).all(on).await
}

fn no_such_list() -> Error {
    Error::not_found("No list has that name.")
        .advising_agents(formatcp!("{GET_BOARD} names them all."))
}
