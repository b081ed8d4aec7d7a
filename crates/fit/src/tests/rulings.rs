//! What a reviewer's finding does to a score.

use super::*;

#[test]
fn a_ruling_needs_a_real_line_and_moves_a_seekers_score_by_15_at_most() {
    use review::{Review, RulingError, check};
    let (nurse, seeker, role) = (candidate(NURSE), seeker(NURSE), role(ENGINEERING));
    let ruling = |requirement: &str, line: &str| jobwire_protocol::Ruling {
        requirement: requirement.into(),
        coverage: Coverage::Met,
        lines: vec![line.into()],
    };
    let line = &seeker.facts.experience[0].bullets[0];
    for invented in ["Ran Kafka at scale", &line[..20], "Marta Okafor"] {
        let refusal = check(&ruling("Kafka", invented), &nurse, &role);
        assert_eq!(refusal, Err(RulingError::UnknownLine(invented.into())));
    }
    let review = |asked: &demand::Demand| Review {
        ruling: ruling(&asked.text, line),
        by: "An agent".into(),
    };
    let reviews = Vec::from_iter(role.requirements().iter().map(review));
    let [before, after] = [&[][..], &reviews].map(|it| for_seeker(&nurse, &role, &seeker, it).fit);
    assert_eq!(after.score, before.score + 15);
    assert_eq!(after.requirements[4].judged_by.as_deref(), Some("An agent"));
    assert!(explain_reviewed(&nurse, &role, &reviews).score > after.score);
}

#[test]
fn years_that_a_reviewer_found_leave_no_gap() {
    let line = "Prowadzenie biura i nadzór nad fakturami dostawców";
    let manager =
        candidate(&format!("Ana Roe\nEXPERIENCE\nKierownik, Norvale\n2012 - 2024\n- {line}"));
    let role = role_with(
        "Office Manager\nRequirements\n- 5+ years of experience in office management",
        json!({"yoeMin": 5}),
    );
    let before = explain_reviewed(&manager, &role, &[]);
    let ruling = jobwire_protocol::Ruling {
        requirement: before.requirements[0].text.clone(),
        coverage: Coverage::Met,
        lines: vec![line.into()],
    };
    let after =
        explain_reviewed(&manager, &role, &[review::Review { ruling, by: "An agent".into() }]);
    let lacks_years = |gaps: &[String]| gaps.iter().any(|gap| gap.contains("asks for 5 years"));
    assert!(lacks_years(&before.gaps) && !lacks_years(&after.gaps), "{before:?}");
}

#[test]
fn calling_a_listed_skill_partly_met_raises_no_score() {
    let listed = "Kafka, Kubernetes, Go, PostgreSQL, Terraform, AWS";
    let resume = format!(
        "Ana Roe\nEXPERIENCE\nBarista, Norvale\n2020 - Present\n- Made coffee\nSKILLS\n{listed}"
    );
    let (barista, role) = (candidate(&resume), role(ENGINEERING));
    let before = explain_reviewed(&barista, &role, &[]);
    let lower = |asked: &jobwire_protocol::Requirement| review::Review {
        ruling: jobwire_protocol::Ruling {
            requirement: asked.text.clone(),
            coverage: Coverage::PartlyMet,
            lines: vec![listed.into()],
        },
        by: "An agent".into(),
    };
    let found = before.requirements.iter().filter(|it| it.coverage != Coverage::Missing);
    let after = explain_reviewed(&barista, &role, &Vec::from_iter(found.map(lower)));
    assert!(after.requirements.iter().any(|it| it.judged_by.is_some()));
    assert!(after.score <= before.score);
}

#[test]
fn strengths_and_gaps_contradict_no_ruling() {
    let role = role_with(
        "Backend Engineer\nRequirements\n- 3+ years of backend development\n- Elixir",
        json!({"yoeMin": 3}),
    );
    let (engineer, facts) = (candidate(ENGINEER), seeker(ENGINEER).facts);
    let review = |requirement: &str, coverage| review::Review {
        ruling: jobwire_protocol::Ruling {
            requirement: requirement.into(),
            coverage,
            lines: vec![facts.experience[0].bullets[0].clone()],
        },
        by: "An agent".into(),
    };
    let said = |reviews: &[review::Review]| {
        let fit = explain_reviewed(&engineer, &role, reviews);
        let all = [fit.strengths, fit.gaps].concat().join("\n");
        ["where the role asks for 3", "Not on the resume: Elixir"].map(|it| all.contains(it))
    };
    assert_eq!(said(&[]), [true, true]);
    let years = review("3+ years of backend development", Coverage::Missing);
    assert_eq!(said(&[years, review("Elixir", Coverage::PartlyMet)]), [false, false]);
}
