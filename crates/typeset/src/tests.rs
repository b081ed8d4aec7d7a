use jiff::civil::{Date, date};
use jobwire_protocol::Experience;
use jobwire_resume::{self as resume, Resume};

use super::*;

const TODAY: Date = date(2026, 3, 1);
const ZOE: &str = "# Zoë Wiśniewska

Kraków, Poland · zoe@example.com · +48 12 555 0142 · https://zoe.example.com

## Experience

### Systems Engineer, Żuraw & Søn

Kraków, Poland · Mar 2021 – Present

- Ran the office's Linux fleet for Ελληνικά Δίκτυα and «Північ», which cut first-line tickets by 38%
- Wrote SQL reports in <5 minutes with Nguyễn Thị Hằng, saving €12,000 a year

## Education

### Uniwersytet Łódzki

B.Sc. in Informatics · 2016 – 2020

- Thesis on scheduling, graded with distinction

## Skills

Linux, SQL, C++

## Awards

- Engineer of the year in the Kraków office
";

fn sheet_of(resume: &Resume) -> Sheet {
    sheets::resume(&resume.facts, &resume.outline, true)
}

fn read_back(sheet: &Sheet, format: DocumentFormat) -> Resume {
    resume::read(&sheet.set(format, Paper::A4).unwrap(), "resume", TODAY).unwrap()
}

#[test]
fn a_file_reads_back_with_the_same_facts_and_letters() {
    let original = resume::read_text(ZOE, TODAY);
    assert_eq!(original.facts.experience[0].bullets.len(), 2);
    for format in DocumentFormat::ALL {
        let copy = read_back(&sheet_of(&original), format);
        assert_eq!(copy.facts, original.facts, "{format}");
        assert!(copy.text.contains("Thesis on scheduling"), "{}", copy.text);
        assert!(copy.text.contains("AWARDS\nEngineer of the year"), "{}", copy.text);
        assert_eq!(copy.warnings, [""; 0]);
    }
}

#[test]
fn a_long_resume_keeps_every_line_within_the_margins() {
    let mut original = resume::read_text(ZOE, TODAY);
    let mut job = original.facts.experience[0].clone();
    job.bullets.push("w".repeat(300));
    // Lines that repeat at the top of each page would read as a running head.
    let titled = |letter| Experience { title: Some(format!("Engineer {letter}")), ..job.clone() };
    original.facts.experience = ('A'..='Z').map(titled).collect();
    let sheet = sheet_of(&original);
    let pages = flow::pages(&sheet, (600.0, 800.0));
    assert!(pages.len() > 3);
    for page in &pages {
        let last = page.last().unwrap();
        assert!(last.baseline < 800.0 - MARGIN && !last.runs[0].pen.is_bold);
        for run in page.iter().flat_map(|line| &line.runs) {
            assert!(run.x + run.pen.width(&run.piece.text) <= 600.5 - MARGIN, "{}", run.piece.text);
        }
    }
    assert_eq!(read_back(&sheet, DocumentFormat::Pdf).facts.experience.len(), 26);
}

#[test]
fn a_script_that_the_font_lacks_is_refused_and_not_garbled() {
    let sheet = sheet_of(&resume::read_text(&ZOE.replace("Nguyễn Thị Hằng", "李小龙"), TODAY));
    let refusal = sheet.set(DocumentFormat::Pdf, Paper::A4).unwrap_err().to_string();
    assert!(refusal.contains("李小龙") && refusal.contains("DOCX"), "{refusal}");
    assert!(read_back(&sheet, DocumentFormat::Docx).text.contains("李小龙"));
}

#[test]
fn a_resume_keeps_the_headings_and_dates_of_its_language() {
    let german =
        ZOE.replace("Experience", "Berufserfahrung").replace("Mar 2021 – Present", "seit 03/2021");
    let german = resume::read_text(&german, TODAY);
    let text = sheets::resume(&german.facts, &german.outline, false).text();
    assert!(text.contains("BERUFSERFAHRUNG\nSystems Engineer · seit 03/2021"), "{text}");
}

#[test]
fn a_headline_is_not_set_again_as_the_summary() {
    let mut resume = resume::read_text(ZOE, TODAY);
    resume.facts.headline = Some("Keeps fleets running".into());
    resume.facts.summary = resume.facts.headline.clone();
    assert_eq!(sheet_of(&resume).text().matches("Keeps fleets running").count(), 1);
}
