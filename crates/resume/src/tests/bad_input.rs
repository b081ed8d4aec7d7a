use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::files::{self, docx, pdf, shown, zip};
use super::{TODAY, read};
use crate::{MAX_BYTES, MAX_CHARACTERS, MAX_UNPACKED_BYTES, ReadError, read_text};

#[track_caller]
fn assert_refused(bytes: &[u8], file_name: &str, error: ReadError, advice: &str) {
    assert_eq!(read(bytes, file_name).err(), Some(error));
    assert!(error.to_string().contains(advice), "{error}");
}

#[test]
fn a_scan_asks_for_an_export() {
    let picture = "q 612 0 0 792 0 0 cm /Picture Do Q\n";
    let stamped = format!("{picture}{}", shown("Scanned with an app", 8, 20));
    let pasted = zip(&[("word/document.xml", "<document/>"), ("word/media/image1.png", "")]);
    for file in [pdf(picture, 1), pdf(&stamped, 1), pasted, b"\x89PNG\r\n".to_vec()] {
        assert_refused(&file, "resume", ReadError::Scanned, "Export a PDF or DOCX");
    }
}

#[test]
fn an_encrypted_file_asks_for_an_open_copy() {
    let stream_name = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes);
    let word: Vec<u8> = b"\xd0\xcf\x11\xe0".iter().copied().chain(stream_name).collect();
    let writer = zip(&[
        ("mimetype", "application/vnd.oasis.opendocument.text"),
        ("META-INF/manifest.xml", "<manifest><encryption-data/></manifest>"),
    ]);
    for file in [files::ENCRYPTED_PDF, &word, &writer] {
        assert_refused(file, "resume", ReadError::Encrypted, "Save a copy without one");
    }
}

#[test]
fn a_corrupt_file_asks_for_a_new_copy() {
    let deep = docx(&format!("{}{}", "<p>".repeat(5000), "</p>".repeat(5000)));
    for file in [
        &files::ONE_COLUMN_PDF[..200],
        &files::TABLE_DOCX[..500],
        &docx("<p>"),
        &deep,
        b"Not found",
    ] {
        assert_refused(file, "resume.pdf", ReadError::Corrupt, "export it again");
    }
}

#[test]
fn an_oversized_file_names_the_limit() {
    assert_refused(&vec![b'a'; MAX_BYTES + 1], "resume.txt", ReadError::Oversized, "10 MB");
    assert_refused(&vec![b'a'; MAX_CHARACTERS + 1], "resume.txt", ReadError::TooLong, "200000");
    assert_refused(&pdf(&shown("Page", 10, 700), 51), "resume.pdf", ReadError::TooLong, "50 pages");
}

#[test]
fn an_old_word_file_asks_for_docx() {
    assert_refused(
        b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
        "resume.doc",
        ReadError::OldWord,
        "as DOCX",
    );
}

#[test]
fn a_zip_bomb_is_refused() {
    let padding = " ".repeat(MAX_UNPACKED_BYTES + 1);
    assert_refused(&docx(&padding), "resume.docx", ReadError::ZipBomb, "32 MB");
    assert_refused(&pdf(&padding, 1), "resume.pdf", ReadError::ZipBomb, "32 MB");
}

#[test]
fn other_files_are_told_what_they_are_not() {
    assert_refused(b"", "resume.txt", ReadError::Empty, "no visible text");
    assert_refused(b" \n\n", "resume.txt", ReadError::Empty, "no visible text");
    assert_refused(b"{\"jobs\": []}", "resume.json", ReadError::NotJsonResume, "jsonresume.org");
    assert_refused(
        b"{\n\"work\": [],}",
        "resume.json",
        ReadError::InvalidJson { line: 2 },
        "line 2",
    );
    assert_refused(b"Z\0o\0e\0", "resume.txt", ReadError::NotUnicode, "UTF-8");
    assert_refused(b"{\\rtf1 Zoe}", "resume.rtf", ReadError::UnknownFormat, "Upload a PDF");
}

const SAMPLES: [&[u8]; 6] = [
    files::ONE_COLUMN_PDF,
    files::TWO_COLUMN_PDF,
    files::TABLE_DOCX,
    files::TEXT,
    files::MARKDOWN,
    files::JSON,
];
const SPLINTERS: [&str; 24] = [
    "\n",
    "\n\n",
    "\t",
    "   ",
    " | ",
    ", ",
    ":",
    "(",
    ")",
    " – ",
    "-",
    "• ",
    "**",
    "# ",
    "é",
    "İ",
    "年",
    "’",
    "@",
    " 2019",
    " at ",
    "\nEducation\n",
    "\nSKILLS\n",
    "\nProjects\n",
];

proptest! {
    #![proptest_config(Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn mutated_files_are_read_or_refused(sample in select(&SAMPLES[..]), changes in vec(any::<(Index, u8)>(), 1..6)) {
        let mut bytes = sample.to_vec();
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        if let Ok(resume) = read(&bytes, "resume") {
            prop_assert!(!resume.text.is_empty());
        }
    }

    #[test]
    fn mutated_text_yields_only_its_own_words(
        sample in select(&[files::TEXT, files::MARKDOWN][..]),
        changes in vec((any::<Index>(), 0..12_usize, select(&SPLINTERS[..])), 1..40),
    ) {
        let mut letters: Vec<char> = str::from_utf8(sample).unwrap().chars().collect();
        for (place, removed, splinter) in changes {
            let start = place.index(letters.len());
            letters.splice(start..letters.len().min(start + removed), splinter.chars());
        }
        let resume = read_text(&String::from_iter(letters), TODAY);
        let employers = resume.facts.experience.iter().filter_map(|job| job.employer.as_ref());
        for word in employers.chain(&resume.facts.skills).flat_map(|fact| fact.split(|letter: char| !letter.is_alphanumeric())) {
            prop_assert!(resume.text.contains(word), "{word}");
        }
    }
}
