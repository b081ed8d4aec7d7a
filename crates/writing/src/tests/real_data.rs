//! Open resumes against real postings and forms, from the folder that `JOBWIRE_TEST_DATA` names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use jobwire_fit::{Role, Seeker};
use jobwire_geo as geo;
use jobwire_postings::formats::read_file;
use jobwire_postings::posting::Posting;
use jobwire_postings::reading;
use jobwire_protocol::{AnswerSource, FormQuestion, Job};
use jobwire_resume as resume;

use super::people::{STATUSES, TODAY, person, rights};
use crate::letter::{letter_for, prepared};
use crate::pack::pack_for;
use crate::prose::word_count;
use crate::{ASK_THE_USER, letter, pack};

const POSTINGS: usize = 200;

fn data(path: &str) -> PathBuf {
    let folder = std::env::var_os("JOBWIRE_TEST_DATA").expect("JOBWIRE_TEST_DATA names a folder");
    Path::new(&folder).join(path)
}

fn postings(path: &str) -> Vec<Posting> {
    let mut postings = Vec::new();
    read_file(&data(path), None, &mut |posting| {
        postings.extend(posting.ok());
        std::ops::ControlFlow::Continue(())
    })
    .unwrap();
    postings
}

fn job(posting: &Posting) -> Job {
    let mut job = super::people::job("XX");
    job.base.base = reading::read(posting);
    job.base.location.clone_from(&posting.location);
    job.base.title.clone_from(&posting.title);
    job.base.company.name.clone_from(&posting.company);
    job.description_text = jobwire_text::clip(&posting.description, 12_000).to_owned();
    job
}

fn seekers() -> BTreeMap<String, Seeker> {
    let read = |path: PathBuf| {
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        let resume = resume::read(&std::fs::read(&path).unwrap(), &name, TODAY).unwrap();
        (name, Seeker { facts: resume.facts, resume_text: resume.text, ..Seeker::default() })
    };
    std::fs::read_dir(data("resumes/files"))
        .unwrap()
        .map(|file| read(file.unwrap().path()))
        .collect()
}

/// Authorised, authorised without sponsorship, and in need of it: worked out apart from the code.
fn expected(status: &str, job: &Job) -> [&'static str; 3] {
    const ASK: &str = ASK_THE_USER;
    let in_country = |country: &String| match (status, country.as_str()) {
        ("opt" | "h1b", "US") => ["Yes", "No", "Yes"],
        ("us_citizen", "US") => ["Yes", "Yes", "No"],
        ("eu_citizen", country) if geo::has_free_movement(country) => ["Yes", "Yes", "No"],
        ("eu_citizen", _) => [ASK, "No", "Yes"],
        _ => [ASK; 3],
    };
    let countries = job.countries.iter().chain(job.remote_countries.iter().flatten());
    let agree = |a: [&'static str; 3], b: [&'static str; 3]| {
        [0, 1, 2].map(|at| if a[at] == b[at] { a[at] } else { ASK })
    };
    countries.map(in_country).reduce(agree).unwrap_or([ASK; 3])
}

fn check_resume(name: &str, mut seeker: Seeker, jobs: &[(Job, Role)]) -> Vec<String> {
    let mut faults = Vec::new();
    for ((job, role), status) in jobs.iter().flat_map(|job| STATUSES.map(|status| (job, status))) {
        seeker.rights = rights(status);
        let pack =
            pack_for(&seeker, job, role, &[], letter_for(&seeker, job, role), Default::default());
        let answers = pack.answers.iter().filter(|it| crate::is_about_work_rights(&it.question));
        let answers: Vec<&str> = answers.map(|it| it.answer.as_str()).collect();
        let is_short = word_count(&pack.cover_letter) < 150;
        // A pack runs the gate on its own letter, and passes a refusal on as a caution.
        // A letter in another language is always left for review.
        let is_refusal =
            |it: &&String| it.contains("read the letter") && !it.contains("not in English");
        let fault = match pack.cautions.iter().find(is_refusal) {
            Some(refusal) => refusal.clone(),
            _ if answers != expected(status, job) => format!("{answers:?} in {:?}", job.countries),
            _ if is_short != pack.cautions.iter().any(|it| it.contains("Do not pad")) => {
                "no caution".into()
            }
            _ => continue,
        };
        faults.push(format!("{name}, {status}, {}: {fault}", job.title));
    }
    faults
}

#[test]
#[ignore = "needs JOBWIRE_TEST_DATA"]
fn every_template_pack_passes_the_gate_and_answers_work_rights_exactly() {
    let corpus = postings("postings/corpus/postings.jsonl.gz");
    let jobs: Vec<Job> =
        corpus.iter().step_by(corpus.len() / POSTINGS).take(POSTINGS).map(job).collect();
    let roles: Vec<Role> = jobs.iter().map(prepared).collect();
    let jobs: Vec<(Job, Role)> = jobs.into_iter().zip(roles).collect();
    let seekers = seekers();
    assert!(jobs.len() == POSTINGS && seekers.len() >= 20);
    let waiting = Mutex::new(seekers.into_iter());
    let work = || {
        let next = std::iter::from_fn(|| waiting.lock().unwrap().next());
        next.flat_map(|(name, seeker)| check_resume(&name, seeker, &jobs)).collect()
    };
    let faults: Vec<String> = std::thread::scope(|scope| {
        let cores = std::thread::available_parallelism().unwrap().get();
        let workers: Vec<_> = (0..cores).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| -> Vec<String> { worker.join().unwrap() }).collect()
    });
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

#[test]
#[ignore = "needs JOBWIRE_TEST_DATA"]
fn a_real_form_gets_an_answer_to_each_question() {
    let posting = &postings("postings/boards/greenhouse/anthropic.job-questions.json")[0];
    let (seeker, job) = (person("analyst"), job(posting));
    let pack = pack(&seeker, &job, &posting.questions, letter(&seeker, &job), Default::default());
    let asked = posting.questions.iter().map(|field: &FormQuestion| &field.question);
    assert!(posting.questions.len() >= 21 && asked.eq(pack.answers.iter().map(|it| &it.question)));
    for answer in &pack.answers {
        let expected = match answer.question.trim() {
            "First Name" | "Last Name" | "Email" | "Phone" | "LinkedIn Profile" => {
                AnswerSource::Resume
            }
            "Resume/CV" => AnswerSource::ResumeFile,
            question if question.contains("visa sponsorship") => {
                assert_eq!(answer.answer, "Yes");
                AnswerSource::WorkRights
            }
            _ => AnswerSource::AskUser,
        };
        assert_eq!(answer.source, expected, "{}", answer.question);
    }
}
