//! A posting states the same facts however it was saved. The real ones come from the folder that
//! `JOBWIRE_TEST_DATA` names.

use std::collections::{HashMap, HashSet};
use std::fs::{File, read_to_string};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;

use flate2::read::GzDecoder;
use jobwire_protocol::{Reading, SponsorStatus};
use jobwire_text::layout::tidy;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use super::read;
use crate::formats::{Fields, html};
use crate::posting::Posting;

/// Model-labelled: an id, its half, `sponsorStatus` and `isRemote`.
const LABELS: &str = include_str!("labels.tsv");

type Resave = fn(&str, &mut StdRng) -> String;

const WAYS: [(&str, Resave); 5] = [
    ("wrapped", wrapped),
    ("in bold", in_bold),
    ("as HTML", as_html),
    ("run together", run_together),
    ("with CRLF", |text, _| text.replace('\n', "\r\n")),
];

fn wrapped(text: &str, random: &mut StdRng) -> String {
    let width = random.random_range(40..=80);
    let mut saved = String::new();
    for line in text.lines() {
        let mut column = 0;
        for word in line.split_whitespace() {
            let length = word.chars().count();
            if column > 0 {
                let fits = column + 1 + length <= width;
                saved.push(if fits { ' ' } else { '\n' });
                column = if fits { column + 1 } else { 0 };
            }
            saved += word;
            column += length;
        }
        saved.push('\n');
    }
    saved
}

fn in_bold(text: &str, random: &mut StdRng) -> String {
    let stress = |piece: &str| match piece.strip_suffix(' ') {
        Some(word) if word.starts_with(char::is_alphabetic) && random.random_ratio(1, 6) => {
            format!("**{word}** ")
        }
        _ => piece.to_owned(),
    };
    text.split_inclusive([' ', '\n']).map(stress).collect()
}

fn as_html(text: &str, _: &mut StdRng) -> String {
    let element = |line: &str| match html_escape::encode_text(line) {
        line if line.starts_with("- ") => format!("<li>{}</li>", &line[2..]),
        line => format!("<p>{line}</p>"),
    };
    html::to_text(&text.lines().map(element).collect::<String>())
}

fn run_together(text: &str, random: &mut StdRng) -> String {
    let between = [" - ", " • "][random.random_range(0..2)];
    let mut saved = String::new();
    for (line, previous) in text.lines().zip([""].into_iter().chain(text.lines())) {
        match line.strip_prefix("- ") {
            Some(item) if previous.starts_with("- ") => saved.extend([between, item]),
            _ => saved.extend(["\n", line]),
        }
    }
    saved
}

/// Every fact, without the quote that shows one.
fn facts(posting: &Posting, description: &str) -> Reading {
    let reading = read(&Posting { description: tidy(description), ..posting.clone() });
    without_quotes(reading)
}

fn without_quotes(mut reading: Reading) -> Reading {
    reading.conditions.iter_mut().flatten().for_each(|condition| condition.quote.clear());
    Reading { sponsor_evidence: None, ..reading }
}

fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("JOBWIRE_TEST_DATA").expect("JOBWIRE_TEST_DATA names a folder"))
        .join(path)
}

fn corpus() -> HashMap<String, Posting> {
    let file = GzDecoder::new(File::open(data("postings/corpus/postings.jsonl.gz")).unwrap());
    let posting = |line: std::io::Result<String>| {
        let record: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let (title, location) = (record["title"].line(), record["location"].line());
        let description = tidy(record["description"].raw());
        (record["id"].line(), Posting { title, location, description, ..Posting::default() })
    };
    BufReader::new(file).lines().map(posting).collect()
}

#[test]
fn a_posting_keeps_its_facts_however_it_is_saved() {
    let description = "Tarnwick builds pumps for the waterworks of forty towns, and needs one more hand.\n\n\
        What you bring\n- Five years or more in maintenance, most of them on pumps or valves\n- Fluent Dutch\n\n\
        Nice to have\n- Fluent French, as some of our customers are in the south\n\n\
        The base salary for this role is between $90,000 and $110,000 a year. Much as we would like to, \
        Tarnwick is unable to offer Visa Sponsorship for this position.";
    let posting =
        Posting { title: "Fitter".into(), location: "Tulsa, OK".into(), ..Posting::default() };
    let expected = facts(&posting, description);
    assert_eq!((expected.yoe_min, expected.sponsor_status), (Some(5), SponsorStatus::NoSponsor));
    let mut random = StdRng::seed_from_u64(1);
    for (way, resave) in WAYS.into_iter().cycle().take(100) {
        let saved = resave(description, &mut random);
        assert_eq!(facts(&posting, &saved), expected, "{way}:\n{saved}");
    }
}

#[test]
#[ignore = "needs JOBWIRE_TEST_DATA"]
fn real_postings_keep_their_facts_however_they_are_saved() {
    let id = |line: &str| serde_json::from_str::<Value>(line).unwrap()["id"].line();
    let files = ["facts", "sponsorship"]
        .map(|name| read_to_string(data(&format!("postings/labels/{name}.jsonl"))).unwrap());
    let labelled: HashSet<String> = files.iter().flat_map(|file| file.lines()).map(id).collect();
    let mut postings: Vec<_> =
        corpus().into_iter().filter(|(id, _)| labelled.contains(id)).collect();
    postings.sort_by(|a, b| a.0.cmp(&b.0));
    let (mut random, mut changed) = (StdRng::seed_from_u64(1), HashSet::new());
    for (id, posting) in &postings {
        let before = without_quotes(read(posting));
        for (way, resave) in WAYS {
            let after = facts(posting, &resave(&posting.description, &mut random));
            let is_promised = |reading: &Reading| reading.sponsor_status == SponsorStatus::Sponsors;
            assert!(is_promised(&before) || !is_promised(&after), "{id} {way} sponsors");
            if after != before {
                changed.insert(id);
                println!("{id} {way}:\n  {before:?}\n  {after:?}");
            }
        }
    }
    println!("{} of {} postings changed a fact in some copy", changed.len(), postings.len());
    assert!(changed.len() * 100 <= postings.len());
}

#[test]
#[ignore = "needs JOBWIRE_TEST_DATA"]
fn postings_that_no_rule_was_tuned_on_are_read_as_labelled() {
    let corpus = corpus();
    let (mut sponsorship, mut remote) = (Vec::new(), Vec::new());
    for line in LABELS.lines() {
        let [id, half @ ("tune" | "test"), status, is_remote] =
            line.split('\t').collect::<Vec<_>>()[..]
        else {
            continue;
        };
        let reading = read(&corpus[id]);
        assert!(reading.sponsor_status != SponsorStatus::Sponsors || status == "sponsors", "{id}");
        let has_status = reading.sponsor_status.as_str() == status;
        let has_remote = is_remote.parse().map(|labelled: bool| labelled == reading.is_remote).ok();
        if half == "test" {
            sponsorship.push(has_status);
            remote.extend(has_remote);
        } else if !has_status || has_remote == Some(false) {
            println!(
                "missed for tuning: {id} {} {}",
                reading.sponsor_status.as_str(),
                reading.is_remote
            );
        }
    }
    let share = |right: &[bool]| right.iter().filter(|it| **it).count() as f64 / right.len() as f64;
    println!("sponsorship {:.3}, remote {:.3}", share(&sponsorship), share(&remote));
    // Floors under today's figures, which docs/measurements.md gives. Never tune on these items.
    assert!(share(&sponsorship) >= 0.97 && share(&remote) >= 0.95);
}
