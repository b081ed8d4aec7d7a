//! JSON Resume (jsonresume.org), which states its facts outright. A field of the wrong type is
//! passed over, since exporters differ, and the names used before version 1.0 are read too.

use jobwire_protocol::{Contact, Education, Experience, Project, ResumeFacts};
use serde_json::Value;

use crate::document::{Document, Style, Writer, after_bullet, clean};
use crate::{ReadError, dates, parse};

/// The sections that make up the text, with their headings.
const SECTIONS: [(&str, &str); 11] = [
    ("work", "Experience"),
    ("volunteer", "Volunteering"),
    ("education", "Education"),
    ("skills", "Skills"),
    ("languages", "Languages"),
    ("certificates", "Certifications"),
    ("projects", "Projects"),
    ("awards", "Awards"),
    ("publications", "Publications"),
    ("interests", "Interests"),
    ("references", "References"),
];
/// The fields of an entry that make up its first line, and those that each take a line.
const HEADER_FIELDS: [&str; 15] = [
    "position",
    "title",
    "name",
    "company",
    "organization",
    "studyType",
    "area",
    "institution",
    "language",
    "fluency",
    "issuer",
    "awarder",
    "publisher",
    "location",
    "date",
];
const BODY_FIELDS: [&str; 4] = ["summary", "description", "highlights", "reference"];
const HEADING_SIZE: f32 = 14.0;

pub fn read(json: &str) -> Result<(Document, ResumeFacts), ReadError> {
    let resume: Value = serde_json::from_str(json)
        .map_err(|error| ReadError::InvalidJson { line: error.line() })?;
    if !resume["basics"].is_object() && !resume["work"].is_array() {
        return Err(ReadError::NotJsonResume);
    }
    let mut facts = facts(&resume);
    let document = document(&resume, &facts);
    facts.work_authorization = parse::work_authorization(&document.lines);
    Ok((document, facts))
}

fn facts(resume: &Value) -> ResumeFacts {
    let basics = &resume["basics"];
    let place = &basics["location"];
    let region = first(place, &["region", "countryCode"]);
    let portfolio = first(basics, &["url", "website"]);
    let profiles = items(&basics["profiles"]).filter_map(|profile| text(&profile["url"]));
    let skills = items(&resume["skills"]).flat_map(|skill| {
        texts(&skill["keywords"]).into_iter().chain(text(skill)).chain(text(&skill["name"]))
    });
    ResumeFacts {
        name: text(&basics["name"]),
        contact: Contact { email: text(&basics["email"]), phone: text(&basics["phone"]) },
        location: text(place).or_else(|| joined([text(&place["city"]), region], ", ")),
        headline: text(&basics["label"]),
        summary: text(&basics["summary"]),
        skills: parse::distinct(skills),
        languages: items(&resume["languages"]).filter_map(language).collect(),
        experience: items(&resume["work"]).filter_map(job).collect(),
        education: items(&resume["education"]).filter_map(study).collect(),
        certifications: items(&resume["certificates"]).filter_map(|c| text(&c["name"])).collect(),
        projects: items(&resume["projects"]).filter_map(project).collect(),
        links: parse::distinct(portfolio.clone().into_iter().chain(profiles)),
        portfolio,
        ..ResumeFacts::default()
    }
}

fn job(entry: &Value) -> Option<Experience> {
    let (start, end) = period(entry);
    let job = Experience {
        employer: first(entry, &["name", "company"]),
        title: text(&entry["position"]),
        location: text(&entry["location"]),
        start,
        end,
        bullets: bullets(entry, &["summary", "highlights"]),
    };
    (job.employer.is_some() || job.title.is_some()).then_some(job)
}

fn study(entry: &Value) -> Option<Education> {
    let (start, end) = period(entry);
    let degree = joined([text(&entry["studyType"]), text(&entry["area"])], ", ");
    Some(Education { school: text(&entry["institution"])?, degree, start, end })
}

fn project(entry: &Value) -> Option<Project> {
    let bullets = bullets(entry, &BODY_FIELDS);
    Some(Project { name: text(&entry["name"])?, url: text(&entry["url"]), bullets })
}

