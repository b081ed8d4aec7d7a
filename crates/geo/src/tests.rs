use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[track_caller]
fn assert_countries(cases: &[(&str, &str)]) {
    let found = cases.iter().map(|&(text, want)| (text, want, locate(text).countries.join(" ")));
    let wrong: Vec<_> = found.filter(|(_, want, got)| want != got).collect();
    assert!(wrong.is_empty(), "text, wanted, found: {wrong:#?}");
}

#[test]
fn a_country_inside_a_longer_name_is_not_that_country() {
    assert_countries(&[
        ("Indiantown, Florida", "US"),
        ("Indianapolis", "US"),
        ("Taos, New Mexico", "US"),
        ("Derry, Northern Ireland", "GB"),
        ("Holland Road, Singapore", "SG"),
        ("South America", ""),
        ("Hong Kong SAR, China", "HK"),
        ("Hong Kong; China", "HK CN"),
    ]);
}

#[test]
fn an_address_settles_its_own_code_whatever_its_siblings_are() {
    assert_countries(&[
        ("Edmonton, AB; Fresno, CA", "CA US"),
        ("Fresno, CA, Halifax, NS", "US CA"),
        ("Ottawa, CA", "CA"),
        ("Kutaisi, Georgia", "GE"),
        ("Austin, TX; Tbilisi, Georgia", "US GE"),
        ("Savannah, Georgia", "US"),
        ("Kassel, DE", "DE"),
        ("Wilmington, DE", "US"),
        ("Haifa, IL", "IL"),
        ("Holon, TA, IL", "IL"),
        ("Perth, WA", "AU"),
        ("Madurai, TN", "IN"),
        ("Cali, CO", "CO"),
        ("US, OH, Dublin", "US"),
        ("leiden, nl", "NL"),
    ]);
}

#[test]
fn a_name_with_no_address_follows_the_rest_of_the_list() {
    assert_countries(&[
        ("Armenia; Georgia", "AM GE"),
        ("Ohio; Georgia", "US"),
        ("Montreal; Remote, CA", "CA"),
        ("Cambridge", "GB"),
        ("Cambridge; Boston", "US"),
        ("Cambridge; Leeds", "GB"),
    ]);
}

#[test]
fn a_town_is_not_its_famous_namesake() {
    assert_countries(&[
        ("Paris, TX", "US"),
        ("Warsaw, Virginia", "US"),
        ("London, Ontario", "CA"),
        ("Lebanon, NH", "US"),
        ("Norway, MI", "US"),
        ("Elm Hollow, IN", "US"),
        ("Halle (Saale)", "DE"),
        ("Halle, Belgium", "BE"),
        ("SoHo, NYC", "US"),
        ("Soho, London", "GB"),
    ]);
}

#[test]
fn a_list_is_not_an_address() {
    assert_countries(&[
        ("Madrid, New York, Singapore", "ES US SG"),
        ("Peru, USA", "PE US"),
        ("Canada, London", "CA GB"),
        ("Dublin, Remote US", "IE US"),
        ("Oslo OR Riga", "NO LV"),
        ("BRA; COL; ARE", "BR CO AE"),
    ]);
}

#[test]
fn time_zones_and_departments_are_not_countries() {
    assert_countries(&[
        ("Remote (EST)", ""),
        ("Boston, ET", "US"),
        ("Corporate Services IT", ""),
        ("Tartu, EST", "EE"),
    ]);
}

#[test]
fn other_languages_and_scripts_are_read() {
    assert_countries(&[
        ("Wien, Österreich", "AT"),
        ("Den Haag", "NL"),
        ("Warszawa", "PL"),
        ("東京都港区", "JP"),
        ("서울", "KR"),
        ("Zu\u{308}rich", "CH"),
    ]);
}

#[test]
fn remote_means_an_offer_of_remote_work() {
    for text in ["Remote", "Work from home, Chile", "Hybrid/Remote", "Télétravail"] {
        assert!(locate(text).remote, "{text}");
    }
    for text in ["Oslo (hybrid)", "Hybrid remote in Tulsa, OK", "Leeds (not remote)"] {
        assert!(!locate(text).remote, "{text}");
    }
}

#[test]
fn a_region_is_not_a_list_of_countries() {
    let dach = locate("Remote, DACH");
    assert!(dach.countries.is_empty() && dach.europe);
    assert_eq!(dach.region_countries, ["AT", "CH", "DE"]);
    assert!(!locate("LatAm").europe && !locate("Lyon").europe);
}

