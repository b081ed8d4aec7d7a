//! Finds the application that a message belongs to: by its thread, else by employer and then title.
//!
//! A wrong tie would move the wrong job, so doubt ends in [`Tie::Unknown`], for someone to settle.

use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};
use jobwire_protocol::MailChange;
use jobwire_text::{clip, fold, spaced, words};

use crate::kind::Relation;
use crate::naming::{is_carrier, is_from_a_hirer, is_personal};
use crate::{Message, Reading};

const LEGAL_FORMS: [&str; 14] = [
    "inc",
    "llc",
    "ltd",
    "limited",
    "corp",
    "corporation",
    "gmbh",
    "ag",
    "bv",
    "plc",
    "co",
    "llp",
    "sa",
    "company",
];
/// Letters that "researcher" shares with "research".
const STEM: usize = 6;
/// Before an employer's name in running text, they show that it is meant as one.
const LEADS: [&str; 8] = ["at", "to", "with", "in", "joining", "join", "bei", "chez"];
const FOLLOWERS: [&str; 6] = ["team", "recruiting", "recruitment", "talent", "hiring", "careers"];
/// Named for the meeting, not as the employer.
const PRODUCTS: [&str; 6] =
    ["google meet", "google calendar", "microsoft teams", "zoom", "amazon chime", "cisco webex"];
/// How much older than its application a message may be, as one may be recorded late.
const EARLY_WITH_TITLE: SignedDuration = SignedDuration::from_hours(21 * 24);
const EARLY_WITHOUT_TITLE: SignedDuration = SignedDuration::from_hours(2 * 24);

/// A job of the board.
#[derive(Debug, Clone, Default)]
pub struct Application {
    pub job_id: String,
    pub company: String,
    pub title: String,
    pub is_sent: bool,
    pub has_ended: bool,
    pub sent_at: Option<Timestamp>,
    /// Its contacts' addresses.
    pub contacts: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Tie {
    To {
        job_id: String,
        by: String,
    },
    /// It is about an application, which the board lacks or has more than once.
    Unknown {
        company: String,
    },
    Unrelated,
}

struct Employer {
    /// Its name's words, without a legal form.
    name: Vec<String>,
    domains: Vec<String>,
    applications: Vec<Application>,
}

/// Weakest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sign {
    Text,
    Subject,
    Sender,
    Contact,
}

#[derive(Default)]
pub struct Applications {
    employers: Vec<Employer>,
    /// By a name's first word, by the whole name as a domain spells it, and by a contact's address.
    index: HashMap<String, Vec<usize>>,
    threads: HashMap<String, String>,
    employer_of_job: HashMap<String, usize>,
}

/// A message's parts, ready to be searched for phrases.
struct Searched<'a> {
    message: &'a Message,
    sender_name: String,
    /// The labels of its addresses that may be an employer's.
    labels: Vec<String>,
    subject: String,
    text: String,
}

impl Applications {
    pub fn new(all: Vec<Application>) -> Self {
        let (mut this, mut by_name) = (Self::default(), HashMap::new());
        for application in all {
            let name = name_words(&application.company);
            let Some(first) = name.first().cloned() else { continue };
            let at = *by_name.entry(name.concat()).or_insert(this.employers.len());
            let contacts = application.contacts.iter().map(|it| it.to_lowercase());
            let domains = domains(&application.company);
            for key in domains.iter().cloned().chain([first]).chain(contacts) {
                let listed = this.index.entry(key).or_default();
                listed.extend((!listed.contains(&at)).then_some(at));
            }
            if at == this.employers.len() {
                this.employers.push(Employer { name, domains, applications: Vec::new() });
            }
            this.employer_of_job.insert(application.job_id.clone(), at);
            this.employers[at].applications.push(application);
        }
        this
    }

    /// Later messages with any of these ids belong to that job.
    pub fn add_thread(&mut self, ids: Vec<String>, job_id: &str) {
        self.threads.extend(ids.into_iter().map(|id| (id, job_id.to_owned())));
    }

    pub fn tie(&self, message: &Message, reading: &Reading) -> Tie {
        let searched = Searched::new(message);
        if let Some(tie) = self.by_thread(&searched, reading) {
            return tie;
        }
        if reading.relation == Relation::None {
            return Tie::Unrelated;
        }
        let signs = self.named_employers(&searched, reading);
        let titled = |employer: &Employer| !employer.titled(&searched, reading).is_empty();
        let rank =
            |(employer, sign): &(&Employer, Sign)| (*sign, titled(employer), employer.name.len());
        let best = signs.iter().map(rank).max();
        let leaders = Vec::from_iter(signs.iter().filter(|it| Some(rank(it)) == best));
        let is_own =
            reading.is_about_own_application || reading.change == Some(MailChange::Received);
        let is_news = reading.change.is_some() && is_own;
        match (&leaders[..], &reading.company) {
            ([(employer, sign)], _) => employer.choose(*sign, &searched, reading),
            (_, Some(company))
                if is_news && reading.is_about_a_job && reading.relation >= Relation::Likely =>
            {
                Tie::Unknown { company: company.clone() }
            }
            _ => Tie::Unrelated,
        }
    }

