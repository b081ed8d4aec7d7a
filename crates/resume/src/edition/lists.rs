//! Skills, certificates and languages: reordered, dropped and added within the person's own groups.

use jobwire_text::spaced;

use super::{Part, Role, Row, entries, section_for};
use crate::parse::{Kind, wording};

/// A longer item is a sentence, whose words keep their order.
const LONGEST_ITEM: usize = 6;
/// The most skills that are compared with each item.
const MOST_ITEMS: usize = 500;

pub fn restate(parts: &mut Vec<Part>, kind: Kind, read: &[String], wanted: &[String]) {
    if read == wanted {
        return;
    }
    // A language's level is written in many ways, so it is known by its name.
    let key = |item: &String| {
        spaced(if kind == Kind::Languages { item.split(' ').next().unwrap_or(item) } else { item })
    };
    let rank_of = |item| wanted.iter().position(|other| other == item);
    let ranks: Vec<_> =
        read.iter().take(MOST_ITEMS).map(|item| (key(item), rank_of(item))).collect();
    for part in parts.iter_mut() {
        let is_own = part.kind == kind;
        if kind == Kind::Certifications && is_own {
            let is_in = |list: &[String], row: &Row| list.iter().any(|it| it.contains(&row.text));
            part.rows.retain(|row| is_in(wanted, row) || !is_in(read, row));
        } else if kind != Kind::Certifications && !entries::KINDS.contains(&part.kind) {
            let is_list =
                |row: &Row| is_own || part.kind != Kind::Opening && row.text.contains(": ");
            part.rows.retain_mut(|row| !is_list(row) || arrange(row, &ranks));
        }
    }
    let added: Vec<&str> = wanted.iter().filter(|it| !read.contains(it)).map(|it| &**it).collect();
    if kind == Kind::Certifications && !added.is_empty() {
        section_for(parts, kind)
            .rows
            .extend(added.into_iter().map(|it| Row::new(it, Role::Bullet)));
    } else if !added.is_empty() {
        section_for(parts, kind).rows.push(Row::new(added.join(", "), Role::Body));
    }
}

/// Orders a row's items by their ranks, and drops those that have lost theirs. False if none is left.
fn arrange(row: &mut Row, ranks: &[(String, Option<usize>)]) -> bool {
    let (label, list) = match row.text.split_once(": ").or(row.text.split_once(" | ")) {
        Some((label, list))
            if list.contains(',') && !label.contains(',') || row.text.contains(": ") =>
        {
            (&row.text[..row.text.len() - list.len()], list)
        }
        _ => ("", row.text.as_str()),
    };
    let items = items(list);
    let is_prose =
        |item: &&str| wording::word_count(item) > LONGEST_ITEM || item.starts_with("and ");
    let ranked = items.iter().filter_map(|item| {
        let words = spaced(item);
        let own: Vec<_> =
            ranks.iter().filter(|(key, _)| words.contains(key)).map(|it| it.1).collect();
        let best = own.iter().flatten().min().copied();
        (own.is_empty() || best.is_some() || is_prose(item))
            .then_some((best.unwrap_or(usize::MAX), *item))
    });
    let mut ranked: Vec<(usize, &str)> = ranked.collect();
    if !items.iter().any(is_prose) {
        ranked.sort_by_key(|(rank, _)| *rank);
    }
    let kept: Vec<&str> = ranked.into_iter().map(|(_, item)| item).collect();
    let has_any = !kept.is_empty();
    if kept != items {
        row.text = format!("{label}{}", kept.join(", "));
    }
    has_any
}

/// From a labelled list, unless none would be left.
pub fn take_items(text: &mut String, unwanted: impl Fn(&str) -> bool) -> Vec<String> {
    let Some((label, list)) = text.split_once(": ") else { return Vec::new() };
    let (gone, kept): (Vec<&str>, Vec<&str>) = items(list).into_iter().partition(|it| unwanted(it));
    let is_prose = gone.iter().chain(&kept).any(|it| wording::word_count(it) > LONGEST_ITEM);
    if is_prose || kept.is_empty() || gone.is_empty() {
        return Vec::new();
    }
    let gone = gone.into_iter().map(str::to_owned).collect();
    *text = format!("{label}: {}", kept.join(", "));
    gone
}

/// A comma within brackets parts nothing: `AWS (EC2, S3)`.
fn items(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let parts = list.trim_end_matches('.').split(|letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth <= 0 && matches!(letter, ',' | ';' | '|' | '•' | '·')
    });
    parts.map(str::trim).filter(|item| !item.is_empty()).collect()
}
