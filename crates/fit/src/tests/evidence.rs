//! Naming a thing is not having done it.

use super::*;

const CASHIER: &str = "Dana Whitlock\nSummary\n{summary}\nExperience\nCashier, Elmway Market, Mar 2019 - Present
- Rang up groceries and bagged them for customers\n- Restocked the shelves each evening\nSkills\n{skills}\nInterests\n{interests}";

#[test]
fn a_postings_own_words_in_an_unrelated_resume_never_reach_a_stretch() {
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};
    let mut random = rand::rngs::StdRng::seed_from_u64(1);
    let postings = [NURSING, ACCOUNTING, ENGINEERING];
    for round in 0..60 {
        let (posting, mut resume) = (postings[round % 3], CASHIER.to_owned());
        let lines = Vec::from_iter(
            posting
                .lines()
                .map(|line| line.trim_start_matches("- "))
                .filter(|it| !it.ends_with(':')),
        );
        for place in ["{summary}", "{skills}", "{interests}"] {
            let count = random.random_range(0..=lines.len());
            let pasted = Vec::from_iter(lines.sample(&mut random, count).copied());
            resume = resume.replace(
                place,
                &pasted.join([", ", ". ", "\n", "\n- "][random.random_range(0..4)]),
            );
        }
        let fit = fit(&resume, posting);
        assert_eq!(fit.verdict, Verdict::Weak, "{resume}\n{fit:#?}");
    }
    let stuffed =
        fit(&CASHIER.replace("{summary}", &ACCOUNTING.replace(['\n', ':'], " ")), ACCOUNTING);
    assert_eq!(stuffed.echoes_posting, Some(true));
    assert_eq!(fit(ACCOUNTANT, ACCOUNTING).echoes_posting, None);
}

#[test]
fn a_job_beats_a_project_which_beats_a_list_and_a_wish_is_nothing() {
    let resumes = [
        ENGINEER.replace("- Moved", "- Wrote the ledger service in Elixir\n- Moved"),
        format!("{ENGINEER}\nPROJECTS\nTide tables\n- Wrote the tide service in Elixir"),
        format!("{ENGINEER}\nSKILLS\nElixir, Redis"),
        format!("{ENGINEER}\nSUMMARY\nInterested in Redis and Elixir."),
        format!("{ENGINEER}\nINTERESTS\nElixir, Redis"),
    ];
    let kinds = resumes.each_ref().map(|resume| judged(resume, "Elixir").evidence_kind);
    use jobwire_protocol::EvidenceKind::*;
    assert_eq!(kinds, [Some(Job), Some(Project), Some(Claimed), None, None]);
    let role = role(ENGINEERING);
    let credit =
        |resume: &String| score::Comparison::new(&candidate(resume), &role).findings[3].credit;
    assert!(resumes[..4].iter().map(credit).is_sorted_by(|a, b| a > b));
}

#[test]
fn a_disclaimed_skill_is_missing() {
    let resume = format!("{ENGINEER}\nI have no experience with Elixir so far.");
    assert_eq!(judged(&resume, "Elixir").coverage, Coverage::Missing);
}

#[test]
fn what_is_only_named_in_passing_or_is_not_held_meets_nothing() {
    let in_a_job = |bullet: &str| {
        format!(
            "Ana Roe\nEXPERIENCE\nSoftware Engineer, Norvale, Austin, TX\nJan 2015 - Present\n- Built services in Python\n- {bullet}"
        )
    };
    let under =
        |heading: &str, line: &str| format!("{}\n{heading}\n{line}", in_a_job("Wrote tests"));
    for (resume, requirement) in [
        (in_a_job("Wrote a Rust script during a hackathon"), "5+ years of Rust"),
        (in_a_job("Partnered with the iOS team, who use Swift"), "Experience with Swift"),
        (in_a_job("Evaluated NetSuite for the company"), "3+ years of NetSuite"),
        (in_a_job("Report to the controller, a CPA"), "CPA required"),
        (in_a_job("Wrote tests"), "3+ years of embedded software development"),
        (under("SKILLS", "Familiar with: C++, Scala"), "Proficiency in Scala"),
        (under("SKILLS", "Typing 70 wpm"), "Typing speed of 90 wpm"),
        (under("LICENSES", "Registered Nurse, Texas (inactive)"), "Active Texas RN license"),
        (under("LICENSES", "CPA exam scheduled for March"), "CPA required"),
        (under("EDUCATION", "MBA, Aldine College, 2021 - 2022 (withdrew)"), "MBA required"),
    ] {
        assert_ne!(judged(&resume, requirement).coverage, Coverage::Met, "{resume}");
    }
    let school = under("EDUCATION", "High School Diploma, East High, 2014");
    assert_eq!(judged(&school, "High school diploma or GED").coverage, Coverage::Met);
}

#[test]
fn a_list_of_another_trades_words_gains_nothing_by_standing_in_a_job() {
    let resume = "Sam Lee\nEXPERIENCE\nBarista, Bean Bar\nJan 2019 - Present\n- Served customers\n\
        - Keywords: month-end close, reconciliations, US GAAP, SAP, NetSuite, audit, accounting";
    assert_eq!(fit(resume, ACCOUNTING).verdict, Verdict::Weak);
}
