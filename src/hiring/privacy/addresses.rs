//! The part of a postal address that finds a door. The town stays: it is where someone can work.

use super::details::{Found, Kind, Rule, rule};

const HOUSE: &str = r"[0-9]{1,5}(?:-?[A-Za-z])?(?:[-/][0-9]{1,4})?";
/// One word of a street's name.
const NAME: &str = r"(?:\p{Lu}\p{Ll}?\.|\p{Lu}[\p{L}'’-]*|[0-9]{1,3}(?i:st|nd|rd|th))";
const PARTICLES: &str =
    "(?:(?:de|del|della|dei|di|da|das|do|dos|du|des|la|las|le|les|los) |[dl]['’])";
const UNITS: &str = "apt|apartment|apartamento|departamento|suite|unit|flat|blk";

/// Kinds of street, by where each stands beside the name and the number.
const AFTER_NUMBER_AND_NAME: &str = "street|st|avenue|ave|road|rd|boulevard|blvd|lane|ln|drive|dr|\
    court|ct|place|pl|square|sq|terrace|crescent|close|way|parkway|pkwy|highway|hwy|circle|trail|\
    gardens|grove|mews|parade|quay|marg|nagar";
const BETWEEN_NUMBER_AND_NAME: &str = "rue|avenue|av\\.|boulevard|bd|allée|impasse|chemin|quai|\
    calle|camino|avenida|jalan|sharia|soi|od[oó]s";
const BEFORE_NAME_AND_NUMBER: &str = "Calle|C/|Avenida|Avda\\.|Av\\.|Paseo|Plaza|Carrera|Via|\
    Viale|Corso|Piazza|Rua|Travessa|[Uu]l\\.|[Uu]lica|Strada|Str\\.|Bulevardul|Jalan|Jl\\.|Rue|\
    Avenue|Pasaje|Prospekt|Od[oó]s|Leoforos";
const BETWEEN_NAME_AND_NUMBER: &str = "straße|strasse|str\\.|weg|allee|platz|gasse|damm|ufer|\
    straat|laan|gracht|plein|kade|gatan?|gaten|vägen|vej|gade|veien|vegen|katu|utca|caddesi|sokak|\
    iela|prospekt|ulitsa|boulevard|street|avenue|soi|-ro";

pub fn rules() -> Vec<Rule> {
    let names = format!("{NAME}(?: {PARTICLES}*{NAME}){{0,3}}");
    let (start, end) = (r"(?-u:\b)", r"(?-u:\b)");
    let compass = format!("(?: (?:[NS][EW]?|[EW]|North|South|East|West){end})?");
    let door = format!(r"(?:(?i:{UNITS})\.? #?|#)[A-Z]?{HOUSE}");
    let unit = format!(r"(?:\.?,? {door})?");
    let streets = [
        format!(
            "{start}(?:{door}(?:,? |/))?{HOUSE},? {names} (?i:{AFTER_NUMBER_AND_NAME}){end}{compass}{unit}"
        ),
        format!(
            "{start}{HOUSE}(?: bis| ter)?,? (?i:{BETWEEN_NUMBER_AND_NAME}) {PARTICLES}*{names}{unit}"
        ),
        format!(
            r"{start}(?:{BEFORE_NAME_AND_NUMBER}) {PARTICLES}*{names},? (?:(?i:n[º°or]?)\.? ?)?{HOUSE}{end}{unit}"
        ),
        format!(r"\p{{Lu}}[\p{{L}}-]+ ?(?i:{BETWEEN_NAME_AND_NUMBER}),? {HOUSE}{end}{unit}"),
        // A numbered street, and the distance from a numbered corner.
        format!(r"{start}(?:Calle|Carrera|Avenida) {HOUSE} (?:#|No\.) ?{HOUSE}{unit}"),
        // Korea's roads, and the numbered blocks of Japan and the Gulf.
        format!(r"{start}{HOUSE} \p{{Lu}}\p{{Ll}}+-(?:ro|gil|daero|dori|cho){end}"),
        format!("{start}(?<detail>[1-9]-[0-9]{{1,2}}-[0-9]{{1,2}} {NAME}),"),
        format!("{start}Block {HOUSE}, Street {HOUSE}(?:, (?:Building|House|Villa) {HOUSE})?"),
        // Any street at all, before an American town, state and ZIP code.
        format!("{start}(?<detail>{HOUSE} {names}{unit}), {names}, [A-Z]{{2}} [0-9]{{5}}{end}"),
    ];
    let words = r"[^,.;:()\n]{0,40}";
    let certain = [
        // After a flat's number, a street needs no capitals.
        format!(r"{start}{door},? {HOUSE} (?:\p{{L}}+ ){{1,3}}(?i:{AFTER_NUMBER_AND_NAME}){end}"),
        format!(
            r"{start}(?:Flat|Apartment|Apt\.?|House No\.?|Plot No\.?) (?:[A-Z]-?)?{HOUSE}, {names}"
        ),
        format!(r"{start}(?i:p\.? ?o\.? box|postfach) [0-9]{{1,6}}{end}"),
        format!(r"{start}[A-Z][0-9][A-Z] [0-9][A-Z][0-9]{end}"),
        format!(
            r"{start}(?i:(?:i live|living|reside) at|(?:my|home|postal|mailing) address(?: is|:)) (?<detail>[0-9]{words})"
        ),
    ];
    let british_postcode = format!("{start}[A-Z]{{1,2}}[0-9][A-Z0-9]? [0-9][A-Z]{{2}}{end}");
    let streets = streets.iter().map(|source| rule(source, street));
    let certain = certain.iter().map(|source| rule(source, |_| Some(Kind::Address)));
    streets.chain(certain).chain([rule(&british_postcode, postcode)]).collect()
}

/// Not where the number counts things ("12 Wall Street banks") or is a year ("2019 Road Race").
fn street(found: &Found) -> Option<Kind> {
    let next = found.after.strip_prefix(' ').and_then(|rest| {
        rest.split(|letter: char| !letter.is_alphabetic()).next().filter(|word| !word.is_empty())
    });
    let is_plural =
        |word: &str| word.len() > 3 && word.ends_with('s') && word.starts_with(char::is_lowercase);
    let is_year = |word: &str| word.parse().is_ok_and(|year: u16| (1980..2040).contains(&year));
    let has_year = found.text.split([' ', ',', '-', '/']).any(is_year);
    let is_listed = found.after.trim_start_matches('.').starts_with(',');
    (!next.is_some_and(is_plural) && (!has_year || is_listed)).then_some(Kind::Address)
}

/// Not a size: "S3 2TB".
fn postcode(found: &Found) -> Option<Kind> {
    let is_size = ["KB", "MB", "GB", "TB", "PB"].iter().any(|unit| found.text.ends_with(unit));
    (!is_size).then_some(Kind::Address)
}
