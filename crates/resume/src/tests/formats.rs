use super::files::{self, docx, odt, pdf, shown};
use super::{jobs, read, studies};
use crate::mime;

#[test]
fn every_format_gives_the_same_facts() {
    let samples = [
        (files::ONE_COLUMN_PDF, "one-column.pdf", "application/pdf"),
        (files::TWO_COLUMN_PDF, "two-columns.pdf", "application/pdf"),
        (files::TABLE_DOCX, "table.docx", "wordprocessingml.document"),
        (files::TEXT, "resume.txt", "text/plain"),
        (files::MARKDOWN, "resume.md", "text/markdown"),
        (files::JSON, "resume.json", "application/json"),
    ];
    for (bytes, name, media_type) in samples {
        let resume = read(bytes, name).unwrap();
        let facts = &resume.facts;
        assert_eq!(facts.name.as_deref(), Some("Zoë Wiśniewska"), "{name}");
        assert_eq!(facts.contact.email.as_deref(), Some("zoe@example.com"), "{name}");
        assert_eq!(facts.contact.phone.as_deref(), Some("(303) 555-0147"), "{name}");
        assert_eq!(facts.location.as_deref(), Some("Denver, CO"), "{name}");
        assert_eq!(
            jobs(facts),
            [
                "Senior Backend Engineer @ Larkspur Freight, 2021-03 to present",
                "Software Engineer @ Tidewell, 2018-07 to 2021-02",
            ],
            "{name}"
        );
        assert_eq!(
            facts.experience[0].bullets,
            [
                "Built a shipment tracking service in Rust and PostgreSQL that handles 4 million events a day for 300 carriers across North America.",
                "Cut deployment time from 40 minutes to 6 with Kubernetes.",
            ],
            "{name}"
        );
        assert_eq!(facts.years, Some(8.0), "{name}");
        assert_eq!(studies(facts), ["BS, Computer Science @ Alder State University"], "{name}");
        assert_eq!(
            facts.skills,
            ["Rust", "Python", "PostgreSQL", "Kubernetes", "Linux", "SQL"],
            "{name}"
        );
        assert_eq!(resume.warnings, [""; 0], "{name}");
        assert!(mime(bytes, name).ends_with(media_type), "{name}");
    }
}

#[test]
fn text_saved_on_windows_reads_like_the_clean_file() {
    for (bytes, name) in
        [(files::TEXT, "a.txt"), (files::MARKDOWN, "a.md"), (files::JSON, "a.json")]
    {
        let saved = format!("\u{feff}{}", str::from_utf8(bytes).unwrap().replace('\n', "\r\n"));
        let little = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for variant in [little, big, saved.into_bytes()] {
            assert_eq!(read(&variant, name), read(bytes, name), "{name}");
        }
    }
}

#[test]
fn no_break_spaces_read_like_spaces() {
    let pasted = str::from_utf8(files::MARKDOWN).unwrap().replace(' ', "\u{a0}");
    assert_eq!(read(pasted.as_bytes(), "a.md"), read(files::MARKDOWN, "a.md"));
}

#[test]
fn spaced_letters_are_closed_up() {
    let apart = "BT /F 12 Tf 50 700 Td (WORK) Tj 52 0 Td (EXPERIENCE) Tj ET\n".to_owned();
    for heading in [
        shown("W O R K E X P E R I E N C E", 12, 700),
        shown("W O R K H I ST O RY", 12, 700),
        apart,
    ] {
        let page = heading + &shown("Tutor, Elmway, 2020", 10, 680);
        let facts = read(&pdf(&page, 1), "a.pdf").unwrap().facts;
        assert_eq!(jobs(&facts), ["Tutor @ Elmway, 2020 to 2020"], "{page}");
    }
}

#[test]
fn odt_is_read_with_its_tables_and_lists() {
    let body = "<h>Noor Haddad</h><h>Experience</h><table><table-row>\
        <table-cell><p>2019 – 2022</p></table-cell>\
        <table-cell><p>Pharmacist, Cedar Clinic</p>\
        <list><list-item><p>Ran the dispensary</p></list-item></list></table-cell>\
        </table-row></table>";
    let facts = read(&odt("", body), "resume.odt").unwrap().facts;
    assert_eq!(jobs(&facts), ["Pharmacist @ Cedar Clinic, 2019 to 2022"]);
    assert_eq!(facts.experience[0].bullets, ["Ran the dispensary"]);
}

