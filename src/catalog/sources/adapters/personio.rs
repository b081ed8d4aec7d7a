//! Personio's feed lists every position, but has the text of only those in the language asked for.

use std::collections::HashSet;

use jobwire_postings::formats::{Board, Reading, personio};
use jobwire_postings::posting::Posting;

use crate::catalog::sources::fetcher::{Stop, ensure_success, for_data, off_thread, text_of, url};
use crate::catalog::sources::read::Run;
use crate::outbound::{Reply, Request};

const OTHER_LANGUAGES: [&str; 4] = ["de", "fr", "es", "nl"];

pub async fn read(run: &mut Run<'_>, company: &str) -> Result<(), Stop> {
    let feed = |language: &str| {
        url(format!("https://{company}.jobs.personio.de/xml?language={language}")).map(Request::get)
    };
    let has_text = |posting: &Posting| !posting.description.is_empty();
    // An unknown company is redirected to Personio's own front page, which answers 429.
    run.fetcher.is_on_board = Some(|url| matches!(Board::at(url), Some(Board::Personio { .. })));
    let english = run.if_changed(feed("en")?).await?;
    let readings = parse(run, english).await?;
    let postings = readings.into_iter().filter_map(|reading| run.accept(reading));
    (run.read.postings, run.read.listed) = postings.partition(has_text);
    run.end_list();
    for language in OTHER_LANGUAGES {
        if run.read.listed.is_empty() {
            break;
        }
        let reply = run.fetcher.send(for_data(feed(language)?)).await?;
        ensure_success(&reply)?;
        let mut wanted: HashSet<String> =
            run.read.listed.iter().map(|listed| listed.external_id.clone()).collect();
        let texts = parse(run, reply).await?.into_iter().flatten().filter(has_text);
        run.read.postings.extend(texts.filter(|posting| wanted.remove(&posting.external_id)));
        run.read.listed.retain(|listed| wanted.contains(&listed.external_id));
    }
    run.read.postings.append(&mut run.read.listed);
    Ok(())
}

async fn parse(run: &Run<'_>, reply: Reply) -> Result<Vec<Reading>, Stop> {
    let mut context = run.context();
    let read = move || {
        let text = text_of(&reply);
        if !personio::is_feed(&text) {
            return Err(Stop::failed("it answered with a web page in place of its feed"));
        }
        let readings = personio::read(&text, &mut context);
        readings.map_err(|error| Stop::Failed(format!("its feed is not valid XML: {error}")))
    };
    off_thread(read).await?
}
