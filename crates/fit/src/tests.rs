mod evidence;
mod fairness;
mod rulings;

use jiff::civil::date;
use jobwire_postings::posting::Posting;
use jobwire_protocol::{Coverage, Fit, Importance, Reading, Requirement, RequirementKind, Verdict};
use jobwire_resume::read_text;
use serde_json::{Value, json};

use super::*;
use crate::Seeker;

const NURSE: &str = include_str!("fixtures/nurse.txt");
const ACCOUNTANT: &str = include_str!("fixtures/accountant.txt");
const ENGINEER: &str = include_str!("fixtures/engineer.txt");

const NURSING: &str = "ICU Nurse
What you will do:
- Assess and monitor critically ill patients
- Administer medications and keep care plans current
Requirements:
- Current RN license
- BLS and ACLS certification
- 2+ years of critical care experience
Nice to have:
- CCRN
Benefits:
- Free Python classes";

const ACCOUNTING: &str = "Senior Accountant
Responsibilities:
- Own the month-end close and prepare financial statements
- Reconcile balance sheet accounts and support the audit
Qualifications:
- Bachelor's degree in Accounting or Finance
- Knowledge of US GAAP
- Experience with an ERP such as SAP or NetSuite";

const ENGINEERING: &str = "Backend Engineer
What you will do:
- Design and run distributed services with low latency
- Review code and join the on-call rotation
Requirements:
- Production experience with Rust or C++
- Kubernetes and Terraform
- PostgreSQL
- Experience with Elixir
Nice to have:
- Kafka";

pub fn seeker(resume: &str) -> Seeker {
    let resume = read_text(resume, date(2026, 1, 15));
    Seeker { facts: resume.facts, resume_text: resume.text, ..Seeker::default() }
}

pub fn candidate(resume: &str) -> Candidate {
    let seeker = seeker(resume);
    Candidate::new(&seeker.facts, &seeker.resume_text)
}

fn role(posting: &str) -> Role {
    role_with(posting, json!({}))
}

fn role_with(posting: &str, facts: Value) -> Role {
    let mut reading = json!({
        "country": "US", "countries": ["US"], "isRemote": false, "jobType": "experienced",
        "track": "other", "yoeMin": null, "salary": null, "sponsorStatus": "unconfirmed",
        "sponsorEvidence": null,
    });
    reading.as_object_mut().unwrap().extend(facts.as_object().unwrap().clone());
    let reading: Reading = serde_json::from_value(reading).unwrap();
    let (title, description) = posting.split_once('\n').unwrap_or((posting, ""));
    let [title, description] = [title, description].map(str::to_owned);
    Role::new(
        &Posting { title, description, company: "Snowflake".into(), ..Posting::default() },
        &reading,
    )
}

fn fit(resume: &str, posting: &str) -> Fit {
    explain(&candidate(resume), &role(posting))
}

fn judged(resume: &str, requirement: &str) -> Requirement {
    fit(resume, &format!("Specialist\nRequirements:\n- {requirement}")).requirements.remove(0)
}

#[test]
fn a_sub_heading_is_no_requirement() {
    let posting = "Engineer\nRequirements:\nBackend Engineering\n- PostgreSQL\nKubernetes Operations\n- Terraform";
    assert_eq!(role(posting).requirements().len(), 2);
}

#[test]
fn each_trade_fits_its_own_role_and_no_other() {
    for (trade, resume) in [NURSE, ACCOUNTANT, ENGINEER].into_iter().enumerate() {
        for (wanted, posting) in [NURSING, ACCOUNTING, ENGINEERING].into_iter().enumerate() {
            let fit = fit(resume, posting);
            assert!(if trade == wanted { fit.score >= 65 } else { fit.score < 25 }, "{fit:#?}");
        }
    }
}

#[test]
fn verdicts_begin_at_80_65_and_45() {
    use Verdict::*;
    assert_eq!([80, 79, 65, 64, 45, 44].map(verdict), [Strong, Good, Good, Stretch, Stretch, Weak]);
}

