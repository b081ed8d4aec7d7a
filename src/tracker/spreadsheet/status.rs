//! The words that people use for a stage, in English, German, French and Spanish.
//!
//! A status that is not plain is unknown, for the user to map: a wrong offer is worse than none.

use jobwire_protocol::Stage;

use crate::tracker::matches::rubric::spaced;

/// These hold whatever else is said, so "rejected after interview" is a rejection. The first line
/// with a phrase of the status wins.
const VERDICTS: [(Stage, &str); 7] = [
    (
        Stage::Interview,
        "no offer yet, waiting for offer, awaiting offer, interview offered, offered interview, \
        offered an interview",
    ),
    (
        Stage::Withdrawn,
        "withdrawn, withdrew, withdraw, i declined, i rejected, declined by me, declined offer, \
        offer declined, declined the offer, turned down offer, offer turned down, rejected offer, \
        offer rejected, declined to interview, declined interview, dropped out, zuruckgezogen, \
        angebot abgelehnt, selbst abgesagt, retire, retiree, desistement, offre refusee, \
        offre declinee, retirada, retirado, oferta rechazada",
    ),
    (
        Stage::Rejected,
        "rejected, rejection, reject, declined, denied, unsuccessful, not successful, \
        not selected, not shortlisted, no offer, not moving forward, not progressing, \
        not proceeding, turned down, position filled, role filled, rescinded, not hired, \
        not accepted, didn t get, did not get, didn t pass, did not pass, \
        no longer under consideration, no longer considered, no longer being considered, \
        someone else, other candidate, other candidates, another candidate, internal candidate, \
        hired internally, filled internally, absage, abgelehnt, stelle besetzt, refus, refuse, \
        refusee, rejete, rejetee, non retenu, non retenue, pas retenu, pas retenue, \
        reponse negative, poste pourvu, rechazado, rechazada, rechazo, descartado, descartada, \
        no seleccionado, no seleccionada",
    ),
    (Stage::Failed, "failed to apply, failed to submit, failed to send"),
    (Stage::Skipped, "not applying, did not apply, didn t apply"),
    (
        Stage::Saved,
        "not applied, not yet applied, haven t applied, not submitted, not sent, not started, \
        to apply, will apply, nicht beworben, zu bewerben, a postuler, a envoyer, por enviar, \
        por aplicar, por postular",
    ),
    (
        Stage::Applied,
        "no interview, awaiting interview invite, awaiting interview invitation, \
        waiting for interview invite, waiting for interview invitation, application accepted",
    ),
];

/// These hold only among [`PLAIN_WORDS`].
const STEPS: [(Stage, &str); 4] = [
    (
        Stage::Offer,
        "offer, offered, hired, negotiating, negotiation, angebot, zusage, eingestellt, offre, \
        embauche, embauchee, oferta, contratado, contratada",
    ),
    (
        Stage::Screening,
        "screening, screen, screened, recruiter call, hr call, phone call, intro call, assessment, \
        oa, take home, coding challenge, coding test, technical test, online test, \
        telefoninterview, telefonat, prequalification, preselection, test technique, \
        preseleccion, prueba tecnica",
    ),
    (
        Stage::Interview,
        "interview, interviews, interviewing, interviewed, onsite, on site, round, superday, \
        panel, vorstellungsgesprach, bewerbungsgesprach, gesprach, erstgesprach, zweitgesprach, \
        entretien, entretiens, entrevista, entrevistas",
    ),
    (Stage::Offer, "accepted, angenommen, accepte, acceptee, aceptado, aceptada"),
];

const PLAIN_WORDS: &str = " a an the for to in of and i job stage phase first second third fourth \
    final last next week initial phone video virtual zoom person online technical tech hr \
    recruiter hiring manager team skip level behavioral behavioural case system design loop call \
    centre center scheduled scheduling booked invited invite invitation requested upcoming \
    pending awaiting waiting feedback result results decision progress done complete completed \
    ghosted after passed had got sent received made extended verbal written signed letter applied one two three \
    zum einladung eingeladen erstes zweites erhalten geplant vereinbart premier deuxieme rh \
    telephonique prevu planifie passe recue en cours primera segunda telefonica programada \
    realizada recibida ";

/// What follows one of these is a detail: "interview with Sam on Friday".
const DETAILS: [&str; 10] = [
    " no response ",
    " no reply ",
    " with ",
    " on ",
    " at ",
    " mit ",
    " am ",
    " avec ",
    " le ",
    " con ",
];

/// Beside one of these, no step and no remark says where a job stands.
const DOUBTS: &str = "cancelled, canceled, hold, freeze, frozen, if, maybe, hoping";

/// A phrase, with its stage before an application and after one. Only "queued" is the queue, as an
/// agent applies to whatever is there.
const REMARKS: [(Option<Stage>, Option<Stage>, &str); 9] = [
    (Some(Stage::Queued), Some(Stage::Queued), "queued"),
    (
        Some(Stage::Skipped),
        Some(Stage::Withdrawn),
        "not interested, no longer interested, kein interesse",
    ),
    (Some(Stage::Skipped), None, "skipped, skip, expired"),
    (Some(Stage::Failed), Some(Stage::Rejected), "failed"),
    (None, Some(Stage::Rejected), "not a fit, not a match, not a good fit, abgesagt"),
    (
        Some(Stage::Saved),
        Some(Stage::Saved),
        "applying, to do, todo, draft, drafting, entwurf, brouillon, a faire, borrador",
    ),
    (
        Some(Stage::Applied),
        Some(Stage::Applied),
        "applied, submitted, sent, pending, waiting, awaiting, ghosted, no response, no reply, \
        no answer, never heard, not heard, haven t heard, under review, in review, reviewing, \
        under consideration, followed up, application viewed, application received, beworben, \
        gesendet, verschickt, abgeschickt, eingereicht, eingangsbestatigung, keine antwort, \
        keine ruckmeldung, postule, envoye, envoyee, en attente, sans reponse, pas de reponse, \
        relance, relancee, enviado, enviada, postulado, postulada, aplicado, solicitado, inscrito, \
        inscrita, en espera, sin respuesta",
    ),
    (Some(Stage::Saved), Some(Stage::Screening), "shortlisted"),
    (
        Some(Stage::Saved),
        Some(Stage::Saved),
        "saved, wishlist, wish list, bookmarked, interested, shortlist, considering, researching, \
        prospect, lead, preparing, gemerkt, merkliste, interessant, guardado, guardada",
    ),
];

