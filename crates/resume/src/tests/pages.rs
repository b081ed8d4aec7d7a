//! Layouts that only positions and shapes on a page tell apart.

use jobwire_protocol::ResumeFacts;

use super::files::pdf;
use super::{jobs, read, studies};

/// Each text with its size, left edge and height.
fn page(texts: &[(u32, u32, u32, &str)], shapes: &str) -> ResumeFacts {
    let shown =
        |(size, x, y, text): &(_, _, _, _)| format!("BT /F {size} Tf {x} {y} Td ({text}) Tj ET\n");
    let operators = String::from_iter(texts.iter().map(shown)) + shapes;
    read(&pdf(&operators, 1), "cv.pdf").unwrap().facts
}

#[test]
fn drawn_dots_keep_points_apart() {
    let first = "Weekly stock counts of the cold store and of the dry goods in the annex";
    let texts = [
        (14, 50, 700, "Experience"),
        (10, 50, 680, "Storekeeper, Quillon, 2019 - 2023"),
        (10, 70, 668, first),
        (10, 70, 656, "Orders for three kitchens"),
    ];
    let facts = page(&texts, "60 670 3 3 re f 60 658 3 3 re f");
    assert_eq!(facts.experience[0].bullets, [first, "Orders for three kitchens"]);
}

#[test]
fn dates_in_a_margin_belong_to_the_entry_beside_them() {
    let facts = page(
        &[
            (14, 50, 720, "Experience"),
            (10, 200, 700, "Storekeeper at Quillon"),
            (10, 200, 688, "- Counted the stock of the cold store and of"),
            (8, 50, 681, "2019-03 to P resent"),
            (10, 200, 674, "the annex"),
        ],
        "",
    );
    assert_eq!(jobs(&facts), ["Storekeeper @ Quillon, 2019-03 to present"]);
    assert_eq!(
        facts.experience[0].bullets,
        ["Counted the stock of the cold store and of the annex"]
    );
}

#[test]
fn an_employer_set_like_a_heading_does_not_end_the_section() {
    let lines = [
        (14, "Experience"),
        (14, "Saltmarsh"),
        (10, "Head Chef"),
        (10, "2020 - 2023"),
        (10, "- Wrote the menu"),
        (14, "Quillon"),
        (10, "Line Cook"),
        (10, "2017 - 2020"),
        (14, "Skills"),
        (10, "Pastry"),
        (10, "Bread"),
        (10, "Sauces"),
    ];
    let placed =
        lines.into_iter().zip(0..).map(|((size, text), at)| (size, 50, 700 - 20 * at, text));
    assert_eq!(
        jobs(&page(&Vec::from_iter(placed), "")),
        ["Head Chef @ Saltmarsh, 2020 to 2023", "Line Cook @ Quillon, 2017 to 2020"]
    );
}

#[test]
fn three_columns_are_read_one_by_one() {
    let columns = [
        (30, ["Skills", "Welding", "Brazing", "Rigging"]),
        (
            170,
            [
                "Experience",
                "Fitter, Tarnwick Pumps",
                "2018 - 2024",
                "- Rebuilt pumps for forty towns",
            ],
        ),
        (440, ["Education", "Alder College", "Diploma in Welding", "2016 - 2018"]),
    ];
    let placed = columns.into_iter().flat_map(|(x, lines)| {
        lines
            .into_iter()
            .zip(0..)
            .map(move |(text, at)| (if at == 0 { 14 } else { 10 }, x, 700 - 14 * at, text))
    });
    let facts = page(&Vec::from_iter(placed), "");
    assert_eq!(jobs(&facts), ["Fitter @ Tarnwick Pumps, 2018 to 2024"]);
    assert_eq!(studies(&facts), ["Diploma in Welding @ Alder College"]);
    assert_eq!(facts.skills, ["Welding", "Brazing", "Rigging"]);
}

#[test]
fn contact_details_in_a_footer_join_the_letterhead() {
    let facts = page(
        &[
            (20, 50, 720, "Ines Varga"),
            (14, 50, 690, "Experience"),
            (10, 50, 670, "Mar 2019 -"),
            (10, 107, 670, "Storekeeper, Quillon"),
            (10, 50, 658, "Jun 2023"),
            (14, 50, 630, "Skills"),
            (10, 50, 610, "Welding, Brazing"),
            (10, 250, 60, "Tulsa, OK"),
            (10, 230, 48, "ines@example.com"),
        ],
        "",
    );
    assert_eq!(jobs(&facts), ["Storekeeper @ Quillon, 2019-03 to 2023-06"]);
    assert_eq!((facts.location.as_deref(), facts.skills.len()), (Some("Tulsa, OK"), 2));
}

#[test]
fn an_icon_in_a_font_with_no_telling_name_is_no_letter() {
    let operators = "BT /F 14 Tf 50 720 Td (Ines Duarte) Tj ET BT /G 10 Tf 50 700 Td (a) Tj ET \
        BT /F 10 Tf 70 700 Td (ines@example.com) Tj ET";
    let text = read(&pdf(operators, 1), "cv.pdf").unwrap().text;
    assert_eq!(jobwire_text::squeeze(&text), "Ines Duarte ines@example.com");
}
