//! Stores a table's people, some rows to a transaction.
//!
//! An import only adds. Someone who is known gains the details that they lack and any job that
//! they are not on, so a file can be sent again after a failure or a mended row.

use std::collections::{HashMap, HashSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::future::join_all;
use jobwire_fit::addresses_a_model;
use jobwire_protocol::{
    ActivityKind, CandidateDateOrder, CandidateField as Field, CandidateImport, Decision,
    ErrorCode, HiringImportCandidatesInput, IntakeOutcome, OrgRole, PipelineStage,
};
use jobwire_text::table::{DayOrder, key};
use jobwire_text::{clip, counted, fingerprint, squeeze};
use sqlx::types::Text;
use tokio::task::spawn_blocking;

use super::archive::Archive;
use super::sheet::{self, Choices, Person, Sheet};
use crate::activity::Change;
use crate::context::Call;
use crate::error::{Error, Result};
use crate::hiring::candidates::Candidate;
use crate::hiring::intake::{self, Intake, Upload, name_key};
use crate::hiring::jobs::Job;
use crate::hiring::org_view::OrgView;
use crate::hiring::privacy::NOTICE;
use crate::hiring::{jobs, notes};
use crate::store::{Executor, Tx, sql};
use crate::{clock, crypto, orgs};

/// Few enough that their resumes fit in memory, and that other writes do not wait long.
const AT_ONCE: usize = 40;
const MOST_PROBLEMS: usize = 1000;
const LONGEST_NOTE: usize = 20_000;

/// A row, with what it refers to.
struct Entry<'a> {
    person: &'a Person,
    digest: String,
    job_id: Option<&'a str>,
    /// Its resume's place in the archive.
    file: Option<usize>,
}

struct Importer<'a> {
    call: &'a Call,
    archive: Option<Archive>,
    source: Option<&'a str>,
    outcome: CandidateImport,
}

pub async fn import(
    call: &Call,
    mut input: HiringImportCandidatesInput,
) -> Result<CandidateImport> {
    orgs::require(call, OrgRole::Member)?;
    let org = OrgView::of(call)?;
    if let Some(id) = &input.job_id {
        jobs::load(org, id).await?;
    }
    let (job_id, source, is_preview) = (input.job_id.take(), input.source.take(), input.preview);
    let today = call.app.clock.today();
    let (sheet, archive, files) = spawn_blocking(move || open(input, today)).await??;
    let Sheet { people, columns, stages, mut problems, skipped, obstacle } = sheet;
    let mut by_title: HashMap<String, Vec<Job>> = HashMap::new();
    for job in jobs::all(org).await? {
        by_title.entry(jobs::spelt_out(&job.title).join(" ")).or_default().push(job);
    }
    let job_of = |person: &Person| {
        let title = person.get(Field::Job)?;
        let alike = by_title.get(&jobs::spelt_out(title).join(" "))?;
        let exact = Vec::from_iter(alike.iter().filter(|job| job.title == title));
        match (&alike[..], &exact[..]) {
            ([job], _) | (_, &[job]) => Some(job.id.as_str()),
            _ => None,
        }
    };
    let entries = Vec::from_iter(people.iter().zip(files).map(|(person, file)| Entry {
        person,
        digest: digest(person, person.email.as_ref()),
        job_id: job_id.as_deref().or_else(|| job_of(person)),
        file,
    }));
    problems.extend(stages.values().filter(|stage| stage.read_as.is_none()).map(|stage| {
        let rows = counted(stage.rows, "row");
        format!("the stage “{}” is unknown, in {rows}: it is kept as a note, and they stay in the running unless `stages` maps it", stage.text)
    }));
    problems.extend(loose_ends(&entries, archive.as_ref()));

    let stages = stages.into_values().collect();
    let outcome = CandidateImport {
        skipped,
        problems,
        columns,
        stages,
        notice: NOTICE.to_owned(),
        ..CandidateImport::default()
    };
    let mut importer = Importer { call, archive, source: source.as_deref(), outcome };
    match obstacle {
        Some(obstacle) if is_preview => importer.outcome.summary = obstacle.into_failure().message,
        Some(obstacle) => return Err(obstacle),
        None if is_preview => importer.preview(&entries).await?,
        None => importer.store(&entries).await?,
    }
    importer.outcome.problems.truncate(MOST_PROBLEMS);
    Ok(importer.outcome)
}

type Opened = (Sheet, Option<Archive>, Vec<Option<usize>>);