    /// A recruiter may turn an old thread to another of the employer's roles.
    fn by_thread(&self, searched: &Searched, reading: &Reading) -> Option<Tie> {
        let job_id = searched.message.thread().iter().find_map(|id| self.threads.get(id))?;
        let titled = self.employers[*self.employer_of_job.get(job_id)?].titled(searched, reading);
        (titled.is_empty() || titled.iter().any(|it| it.job_id == *job_id))
            .then(|| Tie::To { job_id: job_id.clone(), by: "its thread".to_owned() })
    }

    fn named_employers(&self, searched: &Searched, reading: &Reading) -> Vec<(&Employer, Sign)> {
        let texts = [&searched.sender_name, &searched.subject, &searched.text];
        let keys = texts.into_iter().flat_map(|text| text.split(' '));
        let keys = keys.chain(searched.labels.iter().map(String::as_str));
        let keys = keys.chain([searched.message.sender.as_str()]);
        let mut places = Vec::from_iter(keys.filter_map(|key| self.index.get(key)).flatten());
        places.sort_unstable();
        places.dedup();
        let employers = places.into_iter().map(|at| &self.employers[*at]);
        employers.filter_map(|it| Some((it, it.sign(searched, reading)?))).collect()
    }
}

impl Employer {
    fn sign(&self, searched: &Searched, reading: &Reading) -> Option<Sign> {
        let mut contacts = self.applications.iter().flat_map(|it| &it.contacts);
        let is_contact = contacts.any(|it| it.eq_ignore_ascii_case(&searched.message.sender));
        let (name, joined) = (format!(" {} ", self.name.join(" ")), self.name.concat());
        let stated = reading.company.as_deref().map(name_words);
        // "Fennel" may be short for "Fennel Health", but "Fennel Bank" is another employer.
        let is_stated = stated.as_ref().map(|stated| self.name.starts_with(stated));
        let owns_domain = searched.labels.iter().any(|it| self.domains.contains(it));
        if is_contact && is_stated != Some(false) {
            return Some(Sign::Contact);
        }
        let is_titled = || !self.titled(searched, reading).is_empty();
        let is_shortened = searched.labels.contains(&self.name[0]) || is_stated == Some(true);
        let is_in = |text: &str| {
            LEADS.iter().any(|lead| text.contains(&format!(" {lead}{name}")))
                || FOLLOWERS.iter().any(|follower| text.contains(&format!("{name}{follower} ")))
                || text.contains(&name) && (self.name.len() > 1 || is_titled())
        };
        if owns_domain {
            Some(Sign::Sender)
        } else if is_stated == Some(false) && !is_titled() || self.has_namesake(stated.as_deref()) {
            None
        } else if searched.labels.contains(&self.name[0]) && reading.is_about_hiring
            || searched.sender_name.contains(&name) && !is_carrier(&joined)
        {
            Some(Sign::Sender)
        } else if is_in(&searched.subject)
            || searched.subject.contains(&name)
                && (reading.relation == Relation::Sure || is_from_a_hirer(searched.message))
        {
            Some(Sign::Subject)
        } else {
            // Another employer's message may speak of one's work at this one.
            let is_named = is_in(&searched.text)
                || is_shortened && is_titled()
                || self.is_named_in_short(searched.message);
            (is_named && is_stated != Some(false)).then_some(Sign::Text)
        }
    }

    /// "Westbrook Unified", but not the "University of" in another's name.
    fn is_named_in_short(&self, message: &Message) -> bool {
        let is_part = |word: &str| {
            word.starts_with(char::is_uppercase) || ["of", "for", "the", "&"].contains(&word)
        };
        let phrases = message.text.split(['\n', '.', ',', ':']);
        let names = phrases.flat_map(|phrase| {
            let words = Vec::from_iter(phrase.split(' '));
            Vec::from_iter(words.split(|it| !is_part(it)).map(|name| name_words(&name.join(" "))))
        });
        names.filter(|it| it.len() > 1).any(|it| self.name.starts_with(&it))
    }

    /// The message names an employer whose name only starts like this one's.
    fn has_namesake(&self, stated: Option<&[String]>) -> bool {
        stated.is_some_and(|it| it.first() == self.name.first() && !self.name.starts_with(it))
    }

