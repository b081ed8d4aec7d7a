//! An action must be in the resume, at the same employer, with no larger share of the credit.

use jobwire_text::Word;

use super::clause::{Clause, Sentence};
use super::evidence::{Evidence, Line};
use super::terms::{MARKS, Mark, Terms, marks, shared, term};
use super::{Rejection, Verdict};
use crate::names::is_current;
use crate::prose::stem;
use crate::verbs::form;

/// Marks that the action's own line must bear.
const OF_THE_ACTION: [Mark; 6] = [
    Mark::Everywhere,
    Mark::Alone,
    Mark::Foremost,
    Mark::Founded,
    Mark::FromScratch,
    Mark::Invented,
];
/// Marks that some line of the resume must bear.
const OF_THE_PERSON: [Mark; 8] = [
    Mark::Award,
    Mark::Promoted,
    Mark::Published,
    Mark::Patent,
    Mark::Certified,
    Mark::Honours,
    Mark::Expert,
    Mark::Cleared,
];

pub fn check(clause: &Clause, sentence: &Sentence, evidence: &Evidence) -> Verdict {
    if !clause.is_claim {
        return Ok(());
    }
    let sources = evidence.sources(clause, sentence);
    let said = || clause.text.to_owned();
    if is_inflated(clause, sentence, &sources, evidence) {
        Err(Rejection::Inflated(said()))
    } else if is_invented(clause, &sources, evidence)
        || is_reversed(clause, &sources)
        || clause.is_action
            && !sources.is_empty()
            && sources.iter().all(|line| {
                adds_an_item(clause, sentence, line, evidence)
                    || is_stretched(clause, sentence, line, evidence)
            })
    {
        Err(Rejection::Unsupported(said()))
    } else if is_misplaced(clause, sentence, &sources, evidence) {
        Err(Rejection::Misplaced(said()))
    } else {
        Ok(())
    }
}

fn is_inflated(
    clause: &Clause,
    sentence: &Sentence,
    sources: &[&Line],
    evidence: &Evidence,
) -> bool {
    let in_a_source = |class: Mark| sources.iter().any(|line| line.sentence.has(class));
    let in_the_resume = |class: Mark| {
        let lists_some = evidence.seeker.is_some_and(|it| !it.facts.certifications.is_empty());
        class == Mark::Certified && lists_some
            || evidence.lines.iter().any(|it| it.sentence.has(class))
    };
    let overstates_a_language = [Mark::Fluent, Mark::Native].into_iter().any(|level| {
        let has_it = |line: &&Line| line.sentence.has(level) || line.sentence.has(Mark::Native);
        clause.has(level) && !sources.iter().any(has_it)
    });
    let credit_holds = sources.iter().any(|line| credits(line, clause, sentence));
    OF_THE_ACTION.into_iter().any(|class| clause.has(class) && !in_a_source(class))
        || OF_THE_PERSON.into_iter().any(|class| clause.has(class) && !in_the_resume(class))
        || overstates_a_language
        || adds_a_merit(clause, sources, evidence)
        || !credit_holds && (clause.has(Mark::Led) || !sources.is_empty())
}

/// A model likes to add that work saved or made money, and that the writer taught or hired others.
fn adds_a_merit(clause: &Clause, sources: &[&Line], evidence: &Evidence) -> bool {
    // The heading "Education" is no sign of teaching.
    let says = |line: &Line, term: &str| line.sentence.words.len() > 1 && line.terms.contains(term);
    let is_new = |term: &str| {
        clause.terms.contains(term) && !evidence.lines.iter().any(|line| says(line, term))
    };
    let names_money = sources.iter().any(|line| line.sentence.text.contains(['$', '€', '£']));
    let verb = clause.opening().and_then(term);
    let has_taught = || evidence.words.contains("taught");
    clause.is_action
        && (!names_money && ["cost", "revenue", "profit"].into_iter().any(is_new)
            || verb.is_some_and(|verb| {
                (verb == "hire" || verb == "teach" && !has_taught()) && is_new(&verb)
            }))
}

/// Whether a line gives the writer the part that a clause claims.
fn credits(line: &Line, clause: &Clause, sentence: &Sentence) -> bool {
    let mut is_helping = false;
    let parts = line.sentence.clauses.iter().map(|part| {
        // "Assisted with audits, payroll and billing": the verb governs the whole list.
        if part.is_action && !part.is_relative() || part.has(Mark::Helped) {
            is_helping = part.marks.iter().any(|&(at, class)| class == Mark::Helped && at < 3);
        }
        let objects = clause
            .terms
            .iter()
            .filter(|it| !matches!(it.as_str(), "lead" | "help") && part.terms.contains(*it));
        (objects.count(), !is_helping, part)
    });
    let Some((objects, is_own_work, part)) = parts.max_by_key(|&(shared, own, _)| (shared, own))
    else {
        return true;
    };
    let has_led =
        [Mark::Led, Mark::Ran, Mark::RanIt].into_iter().any(|class| line.sentence.has(class));
    if clause.has(Mark::RanIt) {
        return is_own_work && (has_led || line.sentence.has(Mark::Made));
    }
    // "Ventilator management" is managing ventilators.
    let manages_it = line.job.is_some()
        && line.sentence.words.windows(2).any(|pair| {
            pair[1].folded == "management"
                && clause.words.windows(2).any(|said| {
                    said[0].folded.starts_with("manag")
                        && stem(&said[1].folded) == stem(&pair[0].folded)
                })
        });
    if clause.has(Mark::Led) && manages_it {
        return is_own_work;
    }
    if clause.has(Mark::Led) {
        // "Ran interviews and made prototypes": the second has a verb of its own.
        let has_led = has_led
            && (!part.has(Mark::Made)
                || [Mark::Led, Mark::Ran, Mark::RanIt].into_iter().any(|it| part.has(it))
                || part.opening().is_some_and(|verb| verb.ends_with("ing")));
        return part.has(Mark::Led) && (is_own_work || shares_the_credit(sentence))
            || has_led && is_own_work;
    }
    let takes_the_verb = clause.is_action
        && objects >= 2
        && clause
            .opening()
            .and_then(term)
            .is_some_and(|verb| verb != "help" && part.terms.contains(&verb));
    let takes_the_credit = clause.has(Mark::Made) || clause.has(Mark::Ran) || takes_the_verb;
    is_own_work || !takes_the_credit || clause.is_relative() || shares_the_credit(sentence)
}