#[test]
fn each_requirement_is_judged_and_quoted() {
    let fit = fit(ENGINEER, ENGINEERING);
    let found: Vec<_> = fit.requirements.iter().map(|r| (r.importance, r.coverage)).collect();
    let must = |coverage| (Importance::Must, coverage);
    let expected = [
        must(Coverage::Met),
        must(Coverage::PartlyMet),
        must(Coverage::Met),
        must(Coverage::Missing),
        (Importance::NiceToHave, Coverage::Met),
    ];
    assert_eq!(found, expected);
    for Requirement { coverage, evidence, .. } in &fit.requirements {
        assert_eq!(evidence.is_none(), *coverage == Coverage::Missing);
        assert!(evidence.iter().all(|quote| ENGINEER.contains(quote)));
    }
    assert!(fit.requirements[0].evidence.as_ref().unwrap().starts_with("Designed a distributed"));
    assert_eq!(fit.keywords_missing, ["terraform", "elixir"]);
}

#[test]
fn benefits_are_not_requirements() {
    assert!(!role(NURSING).skills().contains(&skills::find("Python")[0]));
    assert_eq!(role(NURSING).requirements().len(), 4);
}

#[test]
fn a_list_of_requirements_ends_at_an_unknown_heading() {
    let posting = format!("{ACCOUNTING}\nYour first ninety days\n- Meet the treasury team");
    assert_eq!(role(&posting).requirements().len(), 3);
}

#[test]
fn traits_of_character_are_not_judged() {
    let posting = format!("{ACCOUNTING}\n- Attention to detail\n- A team player who knows Excel");
    let plain = format!("{ACCOUNTING}\n- A team player who knows Excel");
    let (with, without) = (fit(ACCOUNTANT, &posting), fit(ACCOUNTANT, &plain));
    assert_eq!(with.requirements[3].kind, Some(RequirementKind::Trait));
    assert_eq!((with.summary, with.gaps), (without.summary, without.gaps));
}

#[test]
fn a_word_in_common_meets_nothing() {
    for requirement in [
        "Experience in systems programming",
        "Knowledge of security (e.g. penetration testing, secure software development)",
        "Bachelor's degree in Political Science",
        "Bachelor's degree in History from a university",
    ] {
        assert_eq!(judged(ENGINEER, requirement).coverage, Coverage::Missing, "{requirement}");
    }
}

#[test]
fn any_one_of_a_choice_will_do() {
    for requirement in [
        "IFRS or local GAAP",
        "Xero, Sage or QuickBooks",
        "An ERP (e.g. SAP, NetSuite)",
        "Bachelor's degree from an accredited college",
    ] {
        assert_eq!(judged(ACCOUNTANT, requirement).coverage, Coverage::Met, "{requirement}");
    }
    assert_eq!(judged(ACCOUNTANT, "IFRS and GAAP").coverage, Coverage::PartlyMet);
}

#[test]
fn years_count_in_the_jobs_that_show_the_skill() {
    assert_eq!(judged(ENGINEER, "3+ years of Rust").coverage, Coverage::Met);
    assert_eq!(judged(ENGINEER, "5+ years of Rust").coverage, Coverage::PartlyMet);
}

#[test]
fn years_that_are_met_leave_no_gap_whatever_the_titles() {
    let resume = "Ana Roe\nEXPERIENCE\nCurator, Norvale Museum\n2012 - 2024\n\
        - Kept the collection's records in Salesforce";
    let posting = "Payroll Specialist\nRequirements\n- 5+ years of Salesforce";
    let fit = explain(&candidate(resume), &role_with(posting, json!({"yoeMin": 5})));
    assert_eq!(fit.requirements[0].coverage, Coverage::Met);
    assert!(
        ![&fit.gaps[..], &fit.strengths].concat().concat().contains("related work"),
        "{fit:#?}"
    );
}

#[test]
fn a_products_part_shows_the_product() {
    for (part, product) in [("GitLab CI", "GitLab"), ("GitHub Actions", "GitHub")] {
        let resume = format!("Ana Roe\nEXPERIENCE\nEngineer, Norvale\n2020 - 2024\n- Ran {part}");
        assert_eq!(judged(&resume, product).coverage, Coverage::Met);
    }
}

#[test]
fn a_degree_needs_both_level_and_subject() {
    assert_eq!(judged(NURSE, "Bachelor's degree in Nursing").coverage, Coverage::Met);
    assert_eq!(judged(NURSE, "Master's degree in Nursing").coverage, Coverage::PartlyMet);
    assert_eq!(judged(NURSE, "Bachelor's degree in Accounting").coverage, Coverage::Missing);
}

