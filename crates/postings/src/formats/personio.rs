//! Personio's XML feed. It has no links, so they are built from the board's address.

use jobwire_text::table::parse_amount;
use roxmltree::{Document, Node, ParsingOptions};

use super::context::checked;
use super::fields::{job_type, non_empty, parse_time, pay, places, sections};
use super::{Context, Reading};
use crate::posting::{Posting, Stated};

/// Bounds the memory that a feed takes. A position has about a hundred.
const MOST_NODES: u32 = 500_000;

pub fn is_feed(text: &str) -> bool {
    text.contains("<workzag-jobs")
}

pub fn read(xml: &str, context: &mut Context) -> Result<Vec<Reading>, roxmltree::Error> {
    // The parser reserves a node for each `<` before it applies its own limit.
    if xml.matches('<').count() > 8 * MOST_NODES as usize {
        return Err(roxmltree::Error::NodesLimitReached);
    }
    let options = ParsingOptions { nodes_limit: MOST_NODES, ..ParsingOptions::default() };
    let feed = Document::parse_with_options(xml.trim_start(), options)?;
    let positions = children(feed.root_element(), "position");
    Ok(positions.map(|position| checked(posting(position, context))).collect())
}

fn posting(position: Node, context: &mut Context) -> Posting {
    let field = |name| text(position, name);
    let more_offices = children(position, "additionalOffices").flat_map(|n| children(n, "office"));
    let offices = children(position, "office").chain(more_offices).filter_map(|node| node.text());
    let parts = children(position, "jobDescriptions").flat_map(|n| children(n, "jobDescription"));
    let salary = children(position, "salaryInformation").next().and_then(|salary| {
        let [min, max] = ["min", "max"].map(|end| parse_amount(text(salary, end)).ok());
        pay(min, max, text(salary, "currencyCode"), text(salary, "type"))
    });
    let years = match field("yearsOfExperience").split_once('-') {
        Some(("lt", _)) => Some(0),
        Some(("gt", least) | (least, _)) => least.parse().ok(),
        None => None,
    };
    Posting {
        // Ids are unique across employers, and the feed does not say whose it is.
        origin: "personio".to_owned(),
        external_id: field("id").to_owned(),
        company: context.employer(non_empty(field("subcompany").to_owned()), ""),
        title: field("name").to_owned(),
        location: places(offices.map(|office| office.trim().to_owned())),
        url: context.link(&format!("/job/{}", field("id"))),
        posted_at: parse_time(field("createdAt")),
        description: sections(parts.map(|part| (text(part, "name"), text(part, "value")))),
        department: non_empty(field("department").to_owned()),
        stated: Stated {
            job_type: job_type(&[field("employmentType"), field("seniority")]),
            years,
            pay: salary,
            ..Stated::default()
        },
        ..Posting::default()
    }
}

/// Direct children only: `name` and `office` each occur at two depths.
fn children<'a, 'i>(node: Node<'a, 'i>, name: &'static str) -> impl Iterator<Item = Node<'a, 'i>> {
    node.children().filter(move |child| child.has_tag_name(name))
}

fn text<'a>(node: Node<'a, '_>, name: &'static str) -> &'a str {
    children(node, name).next().and_then(|child| child.text()).unwrap_or_default().trim()
}
