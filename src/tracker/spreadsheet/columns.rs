//! Which column of a tracker holds what, by its name in English, German, French or Spanish.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use jobwire_protocol::TrackerField as Field;
use jobwire_text::table::{Column, key};
use jobwire_text::{is_same_name, squeeze};

/// Of two columns for one field, the one with the earlier name is taken.
const NAMES: [(Field, &str); 16] = [
    (
        Field::Company,
        "company, company name, employer, employer name, organization, organisation, firm, \
        firma, firmenname, unternehmen, arbeitgeber, entreprise, nom de l'entreprise, société, \
        employeur, empresa, nombre de la empresa, compañía, empleador",
    ),
    (
        Field::Title,
        "title, job title, position, position title, role, role title, job, job role, \
        job position, position applied for, vacancy, stelle, stellenbezeichnung, stellentitel, \
        jobtitel, titel, rolle, poste, intitulé du poste, intitulé, titre du poste, titre, emploi, \
        puesto, puesto de trabajo, cargo, posición, vacante, título",
    ),
    (
        Field::Status,
        "status, application status, current status, stage, progress, list, bewerbungsstatus, \
        stand, statut, état, avancement, étape, estado, estatus, etapa, fase, situación",
    ),
    (
        Field::Outcome,
        "outcome, final outcome, result, decision, response, ergebnis, entscheidung, antwort, \
        rückmeldung, résultat, réponse, resultado, respuesta",
    ),
    (Field::FurthestStage, "furthest stage"),
    (
        Field::Url,
        "url, link, job url, job link, posting, posting url, posting link, job posting, \
        job posting link, link to posting, link to job, application link, job ad, stellenanzeige, \
        anzeige, link zur stelle, lien, lien de l'offre, annonce, enlace, enlace de la oferta",
    ),
    (
        Field::Location,
        "location, job location, city, place, ort, standort, arbeitsort, stadt, lieu, ville, \
        localisation, ubicación, ciudad, lugar",
    ),
    (
        Field::Source,
        "source, job board, platform, channel, found on, found via, applied via, via, quelle, \
        portal, plattform, plateforme, canal, fuente, plataforma",
    ),
    (
        Field::AppliedOn,
        "applied on, date applied, applied date, application date, date of application, \
        date submitted, beworben am, bewerbungsdatum, datum der bewerbung, bewerbung am, \
        date de candidature, date de la candidature, date d'envoi, postulé le, \
        fecha de solicitud, fecha de postulación, fecha de aplicación, fecha de envío, \
        fecha de candidatura",
    ),
    (Field::Applied, "applied, submitted, beworben, postulé, postulado, enviado"),
    (Field::Date, "date, datum, fecha"),
    (
        Field::RepliedOn,
        "replied on, response date, reply date, date of response, heard back on, antwort am, \
        rückmeldung am, antwortdatum, date de réponse, fecha de respuesta",
    ),
    (
        Field::FollowUpOn,
        "follow up on, follow up, follow up date, next follow up, next action date, reminder, \
        nachfassen, nachfassen am, wiedervorlage, relance, date de relance, seguimiento, \
        fecha de seguimiento",
    ),
    (
        Field::Contact,
        "contact, contact name, contact person, recruiter, recruiter name, hiring manager, \
        ansprechpartner, ansprechpartnerin, ansprechperson, kontakt, interlocuteur, recruteur, \
        contacto, persona de contacto, reclutador",
    ),
    (
        Field::ContactEmail,
        "contact email, recruiter email, email, courriel, correo, correo electrónico",
    ),
    (
        Field::Notes,
        "notes, note, comments, comment, remarks, notizen, notiz, bemerkungen, bemerkung, \
        anmerkungen, kommentar, commentaires, commentaire, remarques, notas, comentarios, \
        observaciones",
    ),
];

/// Each column's name and field, in the file's order.
pub struct Columns(pub Vec<(String, Field)>);

impl Columns {
    /// `chosen` is the user's word on any of them, by name.
    pub fn new(names: &[String], chosen: &BTreeMap<String, Field>) -> Self {
        let names: Vec<String> = (1..).zip(names).map(name_or_number).collect();
        let choice = |name: &str| chosen.iter().find(|(given, _)| is_same_name(given, name));
        let mut fields: Vec<Option<Field>> =
            names.iter().map(|name| choice(name).map(|(_, field)| *field)).collect();
        let known = names.iter().enumerate().filter_map(|(at, name)| Some((recognise(name)?, at)));
        let mut known: Vec<_> = known.collect();
        known.sort_by_key(|((rank, _), _)| *rank);
        for ((_, field), at) in known {
            if fields[at].is_none() && !fields.contains(&Some(field)) {
                fields[at] = Some(field);
            }
        }
        Self(names.into_iter().zip(fields.into_iter().map(|f| f.unwrap_or(Field::Other))).collect())
    }

    pub fn of(&self, field: Field) -> Option<Column> {
        self.0.iter().position(|(_, own)| *own == field).map(Column)
    }

    pub fn name_a_job(&self) -> bool {
        self.of(Field::Company).is_some() && self.of(Field::Title).is_some()
    }
}

fn name_or_number((number, name): (usize, &String)) -> String {
    if name.is_empty() { format!("Column {number}") } else { squeeze(name) }
}

/// A name ends at a slash or a bracket: `Position/Role`, `Date applied (MM/DD)`.
fn recognise(name: &str) -> Option<(usize, Field)> {
    static KEYS: LazyLock<HashMap<String, (usize, Field)>> = LazyLock::new(|| {
        let ranked = NAMES.iter().flat_map(|&(field, names)| {
            names.split(", ").enumerate().map(move |(rank, name)| (key(name), (rank, field)))
        });
        ranked.collect()
    });
    KEYS.get(&key(name.split(['/', '(']).next()?)).copied()
}