#[test]
fn a_higher_degree_meets_a_lesser_one_and_an_opening_skill_counts() {
    for (asked, expected) in [
        ("Completion of an accredited nursing program with an Associate's Degree", Coverage::Met),
        ("High school diploma or GED", Coverage::Met),
        ("Associate's degree in Welding", Coverage::Missing),
        (
            "Critical care, geriatrics, telehealth, oncology, dialysis, hospice and phlebotomy",
            Coverage::PartlyMet,
        ),
    ] {
        let fit = fit(NURSE, &format!("Nurse\nRequirements:\n- {asked}"));
        assert_eq!(fit.requirements[0].coverage, expected, "{asked}");
    }
}

#[test]
fn lacking_years_a_language_or_a_licence_costs_and_is_said() {
    let (nurse, full) = (candidate(NURSE), fit(NURSE, NURSING).score);
    for (role, gap) in [
        (role_with(NURSING, json!({ "yoeMin": 12 })), "12 years"),
        (role_with(NURSING, json!({ "languages": ["German"] })), "German"),
        (role(&NURSING.replace("ICU Nurse", "Nurse Practitioner")), "Nurse Practitioner"),
        (role(&NURSING.replace("ACLS", "PALS")), "PALS"),
    ] {
        let fit = explain(&nurse, &role);
        assert!(fit.score < full - 5 && fit.gaps[0].contains(gap), "{fit:#?}");
    }
}

#[test]
fn a_score_is_the_same_alone_among_others_and_after_storage() {
    let alone = merit(&candidate(NURSE), &role(NURSING));
    let shared = role(NURSING);
    let among = [ENGINEER, ACCOUNTANT, NURSE].map(|resume| merit(&candidate(resume), &shared));
    assert_eq!(among[2], alone);

    let stored = serde_json::to_string(&candidate(NURSE).digest).unwrap();
    assert_eq!(merit(&serde_json::from_str(&stored).unwrap(), &shared), alone);
    let stored = serde_json::to_string(&candidate(NURSE)).unwrap();
    assert_eq!(explain(&serde_json::from_str(&stored).unwrap(), &shared), fit(NURSE, NURSING));
}

#[test]
fn a_digest_of_another_version_does_not_load() {
    let mut stored = serde_json::to_value(candidate(NURSE).digest).unwrap();
    stored["version"] = json!(VERSION + 1);
    let error = serde_json::from_value::<Digest>(stored).unwrap_err();
    assert!(error.to_string().contains("make it again"));
}

#[test]
fn a_skill_that_the_user_adds_counts() {
    let mut seeker = seeker(ENGINEER);
    seeker.facts.skills.push("Elixir".to_owned());
    let fit = explain(&Candidate::new(&seeker.facts, &seeker.resume_text), &role(ENGINEERING));
    assert_eq!(fit.keywords_missing, ["terraform"]);
}

#[test]
fn a_refusal_to_sponsor_caps_at_35_and_is_the_first_gap() {
    let refusing = role_with(NURSING, json!({ "sponsorStatus": "no_sponsor" }));
    let (nurse, mut seeker) = (candidate(NURSE), seeker(NURSE));
    assert_eq!(score_for_seeker(&nurse, &refusing, &seeker), merit(&nurse, &role(NURSING)));

    seeker.rights.needs_sponsorship = Some(true);
    seeker.preferences.exclude_keywords = vec!["ICU".to_owned()];
    let Assessment { fit, band } = for_seeker(&nurse, &refusing, &seeker, &[]);
    assert_eq!((fit.score, fit.verdict, *band.end()), (35, Verdict::Weak, 35));
    assert!(fit.gaps[0].contains("won't sponsor") && fit.summary.contains("won't sponsor"));
    assert_eq!(score_for_seeker(&nurse, &refusing, &seeker), 35.0);
}

#[test]
fn an_excluded_keyword_caps_at_40() {
    let assess = |keyword: &str| {
        let mut seeker = seeker(ENGINEER);
        seeker.preferences.exclude_keywords = vec![keyword.to_owned()];
        for_seeker(&candidate(ENGINEER), &role(ENGINEERING), &seeker, &[])
    };
    for keyword in ["On-call", "k8s"] {
        assert_eq!((assess(keyword).fit.score, *assess(keyword).band.end()), (40, 40), "{keyword}");
    }
    for keyword in ["late", "C", " "] {
        assert!(assess(keyword).fit.score > 40, "{keyword}");
    }
}