#[test]
fn each_city_has_one_spelling() {
    for (text, cities) in [
        ("München; Munich, Germany; Muenchen", vec!["Munich"]),
        ("NYC; New York, NY; New York", vec!["New York City"]),
        ("Albany, New York", vec!["Albany"]),
        ("Saint Louis, MO / Bombay", vec!["St. Louis", "Mumbai"]),
        ("Elm Hollow, New York", vec!["elm hollow"]),
        ("Remote-Friendly, Texas", vec![]),
    ] {
        assert_eq!(locate(text).cities, cities, "{text}");
    }
}

#[test]
fn countries_are_known_by_code_and_name() {
    for text in ["de", "DEU", " germany ", "Deutschland", "Allemagne"] {
        assert_eq!(country_code(text), Some("DE"), "{text}");
    }
    assert_eq!(["uk", "U.S.", "The Netherlands"].map(country_code), ["GB", "US", "NL"].map(Some));
    assert_eq!(["EU", "XX", "Texas", ""].map(country_code), [None; 4]);
    for code in all_countries() {
        assert_eq!(country_code(code), Some(code));
        assert_eq!(country_name(code).and_then(country_code), Some(code));
    }
}

#[test]
fn the_search_regions_hold_each_inhabited_country_once() {
    let regions = ["AMER", "EUR", "ASIA", "OCE", "MEA"].map(|name| region(name).unwrap());
    for code in all_countries().filter(|code| !["AQ", "BV", "GS", "HM", "TF"].contains(code)) {
        assert_eq!(regions.iter().filter(|members| members.contains(&code)).count(), 1, "{code}");
    }
    assert_eq!(region("eu").unwrap().len(), 27);
    assert!(has_free_movement("CH") && has_free_movement("NO") && !has_free_movement("GB"));
    assert!(is_eu("ie") && !is_eu("NO"));
}

#[test]
fn every_alias_belongs_to_a_listed_city() {
    for [country, city, aliases] in rows(include_str!("data/aliases.tsv")) {
        let first = aliases.split('|').next().unwrap();
        let located = locate(&format!("{first}, {}", country_name(country).unwrap()));
        assert!(city.is_empty() || located.cities == [city], "{city}: {located:?}");
    }
}

#[test]
fn prose_names_countries_but_not_by_chance() {
    for (sentence, countries) in [
        ("May you work in the U.S. today?", "US"),
        ("can you work in the us or canada?", "US CA"),
        ("Tell us why it is a fit, or if it can be.", ""),
        ("TELL US ABOUT YOURSELF", ""),
        ("Let us work out a date", ""),
        ("Do you hold a Swiss passport?", "CH"),
        ("Do you speak German?", ""),
        ("Can you work in New Jersey or Scotland?", "US GB"),
        ("Do you live in Georgia?", ""),
        ("Have you worked in Latin America?", ""),
    ] {
        assert_eq!(countries_named(sentence).join(" "), countries, "{sentence}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_real_countries(text in r"(\PC|[,;. (-]|CA|U\.S|York|Georgia|東京){0,30}") {
        for code in locate(&text).countries.into_iter().chain(countries_named(&text)) {
            prop_assert!(country_name(code).is_some());
        }
    }
}

#[test]
fn a_japanese_address_stays_in_japan() {
    for address in ["北海道札幌市中央区", "北海道", "千葉県市川市中山", "東京都渋谷区"]
    {
        assert_eq!(locate(address).countries, ["JP"], "{address}");
    }
    assert_eq!(locate("東京都渋谷区").cities[0], "Tokyo");
    assert_eq!(locate("北海").countries, ["CN"]);
    assert_eq!(locate("北海道・上海").countries, ["JP", "CN"]);
}

#[test]
fn qualifiers_part_namesakes_and_not_spellings() {
    for (one, other) in [
        ("Portland, OR", "Portland, ME"),
        ("Remote, California", "Remote, Texas"),
        ("Remote, Bavaria", "Remote, Hesse"),
        ("Newport, Wales", "Newport, Isle of Wight"),
        ("Frankfurt (Oder)", "Frankfurt am Main"),
        ("Halle (Saale), Germany", "Halle (Westf.), Germany"),
        ("Freiburg (Elbe)", "Freiburg im Breisgau"),
    ] {
        assert_ne!(qualifiers(one), qualifiers(other), "{one}");
    }
    for (one, other) in [
        ("Denver", "Denver, Colorado, United States"),
        ("New York", "New York, NY"),
        ("München", "Munich, Bavaria, Germany"),
        ("London", "London, England"),
        ("Berlin", "Berlin (Hybrid)"),
        ("Remote - US", "Remote in the USA only"),
    ] {
        assert_eq!(qualifiers(one), qualifiers(other), "{one}");
    }
}
