use super::*;
use crate::tests::people::{STATUSES, cases, job, question, rights};

#[test]
fn each_wording_gets_its_exact_answer_or_none() {
    let mut wrong = Vec::new();
    for (country, case) in cases(include_str!("cases.txt")) {
        let (expected, asked) = case.split_at(STATUSES.len());
        let mut parts = asked.trim().split(" | ");
        let (text, options) = (parts.next().unwrap(), parts.collect::<Vec<_>>());
        let field_type =
            if options.is_empty() { FieldType::Boolean } else { FieldType::SingleSelect };
        let (field, job) = (question(text, field_type, &options), job(country));
        let code = |status| match Eligibility::new(&rights(status), &job).answer(&field) {
            None => "?".to_owned(),
            Some(answer) if options.is_empty() => answer[..1].to_owned(),
            Some(answer) => (1 + options.iter().position(|it| *it == answer).unwrap()).to_string(),
        };
        let answers = STATUSES.map(code).concat();
        if answers != expected || !crate::answers::concerns_work_rights(&field) {
            wrong.push(format!("{answers}, not {case}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn a_text_field_gets_the_status_in_words() {
    let (rights, job) = (rights("h1b"), job("US"));
    let answer =
        |text| Eligibility::new(&rights, &job).answer(&question(text, FieldType::Text, &[]));
    let status = "I am authorized to work in the United States in H-1B status, and I will need visa sponsorship.";
    assert_eq!(answer("What is your work authorization status?").as_deref(), Some(status));
    assert_eq!(answer("Do you need sponsorship? If yes, explain."), Some(format!("Yes. {status}")));
    assert_eq!(answer("When does your visa expire?"), None);
}

#[test]
fn other_questions_are_not_about_work_rights() {
    for text in [
        "Salary expectations",
        "Are you able to work in our office three days a week?",
        "Do you opt in to text messages?",
        "Are you willing to relocate?",
    ] {
        assert!(!is_about_work_rights(text), "{text}");
    }
}
