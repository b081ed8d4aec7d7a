//! Finds the board in an address as people paste it.

use jobwire_postings::formats::{Board, untracked};
use jobwire_text::{clip, squeeze};
use url::Url;

use super::hosts::ignores_robots;
use crate::context::App;
use crate::error::Error;
use crate::outbound::Refusal;

const LONGEST_URL: usize = 2_000;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadAddress {
    #[error(
        "\"{0}\" is not a web address, nor a name in the directory of boards, which `source directory` loads. Paste the address of a careers page or of a posting."
    )]
    NotUrl(String),
    #[error(
        "That address does not say whose board it is. Paste the address of one of its postings."
    )]
    NoBoard,
    #[error("That address cannot be fetched: {0}.")]
    Refused(#[from] Refusal),
    #[error(
        "SmartRecruiters' robots.txt closes its public API to programs like this one. The operator \
         can opt in with JOBWIRE_IGNORE_ROBOTS=api.smartrecruiters.com."
    )]
    NeedsOptIn,
}

impl From<BadAddress> for Error {
    fn from(fault: BadAddress) -> Self {
        Self::invalid(fault.to_string())
    }
}

/// The board that `pasted` is on, if this installation may read it. Nothing is fetched.
pub fn recognise(app: &App, pasted: &str) -> Result<Board, BadAddress> {
    let board = board_in(pasted)?;
    match &board {
        Board::Page(url) | Board::Rss(url) => app.http.check(url)?,
        Board::SuccessFactors { .. } => {
            url_in(pasted).iter().try_for_each(|url| app.http.check(url))?
        }
        Board::SmartRecruiters { .. } if !ignores_robots(app, "api.smartrecruiters.com") => {
            return Err(BadAddress::NeedsOptIn);
        }
        _ => {}
    }
    Ok(board)
}

pub(super) fn board_in(pasted: &str) -> Result<Board, BadAddress> {
    let not_url = || BadAddress::NotUrl(clip(&squeeze(pasted), 80).to_owned());
    let mut url = untracked(url_in(pasted).ok_or_else(not_url)?);
    url.set_fragment(None);
    // Workable's short link names no account, but redirects to an address that does.
    let is_short_link = url.as_str().starts_with("https://apply.workable.com/j/");
    let board = Board::at(&url).or_else(|| whole_workday_tenant(&url));
    board.or(is_short_link.then_some(Board::Page(url))).ok_or(BadAddress::NoBoard)
}

fn whole_workday_tenant(url: &Url) -> Option<Board> {
    match Board::at(&url.join("/any").ok()?)? {
        Board::Workday { host, tenant, .. } if host.split('.').count() == 4 => {
            Some(Board::Workday { host, tenant, site: String::new() })
        }
        _ => None,
    }
}

/// An address may come without its scheme, in quotes or brackets, or at the end of a sentence.
fn url_in(pasted: &str) -> Option<Url> {
    let is_wrapping =
        |sign: char| sign.is_whitespace() || "<>\"'“”‘’`()[].,;!\u{200b}".contains(sign);
    let from_scheme = ["https://", "http://"].iter().filter_map(|scheme| pasted.find(scheme)).min();
    let text = pasted[from_scheme.unwrap_or(0)..].trim_matches(is_wrapping);
    let url = match Url::parse(text) {
        Ok(url) if url.has_host() => url,
        _ => Url::parse(&format!("https://{text}")).ok().filter(|url| {
            url.username().is_empty() && url.host_str().is_some_and(|host| host.contains('.'))
        })?,
    };
    (matches!(url.scheme(), "http" | "https") && text.len() <= LONGEST_URL).then_some(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_found_however_it_is_pasted() {
        for pasted in [
            "jobs.lever.co/norvale",
            "  HTTPS://Jobs.Lever.co/norvale/\n",
            "<https://jobs.lever.co/norvale/a1/apply?lever-source=feed>",
            "“http://jobs.lever.co/norvale”",
            "Look at https://jobs.lever.co/norvale.",
            "[Norvale](https://jobs.lever.co/norvale)",
        ] {
            assert_eq!(board_in(pasted).unwrap().address(), "https://jobs.lever.co/norvale");
        }
        let page = board_in("example.com/jobs?id=4&utm_source=mail#apply").unwrap();
        assert_eq!(page.address(), "https://example.com/jobs?id=4");
    }

    #[test]
    fn anything_else_is_refused_with_its_reason() {
        for pasted in ["", "Norvale", "Norvale Inc.", "jobs@example.com", "ftp://example.com/a"] {
            assert!(matches!(board_in(pasted), Err(BadAddress::NotUrl(_))), "{pasted}");
        }
        assert_eq!(board_in("boards.greenhouse.io"), Err(BadAddress::NoBoard));
    }
}
