use jiff::Timestamp;
use jobwire_protocol::{MailChange, MailInvitation};

use crate::mbox::Messages;
use crate::*;

const SEPARATOR: &str = "From MAILER-DAEMON Tue Mar  2 09:00:00 2027\n";

fn raw(subject: &str, text: &str) -> String {
    format!(
        "From: Norvale <jobs@norvale.example>\nDate: Tue, 2 Mar 2027 09:00:00 -0600\nSubject: {subject}\n\n{text}\n"
    )
}

fn cut(file: &[u8]) -> Vec<Result<Message, Unreadable>> {
    Messages::new(file).unwrap().map(|raw| Message::parse(&raw.unwrap())).collect()
}

#[test]
fn an_mbox_is_cut_only_at_its_separators_in_any_line_ending_or_unicode_form() {
    let file = [raw("One", "From now on we meet at 10:00.\n\n>From Zoë"), raw("Two", "Bye")];
    let file = file.map(|message| format!("{SEPARATOR}{message}\n")).concat();
    let utf16 = format!("\u{feff}{file}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in
        [file.clone().into(), format!("\u{feff}\n{}", file.replace('\n', "\r\n")).into(), utf16]
    {
        let bytes: Vec<u8> = bytes;
        let texts = Vec::from_iter(cut(&bytes).into_iter().map(|it| it.unwrap().text));
        assert_eq!(texts, ["From now on we meet at 10:00.\nFrom Zoë", "Bye"]);
    }
}

#[test]
fn a_huge_or_broken_message_costs_only_itself() {
    let noise =
        "Content-Type: text/plain; charset=utf-8\nFrom: a@b.example\n\n\u{1}\u{2}\u{3}\u{4}\n";
    let file = [
        raw("Huge", &"x".repeat(LARGEST_MESSAGE)),
        "no headers\n".into(),
        noise.into(),
        raw("Good", "Hi"),
    ];
    let read = cut(file.map(|message| format!("{SEPARATOR}{message}")).concat().as_bytes());
    let faults = Vec::from_iter(read.into_iter().map(Result::err));
    assert_eq!(
        faults,
        [Some(Unreadable::TooLarge), Some(Unreadable::NoSender), Some(Unreadable::Encoding), None]
    );
}

#[test]
fn encodings_html_wrapping_and_quoted_replies_leave_the_senders_own_words() {
    let text = |rest: &[u8]| Message::parse(&[b"From: a@b.example\n", rest].concat()).unwrap().text;
    assert_eq!(text(b"\nViele Gr\xfc\xdfe aus M\xfcnchen"), "Viele Grüße aus München");
    assert_eq!(text(b"Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n<style>p{}</style><p>Zo=C3=AB &amp; co</p>"), "Zoë & co");
    let reply = b"\nAfter a long and careful review of everything, we have decided\nnot to proceed.\n\nOn 1 March 2027, Imani wrote:\n> Any news?\nI'd like to schedule an interview.";
    assert_eq!(
        text(reply),
        "After a long and careful review of everything, we have decided not to proceed."
    );
}

#[test]
fn a_message_is_the_same_whole_or_in_parts() {
    let parts = Parts {
        from: "jobs@norvale.example",
        subject: "Hi",
        text: "Some  news",
        date: Some("2027-03-02"),
        calendar: None,
    };
    let whole = Message::parse(raw("Hi", "Some news").as_bytes()).unwrap();
    assert_eq!(Message::from_parts(&parts).unwrap().key(), whole.key());
    assert_eq!(
        Message::from_parts(&Parts { date: Some("Tuesday"), ..parts }).err(),
        Some(Unreadable::Date)
    );
}

fn invitation(zones: &str, event: &str) -> MailInvitation {
    let calendar = format!(
        "BEGIN:VCALENDAR\n{zones}BEGIN:VEVENT\nUID:1\n{event}\nEND:VEVENT\nEND:VCALENDAR\n"
    );
    invitation::read(&calendar.replace('\n', "\r\n"), &["me@example.com".to_owned()])
        .unwrap()
        .remove(0)
        .0
}

#[test]
fn an_invitations_time_follows_its_zone_or_is_unknown() {
    let rules = "BEGIN:VTIMEZONE\nTZID:Customized Time Zone\nBEGIN:STANDARD\nDTSTART:16010101T030000\n\
        TZOFFSETTO:+0200\nRRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10\nEND:STANDARD\nBEGIN:DAYLIGHT\n\
        DTSTART:16010101T020000\nTZOFFSETTO:+0300\nRRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3\nEND:DAYLIGHT\nEND:VTIMEZONE\n";
    for (start, expected) in [
        (":20270312T150000Z", Some("2027-03-12T15:00:00Z")),
        (";TZID=America/New_York:20270312T100000", Some("2027-03-12T15:00:00Z")),
        (";TZID=\"Eastern Standard Time\":20270315T100000", Some("2027-03-15T14:00:00Z")),
        (";TZID=Customized Time Zone:20270326T100000", Some("2027-03-26T08:00:00Z")),
        (";TZID=Customized Time Zone:20270329T100000", Some("2027-03-29T07:00:00Z")),
        (";TZID=Nowhere:20270312T100000", None),
        (":20270312T100000", None),
        (";VALUE=DATE:20270312", None),
    ] {
        assert_eq!(
            invitation(rules, &format!("DTSTART{start}")).starts_at.as_deref(),
            expected,
            "{start}"
        );
    }
}

#[test]
fn an_invitation_names_the_others_and_no_room() {
    let event = "DTSTART:20270312T150000Z\nDURATION:PT45M\nORGANIZER;CN=\"Eide, Tomas\":mailto:t@norvale.example\n\
        ATTENDEE;CN=Me:MAILTO:me@example.com\nATTENDEE;CUTYPE=ROOM;CN=Fjord:mailto:r@norvale.example\nLOCATION:Floor 2\\, Oslo";
    let found = invitation("", event);
    assert_eq!((found.people, found.minutes), (vec!["Eide, Tomas".to_owned()], Some(45)));
    assert_eq!(found.link.as_deref(), Some("Floor 2, Oslo"));
}

fn applied(job_id: &str, title: &str, sent_at: &str) -> Application {
    let (job_id, company, title) = (job_id.to_owned(), "Norvale".to_owned(), title.to_owned());
    Application {
        job_id,
        company,
        title,
        is_sent: true,
        sent_at: sent_at.parse::<Timestamp>().ok(),
        ..Application::default()
    }
}

fn tie(board: &Applications, raw: &str) -> Option<String> {
    let message = Message::parse(raw.as_bytes()).unwrap();
    match board.tie(&message, &read(&message)) {
        Tie::To { job_id, .. } => Some(job_id),
        _ => None,
    }
}

#[test]
fn a_thread_settles_what_the_words_leave_open_unless_they_name_another_role() {
    let mut board =
        Applications::new(vec![applied("a", "Analyst", ""), applied("b", "Designer", "")]);
    board.add_thread(vec!["first@norvale.example".to_owned()], "a");
    let vague = raw("Re: news", "We will not be moving forward with your application.");
    assert_eq!(tie(&board, &vague), None);
    let reply = |raw: &str| format!("In-Reply-To: <first@norvale.example>\n{raw}");
    assert_eq!(tie(&board, &reply(&vague)).as_deref(), Some("a"));
    let turned = raw("Re: news", "We would like to interview you for the Designer role.");
    assert_eq!(tie(&board, &reply(&turned)).as_deref(), Some("b"));
}

#[test]
fn last_years_rejection_is_not_this_years() {
    let rejection = raw("Analyst", "Your application was unsuccessful.");
    for (sent_at, expected) in [("2027-02-20T00:00:00Z", Some("a")), ("2028-02-20T00:00:00Z", None)]
    {
        assert_eq!(
            tie(&Applications::new(vec![applied("a", "Analyst", sent_at)]), &rejection).as_deref(),
            expected
        );
    }
}

#[test]
fn a_rejection_is_quoted_with_its_reason() {
    let text = "Thanks for applying. We cannot sponsor visas. We won’t be moving forward.";
    let reading = read(&Message::parse(raw("Update", text).as_bytes()).unwrap());
    assert_eq!(reading.change, Some(MailChange::Rejected));
    assert_eq!(reading.quote.as_deref(), Some("We won’t be moving forward."));
    assert_eq!(reading.reason.as_deref(), Some("We cannot sponsor visas."));
}

fn outcome(from: &str, subject: &str, text: &str) -> (String, Reading) {
    let job = |(company, title): (&str, &str)| Application {
        job_id: title.to_owned(),
        company: company.to_owned(),
        title: title.to_owned(),
        is_sent: true,
        ..Application::default()
    };
    let jobs = [
        ("Norvale", "Data Engineer"),
        ("Norvale", "Platform Engineer"),
        ("Fennel", "Registered Nurse"),
    ];
    let message =
        Message::parse(format!("From: {from}\nSubject: {subject}\n\n{text}").as_bytes()).unwrap();
    let reading = read(&message);
    let tied = match Applications::new(jobs.map(job).into()).tie(&message, &reading) {
        Tie::To { job_id, .. } => job_id,
        Tie::Unknown { .. } => "unknown".to_owned(),
        Tie::Unrelated => "unrelated".to_owned(),
    };
    (tied, reading)
}

#[test]
fn private_mail_that_names_an_employer_or_an_application_is_unrelated() {
    for (from, subject, text) in [
        ("mara@gmail.example", "Hello", "How did your interview at Fennel go? Call me."),
        (
            "dad@home.example",
            "Sunday",
            "Still no job? Your cousin is a Registered Nurse at Fennel.",
        ),
        (
            "portal@fennel.example",
            "Results",
            "A registered nurse will call. Please schedule a time to discuss.",
        ),
        (
            "bank@norvale.example",
            "Overdraft",
            "We are unable to proceed with your application for an overdraft.",
        ),
        (
            "hi@oaks.example",
            "Waitlist",
            "Thank you for applying to Little Oaks. We have received your application.",
        ),
        (
            "sam@gmail.example",
            "Hi",
            "Sorry you did not get the Data Engineer job at Norvale. I moved out.",
        ),
        (
            "claims@fennel.example",
            "Claim",
            "I am the Registered Nurse on your accident claim. May I schedule a phone interview?",
        ),
        ("jobs@linkedin.example", "Data Engineer at Norvale and 9 others", "See all jobs."),
    ] {
        assert_eq!(outcome(from, subject, text).0, "unrelated", "{text}");
    }
}

#[test]
fn news_is_read_past_asides_and_reaches_the_job_that_it_is_about() {
    use MailChange::{Offer, Received, Rejected};
    for (from, subject, text, job, change) in [
        (
            "hr@fennel.example",
            "Your Registered Nurse application",
            "We are pleased to offer you the position.",
            "Registered Nurse",
            Offer,
        ),
        (
            "hr@fennel.example",
            "Thank you for applying",
            "Thanks for your application. It's now with the hiring team, who will review it shortly.",
            "Registered Nurse",
            Received,
        ),
        (
            "hr@fennel.example",
            "Welcome",
            "Your offer letter is attached. Benefits include a gym membership.",
            "Registered Nurse",
            Offer,
        ),
        (
            "hr@fennel.example",
            "Join our talent community",
            "Although this may be hard to hear, we have decided not to move forward with your application.",
            "Registered Nurse",
            Rejected,
        ),
        (
            "hr@fennel.example",
            "Thanks",
            "We have received your application. Any offer of employment is contingent on references.",
            "Registered Nurse",
            Received,
        ),
        (
            "hr@norvale.example",
            "Update",
            "We are not moving forward with your application for Data Engineer. We would invite you to interview for the Platform Engineer position.",
            "Data Engineer",
            Rejected,
        ),
        (
            "hr@tarn.example",
            "Update",
            "Thanks for applying for the Data Engineer position at Tarn. We admired your work at Norvale, but have decided not to move forward.",
            "unknown",
            Rejected,
        ),
    ] {
        let (tied, reading) = outcome(from, subject, text);
        assert_eq!((&*tied, reading.change), (job, Some(change)), "{text}");
    }
    let text = "We liked your extensive testing experience. We cannot sponsor visas, so we have to close your application.";
    assert!(
        outcome("hr@fennel.example", "Update", text)
            .1
            .reason
            .unwrap()
            .starts_with("We cannot sponsor")
    );
}

#[test]
fn a_like_name_or_another_role_is_not_this_application() {
    let job =
        |company: &str| Application { company: company.to_owned(), ..applied("a", "Analyst", "") };
    let rejection = "We have decided to move forward with other candidates.";
    for (company, text) in [
        (
            "University of Tarn",
            "Thank you for applying for the Analyst position.\nUniversity of Elm",
        ),
        ("Norvale", "Thank you for your interest in Treasury Manager II (ID: 2899)."),
    ] {
        let message = raw("Your application", &format!("{text}\n{rejection}"));
        assert_eq!(tie(&Applications::new(vec![job(company)]), &message), None, "{text}");
    }
}

#[test]
fn an_offer_to_reschedule_is_no_new_time() {
    let moves =
        |text| read(&Message::parse(raw("Interview", text).as_bytes()).unwrap()).is_a_new_time;
    assert!(moves("Your interview has been rescheduled."));
    assert!(!moves("Your interview is confirmed. Need to reschedule? We can find a new time."));
}
