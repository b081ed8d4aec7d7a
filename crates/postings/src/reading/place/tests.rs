use super::*;

fn posting(location: &str, title: &str, text: &str) -> Posting {
    let [location, title] = [location, title].map(str::to_owned);
    let description = Prose::new(text).by_lines();
    Posting { location, title, description, ..Posting::default() }
}

fn read(posting: &Posting) -> Places {
    super::read(posting, &Prose::new(&posting.description))
}

fn allowed(location: &str, text: &str) -> String {
    read(&posting(location, "Analyst", text)).remote_countries.join(" ")
}

#[test]
fn the_country_falls_back_to_europe_then_remote_then_unknown() {
    for (location, country) in [
        ("Porto; Oslo", "PT"),
        ("Remote, Europe", "EU"),
        ("Remote", "REMOTE"),
        ("Head office", "XX"),
    ] {
        assert_eq!(read(&posting(location, "Analyst", "")).country, country);
    }
}

#[test]
fn a_stated_country_beats_a_guess_and_joins_a_list() {
    for (location, countries) in
        [("Birmingham", "US"), ("Denver; Lisbon", "US PT"), ("Remote, Canada", "US CA")]
    {
        let mut posting = posting(location, "Analyst", "");
        posting.stated.countries = vec!["United States".into()];
        assert_eq!(read(&posting).countries.join(" "), countries);
    }
}

#[test]
fn only_statements_about_the_role_make_it_remote() {
    for (title, text, is_remote) in [
        ("Analyst (Remote)", "", true),
        ("Analyst", "This is a full-time, remote position.", true),
        ("Analyst", "**Location:** Remote", true),
        ("Remote Sensing Analyst", "", false),
        ("Analyst", "This is not a remote position.", false),
        ("Analyst", "The role is remote on two days a week.", false),
        ("Analyst", "If this role is remote, we list every range.", false),
        ("Analyst", "We are a remote-first company.", false),
        ("Analyst", "We would gladly hire remotely for this role.", true),
        ("Analyst", "Perks\n- Fully remote work, all year", true),
        ("Analyst", "Work model: remote", true),
        ("Analyst", "Req 41 #LI-AB1 #LI-Remote", true),
        ("Analyst", "This role is hybrid.\n#LI-Remote", false),
        ("Analyst", "This role is remote for anyone in Spain or in our office if you like.", true),
        ("Analyst", "This senior remote position supports our clinics.", true),
        ("Analyst", "Remote (Belgium), reporting to the head of finance", true),
        ("Analyst", "Remote work, dental care and lunch are among our perks.", false),
        ("Analyst", "You will work remotely for one of our clients.", true),
        ("Analyst", "You will work remotely on two days a week.", false),
        (
            "Analyst",
            "We meet on two days; however, we are also considering remote candidates.",
            true,
        ),
        ("Analyst", "The work may be done remotely.", true),
        ("Analyst", "Type: Remote", true),
        ("Analyst", "You can work from home 100% of the time.", true),
        ("Analyst", "What we don't offer:\n- Fully remote work", false),
        ("Analyst", "We will not consider remote candidates.", false),
        ("Analyst", "This is a post with a choice of settings (remote, hybrid, or on-site).", true),
        ("Analyst", "Sit in our Ghent office or remotely in Belgium.", true),
        ("Analyst", "Work from home full time, or from our office.", true),
        ("Analyst", "Good pay, fully remote work, and a budget for books.", true),
        ("Analyst", "Analyst | SQL | Remote | 400 a day", true),
        (
            "Analyst",
            "This role has a remote arrangement that needs a visit every two months.",
            true,
        ),
        ("Analyst", "Work fully remotely from Belgium or pick a hybrid week.", true),
        ("Analyst", "Work in a hub or remotely, depending on the role.", false),
        ("Analyst", "You thrive in a remote environment.", false),
        ("Analyst", "Work from anywhere for 30 days a year.", false),
        ("Analyst", "The second interview is remote or on site.", false),
        ("Analyst", "- Remote access\n- Remote work allowance", false),
    ] {
        assert_eq!(read(&posting("Ghent", title, text)).is_remote, is_remote, "{title} {text}");
    }
}

#[test]
fn a_remote_employer_makes_a_job_remote_that_names_no_town_and_no_office() {
    let is_remote = |text| read(&posting("Belgium", "Analyst", text)).is_remote;
    assert!(is_remote("We are a remote-first company."));
    assert!(is_remote("You thrive in a remote environment."));
    assert!(!is_remote("Experience in a remote environment is welcome."));
    assert!(!is_remote("We are a remote-first company. This role is hybrid."));
}

#[test]
fn the_text_can_deny_a_remote_location() {
    for (text, is_remote) in [
        ("This is not a remote job.", false),
        ("This role is entirely on site.", false),
        ("This role is not open to remote work in Alaska.", true),
        ("We are not remote-only: visit us any time.", true),
    ] {
        assert_eq!(read(&posting("Remote, US", "Fitter", text)).is_remote, is_remote, "{text}");
    }
}

#[test]
fn countries_that_are_excepted_leave_a_region() {
    assert_eq!(allowed("Remote, Benelux", "Work from anywhere there except Belgium."), "LU NL");
    assert_eq!(allowed("Remote, Benelux (excluding Luxembourg)", ""), "BE NL");
}

