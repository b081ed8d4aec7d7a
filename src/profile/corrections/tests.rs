use jobwire_protocol::Experience;
use jobwire_resume::read_text;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use super::*;

const TODAY: Date = Date::constant(2026, 3, 1);
const RESUME: &str = "# Mira Okonkwo\nmira@example.com\n## Experience\n\
    ### Senior Analyst, Quillon Foods\nMar 2021 – Present\n- Built forecasts in Python\n- Ran audits\n\
    ### Teller, Ormond Bank\nJan 2018 – Dec 2020\n- Balanced the tills\n\
    ## Skills\nExcel, Kubernetes, SQL";
const NEW_JOB: &str =
    "## Experience\n### Controller, Larkspur Pay\nJan 2026 – Present\n- Closed the books\n";

fn corrections(edits: Value) -> Corrections {
    let mut corrections = Corrections::default();
    let edits = edits.as_object().unwrap().iter();
    let edits = edits.map(|(path, value)| (path.clone(), Patch::Set(value.clone()))).collect();
    corrections.edit(read_text(RESUME, TODAY).facts, edits, TODAY).unwrap();
    corrections
}

fn applied(corrections: &Corrections, resume: &str) -> Corrected {
    let resume = read_text(resume, TODAY);
    corrections.apply(resume.facts, &resume.text, TODAY).unwrap()
}

fn titles(corrected: &Corrected) -> Vec<&str> {
    corrected.facts.experience.iter().filter_map(|job| job.title.as_deref()).collect()
}

fn jobs() -> Vec<Experience> {
    read_text(RESUME, TODAY).facts.experience
}

#[test]
fn a_list_follows_a_later_file_in_all_that_the_user_left_alone() {
    let corrections = corrections(json!({
        "skills": ["SQL", "Excel", "Tableau"],
        "experience.0.bullets": ["Built forecasts in Python"],
    }));
    let later =
        RESUME.replace("Excel, ", "Rust, ").replace("- Ran audits", "- Ran audits\n- Led a team");
    let facts = applied(&corrections, &later).facts;
    assert_eq!(facts.skills, ["SQL", "Tableau", "Rust"]);
    assert_eq!(facts.experience[0].bullets, ["Built forecasts in Python", "Led a team"]);
}

#[test]
fn a_correction_never_lands_on_another_job_or_over_newer_words() {
    let corrections = corrections(json!({ "experience.0.title": "Analyst" }));
    for (later, title) in [
        (RESUME.replace("Mar 2021", "Mar 2024"), "Senior Analyst"),
        (RESUME.replace("Senior Analyst", "Lead Analyst"), "Lead Analyst"),
    ] {
        let corrected = applied(&corrections, &later);
        assert_eq!(titles(&corrected), [title, "Teller"]);
        assert_eq!(corrected.listed[0].path, None);
    }
}

#[test]
fn added_and_removed_jobs_keep_their_places_and_are_not_doubled() {
    let cook =
        json!({ "title": "Cook", "employer": "Tamsin Diner", "start": "2016", "bullets": [] });
    let corrections = corrections(json!({ "experience": [jobs()[0], cook] }));
    let later = RESUME.replace("## Experience\n", NEW_JOB);
    assert_eq!(titles(&applied(&corrections, &later)), ["Controller", "Senior Analyst", "Cook"]);
    let caught_up = RESUME.replace("## Skills", "### Cook, Tamsin Diner\n2016 – 2017\n## Skills");
    assert_eq!(titles(&applied(&corrections, &caught_up)), ["Senior Analyst", "Cook"]);
}

#[test]
fn the_text_loses_what_was_corrected_away_and_nothing_else() {
    let mut job = jobs().remove(0);
    (job.title, job.bullets) = (Some("Analyst".into()), vec!["Ran audits".into()]);
    let text =
        applied(&corrections(json!({ "experience": [job], "skills": ["Excel", "SQL"] })), RESUME)
            .text;
    for gone in ["Senior", "Python", "Kubernetes", "Teller", "tills"] {
        assert!(!text.contains(gone), "{gone} in {text}");
    }
    for kept in ["Analyst, Quillon Foods", "Ran audits", "Excel, SQL", "mira@example.com"] {
        assert!(text.contains(kept), "{kept} in {text}");
    }
    let swap = json!({ "experience.1.title": "Ormond Bank", "experience.1.employer": "Teller" });
    assert_eq!(applied(&corrections(swap), RESUME).text, read_text(RESUME, TODAY).text);
}

#[test]
fn whatever_list_is_saved_is_the_list_that_is_shown() {
    let mut random = StdRng::seed_from_u64(6);
    let mut history = || -> Vec<Experience> {
        let count = random.random_range(0..5);
        let mut pick = |texts: &[&str]| {
            texts.choose(&mut random).filter(|it| !it.is_empty()).map(|it| (*it).to_owned())
        };
        let job = |_| Experience {
            employer: pick(&["", "Ormond", "ORMOND", "Quillon"]),
            title: pick(&["", "Cook", "Teller"]),
            location: Some("Porto".into()),
            start: pick(&["", "2019", "2019-04", "2021"]),
            end: pick(&["", "present"]),
            bullets: [pick(&["", "Cooked"]), pick(&["", "Counted"])]
                .into_iter()
                .flatten()
                .collect(),
        };
        (0..count).map(job).collect()
    };
    for _ in 0..300 {
        let mut corrections = Corrections::default();
        // Each is made on another file, and meets what the earlier ones left.
        for _ in 0..3 {
            let (read, wanted) =
                (ResumeFacts { experience: history(), ..Default::default() }, history());
            let edit = vec![("experience".to_owned(), Patch::Set(json!(wanted)))];
            corrections.edit(read.clone(), edit, TODAY).unwrap();
            corrections = serde_json::from_value(json!(corrections)).unwrap();
            assert_eq!(corrections.apply(read, "", TODAY).unwrap().facts.experience, wanted);
        }
    }
}
