//! Accuracy on fictional messages, as applicant systems, recruiters and newsletters word them.
//!
//! They are model-labelled. Those of `test.txt` were written without sight of the rules: never read
//! them, or tune on them.

use crate::{Application, Applications, Message, Tie, read};

fn rows(file: &str) -> impl Iterator<Item = Vec<&str>> {
    file.lines().filter(|line| !line.starts_with('#')).map(|line| line.split(" | ").collect())
}

#[derive(Debug, Default)]
struct Score {
    messages: usize,
    right_application: usize,
    wrong_application: usize,
    right_change: usize,
}

fn score(file: &str, shows_misses: bool) -> Score {
    let board = rows(include_str!("board.txt")).map(|row| Application {
        job_id: row[0].to_owned(),
        company: row[1].to_owned(),
        title: row[2].to_owned(),
        is_sent: true,
        contacts: row[3..].iter().map(|it| (*it).to_owned()).collect(),
        ..Application::default()
    });
    let (board, mut score) = (Applications::new(board.collect()), Score::default());
    for row in rows(file) {
        let [job, change, from, subject, text] = row[..] else { panic!("{row:?}") };
        let from = from.replace("> bulk", ">\nList-Unsubscribe: <https://example.com/leave>");
        let raw = format!("From: {from}\nSubject: {subject}\n\n{}", text.replace("\\n", "\n"));
        let message = Message::parse(raw.as_bytes()).unwrap();
        let reading = read(&message);
        let proposed = reading.change.map_or("-", |it| it.as_str());
        let (tied, proposed) = match board.tie(&message, &reading) {
            Tie::To { job_id, .. } => (job_id, proposed),
            Tie::Unknown { .. } => ("new".to_owned(), proposed),
            Tie::Unrelated => ("none".to_owned(), "-"),
        };
        score.messages += 1;
        score.right_application += usize::from(tied == job);
        score.wrong_application += usize::from(tied != job && tied != "new" && tied != "none");
        score.right_change += usize::from(proposed == change);
        if shows_misses && (tied != job || proposed != change) {
            println!("{tied} {proposed} for {row:?}\n    {reading:?}");
        }
    }
    println!("{score:?}");
    score
}

#[test]
fn the_messages_for_tuning_are_read_rightly() {
    let score = score(include_str!("tune.txt"), true);
    assert!(score.right_application >= 768 && score.right_change >= 760, "{score:?}");
    assert_eq!(score.wrong_application, 0);
}

#[test]
fn messages_that_were_never_looked_at_are_read_rightly() {
    // Floors under the figures that docs/measurements.md gives.
    let score = score(include_str!("test.txt"), false);
    assert!(score.right_application >= 184 && score.wrong_application == 0, "{score:?}");
    assert!(score.right_change >= 177, "{score:?}");
}