/// The "Support" of a job title shares nothing.
fn shares_the_credit(sentence: &Sentence) -> bool {
    marks(&sentence.words).into_iter().any(|(at, class)| {
        matches!(class, Mark::Helped | Mark::Shared)
            && (at == 0 || sentence.written(&sentence.words[at]).starts_with(char::is_lowercase))
    })
}

/// A paraphrase changes some words. An invention brings more new words than it keeps old ones.
fn is_invented(clause: &Clause, sources: &[&Line], evidence: &Evidence) -> bool {
    let is_the_employer =
        |term: &String| evidence.posting.employer.to_lowercase().contains(term.as_str());
    let new: Terms = clause
        .terms
        .difference(&evidence.terms)
        .filter(|it| !is_the_employer(it))
        .cloned()
        .collect();
    if !clause.is_action || clause.has(Mark::Bachelor) || clause.has(Mark::Master) {
        return new.len() >= 2 && new.len() > clause.terms.len() - new.len();
    }
    let kept =
        sources.iter().map(|line| shared(&clause.terms, &line.terms)).max().unwrap_or_default();
    // Verbs are what a paraphrase changes first.
    let verb = clause.opening().and_then(term);
    let is_reworded =
        verb.is_some_and(|verb| kept > 0 && sources.iter().all(|it| !it.terms.contains(&verb)));
    let strayed = (clause.terms.len() - kept).saturating_sub(usize::from(is_reworded));
    !new.is_empty() && strayed >= 2 && strayed > kept
        || new.len() >= 2 && kept <= 2 && strayed >= kept
        || new.len() >= 3 && new.len() >= kept
}

/// "A churn model and a pricing model": a new item that stands in for nothing of the source's.
fn adds_an_item(clause: &Clause, sentence: &Sentence, line: &Line, evidence: &Evidence) -> bool {
    let terms =
        |words: &[Word]| words.iter().filter_map(|word| term(&word.folded)).collect::<Terms>();
    let Some(at) = clause.words.iter().rposition(|word| word.folded == "and") else { return false };
    let (before, item) = (terms(&clause.words[..at]), terms(&clause.words[at..]));
    let said = terms(&sentence.words);
    let part = line.sentence.clauses.iter().max_by_key(|part| shared(&part.terms, &clause.terms));
    !before.is_empty()
        && !item.is_subset(&evidence.terms)
        && item.difference(&before).all(|term| !line.terms.contains(term))
        && part.is_some_and(|part| part.terms.is_subset(&said))
}

/// "Churn model" becomes the posting's "fraud model", or "junior analysts" become senior.
fn is_stretched(clause: &Clause, sentence: &Sentence, line: &Line, evidence: &Evidence) -> bool {
    let says = |old: &String| sentence.clauses.iter().any(|clause| clause.terms.contains(old));
    let replaces_a_word = |noun: &Word| {
        line.sentence.words.windows(2).any(|old| {
            old[1].folded == noun.folded
                && form(&old[0].folded).is_none()
                && term(&old[0].folded).is_some_and(|old| !says(&old))
        })
    };
    clause.words.windows(2).any(|new| {
        let word = new[0].folded.as_str();
        (evidence.posting.words.contains(word) || MARKS.is(word, Mark::Senior))
            && form(word).is_none()
            && term(word).is_some_and(|term| !evidence.terms.contains(&term))
            && term(&new[1].folded).is_some()
            && replaces_a_word(&new[1])
    })
}

/// "Cut costs" is not "raised costs".
fn is_reversed(clause: &Clause, sources: &[&Line]) -> bool {
    [(Mark::Up, Mark::Down), (Mark::Down, Mark::Up)].iter().any(|&(said, opposite)| {
        let says_the_opposite =
            |line: &&Line| line.sentence.has(opposite) && !line.sentence.has(said);
        clause.has(said) && !sources.is_empty() && sources.iter().all(says_the_opposite)
    })
}

fn is_misplaced(
    clause: &Clause,
    sentence: &Sentence,
    sources: &[&Line],
    evidence: &Evidence,
) -> bool {
    let kept = |line: &Line| shared(&clause.terms, &line.terms);
    let best = sources.iter().map(|line| kept(line)).max().unwrap_or_default();
    let nearby = evidence.lines.iter().filter(|line| line.fits(&sentence.jobs)).map(kept).max();
    let is_elsewhere = clause.is_action && best >= 2 && nearby.unwrap_or_default() * 3 < best * 2;
    let has_left = !sentence.jobs.is_empty()
        && sentence.jobs.iter().all(|&at| {
            let job = &evidence.jobs()[at];
            job.end.is_some() && !is_current(job)
        });
    let says_so = sources.iter().any(|line| line.sentence.has(Mark::Currently));
    is_elsewhere || has_left && clause.has(Mark::Currently) && !says_so
}
