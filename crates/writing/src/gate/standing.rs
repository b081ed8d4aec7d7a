//! What the writer says they are: their titles, degrees and work rights.

use std::ops::Range;

use jobwire_fit::skills;
use jobwire_text as text;
use jobwire_text::{Word, words_of};

use super::clause::Sentence;
use super::evidence::Evidence;
use super::terms::{MARKS, Mark, Terms, marks, term, terms_of};
use super::{Rejection, Verdict};
use crate::eligibility::{Eligibility, is_about_work_rights};
use crate::letter::is_under_way;
use crate::reservations::Reservations;

const DEGREES: [Mark; 5] =
    [Mark::Doctor, Mark::Mba, Mark::Master, Mark::Bachelor, Mark::AssociateDegree];

pub fn check_titles(sentence: &Sentence, evidence: &Evidence) -> Verdict {
    for span in (0..sentence.words.len()).filter_map(|at| title_at(sentence, at)) {
        let words = &sentence.words[span];
        let written = &sentence.text[words[0].span.start..words[words.len() - 1].span.end];
        if sentence.is_claim_at(words[0].span.start) && !was_held(words, sentence, evidence) {
            return Err(Rejection::Title(written.to_owned()));
        }
    }
    Ok(())
}

/// The title that the word at `at` introduces: "as a Support Analyst, ML Platform".
fn title_at(sentence: &Sentence, at: usize) -> Option<Range<usize>> {
    let words = &sentence.words;
    let word = |at: usize| words.get(at).map_or("", |word| word.folded.as_str());
    let before = at.checked_sub(1).map_or("", word);
    let introduces = match word(at) {
        "as" => !matches!(before, "such" | "well"),
        "am" | "m" | "became" | "been" => true,
        "my" => {
            words.get(at + 1).is_some_and(|it| sentence.written(it).starts_with(char::is_uppercase))
        }
        "was" => before == "i",
        "to" => before == "promoted",
        _ => false,
    };
    let is_article = |at: &usize| {
        matches!(word(*at), "a" | "an" | "the" | "their" | "its" | "currently" | "now")
    };
    let start = (at + 1..words.len()).find(|at| !is_article(at)).filter(|_| introduces)?;
    let is_capital = |at: usize| {
        words.get(at).is_some_and(|it| {
            it.folded != "i" && sentence.written(it).starts_with(char::is_uppercase)
        })
    };
    let is_noun = |at: usize| MARKS.is(word(at), Mark::Occupation);
    let mut end = start;
    while end < words.len() {
        let gap = &sentence.text[words[end - 1].span.end..words[end].span.start];
        let has_noun = (start..end).any(is_noun);
        let goes_on = if has_noun || gap.contains(',') {
            is_capital(end)
                || is_noun(end) && gap == " "
                || word(end) == "of" && is_capital(end + 1)
        } else {
            is_capital(end)
                || !matches!(
                    word(end),
                    "at" | "in"
                        | "of"
                        | "for"
                        | "with"
                        | "to"
                        | "on"
                        | "by"
                        | "i"
                        | "a"
                        | "the"
                        | "and"
                )
        };
        if !goes_on || !has_noun && end > start + 4 {
            break;
        }
        end += 1;
    }
    (start..end).any(is_noun).then_some(start..end)
}

fn was_held(title: &[Word], sentence: &Sentence, evidence: &Evidence) -> bool {
    let is_rank = |word: &Word, class: Mark| MARKS.is(&word.folded, class);
    // "An ICU nurse" describes and gives no title, so its words need only be in the resume.
    let is_formal = title.iter().any(|word| {
        is_rank(word, Mark::Occupation) && sentence.written(word).starts_with(char::is_uppercase)
    });
    let is_binding = |word: &&Word| {
        is_formal && sentence.written(word).starts_with(char::is_uppercase)
            || is_rank(word, Mark::Senior)
            || is_rank(word, Mark::Occupation)
            || term(&word.folded).is_some_and(|term| !evidence.terms.contains(&term))
    };
    let key = |word: &Word| term(&word.folded).unwrap_or_else(|| word.folded.clone());
    let said: Terms = title.iter().filter(is_binding).map(key).collect();
    let matches = |held: &str, must_keep_rank: bool| {
        let words = words_of(held);
        let mut has: Terms = words.iter().map(key).collect();
        has.extend(skills::find(held).iter().flat_map(|skill| terms_of(skill.name())));
        let drops_a_rank =
            words.iter().any(|word| is_rank(word, Mark::Junior) && !said.contains(&key(word)));
        said.is_subset(&has) && !(must_keep_rank && drops_a_rank)
    };
    let titles =
        evidence.jobs().iter().enumerate().filter_map(|(at, job)| Some((at, job.title.as_ref()?)));
    let mut titles =
        titles.filter(|(at, _)| sentence.jobs.is_empty() || sentence.jobs.contains(at));
    // A summary or a bullet may give a title too: "Acted as team lead".
    let mut lines = evidence.lines.iter().filter(|line| {
        let is_a_title =
            evidence.jobs().iter().any(|job| job.title.as_deref() == Some(line.sentence.text));
        let is_general = line.job.is_none() && sentence.jobs.is_empty();
        let is_of_the_job = line.job.is_some()
            && line.fits(&sentence.jobs)
            && [" as ", "romoted to "].iter().any(|it| line.sentence.text.contains(it));
        !is_a_title && (is_general || is_of_the_job)
    });
    // Where a title ends is unclear in another language: "Designer de Animação Júnior".
    let (start, end) = (title[0].span.start, title[title.len() - 1].span.end);
    let is_quoted =
        |held: &str| held.len() >= end - start && sentence.text[start..].starts_with(held);
    titles.any(|(_, held)| is_quoted(held) || matches(held, true))
        || lines.any(|line| matches(line.sentence.text, line.sentence.words.len() < 12))
}

