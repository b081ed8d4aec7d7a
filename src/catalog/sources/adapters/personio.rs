//! Personio's feed lists every position, but has the text of only those in the language asked for.

use crate::catalog::formats::{Reading, personio};
use crate::catalog::posting::Posting;
use crate::catalog::sources::fetcher::{Stop, ensure_success, for_data, off_thread, text_of, url};
use crate::catalog::sources::read::Run;
use crate::outbound::{Reply, Request};

const OTHER_LANGUAGES: [&str; 4] = ["de", "fr", "es", "nl"];

pub async fn read(run: &mut Run<'_>, company: &str) -> Result<(), Stop> {
    let feed = |language: &str| {
        url(format!("https://{company}.jobs.personio.de/xml?language={language}")).map(Request::get)
    };
    let has_text = |posting: &Posting| !posting.description.is_empty();
    let english = run.if_changed(feed("en")?).await?;
    let readings = parse(run, english).await?;
    let postings = readings.into_iter().filter_map(|reading| run.accept(reading));
    (run.read.postings, run.read.listed) = postings.partition(has_text);
    for language in OTHER_LANGUAGES {
        if run.read.listed.is_empty() {
            break;
        }
        let reply = run.fetcher.send(for_data(feed(language)?)).await?;
        ensure_success(&reply)?;
        for posting in parse(run, reply).await?.into_iter().flatten().filter(has_text) {
            let is_same = |listed: &Posting| listed.external_id == posting.external_id;
            if let Some(index) = run.read.listed.iter().position(is_same) {
                run.read.listed.remove(index);
                run.read.postings.push(posting);
            }
        }
    }
    run.read.postings.append(&mut run.read.listed);
    Ok(())
}

async fn parse(run: &Run<'_>, reply: Reply) -> Result<Vec<Reading>, Stop> {
    let text = text_of(&reply);
    // An unknown company is redirected to Personio's own front page.
    if !personio::is_feed(&text) {
        return Err(Stop::failed("it answered with a web page in place of its feed"));
    }
    let mut context = run.context();
    let readings = off_thread(move || personio::read(&text, &mut context)).await?;
    readings.map_err(|error| Stop::Failed(format!("its feed is not valid XML: {error}")))
}
