//! Fixtures, and builders of small files.

use std::io::{Cursor, Write};

use lopdf::{Document, Object, Stream, dictionary};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

macro_rules! fixture {
    ($name:literal) => {
        include_bytes!(concat!("../../../../tests/fixtures/resumes/", $name))
    };
}

pub const ONE_COLUMN_PDF: &[u8] = fixture!("one-column.pdf");
pub const TWO_COLUMN_PDF: &[u8] = fixture!("two-columns.pdf");
pub const ENCRYPTED_PDF: &[u8] = fixture!("encrypted.pdf");
pub const TABLE_DOCX: &[u8] = fixture!("table.docx");
pub const TEXT: &[u8] = fixture!("resume.txt");
pub const MARKDOWN: &[u8] = fixture!("resume.md");
pub const JSON: &[u8] = fixture!("resume.json");

pub fn zip(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn docx(body: &str) -> Vec<u8> {
    zip(&[("word/document.xml", &format!("<document><body>{body}</body></document>"))])
}

pub fn odt(styles: &str, body: &str) -> Vec<u8> {
    zip(&[
        ("mimetype", "application/vnd.oasis.opendocument.text"),
        ("content.xml", &format!("<content>{styles}<body>{body}</body></content>")),
    ])
}

/// The operators that show `text` at the left of the page.
pub fn shown(text: &str, size: u32, height: u32) -> String {
    format!("BT /F {size} Tf 50 {height} Td ({text}) Tj ET\n")
}

/// A file that repeats one page. It may use the fonts `/F` and `/G`, whose `a` is
/// an icon, and the picture `/Picture`.
pub fn pdf(operators: &str, pages: u32) -> Vec<u8> {
    let mut file = Document::with_version("1.4");
    let tree = file.new_object_id();
    let font = file.add_object(
        dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica" },
    );
    let codes =
        "1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfchar <61> <f0e0> endbfchar";
    let codes = file.add_object(Stream::new(dictionary! {}, codes.into()));
    let icons = file.add_object(
        dictionary! { "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "G", "ToUnicode" => codes },
    );
    let pixel = dictionary! {
        "Subtype" => "Image", "Width" => 1, "Height" => 1,
        "ColorSpace" => "DeviceGray", "BitsPerComponent" => 8,
    };
    let picture = file.add_object(Stream::new(pixel, vec![0]));
    let contents = file.add_object(Stream::new(dictionary! {}, operators.into()));
    let page = dictionary! {
        "Type" => "Page", "Parent" => tree, "Contents" => contents,
        "MediaBox" => [0, 0, 612, 792].map(Object::Integer).to_vec(),
        "Resources" => dictionary! {
            "Font" => dictionary! { "F" => font, "G" => icons },
            "XObject" => dictionary! { "Picture" => picture },
        },
    };
    let kids: Vec<Object> = (0..pages).map(|_| file.add_object(page.clone()).into()).collect();
    file.set_object(tree, dictionary! { "Type" => "Pages", "Kids" => kids, "Count" => pages });
    let catalog = file.add_object(dictionary! { "Type" => "Catalog", "Pages" => tree });
    file.trailer.set("Root", catalog);
    file.compress();
    let mut bytes = Vec::new();
    file.save_to(&mut bytes).unwrap();
    bytes
}