    /// The applications whose title the message has most fully.
    fn titled(&self, searched: &Searched, reading: &Reading) -> Vec<&Application> {
        let fits = self.applications.iter().filter(|it| !predates(searched, it, EARLY_WITH_TITLE));
        let fits = Vec::from_iter(fits.map(|it| (searched.title_fit(&it.title, reading), it)));
        // A rejection for one role may go on to suggest another.
        let quote = phrase(reading.quote.as_deref().unwrap_or_default());
        let quoted =
            Vec::from_iter(fits.iter().filter(|(_, it)| quote.contains(&phrase(&it.title))));
        if let [(_, only)] = quoted[..]
            && reading.title.as_deref().is_none_or(|title| !quote.contains(&phrase(title)))
        {
            return vec![only];
        }
        let best = fits.iter().map(|(fit, _)| *fit).max().filter(|best| *best > 0);
        fits.into_iter().filter(|(fit, _)| Some(*fit) == best).map(|(_, it)| it).collect()
    }

    fn choose(&self, sign: Sign, searched: &Searched, reading: &Reading) -> Tie {
        let mut candidates = self.titled(searched, reading);
        let is_titled = !candidates.is_empty();
        // An employer may be one's clinic or bank too, and friends write of it. So a title in
        // passing shows nothing.
        let is_bulk = searched.message.is_bulk;
        let is_headed = |it: &&Application| {
            let head = head_of(&it.title);
            searched.subject.contains(&phrase(head)) || searched.message.text.contains(head)
        };
        let is_on_the_role =
            is_titled && (reading.title.is_some() || candidates.iter().any(is_headed));
        let is_own = reading.is_about_own_application;
        let is_relevant = match sign {
            // A friend may be a contact too.
            Sign::Contact => !is_personal(&searched.message.sender) || reading.is_about_hiring,
            _ if reading.relation == Relation::Doubtful => {
                let is_telling =
                    is_on_the_role || is_from_a_hirer(searched.message) && reading.change.is_some();
                is_telling && reading.is_about_a_job && !is_bulk
            }
            _ if is_personal(&searched.message.sender) => {
                reading.relation == Relation::Sure && is_own && is_on_the_role
            }
            _ if is_bulk => {
                reading.change.is_some() && (is_own || is_on_the_role && reading.is_about_hiring)
            }
            Sign::Sender => reading.is_about_hiring || is_on_the_role,
            Sign::Subject => {
                is_own
                    || is_on_the_role
                    || reading.relation == Relation::Sure
                    || reading.is_about_hiring && is_from_a_hirer(searched.message)
            }
            // Anyone may write of one's application.
            Sign::Text => {
                reading.relation == Relation::Sure && (is_own || reading.change.is_some())
                    || is_from_a_hirer(searched.message)
                        && (is_own || is_on_the_role || reading.is_about_hiring)
            }
        };
        if !is_relevant {
            return Tie::Unrelated;
        }
        let names_a_role = reading.title.as_deref().is_some_and(|it| name_words(it) != self.name);
        if !is_titled && !names_a_role {
            let is_possible =
                |it: &&Application| it.is_sent && !predates(searched, it, EARLY_WITHOUT_TITLE);
            candidates.extend(self.applications.iter().filter(is_possible));
        }
        let sender = &searched.message.sender;
        prefer(&mut candidates, |it| it.contacts.iter().any(|it| it.eq_ignore_ascii_case(sender)));
        let others = candidates.clone();
        prefer(&mut candidates, |it| searched.has_word_of(it, &others));
        prefer(&mut candidates, |it| it.is_sent);
        prefer(&mut candidates, |it| !it.has_ended);
        let is_news = reading.change.is_some()
            && (reading.is_about_own_application
                || !candidates.is_empty()
                || reading.change == Some(MailChange::Offer));
        match candidates[..] {
            [only] if only.is_sent || is_news => {
                let employer = match sign {
                    Sign::Contact => "a contact's address",
                    Sign::Sender => "its sender",
                    Sign::Subject | Sign::Text => "the employer's name",
                };
                let title = if is_titled { " and the title" } else { "" };
                Tie::To { job_id: only.job_id.clone(), by: format!("{employer}{title}") }
            }
            _ if is_news => Tie::Unknown { company: self.applications[0].company.clone() },
            _ => Tie::Unrelated,
        }
    }
}

/// Keeps those that pass, if any does.
fn prefer(candidates: &mut Vec<&Application>, test: impl Fn(&Application) -> bool) {
    if candidates.iter().any(|it| test(it)) {
        candidates.retain(|it| test(it));
    }
}

fn predates(searched: &Searched, application: &Application, by: SignedDuration) -> bool {
    let times = searched.message.sent_at.zip(application.sent_at);
    times.is_some_and(|(written, applied)| applied.duration_since(written) > by)
}

