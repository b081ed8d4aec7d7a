//! What stands on a resume and on a letter, and in which order.

use jiff::civil::Date;
use jobwire_protocol::ResumeFacts;
use jobwire_resume::Outline;
use url::Url;

use super::{Block, Piece, Sheet, Style};

/// `is_english` spells months out; in other languages they are numbers.
pub fn resume(facts: &ResumeFacts, outline: &Outline, is_english: bool) -> Sheet {
    let mut sheet = Sheet::headed("Resume", facts);
    let dates = Dates { ongoing: outline.ongoing.as_deref().filter(|_| !is_english), is_english };
    let headings = &outline.headings;
    let summary = facts.summary.as_ref().filter(|_| facts.summary != facts.headline);
    sheet.section(&headings.summary, "Summary", |sheet| sheet.add_all(Style::Body, summary));
    sheet.section(&headings.experience, "Experience", |sheet| {
        for job in &facts.experience {
            let mut names = job.title.iter().chain(&job.employer).chain(&job.location);
            sheet.add(Style::Entry, names.next(), dates.span(&job.start, &job.end));
            sheet.add(Style::Detail, names.next(), names.next().map(|place| Piece::new(place)));
            sheet.add_all(Style::Bullet, &job.bullets);
        }
    });
    sheet.section(&headings.projects, "Projects", |sheet| {
        for project in &facts.projects {
            sheet.add(Style::Entry, Some(&project.name), project.url.as_deref().map(address));
            sheet.add_all(Style::Bullet, &project.bullets);
        }
    });
    sheet.section(&headings.education, "Education", |sheet| {
        for (at, study) in facts.education.iter().enumerate() {
            sheet.add(Style::Entry, Some(&study.school), dates.span(&study.start, &study.end));
            let notes = outline.studies.get(at).filter(|notes| notes.school == study.school);
            let subject = notes.and_then(|notes| notes.subject.as_deref());
            let degree: Vec<&str> = study.degree.as_deref().into_iter().chain(subject).collect();
            sheet.add(Style::Detail, Some(degree.join(", ")), None);
            sheet.add_all(Style::Bullet, notes.into_iter().flat_map(|notes| &notes.lines));
        }
    });
    sheet.section(&headings.skills, "Skills", |sheet| sheet.add_list(&facts.skills));
    sheet.section(&headings.certifications, "Certifications", |sheet| {
        sheet.add_all(Style::Bullet, &facts.certifications);
    });
    sheet.section(&headings.languages, "Languages", |sheet| sheet.add_list(&facts.languages));
    for section in &outline.sections {
        sheet.section(&None, &section.heading, |sheet| {
            for row in &section.rows {
                let style = match (row.is_bullet, row.is_bold) {
                    (true, _) => Style::Bullet,
                    (_, true) => Style::Entry,
                    _ if sheet.blocks.last().is_some_and(|it| it.style == Style::Entry) => {
                        Style::Detail
                    }
                    _ => Style::Body,
                };
                sheet.add(style, Some(&row.text), row.dates.as_deref().map(Piece::new));
            }
        });
    }
    if let Some(statement) = &facts.work_authorization
        && !sheet.text().contains(statement)
    {
        let after_head = sheet.blocks.iter().position(|block| block.style == Style::Heading);
        let block =
            Block { style: Style::Contact, pieces: vec![Piece::new(statement)], aside: None };
        sheet.blocks.insert(after_head.unwrap_or(sheet.blocks.len()), block);
    }
    sheet
}

pub fn letter(facts: &ResumeFacts, text: &str, today: Date) -> Sheet {
    let mut sheet = Sheet::headed("Cover letter", facts);
    sheet.add(Style::LetterDate, Some(today.strftime("%-d %B %Y").to_string()), None);
    for paragraph in text.split("\n\n") {
        for (at, line) in paragraph.lines().enumerate() {
            sheet.add(
                if at == 0 { Style::LetterParagraph } else { Style::LetterLine },
                Some(line),
                None,
            );
        }
    }
    sheet
}

impl Sheet {
    fn headed(kind: &str, facts: &ResumeFacts) -> Self {
        let author = Piece::new(facts.name.as_deref().unwrap_or_default()).text;
        let title = if author.is_empty() { kind.to_owned() } else { format!("{author} - {kind}") };
        let mut sheet = Self { title, author, blocks: Vec::new() };
        sheet.add_all(Style::Name, &facts.name);
        sheet.add_all(Style::Headline, &facts.headline);
        let email =
            |email: &String| Piece { link: Some(format!("mailto:{email}")), ..Piece::new(email) };
        let mut pieces: Vec<Piece> = facts.location.iter().map(|place| Piece::new(place)).collect();
        pieces.extend(facts.contact.email.iter().map(email));
        pieces.extend(facts.contact.phone.as_deref().map(Piece::new));
        let portfolio = facts.portfolio.iter().filter(|own| !facts.links.contains(own));
        pieces.extend(portfolio.chain(&facts.links).map(|link| address(link)));
        sheet.blocks.push(Block { style: Style::Contact, pieces, aside: None });
        sheet
    }

    /// An empty section has no heading either.
    fn section(&mut self, own: &Option<String>, usual: &str, fill: impl FnOnce(&mut Self)) {
        self.add(Style::Heading, Some(own.as_deref().unwrap_or(usual).to_uppercase()), None);
        fill(self);
        self.blocks.pop_if(|last| last.style == Style::Heading);
    }

    fn add(&mut self, style: Style, text: Option<impl AsRef<str>>, aside: Option<Piece>) {
        let piece = text.map(|text| Piece::new(text.as_ref())).filter(|it| !it.text.is_empty());
        if piece.is_some() || aside.is_some() {
            self.blocks.push(Block { style, pieces: Vec::from_iter(piece), aside });
        }
    }

    fn add_all<'a>(&mut self, style: Style, lines: impl IntoIterator<Item = &'a String>) {
        lines.into_iter().for_each(|line| self.add(style, Some(line), None));
    }

    fn add_list(&mut self, items: &[String]) {
        self.add(Style::Body, Some(items.join(", ")), None);
    }
}

/// A web address as people print it, which leads to the whole.
fn address(link: &str) -> Piece {
    let bare = link.trim_start_matches("https://").trim_start_matches("http://");
    let whole = if bare == link { format!("https://{link}") } else { link.to_owned() };
    let link = Url::parse(&whole).ok().map(|url| if whole.is_ascii() { whole } else { url.into() });
    Piece { link, ..Piece::new(bare.trim_end_matches('/')) }
}

struct Dates<'a> {
    ongoing: Option<&'a str>,
    is_english: bool,
}

impl Dates<'_> {
    fn span(&self, start: &Option<String>, end: &Option<String>) -> Option<Piece> {
        let text = match (start.as_deref(), end.as_deref(), self.ongoing) {
            (Some(start), Some("present"), Some(own)) => own.replace("{}", &self.one(start)),
            (Some(start), Some(end), _) if start != end => {
                format!("{} – {}", self.one(start), self.one(end))
            }
            (start, end, _) => self.one(start.or(end)?),
        };
        Some(Piece::new(&text))
    }

    fn one(&self, date: &str) -> String {
        match format!("{date}-01").parse::<Date>() {
            Ok(month) => {
                month.strftime(if self.is_english { "%b %Y" } else { "%m/%Y" }).to_string()
            }
            Err(_) if date == "present" => "Present".to_owned(),
            Err(_) => date.to_owned(),
        }
    }
}
