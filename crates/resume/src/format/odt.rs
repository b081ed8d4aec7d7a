//! OpenDocument text: the body with its tables and frames, and page headers and footers.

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
    if package.part("META-INF/manifest.xml")?.is_some_and(|xml| xml.contains("encryption-data")) {
        return Err(ReadError::Encrypted);
    }
    let content = package.part("content.xml")?.ok_or(ReadError::Corrupt)?;
    let content = parse(&content)?;
    let shared = package.part("styles.xml")?;
    let shared = shared.as_deref().map(parse).transpose()?;
    let shared = || shared.iter().flat_map(|styles| styles.descendants());
    let styles = shared().chain(content.descendants()).filter(|node| node.name() == "style");
    let mut reader = Reader {
        styles: styles.filter_map(|style| Some((style.value("name")?, style))).collect(),
        has_artwork: shared().chain(content.descendants()).any(|node| {
            node.value("run-through") == Some("background")
                || node.name() == "page-layout-properties"
                    && fill(node).is_some_and(|c| c != Colour::WHITE)
        }),
        writer: Writer::default(),
    };
    let headers = shared().filter(|node| matches!(node.name(), "header" | "header-first"));
    let footers = shared().filter(|node| node.name() == "footer");
    for part in headers.chain(content.root_element().child("body")).chain(footers) {
        reader.read_children(part);
    }
    Ok(reader.writer.finish())
}

fn fill(properties: Node) -> Option<Colour> {
    let area = properties.value("fill-color").filter(|_| properties.value("fill") == Some("solid"));
    area.or(properties.value("background-color")).and_then(Colour::from_hex)
}

struct Reader<'a> {
    styles: HashMap<&'a str, Node<'a, 'a>>,
    /// Whether a page colour or a shape may lie behind the text.
    has_artwork: bool,
    writer: Writer,
}

impl<'a> Reader<'a> {
    fn read_children(&mut self, parent: Node<'a, 'a>) {
        for node in parent.children() {
            match node.name() {
                "p" | "h" => {
                    self.writer.flush();
                    if parent.name() == "list-item" {
                        self.writer.mark_bullet();
                    }
                    self.read_children(node);
                    self.writer.end_line();
                }
                "table-row" => {
                    let mut columns = Vec::new();
                    for cell in node.children() {
                        let start = self.writer.position();
                        self.read_children(cell);
                        columns.push(self.writer.lines_since(start));
                    }
                    self.writer.table_row(columns);
                }
                "a" => {
                    self.writer.link(node.value("href").unwrap_or_default());
                    self.read_children(node);
                }
                "s" => self.write(parent, if node.value("c").is_some() { "   " } else { " " }),
                "tab" => self.write(parent, "\t"),
                "line-break" => self.writer.flush(),
                "annotation" | "tracked-changes" | "title" | "desc" | "binary-data" => {}
                _ if node.is_text() && matches!(parent.name(), "p" | "h" | "span" | "a") => {
                    self.write(parent, node.text().unwrap_or_default());
                }
                _ => self.read_children(node),
            }
        }
    }

    fn write(&mut self, element: Node<'a, 'a>, text: &str) {
        let styles = element.ancestors().flat_map(|node| self.styles_of(node));
        let properties: Vec<Node> = styles.flat_map(|style| style.children()).collect();
        let value = |name| {
            properties
                .iter()
                .filter(|set| set.name() == "text-properties")
                .find_map(|set| set.value(name))
        };
        let size = value("font-size").and_then(|size| size.strip_suffix("pt")?.parse().ok());
        let size = size.unwrap_or(BODY_SIZE);
        let may_be_on_artwork = self.has_artwork
            || element.ancestors().any(|node| matches!(node.name(), "frame" | "custom-shape"));
        let paper = (!may_be_on_artwork).then_some(Colour::WHITE);
        let backdrop = properties.iter().find_map(|set| fill(*set)).or(paper);
        let colour = value("color").and_then(Colour::from_hex);
        let blends_in =
            colour.zip(backdrop).is_some_and(|(colour, backdrop)| colour.blends_into(backdrop));
        if value("display") == Some("none") || size < SMALLEST_LEGIBLE_SIZE || blends_in {
            self.writer.hide(text);
        } else {
            self.writer.write(text, Style { size, bold: value("font-weight") == Some("bold") });
        }
    }

    /// An element's style, then the styles that it inherits from.
    fn styles_of(&self, node: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> {
        let named = |node: Node<'a, 'a>, by| self.styles.get(node.value(by)?).copied();
        successors(named(node, "style-name"), move |style| named(*style, "parent-style-name"))
            .take(MAX_STYLE_CHAIN)
    }
}