impl<'a> Searched<'a> {
    fn new(message: &'a Message) -> Self {
        let without_products = |text: &str| {
            let erase = |text: String, product| text.replace(&format!(" {product} "), " ");
            PRODUCTS.iter().fold(phrase(text), erase)
        };
        let addresses = [&message.sender].into_iter().chain(&message.reply_to);
        Self {
            message,
            sender_name: phrase(&message.sender_name),
            labels: addresses.flat_map(|address| labels(address)).collect(),
            subject: without_products(&message.subject),
            text: without_products(&message.text),
        }
    }

    /// It has a word that only this one of the titles has, as in "the oncology unit".
    fn has_word_of(&self, application: &Application, all: &[&Application]) -> bool {
        let others = all.iter().filter(|it| it.job_id != application.job_id);
        let others = String::from_iter(others.map(|it| phrase(&it.title)));
        let stems = words(&application.title).into_iter().map(|it| format!(" {}", clip(&it, STEM)));
        let mut own = stems.filter(|stem| stem.len() > 3 && !others.contains(stem));
        own.any(|stem| self.subject.contains(&stem) || self.text.contains(&stem))
    }

    /// 0 if the message does not have this title, and more for more of it.
    fn title_fit(&self, title: &str, reading: &Reading) -> usize {
        let (whole, head) = (phrase(title), phrase(head_of(title)));
        let has = |part: &str| self.subject.contains(part) || self.text.contains(part);
        let is_whole = has(&whole) && !whole.trim().is_empty();
        let Some(stated) = &reading.title else {
            return if is_whole { 2 * whole.len() } else { usize::from(has(&head)) };
        };
        let (stated_whole, stated_head) = (phrase(stated), phrase(head_of(stated)));
        if stated_whole == whole {
            usize::MAX
        } else if is_whole && !stated_head.contains(&head) {
            // What was read as the title is something else, such as a team.
            2 * whole.len()
        } else if is_short_for(&stated_head, &head) {
            1
        } else if stated_head != head {
            // "Senior Analyst" is not "Analyst".
            0
        } else if is_whole {
            2 * whole.len()
        } else {
            // "Nurse, ICU" is not "Nurse, Oncology".
            usize::from(
                stated_whole == head
                    || stated_whole.starts_with(&whole)
                    || whole.starts_with(&stated_whole),
            )
        }
    }
}

/// A title's initials, its field or its feminine form: "AE", "Machine Learning", "Konstrukteurin".
fn is_short_for(stated: &str, title: &str) -> bool {
    let initials = String::from_iter(title.split_whitespace().map(|word| clip(word, 1)));
    let stated = stated.trim();
    let is_its_field = title.trim().rsplit_once(' ').is_some_and(|(field, _)| field == stated);
    stated == initials || is_its_field || stated.strip_suffix("in") == Some(title.trim())
}

/// A title without its team, place or number.
fn head_of(title: &str) -> &str {
    let ends = [",", "(", " - ", " – ", " | "].iter().filter_map(|mark| title.find(mark));
    &title[..ends.filter(|at| *at > 0).min().unwrap_or(title.len())]
}

/// Words between spaces, with the usual short forms spelt out.
fn phrase(text: &str) -> String {
    let short_forms = [
        (" sr ", " senior "),
        (" jr ", " junior "),
        (" ml ", " machine learning "),
        (" rn ", " registered nurse "),
        (" intensive care ", " icu "),
        (" and ", " "),
    ];
    short_forms.iter().fold(spaced(text), |text, (short, long)| text.replace(short, long))
}

fn name_words(company: &str) -> Vec<String> {
    let mut name = words(company);
    name.retain(|word| word != "and");
    if name.len() > 1 && name[0] == "the" {
        name.remove(0);
    }
    if name.len() > 1 {
        name.pop_if(|last| LEGAL_FORMS.contains(&last.as_str()));
    }
    name
}

/// How a domain may spell it: `brambleoak`, `brambleandoak`, and for a long name `westbrookusd`.
fn domains(company: &str) -> Vec<String> {
    let name = name_words(company);
    let initials = String::from_iter(name[1..].iter().map(|word| clip(word, 1)));
    let short = (initials.len() > 1).then(|| name[0].clone() + &initials);
    let with_and = words(&company.replace('&', " and ")).concat();
    [name.concat(), with_and].into_iter().chain(short).collect()
}

/// A domain's labels. At a carrier, the employer is in the mailbox's name or the subdomain.
fn labels(address: &str) -> Vec<String> {
    let address = fold(address);
    let Some((mailbox, domain)) = address.rsplit_once('@') else { return Vec::new() };
    let mut labels = Vec::from_iter(domain.split('.').rev().skip(1));
    if labels.iter().any(|label| label.split('-').any(is_carrier)) {
        labels.extend(mailbox.split('+'));
    }
    let labels = labels.into_iter().filter(|label| !label.split('-').any(is_carrier));
    labels.map(|label| label.replace(['-', '_', '.'], "")).collect()
}
