//! Links, sites and handles.

use linkify::{LinkFinder, LinkKind};

use super::details::{Claim, Found, Kind, Rule, rule};

/// Where a page is a person's own, whoever quotes it.
const NETWORKS: &str = "linkedin|github|gitlab|bitbucket|skype|twitter|telegram|wechat|instagram|\
    xing|discord|facebook|tiktok|behance|dribbble|kaggle|stackoverflow|orcid|linktr";
const SHORT_NETWORKS: [&str; 4] = ["x.com", "t.me", "wa.me", "lnkd.in"];
const ENDINGS: &str = "com|org|net|edu|io|dev|me|co|ai|app|info|page|site|tech|xyz|bio|ee|de|fr|\
    es|it|nl|uk|eu|in|br|mx|ca|cn|ch|us|ru|se|no|dk|fi|pt|at|be|ie|au|nz|jp|kr|sg|za|ng|tr|ua|cz|\
    ro|design|blog|studio|art|online|website";
/// Up to the end of a link, without the punctuation that follows it.
const REST: &str = r#"[^\s<>()\[\]"“”]*[^\s<>()\[\]"“”.,;:!?\\]"#;
/// They follow "in/" in ordinary phrases: "based in/near Leeds", "sign in/sign-up".
const PAIRED_WITH_IN: &str = "out outside outbound outpatient near around about with within \
    through from into sign signup log logout check checkout opt register registration";

pub fn web_addresses(text: &str) -> Vec<Claim> {
    let mut finder = LinkFinder::new();
    let links = finder.kinds(&[LinkKind::Url]).links(text);
    let on_web = links.filter(|link| link.as_str().to_ascii_lowercase().starts_with("http"));
    let claim = |link: linkify::Link| {
        let address = link.as_str().trim_end_matches(['”', '’', '…', '»', '\\', '.', ',']);
        (link.start()..link.start() + address.len(), Some(kind_of(address)))
    };
    on_web.map(claim).collect()
}

pub fn rules() -> Vec<Rule> {
    let with_path = format!(r"(?:[A-Za-z0-9-]+\.)+(?i:{ENDINGS})/{REST}");
    // Only in lower case: Lumen.ai is an employer.
    let bare = format!(r"(?:[a-z0-9-]+\.)+(?:{ENDINGS})(?-u:\b)");
    let announced = format!(
        r"(?i)(?-u:\b)(?:site|website|portfolio|blog)(?::| is| at) (?<detail>(?:[a-z0-9-]+\.)+(?:{ENDINGS}))(?-u:\b)"
    );
    // A plain capitalised word is no handle: "GitHub: Actions", "LinkedIn: Senior Engineer".
    let label = r"(?::| (?i:handle|username|id)(?::| is)?)";
    let labelled =
        format!(r"(?i:{NETWORKS}){label} ?[@/]?(?:[a-z0-9]|[A-Z][A-Za-z]*[-_0-9]){REST}");
    vec![
        rule(&format!(r"(?-u:\b)(?:(?i:www)\.{REST}|{with_path}|{bare})"), site),
        rule(&announced, site),
        rule(&labelled, |_| Some(Kind::Profile)),
        rule(r"/?(?-u:\b)in/[\p{L}\d%][\p{L}\d%_-]{2,}/?", linkedin_path),
        // With a slash, it is a package.
        rule(r"(?-u:\B)@[a-z][a-z0-9_]{2,}", |found| {
            (!found.after.starts_with('/')).then_some(Kind::Profile)
        }),
    ]
}

/// In lower case, without the parts that one link is written with and without.
pub fn normal(link: &str) -> String {
    let link = link.to_lowercase();
    let address = link.split_once("://").map_or(link.as_str(), |(_, address)| address);
    address.trim_start_matches("www.").trim_end_matches('/').to_owned()
}

pub fn host(link: &str) -> String {
    normal(link).split(['/', '?', '#']).next().unwrap_or_default().to_owned()
}

fn kind_of(link: &str) -> Kind {
    let host = host(link);
    let is_network = |part: &str| NETWORKS.split('|').any(|network| network == part);
    match SHORT_NETWORKS.contains(&host.as_str()) || host.split('.').any(is_network) {
        true => Kind::Profile,
        false => Kind::Link,
    }
}

fn site(found: &Found) -> Option<Kind> {
    let lines = include_str!("products.txt").lines().filter(|line| !line.starts_with('#'));
    let host = host(found.text);
    let is_product = lines.flat_map(str::split_whitespace).any(|product| product == host);
    (!is_product).then(|| kind_of(found.text))
}

fn linkedin_path(found: &Found) -> Option<Kind> {
    let (lead, name) = found.text.split_once("in/")?;
    let first_word = name.split(['-', '/']).next()?.to_lowercase();
    let is_phrase =
        found.before.ends_with('-') || PAIRED_WITH_IN.split(' ').any(|word| word == first_word);
    (lead == "/" || !is_phrase).then_some(Kind::Profile)
}
