//! Word documents: the body with its tables and text boxes, and page headers and footers.

use std::collections::HashMap;
use std::iter::successors;

use roxmltree::Node;

use super::Colour;
use super::package::{Element, Package, parse};
use crate::ReadError;
use crate::document::{BODY_SIZE, Document, SMALLEST_LEGIBLE_SIZE, Style, Writer};

const MAX_STYLE_CHAIN: usize = 10;

pub fn read(bytes: &[u8]) -> Result<Document, ReadError> {
    let mut package = Package::open(bytes)?;
    let mut parts: Vec<String> = Vec::new();
    for name in ["word/header", "word/document", "word/footer"].map(|p| package.names(p)).concat() {
        parts.extend(package.part(&name)?);
    }
    let parts = parts.iter().map(|xml| parse(xml)).collect::<Result<Vec<_>, _>>()?;
    let styles = package.part("word/styles.xml")?;
    let styles = styles.as_deref().map(parse).transpose()?;
    let styles = styles.iter().flat_map(|styles| styles.descendants());
    let mut reader = Reader {
        styles: styles.clone().filter_map(|node| Some((node.value("styleId")?, node))).collect(),
        defaults: styles.clone().find(|node| node.name() == "rPrDefault"),
        has_artwork: parts.iter().flat_map(|part| part.descendants()).any(is_artwork),
        writer: Writer::default(),
    };
    for part in &parts {
        reader.read_children(part.root_element());
    }
    for name in package.names("word/_rels/") {
        let xml = package.part(&name)?.unwrap_or_default();
        for link in parse(&xml)?.descendants() {
            if link.value("Type").is_some_and(|kind| kind.ends_with("/hyperlink")) {
                reader.writer.link(link.value("Target").unwrap_or_default());
            }
        }
    }
    let mut document = reader.writer.finish();
    // The first page, odd pages and even pages often repeat one header.
    document.lines.dedup_by(|a, b| a.text() == b.text());
    if document.lines.is_empty() && !package.names("word/media/").is_empty() {
        return Err(ReadError::Scanned);
    }
    Ok(document)
}

/// A page colour or a shape behind the text. Only Word's layout knows what lies on it.
fn is_artwork(node: Node) -> bool {
    match node.name() {
        "anchor" => {
            node.value("behindDoc") == Some("1") || node.ancestors().any(|a| a.name() == "hdr")
        }
        "background" => {
            node.value("color").and_then(Colour::from_hex).is_some_and(|c| c != Colour::WHITE)
        }
        _ => false,
    }
}

struct Reader<'a> {
    styles: HashMap<&'a str, Node<'a, 'a>>,
    defaults: Option<Node<'a, 'a>>,
    has_artwork: bool,
    writer: Writer,
}

impl<'a> Reader<'a> {
    fn read_children(&mut self, parent: Node<'a, 'a>) {
        for node in parent.children() {
            match node.name() {
                "p" => self.read_paragraph(node),
                "tr" => self.read_row(node),
                "t" => self.write(parent, node.text().unwrap_or_default()),
                "tab" | "ptab" => self.write(parent, "\t"),
                "noBreakHyphen" => self.write(parent, "-"),
                "br" | "cr" => self.writer.flush(),
                // Tab stops, deleted revisions and the second copy of each text box.
                "pPr" | "del" | "moveFrom" | "Fallback" => {}
                _ => self.read_children(node),
            }
        }
    }

    fn read_paragraph(&mut self, paragraph: Node<'a, 'a>) {
        self.writer.flush();
        let numbering = self.properties(paragraph, "pPr", "pStyle").find_map(|p| p.child("numPr"));
        if numbering
            .is_some_and(|list| list.child("numId").and_then(|id| id.value("val")) != Some("0"))
        {
            self.writer.mark_bullet();
        }
        self.read_children(paragraph);
        self.writer.end_line();
    }

    fn read_row(&mut self, row: Node<'a, 'a>) {
        let mut columns = Vec::new();
        for cell in row.children() {
            let start = self.writer.position();
            self.read_children(cell);
            columns.push(self.writer.lines_since(start));
        }
        self.writer.table_row(columns);
    }

    fn write(&mut self, run: Node<'a, 'a>, text: &str) {
        let paragraph = run.ancestors().find(|node| node.name() == "p").unwrap_or(run);
        let own = run.child("rPr");
        let inherited =
            self.styles_of(own, "rStyle").chain(self.styles_of(paragraph.child("pPr"), "pStyle"));
        let inherited = inherited.chain(self.styles.get("Normal").copied()).chain(self.defaults);
        let properties: Vec<Node> =
            own.into_iter().chain(inherited.filter_map(|s| s.child("rPr"))).collect();
        let property = |name| properties.iter().find_map(|set| set.child(name));
        let value = |name| property(name).and_then(|node| node.value("val"));
        let is_on =
            |name| property(name).is_some() && !matches!(value(name), Some("0" | "false" | "off"));

        let half_points = value("sz").and_then(|size| size.parse::<f32>().ok());
        let size = half_points.map_or(BODY_SIZE, |size| size / 2.0);
        let is_highlighted = !matches!(value("highlight"), None | Some("none" | "white"));
        let blends_in = value("color").and_then(Colour::from_hex).is_some_and(|colour| {
            !is_highlighted
                && self.backdrop(run).is_some_and(|backdrop| colour.blends_into(backdrop))
        });
        if is_on("vanish") || size < SMALLEST_LEGIBLE_SIZE || blends_in {
            self.writer.hide(text);
        } else {
            self.writer.write(text, Style { size, bold: is_on("b") });
        }
    }

    /// The colour behind a run, if it can be known.
    fn backdrop(&self, run: Node<'a, 'a>) -> Option<Colour> {
        let fill = |shading: Node| shading.value("fill").and_then(Colour::from_hex);
        for node in run.ancestors() {
            let (properties, style) = match node.name() {
                "r" => ("rPr", "rStyle"),
                "p" => ("pPr", "pStyle"),
                "tc" => ("tcPr", ""),
                "tbl" => ("tblPr", "tblStyle"),
                "txbxContent" => return None,
                _ => continue,
            };
            let shading = self.properties(node, properties, style).find_map(|set| set.child("shd"));
            if let Some(colour) = shading.and_then(fill) {
                return Some(colour);
            }
            let mut table_styles = self.styles_of(node.child("tblPr"), "tblStyle");
            if table_styles.any(|style| style.descendants().any(|part| fill(part).is_some())) {
                return None;
            }
        }
        (!self.has_artwork).then_some(Colour::WHITE)
    }

    /// An element's own properties, then those of its styles.
    fn properties(
        &self,
        node: Node<'a, 'a>,
        set: &str,
        style: &str,
    ) -> impl Iterator<Item = Node<'a, 'a>> {
        let own = node.child(set);
        own.into_iter().chain(self.styles_of(own, style).filter_map(move |style| style.child(set)))
    }

    /// The style that `properties` name, then the styles that it is based on.
    fn styles_of(
        &self,
        properties: Option<Node<'a, 'a>>,
        reference: &str,
    ) -> impl Iterator<Item = Node<'a, 'a>> {
        let named =
            |node: Node<'a, 'a>, by: &str| self.styles.get(node.child(by)?.value("val")?).copied();
        let first = properties.and_then(|properties| named(properties, reference));
        successors(first, move |style| named(*style, "basedOn")).take(MAX_STYLE_CHAIN)
    }
}
