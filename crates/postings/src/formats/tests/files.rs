//! Lists that people make and save themselves.

use std::io::Write;

use flate2::write::GzEncoder;
use serde_json::json;

use super::*;

fn record(id: u32) -> String {
    let record = json!({
        "id": id, "company": "Norvale", "title": "Analyst", "location": "Köln",
        "url": "https://example.com/1", "postedAt": "2026-04-25", "description": "Use Vec<T>.",
    });
    record.to_string()
}

#[test]
fn every_way_of_saving_records_reads_alike() {
    let (first, second) = (record(1), record(2));
    let lines = format!("{first}\n{second}\n");
    let clean = read("jobs.jsonl", &lines).postings;
    assert_eq!((clean.len(), clean[0].description.as_str()), (2, "Use Vec<T>."));
    let mut packed = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(lines.as_bytes()).unwrap();
    let table = "Our shortlist\n\nID;Company;Title;Location;URL;Posted;Description\r\n\
        1;Norvale;Analyst;Köln;https://example.com/1;25.04.2026;Use Vec<T>.\r\n;;;;;;\r\n\
        2;Norvale;Analyst;Köln;https://example.com/1;\"April 25, 2026\";Use Vec<T>.\r\n";
    for saved in [
        packed.finish().unwrap(),
        format!("\u{feff}{first}\r\n\r\n{second}").into_bytes(),
        format!("\u{feff}{lines}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("[\n{first},\n{second}\n]").into_bytes(),
        format!("\u{feff}{table}").into_bytes(),
        encoding_rs::WINDOWS_1252.encode(table).0.into_owned(),
        encoding_rs::WINDOWS_1252.encode(&lines).0.into_owned(),
        table.replace("2;Norvale", "2.0;Norvale").into_bytes(),
    ] {
        assert_eq!(read("saved", saved).postings, clean);
    }
}

#[test]
fn a_bad_line_is_named_and_the_others_are_kept() {
    let scripted = record(3).replace("https://example.com/1", "javascript:alert(1)");
    let untitled = record(4).replace("Analyst", " ");
    let lines = [record(1), "{\"id\": 2,".to_owned(), scripted, untitled, record(5)];
    let read = read("jobs.jsonl", lines.join("\n"));
    assert_eq!(read.postings.len(), 2);
    assert!(read.faults[0].starts_with("line 2: it is not valid JSON"), "{read:?}");
    assert!(read.faults[1].starts_with("line 3: its url \"javascript:"), "{read:?}");
    assert_eq!(read.faults[2], "line 4: it has no title");
}

#[test]
fn a_file_of_something_else_says_so() {
    let error = |text: &str| try_read("saved", None, text.as_bytes()).unwrap_err().to_string();
    assert_eq!(error(""), "the file is empty");
    assert!(error("{\"weather\": 3}").contains("neither a known board's reply"));
    assert!(error("{\"jobs\": [").starts_with("it is not valid JSON"));
    assert!(error("name,city\nArden,Oslo").starts_with("no header row has a column for title"));
}

#[test]
fn a_date_with_two_meanings_is_noted_and_not_guessed() {
    let read = read("a.csv", "title,company,url,date\nCook,Norvale,https://example.com,03/04/2026");
    assert_eq!(read.postings[0].posted_at, None);
    assert!(read.note.contains("day or the month first"), "{read:?}");
}

#[test]
fn one_odd_pay_cell_costs_no_posting() {
    let read = read(
        "jobs.csv",
        "site,job_url,title,company,min_amount,max_amount,currency,interval\n\
         indeed,https://example.com/1,Cook,Norvale,To be agreed,,,\n\
         indeed,https://example.com/2,Cook,Norvale,\"$88,000\",,USD,yearly\n\
         indeed,https://example.com/3,Cook,Norvale,70000.0,80000.0,USD,yearly\n",
    );
    let ends = |posting: &Posting| posting.stated.pay.as_ref().map(|pay| (pay.min, pay.max));
    let ends: Vec<_> = read.postings.iter().map(ends).collect();
    assert_eq!(ends, [None, Some((Some(88e3), None)), Some((Some(70e3), Some(80e3)))]);
    assert_eq!(read.format, "JobSpy CSV");
}

#[test]
fn a_jobspy_row_may_hide_its_employer() {
    let read = read("jobs.csv", "site,job_url,title,company\nindeed,https://example.com/1,Cook,");
    assert_eq!(read.postings[0].company, "Undisclosed employer");
    assert_eq!(read.note, "1 posting without an employer's name (row 2)");
}

#[test]
fn a_simplify_listing_keeps_its_sponsorship_field() {
    let posting = only(json!([{
        "id": "a1", "company_name": "Norvale", "title": "Engineer", "url": "https://example.com/1",
        "locations": ["Austin, TX", "Remote"], "sponsorship": "Does Not Offer Sponsorship",
        "date_posted": 1_777_075_200, "active": false, "is_visible": true,
    }]));
    assert_eq!((day(&posting).as_str(), &*posting.location), ("2026-04-25", "Austin, TX; Remote"));
    assert!(posting.closed && posting.stated.eligibility.unwrap().contains("does not offer"));
}

#[test]
fn a_document_of_countless_tiny_values_is_refused_unparsed() {
    // It never ends, so a parser that had begun would fail in another way.
    for item in ["0,", "{},", "[[]],"] {
        let document = format!("[{}", item.repeat((7 << 20) / item.len()));
        let error = try_read("saved.json", None, document.as_bytes()).unwrap_err();
        assert!(error.to_string().starts_with("it has too many values"), "{error}");
    }
    let commas = record(1).replace("Use", &format!("\\\"{}", ",[".repeat(90_000)));
    assert_eq!(read("saved.json", format!("[{}]", vec![commas; 8].join(","))).postings.len(), 8);
}