pub fn check_degrees(sentence: &Sentence, evidence: &Evidence) -> Verdict {
    let education = evidence.seeker.map_or(&[][..], |seeker| &seeker.facts.education);
    let levels = marks(&sentence.words)
        .into_iter()
        .filter(|(_, class)| DEGREES.contains(class) || *class == Mark::Degree);
    let levels: Vec<(usize, Mark)> = levels.collect();
    for &(at, level) in &levels {
        let subject = subject(&sentence.words[at..]);
        let has_level = |text: &str| {
            let held = MARKS.known(text);
            held.iter().any(|held| {
                *held == level
                    || level == Mark::Degree && DEGREES.contains(held)
                    || (level, *held) == (Mark::Master, Mark::Mba)
            })
        };
        let matches = |text: &str| has_level(text) && subject.is_subset(&terms_of(text));
        let entries: Vec<_> =
            education.iter().filter(|it| it.degree.as_deref().is_some_and(matches)).collect();
        let named = education
            .iter()
            .filter(|it| !it.school.is_empty() && sentence.text.contains(&it.school));
        let named: Vec<_> = named.collect();
        let is_at_another_school = levels.iter().all(|it| it.1 == level || it.1 == Mark::Degree)
            && !named.is_empty()
            && !entries.iter().any(|it| named.contains(it));
        let is_unfinished = sentence.has(Mark::Graduated)
            && !sentence.has(Mark::Studying)
            && evidence.seeker.is_some_and(|seeker| {
                let reservations = Reservations::of(&seeker.resume_text);
                entries
                    .iter()
                    .all(|it| is_under_way(it, seeker) || reservations.on_study(it).is_some())
            });
        let holds = match entries[..] {
            [] => evidence.lines.iter().any(|line| matches(line.sentence.text)),
            _ => !is_at_another_school && !is_unfinished,
        };
        if !holds {
            let said = sentence
                .clause_at(sentence.words[at].span.start)
                .map_or(sentence.text, |it| it.text);
            return Err(Rejection::Degree(said.to_owned()));
        }
    }
    Ok(())
}

/// The terms after the "in" of "master's degree in applied physics".
fn subject(words: &[Word]) -> Terms {
    let start =
        words.iter().take(5).position(|word| word.folded == "in").map_or(words.len(), |at| at + 1);
    let adjacent = words[start..].iter().scan(None, |end: &mut Option<usize>, word| {
        let follows = end.replace(word.span.end).is_none_or(|end| end + 1 == word.span.start);
        follows.then_some(word)
    });
    let adjacent = adjacent.take_while(|word| !matches!(&*word.folded, "program" | "programme"));
    adjacent.map_while(|word| term(&word.folded)).take(3).collect()
}

/// Whether a sentence states the writer's work rights. It is refused if it does so untruly.
pub fn states_work_rights(
    sentence: &str,
    evidence: &Evidence,
    eligibility: &Eligibility,
) -> Result<bool, Rejection> {
    // One may have worked at Visa, or as an immigration adviser.
    let names = evidence.jobs().iter().flat_map(|job| [&job.employer, &job.title]).flatten();
    let names = names.chain([&evidence.posting.employer]).filter(|name| is_about_work_rights(name));
    let rest = names.fold(sentence.to_owned(), |rest, name| rest.replace(name, ""));
    if !is_about_work_rights(&rest) {
        return Ok(false);
    }
    let words = text::words(&rest);
    let ends =
        evidence.seeker.iter().flat_map(|it| &it.rights.stated).filter_map(|it| it.until.as_ref());
    let ends: Vec<&String> = ends.collect();
    let is_dated_truly =
        (words.iter().filter(|word| word.len() == 4 && word.parse::<u16>().is_ok()))
            .all(|year| ends.iter().any(|end| end.starts_with(year)));
    let mentions_clearance = MARKS.known(&rest).contains(&Mark::Cleared);
    if eligibility.confirms(&rest) && is_dated_truly && !mentions_clearance {
        return Ok(true);
    }
    let topics =
        words.iter().filter(|word| is_about_work_rights(word)).filter_map(|word| term(word));
    let topics: Terms = topics.collect();
    let tells_of_work = !eligibility.is_claimed_in(&rest)
        && !topics.is_empty()
        && evidence.lines.iter().any(|line| line.job.is_some() && topics.is_subset(&line.terms));
    if tells_of_work { Ok(false) } else { Err(Rejection::WorkRights(sentence.to_owned())) }
}