fn language(entry: &Value) -> Option<String> {
    let fluency = text(&entry["fluency"]).map(|fluency| format!("({fluency})"));
    joined([Some(text(&entry["language"]).or_else(|| text(entry))?), fluency], " ")
}

/// An entry with a start and no end is still going on. One whose end is no date is not known to be.
fn period(entry: &Value) -> (Option<String>, Option<String>) {
    // With a day added, `2008-10` cannot be taken for the years 2008 to 2010.
    let date = |stated: &str| {
        let month = (stated.len() == 7).then(|| dates::find(&format!("{stated}-01"))).flatten();
        let period = month.or_else(|| dates::find(stated));
        period.map(|period| period.start).or_else(|| dates::typed_date(stated))
    };
    match written_dates(entry) {
        // One of the two may show in which order the other has its day and month.
        [Some(start), Some(end)]
            if [&start, &end].iter().any(|it| dates::ambiguous(it).is_some()) =>
        {
            let span = dates::find(&format!("{start} – {end}"));
            span.map_or((None, None), |span| (Some(span.start), span.end))
        }
        [start, Some(end)] => (start.as_deref().and_then(date), date(&end)),
        [start, None] => {
            let start = start.as_deref().and_then(date);
            let end = start.as_ref().map(|_| dates::PRESENT.to_owned());
            (start, end)
        }
    }
}

fn written_dates(entry: &Value) -> [Option<String>; 2] {
    ["startDate", "endDate"].map(|field| text(&entry[field]))
}

fn document(resume: &Value, facts: &ResumeFacts) -> Document {
    let contact = [&facts.contact.email, &facts.contact.phone, &facts.location].map(Clone::clone);
    let opening =
        [facts.name.clone(), facts.headline.clone(), joined(contact, " | "), facts.summary.clone()];
    let mut writer = Writer::default();
    let mut write = |text: &str, style, is_bullet| {
        if is_bullet {
            writer.mark_bullet();
        }
        writer.write(text, style);
        writer.flush();
    };
    let (plain, bold) = (Style::default(), Style { bold: true, ..Style::default() });
    for line in opening.iter().flatten().chain(&facts.links) {
        write(line, plain, false);
    }
    for (section, heading) in SECTIONS.iter().filter(|(name, _)| resume[name].get(0).is_some()) {
        write(heading, Style { size: HEADING_SIZE, bold: true }, false);
        for entry in items(&resume[section]) {
            let written = joined(written_dates(entry), " – ");
            let unclear = written.filter(|written| dates::ambiguous(written).is_some());
            let (start, end) = period(entry);
            let when =
                unclear.unwrap_or_else(|| dates::written([start.as_deref(), end.as_deref()]));
            let header = HEADER_FIELDS.iter().map(|field| text(&entry[field]));
            let header = joined(header.chain([text(entry), Some(when)]), "\t");
            write(&header.unwrap_or_default(), bold, false);
            bullets(entry, &BODY_FIELDS).iter().for_each(|line| write(line, plain, true));
            let grade = first(entry, &["score", "gpa"]).map(|grade| format!("GPA: {grade}"));
            let lists = ["keywords", "courses"].map(|list| texts(&entry[list]).join(", "));
            for line in grade.into_iter().chain(lists).filter(|line| !line.is_empty()) {
                write(&line, plain, false);
            }
        }
    }
    writer.finish()
}

fn bullets(entry: &Value, fields: &[&str]) -> Vec<String> {
    let values = fields.iter().flat_map(|field| items(&entry[field]).chain([&entry[field]]));
    let lines = values.filter_map(Value::as_str).flat_map(str::lines);
    lines
        .map(|line| clean(after_bullet(line).unwrap_or(line)))
        .filter(|line| !line.is_empty())
        .collect()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> Option<String> {
    let text = value.as_str().map(clean).or_else(|| value.as_number().map(ToString::to_string));
    text.filter(|text| !text.is_empty())
}

fn texts(list: &Value) -> Vec<String> {
    items(list).filter_map(text).collect()
}

fn first(entry: &Value, fields: &[&str]) -> Option<String> {
    fields.iter().find_map(|field| text(&entry[field]))
}

fn joined(parts: impl IntoIterator<Item = Option<String>>, separator: &str) -> Option<String> {
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    (!parts.is_empty()).then(|| parts.join(separator))
}
