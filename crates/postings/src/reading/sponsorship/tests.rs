use super::*;

fn judge(text: &str, country: &str) -> Sponsorship {
    read(&Posting::default(), &Prose::new(text), &[country.to_owned()])
}

fn verdict(found: &Sponsorship) -> String {
    let detail = found.detail.map(|detail| format!(" {}", detail.as_str()));
    format!("[{}{}]", found.status.as_str(), detail.unwrap_or_default())
}

#[test]
fn every_wording_reads_as_its_heading_says() {
    let (mut expected, mut wrong) = ("", Vec::new());
    let files = [
        include_str!("cases/no_sponsor.txt"),
        include_str!("cases/sponsors.txt"),
        include_str!("cases/unconfirmed.txt"),
    ];
    let lines = files.into_iter().flat_map(str::lines);
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if line.starts_with('[') {
            expected = line;
            continue;
        }
        let text = line.replace("\\n", "\n");
        let found = read(&Posting::default(), &Prose::new(&text), &[]);
        let stored = squeeze(&jobwire_text::layout::tidy(&text));
        let is_quoted = found.evidence.as_ref().is_some_and(|quote| stored.contains(quote));
        if verdict(&found) != expected.trim_end_matches(" quoted")
            || is_quoted == (expected == "[unconfirmed]")
        {
            wrong.push(format!("{line}: expected {expected}, read {}", verdict(&found)));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_quote_is_the_one_sentence_that_decides() {
    let found = judge("Join us. - Free soup - **We cannot sponsor visas** - Bikes", "US");
    assert_eq!(found.evidence.as_deref(), Some("We cannot sponsor visas"));
}

#[test]
fn an_endless_sentence_is_quoted_around_its_topic() {
    let padding = "très bon café ".repeat(300);
    let quote =
        judge(&format!("{padding}, we cannot sponsor visas, {padding}"), "US").evidence.unwrap();
    assert!(quote.contains("we cannot sponsor visas") && quote.chars().count() <= LONGEST_QUOTE);
}

#[test]
fn a_clearance_of_no_named_country_is_that_of_the_job() {
    let text = "You must hold a security clearance.";
    assert_eq!(verdict(&judge(text, "US")), "[no_sponsor clearance]");
    assert_eq!(verdict(&judge(text, "GB")), "[unconfirmed clearance]");
}

#[test]
fn an_offer_for_another_country_is_no_offer_for_this_job() {
    let text = "We sponsor visas for Germany.";
    assert_eq!(verdict(&judge(text, "DE")), "[sponsors]");
    assert_eq!(verdict(&judge(text, "US")), "[unconfirmed conditional]");
    let office = "Visa sponsorship is available for our London office only.";
    assert_eq!(verdict(&judge(office, "US")), "[unconfirmed conditional]");
    assert_eq!(verdict(&judge(office, "GB")), "[sponsors conditional]");
    assert_eq!(verdict(&judge("We sponsor visas in Canada and in Paris.", "FR")), "[sponsors]");
}

#[test]
fn the_boards_field_and_the_title_are_read_too() {
    let mut posting = Posting { title: "Visa Support Officer".into(), ..Posting::default() };
    assert_eq!(verdict(&read(&posting, &Prose::new(""), &[])), "[unconfirmed]");
    posting.title = "Welder (visa sponsorship available)".into();
    assert_eq!(verdict(&read(&posting, &Prose::new(""), &[])), "[sponsors]");
    posting.title = "Welder".into();
    posting.stated.eligibility = Some("Does Not Offer Sponsorship".into());
    assert_eq!(verdict(&read(&posting, &Prose::new(""), &[])), "[no_sponsor]");
}