#[test]
fn a_role_outside_the_chosen_countries_scores_lower() {
    let in_germany = role_with(NURSING, json!({ "country": "DE", "countries": ["DE"] }));
    let score = |country: &str| {
        let mut seeker = seeker(NURSE);
        seeker.preferences.countries = vec![country.to_owned()];
        score_for_seeker(&candidate(NURSE), &in_germany, &seeker)
    };
    assert_eq!(score("DE"), score("EU"));
    assert!(score("US") < score("DE"));
}

#[test]
fn lines_rank_by_how_they_speak_to_the_role() {
    let relevance = |line| role(ENGINEERING).relevance(line);
    let close = relevance("Designed a distributed storage service in Rust with low latency.");
    let near = relevance("Wrote the integration tests for twelve billing services in Python.");
    assert!(close > near && near > relevance("Organised the summer picnic for all staff."));
}

#[test]
fn empty_odd_and_huge_texts_score_within_bounds() {
    let huge = "Rust, (C++ or é; no experience | ".repeat(4_000);
    let texts = ["", "—\n•\n:", "護士\n- 看護 (İ e.g. ) 0 years", &huge];
    let roles = texts.map(|text| role(&format!("{text}\nRequirements:\n- {text}")));
    for candidate in texts.map(candidate) {
        for role in &roles {
            assert!((0.0..=100.0).contains(&merit(&candidate, role)));
            assert!(!explain(&candidate, role).summary.is_empty());
        }
    }
}

#[test]
fn levels_limits_and_alternatives_are_read() {
    let resume = format!("{ENGINEER}\nSKILLS\nHaskell (basic), Pulumi, Scala, ECMO (basic)");
    for (asked, expected) in [
        ("Strong Haskell", Coverage::PartlyMet),
        ("Advanced ECMO experience", Coverage::PartlyMet),
        ("Some exposure to Haskell", Coverage::Met),
        ("Expert in Scala", Coverage::PartlyMet),
        ("Expert in Rust", Coverage::Met),
        ("Up to 30 years of experience with Rust", Coverage::Met),
        ("Terraform or equivalent", Coverage::Met),
        ("A Kubernetes certification", Coverage::Missing),
    ] {
        assert_eq!(judged(&resume, asked).coverage, expected, "{asked}");
    }
    let role = role(
        "Engineer\nRequirements:\n- Rust. Dutch is not required.\n- You are keen to help Snowflake grow",
    );
    assert_eq!(role.requirements().len(), 2);
    assert_eq!(role.skills(), skills::find("Rust"));
}

#[test]
fn a_licence_must_be_of_the_right_place_and_in_date() {
    let nurse =
        candidate("Ines Varga\nLicenses\nRegistered Nurse, Ohio (multistate), expires 10/2027");
    let coverage = |asked: &str, year| {
        let role = role(&format!("Nurse\nRequirements:\n- {asked}")).on(date(year, 1, 1));
        explain(&nurse, &role).requirements[0].coverage
    };
    assert_eq!(coverage("Current Ohio RN license", 2027), Coverage::Met);
    assert_eq!(coverage("Texas RN license, or a compact license", 2027), Coverage::Met);
    assert_eq!(coverage("Current California RN license", 2027), Coverage::PartlyMet);
    assert_eq!(coverage("Current Ohio RN license", 2028), Coverage::Missing);
}

#[test]
fn what_words_cannot_settle_comes_with_the_nearest_lines() {
    let found = judged(ENGINEER, "A record of simplifying tangled storage arrangements");
    assert!(found.unsettled.unwrap().iter().any(|line| line.contains("storage")));
    assert_eq!(judged(ENGINEER, "Elixir").unsettled, None);
    let bare = fit(ENGINEER, "Backend Engineer");
    assert!(bare.score < 65 && bare.confidence == Some(jobwire_protocol::Confidence::Low));
}

#[test]
fn a_starters_role_is_a_lesser_match_for_a_seasoned_seeker_alone() {
    let (engineer, seeker) = (candidate(ENGINEER), seeker(ENGINEER));
    let [starter, usual] =
        [role_with(ENGINEERING, json!({ "jobType": "new_grad" })), role(ENGINEERING)];
    assert!(
        score_for_seeker(&engineer, &starter, &seeker)
            < 0.85 * score_for_seeker(&engineer, &usual, &seeker)
    );
    assert_eq!(merit(&engineer, &starter), merit(&engineer, &usual));
}
