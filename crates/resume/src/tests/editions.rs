//! A resume is printed from its own lines.

use jobwire_protocol::ResumeFacts;

use super::{TODAY, jobs};
use crate::{Edition, Resume, doubts, read_document, read_text};

const RESUME: &str = "# Odalys Brennock
Leeds, UK | odalys@example.com

## Experience
**Site Engineer** | Harrowgate Works Ltd | Mar 2021 – Present
- Surveyed twelve bridges
- Drew the drainage plans

**Technician** | Pellam Surveys Ltd | 2018 – 2021
- Ran the soil lab

## Education
**BEng in Civil Engineering** | University of Wexcombe | 2014 – 2018
GPA: 3.7/4.0

## Skills
Drawing: AutoCAD, Revit
Code: Python, C++ (basic)

## Allotment
Keeps bees, and grows leeks for the county show
";

fn printed(edition: &Edition) -> Vec<String> {
    let lines = edition.passages.iter().map(|it| it.parts.iter().chain(&it.aside).cloned());
    lines.map(|cells| Vec::from_iter(cells).join(" | ")).collect()
}

fn changed(change: impl Fn(&mut ResumeFacts)) -> Vec<String> {
    let Resume { document, facts, .. } = read_text(RESUME, TODAY);
    let mut wanted = facts.clone();
    change(&mut wanted);
    printed(&document.edition(&facts, &wanted))
}

fn lines_of(resume: &Resume) -> String {
    Vec::from_iter(resume.document.listed_lines().into_iter().map(|line| line.text)).join("\n")
}

#[test]
fn what_no_fact_holds_is_still_printed() {
    let lines = changed(|_| {});
    for own in ["GPA: 3.7/4.0", "Code: Python, C++ (basic)", "Allotment"] {
        assert!(lines.iter().any(|line| line == own), "{own}: {lines:#?}");
    }
    let Resume { document, facts, text, .. } = read_text(RESUME, TODAY);
    let mut edition = document.edition(&facts, &facts);
    assert_eq!(edition.missing_words(&text), [""; 0]);
    edition.leave_out(|line| line.contains("soil"));
    assert_eq!(edition.missing_words(&text), ["Ran", "soil", "lab"]);
}

#[test]
fn the_documents_title_is_no_part_of_the_name_and_is_not_missed() {
    let Resume { document, facts, text, .. } =
        read_text(&RESUME.replacen("# ", "# Resume: ", 1), TODAY);
    let edition = document.edition(&facts, &facts);
    assert_eq!((&*printed(&edition)[0], edition.missing_words(&text)), ("Odalys Brennock", vec![]));
}

#[test]
fn a_change_to_the_facts_touches_only_its_own_line() {
    let before = changed(|_| {});
    let differing =
        |after: Vec<String>| Vec::from_iter(after.into_iter().filter(|it| !before.contains(it)));
    let retitled = changed(|facts| facts.experience[1].title = Some("Lab Technician".into()));
    assert_eq!(differing(retitled), ["Lab Technician | Pellam Surveys Ltd | 2018 – 2021"]);
    assert_eq!(differing(changed(|facts| facts.skills.swap(0, 1))), ["Drawing: Revit, AutoCAD"]);
    let reordered = changed(|facts| facts.experience[0].bullets.reverse()).join("\n");
    assert!(reordered.contains("Drew the drainage plans\nSurveyed twelve bridges"), "{reordered}");
    let shorter = changed(|facts| drop(facts.experience.remove(0)));
    assert_eq!(shorter.len(), before.len() - 3, "{shorter:#?}");
}

#[test]
fn lines_can_be_split_and_moved_and_keep_their_ids() {
    let resume = read_text(RESUME, TODAY);
    let text = lines_of(&resume).replace("- Ran the soil lab", "- Ran\n- The soil lab");
    let edited = read_document(resume.document.edited(&text), TODAY);
    assert_eq!(edited.facts.experience[1].bullets, ["Ran", "The soil lab"]);
    assert_eq!((jobs(&edited.facts), lines_of(&edited)), (jobs(&resume.facts), text));
    let [before, after] = [resume, edited].map(|it| it.document.listed_lines());
    assert_eq!(before.iter().filter(|line| !after.contains(line)).count(), 1);
}

#[test]
fn a_label_or_a_fragment_in_place_of_a_name_is_doubtful() {
    let mut facts = read_text(RESUME, TODAY).facts;
    assert_eq!(doubts(&facts), []);
    facts.experience[0].employer = Some("Keywords".into());
    facts.education[0].school = "University’".into();
    let paths = Vec::from_iter(doubts(&facts).into_iter().map(|doubt| doubt.path));
    assert_eq!(paths, ["experience.0.employer", "education.0.school"]);
}

#[test]
fn each_fact_points_at_its_own_line() {
    let text =
        "Experience\nCook, Saltmarsh, 2021 - 2023\n- Baked\nCook, Quillon, 2019 - 2021\n- Baked";
    let resume = read_text(text, TODAY);
    let lines = resume.document.sourced_lines(&resume.facts).into_iter();
    let paths = Vec::from_iter(lines.map(|line| line.facts.unwrap_or_default().join(" ")));
    assert_eq!(paths[3..], ["experience.1.title experience.1.employer", "experience.1.bullets.0"]);
}

#[test]
fn one_item_leaves_its_list_and_a_street_leaves_with_its_town() {
    let text = RESUME.replace("Leeds, UK", "4 Mill Lane, Leeds, UK");
    let Resume { document, facts, .. } = read_text(&text, TODAY);
    let moved = ResumeFacts { location: Some("York, UK".to_owned()), ..facts.clone() };
    let mut edition = document.edition(&facts, &moved);
    assert_eq!(edition.leave_out(|it| it.contains("Revit")), ["Revit"]);
    let lines = printed(&edition);
    assert_eq!(lines[1], "York, UK | odalys@example.com");
    assert!(lines.contains(&"Drawing: AutoCAD".to_owned()), "{lines:?}");
}