fn open(input: HiringImportCandidatesInput, today: jiff::civil::Date) -> Result<Opened> {
    let decode = |encoded: String, field: &str| {
        let bytes = BASE64_STANDARD.decode(encoded.replace(char::is_whitespace, ""));
        bytes.map_err(|_| Error::invalid(format!("`{field}` is not Base64.")).with_field(field))
    };
    let file = match (input.csv, input.file_base64) {
        (Some(csv), None) => csv.into_bytes(),
        (None, Some(encoded)) => decode(encoded, "file_base64")?,
        _ => {
            return Err(Error::invalid("Give one of `csv` and `file_base64`.")
                .in_plain_words("Choose a table that is not empty."));
        }
    };
    let choices = Choices {
        columns: input.columns.iter().flatten().map(|(name, field)| (key(name), *field)).collect(),
        standings: input
            .stages
            .iter()
            .flatten()
            .map(|(text, standing)| (key(text), *standing))
            .collect(),
        order: input.date_order.map(|order| match order {
            CandidateDateOrder::DayFirst => DayOrder::DayFirst,
            CandidateDateOrder::MonthFirst => DayOrder::MonthFirst,
        }),
    };
    let sheet = sheet::read(&file, &choices, today)?;
    let is_absent = |name: &&String| sheet.columns.iter().all(|it| key(&it.name) != key(name));
    if let Some(name) = input.columns.iter().flat_map(|given| given.keys()).find(is_absent) {
        let message = format!("The table has no column “{}”.", clip(name, 60));
        return Err(Error::invalid(message).with_field("columns"));
    }
    let zip = input.resumes_base64.map(|encoded| Archive::open(decode(encoded, "resumes_base64")?));
    let archive = zip.transpose()?;
    let files =
        archive.as_ref().map_or(vec![None; sheet.people.len()], |it| it.assign(&sheet.people));
    Ok((sheet, archive, files))
}

/// Who a row is, whatever else it says. Without an address or an id, all of it must agree.
fn digest(person: &Person, email: Option<&String>) -> String {
    let (name, id) = (name_key(&person.name), person.get(Field::CandidateId));
    let details = [Field::Phone, Field::Title, Field::Company, Field::Location, Field::ResumeFile];
    match (email, id) {
        (Some(email), _) => fingerprint(&(name, email)),
        // Each system numbers its people from one.
        (None, Some(id)) => fingerprint(&(name, id, person.get(Field::Source))),
        (None, None) => fingerprint(&(name, details.map(|field| person.get(field)))),
    }
}

/// What the rows refer to that is not there, and the files that no row refers to.
fn loose_ends(entries: &[Entry], archive: Option<&Archive>) -> Vec<String> {
    let mut problems = Vec::new();
    let jobless =
        || entries.iter().filter(|entry| entry.job_id.is_none()).map(|entry| entry.person);
    let mut titles = HashSet::new();
    for title in
        jobless().filter_map(|person| person.get(Field::Job)).filter(|it| titles.insert(*it))
    {
        problems.push(format!(
            "you have no job “{}”, or more than one: its people enter only the pool",
            clip(title, 80)
        ));
    }
    let unplaced =
        jobless().filter(|it| it.decision.is_some() || it.stage > PipelineStage::Applied).count();
    problems.extend((unplaced > 0).then(|| {
        format!(
            "{} with a stage and no job: import them again for a job to keep it",
            counted(unplaced, "row")
        )
    }));
    let wanting =
        entries.iter().filter(|it| it.file.is_none() && it.person.get(Field::ResumeFile).is_some());
    let Some(archive) = archive else {
        let named = wanting.count();
        problems.extend((named > 0).then(|| {
            format!("{} with a resume's name, and no zip of resumes", counted(named, "row"))
        }));
        return problems;
    };
    problems.extend(
        wanting.map(|it| {
            format!("{}: its resume is not in the zip, or is there twice", it.person.place)
        }),
    );
    let taken = HashSet::<usize>::from_iter(entries.iter().filter_map(|entry| entry.file));
    let spare = archive.files.iter().enumerate().filter(|(at, _)| !taken.contains(at));
    problems.extend(spare.map(|(_, (_, path))| {
        format!("“{}” in the zip belongs to no one row, and was left out", clip(path, 200))
    }));
    problems
}

