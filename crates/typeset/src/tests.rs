use jiff::civil::{Date, date};
use jobwire_protocol::{Experience, ResumeFacts};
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

const DESIGN: Design = Design { style: ResumeStyle::Modern, paper: Paper::A4, is_one_page: false };

fn sheet_of(resume: &Resume) -> Sheet {
    sheets::resume(&resume.document.edition(&resume.facts, &resume.facts))
}

fn read_back(file: Result<Vec<u8>, TypesetError>) -> Resume {
    resume::read(&file.unwrap(), "resume", TODAY).unwrap()
}

#[test]
fn a_file_reads_back_with_the_same_facts_and_letters() {
    let original = resume::read_text(ZOE, TODAY);
    assert_eq!(original.facts.experience[0].bullets.len(), 2);
    let (sheet, designs) =
        (sheet_of(&original), ResumeStyle::ALL.map(|style| Design { style, ..DESIGN }));
    for copy in designs.into_iter().flat_map(|it| [sheet.pdf(it), sheet.docx(it)]).map(read_back) {
        assert_eq!(copy.facts, original.facts);
        assert!(copy.text.contains("Thesis on scheduling"), "{}", copy.text);
        assert!(copy.text.contains("AWARDS\nEngineer of the year"), "{}", copy.text);
        assert_eq!(copy.warnings, [""; 0]);
    }
}

#[test]
fn a_long_resume_keeps_every_line_within_the_margins() {
    let original = resume::read_text(ZOE, TODAY);
    let mut job = original.facts.experience[0].clone();
    job.bullets.push("w".repeat(300));
    // Lines that repeat at the top of each page would read as a running head.
    let titled = |letter| Experience { title: Some(format!("Engineer {letter}")), ..job.clone() };
    let longer =
        ResumeFacts { experience: ('A'..='Z').map(titled).collect(), ..original.facts.clone() };
    let sheet = sheets::resume(&original.document.edition(&original.facts, &longer));
    let format = Format { style: ResumeStyle::Modern, size: (600.0, 800.0), scale: 1.0 };
    let (pages, margin) = (flow::pages(&sheet, format), format.margin());
    assert!(pages.len() > 3);
    for page in &pages {
        let last = page.last().unwrap();
        assert!(last.baseline < 800.0 - margin && !last.runs[0].pen.is_bold);
        for run in page.iter().flat_map(|line| &line.runs) {
            assert!(run.x + run.pen.width(&run.piece.text) <= 600.5 - margin, "{}", run.piece.text);
        }
    }
    assert_eq!(read_back(sheet.pdf(DESIGN)).facts.experience.len(), 26);
}

#[test]
fn a_script_that_the_font_lacks_is_refused_and_not_garbled() {
    let sheet = sheet_of(&resume::read_text(&ZOE.replace("Nguyễn Thị Hằng", "李小龙"), TODAY));
    let refusal = sheet.pdf(DESIGN).unwrap_err().to_string();
    assert!(refusal.contains("李小龙") && refusal.contains("DOCX"), "{refusal}");
    assert!(read_back(sheet.docx(DESIGN)).text.contains("李小龙"));
}

#[test]
fn a_resume_keeps_the_headings_and_dates_of_its_language() {
    let german =
        ZOE.replace("Experience", "Berufserfahrung").replace("Mar 2021 – Present", "seit 03/2021");
    let german = resume::read_text(&german, TODAY);
    let text = sheet_of(&german).text();
    assert!(
        text.contains("BERUFSERFAHRUNG\nSystems Engineer, Żuraw & Søn · seit 03/2021"),
        "{text}"
    );
}

#[test]
fn one_page_takes_smaller_type_and_never_a_line() {
    let with = |count| {
        let bullets: String = (0..count).map(|n| format!("- Looked after rack {n}\n")).collect();
        sheet_of(&resume::read_text(&ZOE.replace("- Wrote", &format!("{bullets}- Wrote")), TODAY))
    };
    let one_page = Design { is_one_page: true, ..DESIGN };
    let sheet = (20..60).map(with).find(|sheet| sheet.page_count(DESIGN) == 2).unwrap();
    assert_eq!(sheet.page_count(one_page), 1);
    assert_eq!(read_back(sheet.pdf(one_page)).facts, read_back(sheet.pdf(DESIGN)).facts);
    assert_eq!(with(70).page_count(one_page), 2);
}

#[test]
fn json_resume_reads_back_with_the_same_facts() {
    let Resume { facts, document, .. } = resume::read_text(ZOE, TODAY);
    let file = json_resume(&facts, &document.edition(&facts, &facts));
    assert!(String::from_utf8_lossy(&file).contains("Engineer of the year"));
    assert_eq!(read_back(Ok(file)).facts, facts);
}

#[test]
fn json_resume_has_awards_and_volunteering_in_the_standard_fields() {
    let volunteering = "## Volunteering\n\n### Tutor, Code Club\n\n- Taught Python\n- Ran a fair\n";
    let Resume { facts, document, .. } =
        resume::read_text(&format!("{ZOE}\n{volunteering}"), TODAY);
    let file = json_resume(&facts, &document.edition(&facts, &facts));
    let fields: serde_json::Value = serde_json::from_slice(&file).unwrap();
    assert_eq!(fields["awards"][0]["title"], "Engineer of the year in the Kraków office");
    assert_eq!(fields["volunteer"][0]["highlights"][1], "Ran a fair");
    let text = read_back(Ok(file)).text;
    assert!(text.contains("Engineer of the year") && text.contains("Taught Python"), "{text}");
}
