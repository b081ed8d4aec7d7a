//! Tells when two web addresses lead to one posting.

use jobwire_text::words;
use url::Url;

use super::fields::{untracked, web_url};
use super::{Board, workday};

/// Or more. A date has eight.
const SUCCESSFACTORS_DIGITS: usize = 9;

/// The posting that `address` names on a known system, such as `lever:norvale:0b6f…`. It is the
/// same for the posting's page, its form and its embed. `employer` stands for the board where a
/// careers site embeds one without naming it.
pub fn posting_named(address: &str, employer: &str) -> Option<String> {
    let url = web_url(address)?;
    let path: Vec<&str> = url.path_segments()?.filter(|segment| !segment.is_empty()).collect();
    let after = |mark: &str| path.iter().skip_while(|segment| **segment != mark).nth(1).copied();
    let parameter = |name: &str| url.query_pairs().find(|(key, _)| key == name).map(|(_, id)| id);
    let named = |system: &str, board: &str, id: &str| {
        let name = format!("{system}:{}:{id}", words(board).concat());
        (!id.is_empty()).then(|| name.to_lowercase())
    };
    let is_hosted = url.host_str()?.starts_with("jobs.");
    match Board::at(&url) {
        Some(Board::Greenhouse { token }) => {
            let id = after("jobs").map(Into::into).or_else(|| parameter("gh_jid"));
            named("greenhouse", &token, &id.or_else(|| parameter("token"))?)
        }
        Some(Board::Lever { site, .. }) if is_hosted => named("lever", &site, path.get(1)?),
        Some(Board::Ashby { name }) if is_hosted => named("ashby", &name, path.get(1)?),
        Some(Board::SmartRecruiters { company }) if is_hosted => {
            named("smartrecruiters", &company, number_before_title(path.get(1)?)?)
        }
        Some(Board::Icims { name }) => named("icims", &name, number_before_title(after("jobs")?)?),
        Some(Board::Join { company }) => {
            named("join", &company, number_before_title(path.get(2)?)?)
        }
        Some(Board::Teamtailor { host }) => {
            named("teamtailor", &host, number_before_title(after("jobs")?)?)
        }
        Some(Board::Recruitee { company }) => named("recruitee", &company, after("o")?),
        Some(Board::Personio { company }) => named("personio", &company, after("job")?),
        Some(Board::Workday { tenant, .. }) => {
            let pages = path.iter().skip_while(|page| !matches!(**page, "job" | "details"));
            let slug = pages.filter(|segment| segment.contains('_')).last()?;
            // The title tells `Cook_2026-1` from `Baker_2026-2`, whose ends only look like a copy's.
            let (title, _) = slug.split_once('_')?;
            named("workday", &tenant, &format!("{title}_{}", workday::requisition(slug, &[])))
        }
        // A short link names no account, and the code is unique without one.
        _ if url.host_str()?.ends_with(".workable.com") => named("workable", "", after("j")?),
        // SuccessFactors is on its employers' own hosts.
        _ if let [.., "job", _title, number] = path[..]
            && number.len() >= SUCCESSFACTORS_DIGITS
            && number.parse::<u64>().is_ok() =>
        {
            named("successfactors", url.host_str()?, number)
        }
        _ => match (parameter("gh_jid"), parameter("ashby_jid")) {
            (Some(id), _) => named("greenhouse", employer, &id),
            (_, id) => named("ashby", employer, &id?),
        },
    }
}

/// The title may be missing, and changes when the posting is renamed.
fn number_before_title(segment: &str) -> Option<&str> {
    segment.split('-').next().filter(|number| number.parse::<u64>().is_ok())
}

/// `address` without what its spellings differ in: the scheme, `www.`, tracking, a last `/apply`.
/// It may still be a page of many postings.
pub fn page_named(address: &str) -> Option<String> {
    let url: Url = untracked(web_url(address)?);
    let path = url.path().trim_end_matches('/');
    let path =
        ["/apply", "/application"].iter().find_map(|form| path.strip_suffix(form)).unwrap_or(path);
    // A single-page site keeps its route in the fragment.
    let route = url.fragment().filter(|fragment| *fragment != "apply");
    let [query, route] = [url.query(), route].map(Option::unwrap_or_default);
    Some(format!("{}{path}?{query}#{route}", url.authority().trim_start_matches("www.")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_address_of_a_posting_names_it_and_no_other() {
        let postings: [&[&str]; 13] = [
            &["jobs.lever.co/Norvale/a1", "jobs.lever.co/norvale/A1/apply?lever-source=feed"],
            &["jobs.lever.co/norvale/a2"],
            &[
                "boards.greenhouse.io/norvale/jobs/7#app",
                "job-boards.greenhouse.io/embed/job_app?for=norvale&token=7",
                "norvale.example/careers?gh_jid=7",
            ],
            &["jobs.ashbyhq.com/norvale/b2/application", "norvale.example/jobs?ashby_jid=b2"],
            &["apply.workable.com/j/C3", "apply.workable.com/norvale/j/C3/apply/"],
            &["jobs.smartrecruiters.com/Norvale/74", "jobs.smartrecruiters.com/norvale/74-cook"],
            &["norvale.icims.com/jobs/6/cook/job", "norvale.icims.com/jobs/6/head-cook/job"],
            &["join.com/companies/norvale/8-cook", "join.com/companies/norvale/8-head-cook"],
            &["norvale.teamtailor.com/jobs/9-cook", "norvale.teamtailor.com/jobs/9-head-cook"],
            &["a.example/job/Oslo-Cook/120000001/", "a.example/no/job/Oslo-Head-Cook/120000001/"],
            &["norvale.recruitee.com/o/cook", "norvale.recruitee.com/o/cook/c/new"],
            &["norvale.jobs.personio.de/job/5?language=de", "norvale.jobs.personio.com/job/5"],
            &[
                "norvale.wd5.myworkdayjobs.com/en-US/Our_Jobs/job/Oslo/Cook_R-7710/apply",
                "norvale.wd5.myworkdayjobs.com/Campus/details/Cook_R-7710-1",
            ],
        ];
        let name = |address: &str| posting_named(&format!("https://{address}"), "Norvale");
        let mut names = std::collections::HashSet::new();
        for addresses in postings {
            assert!(names.insert(name(addresses[0]).unwrap()), "{}", addresses[0]);
            assert!(addresses.iter().all(|one| name(one) == name(addresses[0])), "{addresses:?}");
        }
        for board in [
            "jobs.lever.co/norvale",
            "norvale.wd5.myworkdayjobs.com/Our_Jobs",
            "a.example/1",
            "a.example/job/cook/20270101",
            "norvale.icims.com/jobs/search",
        ] {
            assert_eq!(name(board), None);
        }
    }
}