impl Importer<'_> {
    async fn known<'a>(
        &self,
        on: impl Into<Executor<'a>>,
        entry: &Entry<'_>,
    ) -> Result<Option<Candidate>> {
        let person = entry.person;
        // The row as it was before its address was filled in.
        let unmended = person.get(Field::CandidateId).map(|_| digest(person, None));
        let query = sql!(
            "SELECT 0 AS rank, c.* FROM candidate c WHERE id =
                 (SELECT candidate_id FROM imported_row WHERE digest = $2 AND org_id = $1)
             UNION ALL SELECT 1, c.* FROM candidate c WHERE id = $3 AND org_id = $1 AND name_key = $5
             UNION ALL SELECT 2, c.* FROM candidate c WHERE org_id = $1 AND email = $4 AND name_key = $5
             UNION ALL SELECT 3, c.* FROM candidate c WHERE email IS NULL AND id =
                 (SELECT candidate_id FROM imported_row WHERE digest = $6 AND org_id = $1)
             UNION ALL SELECT 4, c.* FROM candidate c WHERE org_id = $1 AND name_key = $5
                 AND phone = $7 AND coalesce(email = $4, TRUE)
             ORDER BY rank, id LIMIT 1",
            self.call.account_id(),
            &entry.digest,
            person.get(Field::CandidateId),
            person.email.as_ref(),
            name_key(&person.name),
            unmended,
            person.get(Field::Phone),
        );
        query.optional(on).await
    }

    async fn preview(&mut self, entries: &[Entry<'_>]) -> Result<()> {
        let mut seen = HashSet::new();
        for entry in entries {
            let is_new =
                seen.insert(&entry.digest) && self.known(&self.call.app.db, entry).await?.is_none();
            if is_new {
                self.name_a_shared_address(&self.call.app.db, entry.person).await?;
            }
            *(if is_new { &mut self.outcome.added } else { &mut self.outcome.already_present }) +=
                1;
            self.outcome.resumes += i64::from(entry.has_resume());
        }
        self.outcome.summary = format!("Nothing is imported yet. {}", self.tally("Would add"));
        Ok(())
    }

    async fn store(&mut self, entries: &[Entry<'_>]) -> Result<()> {
        for batch in entries.chunks(AT_ONCE) {
            let uploads = join_all(batch.iter().map(|entry| self.resume(entry))).await;
            let mut tx = self.call.begin().await?;
            for (entry, upload) in batch.iter().zip(uploads) {
                let upload = match upload {
                    Err(fault)
                        if matches!(
                            fault.code(),
                            ErrorCode::InvalidArguments | ErrorCode::TooLarge
                        ) =>
                    {
                        let (place, cause) = (&entry.person.place, fault.for_a_person());
                        self.outcome
                            .problems
                            .push(format!("{place}: kept without its resume. {cause}"));
                        None
                    }
                    upload => upload?,
                };
                self.store_one(&mut tx, entry, upload).await?;
            }
            let summary = format!("Imported {}", counted(self.outcome.added, "candidate"));
            self.call.commit(tx, Change::new(ActivityKind::Hiring, summary)).await?;
        }
        (self.outcome.is_imported, self.outcome.summary) = (true, self.tally("Added"));
        Ok(())
    }

    fn tally(&self, verb: &str) -> String {
        let CandidateImport { added, already_present, skipped, resumes, .. } = self.outcome;
        format!(
            "{verb} {}, with {}. Here already: {already_present}. Rows left out: {skipped}.",
            counted(added, "candidate"),
            counted(resumes, "resume"),
        )
    }

    /// None for someone who has one already.
    async fn resume(&self, entry: &Entry<'_>) -> Result<Option<Upload>> {
        let app = &self.call.app;
        if !entry.has_resume()
            || self.known(&app.db, entry).await?.is_some_and(|it| it.resume_hash.is_some())
        {
            return Ok(None);
        }
        let (file_name, bytes) = match self.archive.clone().zip(entry.file) {
            Some((mut archive, at)) => spawn_blocking(move || archive.unpack(at)).await??,
            None => (
                "resume.md".to_owned(),
                entry.person.get(Field::ResumeText).unwrap_or_default().into(),
            ),
        };
        Upload::read(app, &file_name, bytes).await.map(Some)
    }

    async fn store_one(
        &mut self,
        tx: &mut Tx,
        entry: &Entry<'_>,
        upload: Option<Upload>,
    ) -> Result<()> {
        let (org_id, person, now) = (self.call.account_id(), entry.person, self.call.app.now());
        if addresses_a_model(&person.name) {
            self.outcome.skipped += 1;
            self.outcome
                .problems
                .push(format!("{}: its name speaks to an AI; it was left out", person.place));
            return Ok(());
        }
        let known = self.known(&mut *tx, entry).await?;
        if known.is_none() {
            self.name_a_shared_address(&mut *tx, person).await?;
        }
        let held = known.clone().unwrap_or_default();
        let given = self.intake(person, &held, upload.filter(|_| held.resume_hash.is_none()));
        let before = [&held.email, &held.phone, &held.title, &held.company, &held.location];
        let after = [&given.email, &given.phone, &given.title, &given.company, &given.location];
        self.outcome.resumes += i64::from(given.upload.is_some());
        // Left alone, so that sending a file again restarts nobody's retention period.
        let (id, is_new) = match known.is_some() && given.upload.is_none() && before == after {
            true => (held.id, false),
            false => {
                let (stored, outcome) = intake::store(tx, org_id, given, now).await?;
                (stored.id, outcome == IntakeOutcome::Added)
            }
        };
        *(if is_new { &mut self.outcome.added } else { &mut self.outcome.already_present }) += 1;
        let text = "INSERT INTO imported_row (org_id, digest, candidate_id) VALUES ($1, $2, $3)
            ON CONFLICT DO NOTHING";
        sql!(text, org_id, &entry.digest, &id).execute(&mut *tx).await?;
        if let Some(job_id) = entry.job_id
            && !self.place(tx, person, &id, job_id).await?
        {
            self.name_any_conflict(tx, person, &id, job_id).await?;
        }
        if let Some(note) = person.get(Field::Note) {
            if note.chars().count() > LONGEST_NOTE {
                self.outcome.problems.push(format!(
                    "{}: its note was cut at {LONGEST_NOTE} characters",
                    person.place
                ));
            }
            notes::add(self.call, tx, &id, entry.job_id, clip(note, LONGEST_NOTE)).await?;
        }
        Ok(())
    }

    /// Two people may share one, so a member decides whether they are the same.
    async fn name_a_shared_address<'a>(
        &mut self,
        on: impl Into<Executor<'a>>,
        person: &Person,
    ) -> Result<()> {
        let text = "SELECT name FROM candidate WHERE org_id = $1 AND email = $2 LIMIT 1";
        for name in
            sql!(text, self.call.account_id(), person.email.as_ref()).column::<String>(on).await?
        {
            self.outcome.problems.push(format!(
                "{}: {name} has the same address; merge them if they are one person",
                person.place
            ));
        }
        Ok(())
    }

    /// A row never moves someone who is on the job already, so one that is ahead of them is named.
    async fn name_any_conflict(
        &mut self,
        tx: &mut Tx,
        person: &Person,
        candidate_id: &str,
        job_id: &str,
    ) -> Result<()> {
        let text = "SELECT stage, decision FROM report WHERE candidate_id = $1 AND job_id = $2";
        let (Text(stage), decision): (Text<PipelineStage>, Option<Text<Decision>>) =
            sql!(text, candidate_id, job_id).one(tx).await?;
        let decision = decision.map(|it| it.0);
        if person.stage > stage || person.decision.is_some() && person.decision != decision {
            let held = decision.map_or(stage.to_string(), |it| format!("{stage}, {it}"));
            self.outcome.problems.push(format!(
                "{}: they are on this job already ({held}), so its stage and status were not taken",
                person.place
            ));
        }
        Ok(())
    }

    /// What is held already beats the row.
    fn intake(&self, person: &Person, held: &Candidate, upload: Option<Upload>) -> Intake {
        let detail =
            |held: &Option<String>, field| held.clone().or(person.get(field).map(str::to_owned));
        let is_known = !held.id.is_empty();
        Intake {
            candidate_id: is_known.then(|| held.id.clone()),
            name: (!is_known).then(|| person.name.clone()),
            email: held.email.clone().or(person.email.clone()),
            phone: detail(&held.phone, Field::Phone),
            title: detail(&held.title, Field::Title),
            company: detail(&held.company, Field::Company),
            location: detail(&held.location, Field::Location),
            source: self.source_of(person),
            upload,
            ..Intake::default()
        }
    }

    fn source_of(&self, person: &Person) -> Option<String> {
        let source = person.get(Field::Source).or(self.source).filter(|it| !addresses_a_model(it));
        source.map(|source| squeeze(clip(source, 100)))
    }

    /// False if they are on the job already. When they reached their stage, and whether they have
    /// been told of it, no file says: neither is made up.
    async fn place(
        &self,
        tx: &mut Tx,
        person: &Person,
        candidate_id: &str,
        job_id: &str,
    ) -> Result<bool> {
        let (id, now) = (crypto::new_id(), self.call.app.now());
        let insert = sql!(
            "INSERT INTO report (id, org_id, job_id, candidate_id, created_at, source, stage, decision)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT DO NOTHING",
            &id,
            self.call.account_id(),
            job_id,
            candidate_id,
            person.applied_on.map_or(now, |day| clock::start_of(day).min(now)),
            self.source_of(person),
            person.stage,
            person.decision,
        );
        let is_placed = insert.execute(&mut *tx).await? > 0;
        if let Some(decision) = person.decision.filter(|_| is_placed) {
            let text =
                "INSERT INTO decision (id, report_id, decision, note, decided_by, decided_at)
                VALUES ($1, $2, $3, 'From an imported file.', $4, $5)";
            sql!(text, crypto::new_id(), id, decision, self.call.caller.person_id(), now)
                .execute(tx)
                .await?;
        }
        Ok(is_placed)
    }
}

impl Entry<'_> {
    fn has_resume(&self) -> bool {
        self.file.is_some() || self.person.get(Field::ResumeText).is_some()
    }
}