const NEGATIONS: [&str; 13] = [
    " no", " not", " never", " t", " not yet", " nicht", " kein", " keine", " non", " pas",
    " pas de", " sans", " sin",
];

/// `was_sent`: the row says elsewhere that an application went out.
pub fn stage(status: &str, was_sent: bool) -> Option<Stage> {
    if status.trim_end().ends_with('?') {
        return None;
    }
    let status = spaced(status);
    if let Some(stage) = first_in(&VERDICTS, &status) {
        return Some(stage);
    }
    if has_any(&status, DOUBTS) {
        return None;
    }
    match first_in(&STEPS, &status) {
        Some(_) if has_any(&status, "failed") => Some(Stage::Rejected),
        Some(step) => is_plain(&status).then_some(step),
        None => {
            let (before, after, _) =
                REMARKS.iter().find(|(.., phrases)| has_any(&status, phrases))?;
            if was_sent { *after } else { *before }
        }
    }
}

/// The step at which an application ended, as in "rejected after interview".
pub fn last_step(status: &str) -> Option<Stage> {
    let status = spaced(status);
    let ends_at_step =
        has_any(&status, "after, failed, did not pass, didn t pass, nach, apres, tras");
    let is_of_papers = has_any(&status, "resume, cv, ats");
    if stage(&status, true) == Some(Stage::Withdrawn) {
        return first_in(&STEPS, &status).filter(|step| ends_at_step || *step == Stage::Offer);
    }
    first_in(&STEPS, &status).filter(|_| ends_at_step && !is_of_papers)
}

fn first_in(lines: &[(Stage, &str)], status: &str) -> Option<Stage> {
    lines.iter().find(|(_, phrases)| has_any(status, phrases)).map(|(stage, _)| *stage)
}

fn has_any(status: &str, phrases: &str) -> bool {
    let is_denied = |before: &str| NEGATIONS.iter().any(|negation| before.ends_with(negation));
    phrases.split(", ").any(|phrase| {
        status.find(&format!(" {phrase} ")).is_some_and(|at| !is_denied(&status[..at]))
    })
}

fn is_plain(status: &str) -> bool {
    let status = status.replace(" on site ", " onsite ");
    let end = DETAILS.iter().filter_map(|word| status.find(word)).min().unwrap_or(status.len());
    let is_of_a_step = |word: &str| {
        STEPS.iter().any(|(_, phrases)| phrases.split([' ', ',']).any(|own| own == word))
    };
    let is_plain = |word: &str| {
        word.starts_with(char::is_numeric)
            || is_of_a_step(word)
            || PLAIN_WORDS.contains(&format!(" {word} "))
    };
    let head = format!("{} ", &status[..end]);
    first_in(&STEPS, &head).is_some() && head.split_whitespace().all(is_plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_stage_reads_as_itself() {
        for known in Stage::ALL {
            assert_eq!(stage(known.as_str(), known.is_applied()), Some(known));
        }
    }

    #[test]
    fn the_outcome_beats_the_step_that_led_to_it() {
        for (expected, statuses) in [
            (
                Stage::Rejected,
                "Rejected after interview|No offer|Didn't get offer|They hired someone else|\
                Offer went to another candidate|Failed the onsite|Absage nach Gespräch|Refusée",
            ),
            (Stage::Withdrawn, "Offer declined|Declined to interview|Angebot abgelehnt"),
            (Stage::Saved, "Not applied|Haven't applied|Applying|À postuler"),
            (Stage::Skipped, "Not interested|No longer interested"),
            (Stage::Applied, "Applied - no rejection yet|Sin respuesta|Beworben"),
            (Stage::Screening, "Phone-screen ✅"),
            (
                Stage::Interview,
                "2nd round|No offer yet|Accepted for interview|Skip-level interview|On-site|\
                Interview with Sam on Friday|Entretien prévu|Interviewed, no response",
            ),
            (Stage::Offer, "Offer accepted|Verbal offer received|Zusage"),
        ] {
            for status in statuses.split('|') {
                assert_eq!(stage(status, false), Some(expected), "{status}");
            }
        }
    }

    #[test]
    fn a_step_among_other_words_is_not_guessed_at() {
        let statuses = "Closed|Not yet interviewed|Interview cancelled|Interview on hold|\
            Offer expired|Hired a friend of the boss|We offer no feedback|Gespräch abgesagt|\
            They will call if I get an interview|Application expired|Offer?";
        for status in statuses.split('|') {
            assert_eq!(stage(status, true), None, "{status}");
        }
    }

    #[test]
    fn an_ending_names_only_a_step_that_took_place() {
        assert_eq!(last_step("Rejected after 2nd interview"), Some(Stage::Interview));
        assert_eq!(last_step("Offer declined"), Some(Stage::Offer));
        for status in ["Offer went to another candidate", "Rejected after CV screen", "No offer"] {
            assert_eq!(last_step(status), None, "{status}");
        }
    }
}
