//! Links, sites and handles.

use jobwire_text::contacts::{self, host};

use super::details::{Claim, Found, Kind, Rule, rule};

/// Where a page is a person's own, whoever quotes it.
const NETWORKS: &str = "linkedin|github|gitlab|bitbucket|skype|twitter|telegram|wechat|instagram|\
    xing|discord|facebook|tiktok|behance|dribbble|kaggle|stackoverflow|orcid|linktr";
const SHORT_NETWORKS: [&str; 4] = ["x.com", "t.me", "wa.me", "lnkd.in"];
/// Up to the end of a link, without the punctuation that follows it.
const REST: &str = r#"[^\s<>()\[\]"“”]*[^\s<>()\[\]"“”.,;:!?\\]"#;
/// They follow "in/" in ordinary phrases: "based in/near Leeds", "sign in/sign-up".
const PAIRED_WITH_IN: &str = "out outside outbound outpatient near around about with within \
    through from into sign signup log logout check checkout opt register registration";

pub fn web_addresses(text: &str) -> Vec<Claim> {
    contacts::links(text).map(|at| (at.clone(), site(&text[at]))).collect()
}

pub fn rules() -> Vec<Rule> {
    // A host in capitals is a site where the text says so.
    let announced = r"(?i)(?-u:\b)(?:site|website|portfolio|blog)(?::| is| at) (?<detail>(?:[a-z0-9-]+\.)+[a-z]+)";
    // A plain capitalised word is no handle: "GitHub: Actions", "LinkedIn: Senior Engineer".
    let label = r"(?::| (?i:handle|username|id)(?::| is)?)";
    let labelled =
        format!(r"(?i:{NETWORKS}){label} ?[@/]?(?:[a-z0-9]|[A-Z][A-Za-z]*[-_0-9]){REST}");
    vec![
        rule(announced, |found| site(found.text).filter(|_| contacts::is_site(found.text))),
        rule(&labelled, |_| Some(Kind::Profile)),
        rule(r"/?(?-u:\b)in/[\p{L}\d%][\p{L}\d%_-]{2,}/?", linkedin_path),
        // With a slash, it is a package.
        rule(r"(?-u:\B)@[a-z][a-z0-9_]{2,}", |found| {
            (!found.after.starts_with('/')).then_some(Kind::Profile)
        }),
    ]
}

fn kind_of(link: &str) -> Kind {
    let host = host(link);
    let is_network = |part: &str| NETWORKS.split('|').any(|network| network == part);
    match SHORT_NETWORKS.contains(&host.as_str()) || host.split('.').any(is_network) {
        true => Kind::Profile,
        false => Kind::Link,
    }
}

/// None for a product that is named like a site, such as monday.com.
fn site(link: &str) -> Option<Kind> {
    let lines = include_str!("products.txt").lines().filter(|line| !line.starts_with('#'));
    let host = host(link);
    let is_product = lines.flat_map(str::split_whitespace).any(|product| product == host);
    (!is_product || link.contains("://")).then(|| kind_of(link))
}

fn linkedin_path(found: &Found) -> Option<Kind> {
    let (lead, name) = found.text.split_once("in/")?;
    let first_word = name.split(['-', '/']).next()?.to_lowercase();
    let is_phrase =
        found.before.ends_with('-') || PAIRED_WITH_IN.split(' ').any(|word| word == first_word);
    (lead == "/" || !is_phrase).then_some(Kind::Profile)
}