#[test]
fn the_name_is_the_largest_text_even_after_a_summary() {
    let page = [
        shown("Summary", 12, 740),
        shown("Careful analyst who enjoys turning messy records into plain answers.", 10, 725),
        shown("Open To Relocation", 10, 710),
        shown("Mira Okonkwo", 24, 670),
        shown("Lagos, Nigeria", 10, 650),
    ];
    assert_eq!(read(&pdf(&page.concat(), 1), "a.pdf").unwrap().facts.name.unwrap(), "Mira Okonkwo");
}

#[test]
fn invisible_text_is_left_out_and_reported() {
    let (seen, claim) = ("One class project in Java", "Staff Engineer for six years");
    let in_pdf = |state: &str, size| {
        pdf(&format!("{}{state} {}", shown(seen, 10, 700), shown(claim, size, 600)), 1)
    };
    let in_docx = |style: &str| {
        docx(&format!("<p><r><t>{seen}</t></r></p><p><r><rPr>{style}</rPr><t>{claim}</t></r></p>"))
    };
    let white = r##"<style name="white"><text-properties color="#ffffff"/></style>"##;
    let samples = [
        in_pdf("1 g", 10),
        in_pdf("3 Tr", 10),
        in_pdf("", 1),
        in_docx(r#"<color val="FFFFFF"/>"#),
        in_docx("<vanish/>"),
        odt(white, &format!(r#"<p>{seen}</p><p style-name="white">{claim}</p>"#)),
    ];
    for sample in samples {
        let resume = read(&sample, "resume").unwrap();
        assert_eq!(resume.text, seen);
        assert_eq!(resume.hidden_text, [claim]);
        assert!(resume.warnings[0].contains("5 words of invisible text"));
    }
}

#[test]
fn text_on_a_dark_band_or_over_drawn_letters_is_visible() {
    let band = "0 g 0 680 612 60 re f 1 g";
    let letter = "50 700 m 50 714 l 54 706 l 58 714 l 58 700 l 54 702 l f 3 Tr";
    for backdrop in [band, letter] {
        let page = format!("{backdrop} {}", shown("Mira Okonkwo", 20, 700));
        let resume = read(&pdf(&page, 1), "a.pdf").unwrap();
        assert_eq!((resume.text.as_str(), resume.hidden_text.len()), ("Mira Okonkwo", 0));
    }
}

#[test]
fn a_date_is_read_as_far_as_it_is_clear_and_a_doubt_is_named() {
    for (start, end, expected, is_doubted) in [
        ("7/1/2018", "2/28/2021", [Some("2018-07"), Some("2021-02")], false),
        ("7/2/2018", "28/2/2021", [Some("2018-02"), Some("2021-02")], false),
        ("7/2/2018", "3/4/2021", [Some("2018"), Some("2021")], true),
        ("2018-07", "Present", [Some("2018-07"), Some("present")], false),
        ("2018-07", "unknown", [Some("2018-07"), None], false),
    ] {
        let job = serde_json::json!({ "name": "Ormond Bank", "startDate": start, "endDate": end });
        let json = serde_json::json!({ "work": [job] }).to_string();
        let today = jiff::civil::date(2026, 3, 1);
        let resume = crate::read(json.as_bytes(), "resume.json", today).unwrap();
        let job = &resume.facts.experience[0];
        assert_eq!([job.start.as_deref(), job.end.as_deref()], expected);
        assert_eq!(resume.warnings.iter().any(|it| it.contains(start)), is_doubted, "{start}");
    }
}

#[test]
fn bullets_with_no_glyph_stay_apart_after_a_full_row() {
    let rows = [
        "Experience",
        "Baker, Quillon Ltd, 2019 - 2022",
        "Baked the bread for nine shops and kept every one of them supplied all day",
        "Trained the apprentices who went on to open the first of our shops in the",
        "United Kingdom",
    ];
    let page: String = (0..).zip(rows).map(|(at, row)| shown(row, 10, 700 - 12 * at)).collect();
    let bullets = &read(&pdf(&page, 1), "a.pdf").unwrap().facts.experience[0].bullets;
    assert_eq!(bullets, &[rows[2].to_owned(), rows[3..].join(" ")]);
}

#[test]
fn text_saved_from_a_terminal_reads_like_a_clean_one() {
    let lines = str::from_utf8(super::files::TEXT).unwrap().lines();
    let coloured: String = lines.map(|line| format!("\x1b[1;32m{line}\x1b[0m\n")).collect();
    assert_eq!(
        read(coloured.as_bytes(), "a.txt").unwrap(),
        read(super::files::TEXT, "a.txt").unwrap()
    );
}
