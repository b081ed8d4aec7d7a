//! What other systems call their columns and stages. A name that could mean two things is left
//! out, for the person to map.

use std::collections::HashMap;
use std::sync::LazyLock;

use jobwire_protocol::{CandidateField as Field, ImportedStanding as Standing};
use jobwire_text::table::key;

const COLUMNS: [(Field, &str); 16] = [
    (Field::CandidateId, "candidate id, contact id, applicant id, id"),
    (Field::Name, "name, full name, candidate, candidate name, applicant, applicant name"),
    (Field::FirstName, "first name, given name, forename, candidate first name, vorname, prénom"),
    (Field::LastName, "last name, family name, surname, candidate last name, nachname"),
    (Field::Email, "email, emails, email address, primary email, candidate email, personal email"),
    (
        Field::Phone,
        "phone, phones, phone number, primary phone, mobile, mobile phone, telephone, telefon",
    ),
    (Field::Title, "title, current title, current job title, current position, headline"),
    (Field::Company, "company, current company, employer, current employer"),
    (Field::Location, "location, candidate location, current location, city, country"),
    (Field::Source, "source, sources, candidate source, source name, application source, origin"),
    (Field::Job, "job, job name, job title, position, posting title, requisition, applied for"),
    (Field::Stage, "stage, current stage, pipeline stage, status, application status, decision"),
    (
        Field::AppliedOn,
        "applied on, applied, applied at, date applied, application date, applied date, created at, creation time, date added",
    ),
    (Field::Note, "note, notes, comment, comments, rejection reason"),
    (Field::ResumeFile, "resume, resume file, resume file name, cv, cv file, attachment"),
    (Field::ResumeText, "resume text, cv text"),
];

const STANDINGS: [(Standing, &str); 9] = [
    (
        Standing::Applied,
        "applied, new, new applicant, new lead, lead, sourced, application review, in review, active, open",
    ),
    (
        Standing::Screen,
        "screen, screening, phone screen, recruiter screen, preliminary phone screen, assessment",
    ),
    (
        Standing::Interview,
        "interview, interviewing, interviewed, first interview, phone interview, technical interview",
    ),
    (
        Standing::FinalRound,
        "final round, final, final interview, on-site, on-site interview, face to face, reference check",
    ),
    (Standing::Offer, "offer, offered, offer sent, offer extended"),
    (Standing::Hired, "hired, offer accepted"),
    (Standing::Advance, "advance, shortlisted"),
    (Standing::Hold, "hold, on hold"),
    (
        Standing::NotProgressing,
        "not progressing, rejected, disqualified, declined, not selected, withdrawn, withdrew, not hired, \
         no offer, no hire, offer declined, declined offer, offer rejected, unsuccessful, not a fit, candidate withdrew",
    ),
];

fn by_key<T: Copy>(table: &[(T, &str)]) -> HashMap<String, T> {
    let each = table.iter().flat_map(|(value, names)| names.split(',').map(|it| (key(it), *value)));
    each.collect()
}

pub fn field(column: &str) -> Option<Field> {
    static FIELDS: LazyLock<HashMap<String, Field>> = LazyLock::new(|| by_key(&COLUMNS));
    FIELDS.get(&key(column)).copied()
}

pub fn standing(cell: &str) -> Option<Standing> {
    static KNOWN: LazyLock<HashMap<String, Standing>> = LazyLock::new(|| by_key(&STANDINGS));
    // "Rejected after interview".
    let is_rejected = key(cell).starts_with("rejected");
    KNOWN.get(&key(cell)).copied().or(is_rejected.then_some(Standing::NotProgressing))
}