#[test]
fn a_stated_flag_beats_the_text() {
    let mut posting = posting("Ghent", "Analyst", "This role is fully remote.");
    posting.stated.remote = Some(false);
    assert!(!read(&posting).is_remote);
}

#[test]
fn remote_countries_come_from_the_remote_part_of_the_location() {
    assert_eq!(allowed("Boston, MA; Remote (Canada)", ""), "CA");
    assert_eq!(allowed("Spain | Remote", ""), "ES");
    assert_eq!(allowed("Remote, Benelux", ""), "BE LU NL");
    assert_eq!(allowed("Leeds; Remote", ""), "");
    assert_eq!(allowed("Leeds or Remote (worldwide)", ""), "");
    assert_eq!(allowed("Spain", "You must live in Spain."), "");
}

#[test]
fn remote_countries_come_from_a_rule_in_the_text() {
    assert_eq!(allowed("Remote", "You must reside in the U.S. or Canada to apply."), "US CA");
    assert_eq!(allowed("Remote", "Open to applicants based in Chile, but not Peru."), "CL");
    assert_eq!(allowed("Remote", "We are not open to applicants based in Chile."), "");
    assert_eq!(allowed("Remote", "You must be based in a US time zone."), "");
    assert_eq!(allowed("Remote", "Location: Austin, TX; Leeds; Remote"), "");
    assert_eq!(allowed("Remote", "Join us. Our clients are in Japan."), "");
}

#[test]
fn a_stated_limit_may_be_a_region() {
    let mut posting = posting("Remote, US", "Analyst", "");
    posting.stated.remote_countries = vec!["pt".into(), "Baltics".into()];
    assert_eq!(read(&posting).remote_countries, ["PT", "EE", "LT", "LV"]);
}

#[test]
fn the_text_and_the_title_fill_an_empty_location() {
    assert_eq!(read(&posting("", "Analyst", "Standort: Leipzig")).countries, ["DE"]);
    assert_eq!(read(&posting("", "Analyst - Kenya", "")).countries, ["KE"]);
    assert_eq!(read(&posting("Remote", "Analyst", "You must live in Kenya.")).countries, ["KE"]);
}

/// The countries, then after a `?` those that stay possible.
fn settled(location: &str, text: &str) -> String {
    let Places { countries, possible_countries, .. } = read(&posting(location, "Analyst", text));
    let doubts = possible_countries.iter().map(|code| format!("?{code}"));
    countries.into_iter().chain(doubts).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_text_says_which_of_several_namesakes_is_meant() {
    for (location, text, expected) in [
        ("Cambridge", "We match your 401(k), and cannot take H-1B holders.", "US"),
        ("Cambridge", "You will work at our lab in Cambridge, MA.", "US"),
        ("Cambridge", "We pay £52,000.", "GB"),
        ("Cambridge", "We match your RRSP.", "CA"),
        ("Birmingham", "You must be authorized to work in the United States.", "US"),
        ("London", "We pay CAD 90,000 and match your RRSP.", "CA"),
        ("Remote - CA", "We pay $90,000 and match your RRSP.", "CA"),
        ("Remote - CA", "We pay $90,000 and match your 401(k).", "US"),
        ("", "Location: Manchester\nWe match your 401(k).", "US"),
    ] {
        assert_eq!(settled(location, text), expected, "{location}: {text}");
    }
}

#[test]
fn a_country_that_the_text_does_not_rule_out_stays_possible() {
    for (location, text, expected) in [
        ("Cambridge", "", "GB ?CA ?US"),
        ("Cambridge", "We raised $40M.", "GB ?CA ?US"),
        ("Vancouver", "We pay $90,000.", "CA ?US"),
        ("Birmingham", "We pay £52,000 and match your 401(k).", "GB ?US"),
        ("Dublin", "We match your 401(k).", "IE ?US"),
    ] {
        assert_eq!(settled(location, text), expected, "{location}: {text}");
    }
}

#[test]
fn an_address_or_a_famous_city_is_in_no_doubt() {
    let pasted =
        "We match your 401(k). E-Verify confirms that you are authorized to work in the U.S.";
    for (location, expected) in [
        ("Cambridge, UK", "GB"),
        ("Cambridge; Edinburgh", "GB"),
        ("Vancouver, CA", "CA"),
        ("London", "GB"),
        ("Berlin", "DE"),
        ("Mexico", "MX"),
    ] {
        assert_eq!(settled(location, pasted), expected, "{location}");
    }
}

#[test]
fn days_in_an_office_every_week_undo_a_remote_location() {
    for (text, is_remote) in [
        ("This role is on-site five days a week.", false),
        ("This role requires three days a week in our Denver office.", false),
        ("If you live near an office, this role takes you there two days a week.", true),
    ] {
        assert_eq!(read(&posting("Remote", "Analyst", text)).is_remote, is_remote, "{text}");
    }
}

#[test]
fn a_country_in_which_the_employer_cannot_hire_leaves_the_region() {
    for text in [
        "We hire across Europe (excluding Spain and Switzerland).",
        "Remote in Europe, apart from Spain.",
        "We are unable to hire candidates based in Spain or Italy.",
    ] {
        let allowed = allowed("Remote - Europe", text);
        assert!(allowed.contains("DE") && !allowed.contains("ES"), "{text}");
    }
}
