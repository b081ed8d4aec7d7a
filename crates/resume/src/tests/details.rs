use serde_json::{json, to_value};

use super::TODAY;
use crate::{details, read_text};

#[test]
fn the_finer_facts_come_from_their_own_lines() {
    let resume = read_text(
        "# Marisol Quennell, BSN, RN
418 Larkspur Avenue, Austin, TX 78704 | marisol@example.com

## Education
**Master of Science in Nursing** | Wexcombe University | 2024 – May 2027
**BS in Biology** | Pellam College | 2016 – 2020
Major GPA: 3.9/4.0; Cumulative GPA: 3.6/4.0

## Licenses
- Registered Nurse, Texas Board of Nursing, TX (expires 08/2027)

## Skills
Epic (advanced), Triage

## Languages
Spanish (fluent)
",
        TODAY,
    );
    let expected = json!({
        "degrees": [
            { "school": "Wexcombe University", "level": "master", "field": "Nursing", "gpa": null, "graduation": "2027-05" },
            { "school": "Pellam College", "level": "bachelor", "field": "Biology", "gpa": "3.6/4.0", "graduation": "2020" },
        ],
        "skillLevels": [{ "name": "Epic", "level": "advanced" }],
        "credentials": [
            { "name": "Registered Nurse", "issuer": "Texas Board of Nursing", "place": "TX", "expires": "2027-08" },
        ],
        "languageLevels": [{ "name": "Spanish", "level": "fluent" }],
        "postNominals": ["BSN", "RN"],
        "address": { "street": "418 Larkspur Avenue", "postcode": "78704" },
    });
    assert_eq!(to_value(details(&resume.facts, &resume.text)).unwrap(), expected);
}
