//! An action must be in the resume, at the same employer, with no larger share of the credit.

use jobwire_text::Word;

use super::clause::{Clause, Sentence};
use super::evidence::{Evidence, Line};
use super::terms::{MARKS, Mark, Terms, marks, shared, term};
use super::{Rejection, Verdict};
use crate::names::is_current;
use crate::prose::stem;
use crate::verbs::{Form, form, is_past};

/// Marks that the action's own line must bear. These take the credit from others.
const OF_SOLE_CREDIT: [Mark; 4] = [Mark::Alone, Mark::Founded, Mark::FromScratch, Mark::Invented];
/// These may be only a manner of speech.
const OF_REACH: [Mark; 2] = [Mark::Everywhere, Mark::Foremost];
/// Marks that some line of the resume must bear.
const OF_THE_PERSON: [Mark; 8] = [
    Mark::Spotless,
    Mark::Award,
    Mark::Promoted,
    Mark::Published,
    Mark::Patent,
    Mark::Honours,
    Mark::Expert,
    Mark::Cleared,
];

pub fn check(clause: &Clause, sentence: &Sentence, evidence: &Evidence) -> Verdict {
    if !clause.is_claim {
        return check_aside(clause, sentence, evidence);
    }
    let sources = evidence.sources(clause, sentence);
    let said = || clause.text.to_owned();
    // With less in common, a line may tell of other work.
    let has_its_figure = |line: &Line| {
        sentence
            .quantities()
            .iter()
            .any(|said| line.quantities.iter().any(|it| it.value == said.value))
    };
    let is_traced = sources
        .iter()
        .any(|line| shared(&clause.terms, &line.terms) + usize::from(has_its_figure(line)) >= 2);
    let is_new =
        |class: Mark| clause.has(class) && !sources.iter().any(|line| line.sentence.has(class));
    let credit_holds = sources.iter().any(|line| credits(line, clause, sentence));
    let was_shared = sources.iter().all(|line| line.sentence.has(Mark::Helped));
    let is_a_bullet =
        sources.iter().all(|line| line.job.is_some() && line.sentence.tells_of_work())
            && !sentence.text.contains(" years");
    let is_sole = OF_SOLE_CREDIT.into_iter().any(is_new);
    let is_stretched = |line: &&Line| {
        adds_an_item(clause, sentence, line, evidence)
            || is_stretched(clause, sentence, line, evidence)
    };
    if is_traced
        && (sentence.has_writer() || evidence.is_for_a_resume)
        && (!credit_holds
            && (clause.is_action && (was_shared || is_a_bullet)
                || was_shared && (clause.has(Mark::Led) || clause.has(Mark::Ran)))
            || is_sole && was_shared
            || is_reversed(clause, &sources) && clause.is_action)
    {
        Err(Rejection::Inflated(said()))
    } else if is_misplaced(clause, sentence, &sources, evidence) {
        Err(Rejection::Misplaced(said()))
    } else if is_sole
        || !credit_holds && (clause.has(Mark::Led) || clause.is_action && !sources.is_empty())
        || (clause.is_action
            || clause.has(Mark::Ran)
            || !sources.is_empty() && clause.words.iter().any(|it| is_past(&it.folded)))
            && OF_REACH.into_iter().any(is_new)
        || OF_THE_PERSON.into_iter().any(|class| {
            clause.has(class) && !evidence.lines.iter().any(|it| it.sentence.has(class))
        })
        || adds_a_merit(clause, &sources, evidence)
        || is_reversed(clause, &sources)
        || sentence.is_personal && !is_a_remark(clause) && is_invented(clause, &sources, evidence)
        || sentence.is_personal && borrows_an_item(clause, sentence, evidence)
        || clause.is_action && !sources.is_empty() && sources.iter().all(is_stretched)
    {
        Err(Rejection::Unsupported(said()))
    } else {
        Ok(())
    }
}

/// "…, which might prove handy".
fn is_a_remark(clause: &Clause) -> bool {
    let says = |words: &[&str]| clause.words.iter().any(|it| words.contains(&&*it.folded));
    !clause.is_action
        && says(&[
            "might", "should", "could", "may", "must", "seems", "is", "are", "need", "does",
            "depends", "matters", "means", "can",
        ])
        && !says(&["i", "we", "our", "was", "were"])
        && (!says(&["my", "me"]) || clause.is_relative() || says(&["so"]))
        && clause.words.iter().skip(1).all(|it| !is_past(&it.folded) || clause.is_relative())
        || says(&["left", "taught", "gave"]) && says(&["me"]) && clause.is_relative()
}

/// A list of the writer's own has an item that is new, or that only the posting has.
fn borrows_an_item(clause: &Clause, sentence: &Sentence, evidence: &Evidence) -> bool {
    let is_new = |word: &Word| {
        term(&word.folded).is_some_and(|it| !evidence.terms.contains(&it)) && !is_past(&word.folded)
    };
    let is_in_a_new_pair = |word: &Word| {
        sentence
            .words
            .array_windows()
            .any(|[a, b]| (a.span == word.span || b.span == word.span) && is_new(a) && is_new(b))
    };
    let is_borrowed = |word: &Word| {
        is_new(word) && (evidence.posting.words.contains(&*word.folded) || is_in_a_new_pair(word))
    };
    let is_own = |word: &Word| term(&word.folded).is_some_and(|it| evidence.terms.contains(&it));
    let last = clause.words.last().map_or(0, |it| it.span.end);
    let own = clause.words[0].span.start..last;
    sentence.words.array_windows().any(|[before, and, item]| {
        and.folded == "and"
            && own.contains(&item.span.start)
            && form(&item.folded) != Some(Form::Base)
            && (is_own(before) && is_borrowed(item)
                || is_own(item) && is_new(before) && is_in_a_new_pair(before))
    })
}

/// What is said of the employer must be mostly in the posting's words.
fn check_aside(clause: &Clause, sentence: &Sentence, evidence: &Evidence) -> Verdict {
    let posting = &evidence.posting;
    let name = jobwire_text::words(&posting.employer);
    let is_of_the_employer = clause.words.first().is_some_and(|it| {
        it.folded == "your" || name.first().is_some_and(|first| it.folded == first)
    });
    let is_known = |term: &&String| {
        evidence.terms.contains(*term)
            || posting.sentences().iter().any(|(_, terms)| terms.contains(*term))
    };
    let known = clause.terms.iter().filter(is_known).count();
    let is_news = clause.terms.len() - known > known.max(1)
        && clause.words.iter().any(|it| is_past(&it.folded) || it.folded.starts_with("recent"));
    if is_of_the_employer && is_news && !sentence.has(Mark::Lacks) {
        Err(Rejection::NotInPosting(clause.text.to_owned()))
    } else {
        Ok(())
    }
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
    if clause.has(Mark::Led) && objects == 0 && clause.terms.len() > 2 {
        return false;
    }
    if clause.has(Mark::Led) {
        // "Ran interviews and made prototypes": the second has a verb of its own.
        let has_led = has_led
            && (!part.has(Mark::Made)
                || [Mark::Led, Mark::Ran, Mark::RanIt].into_iter().any(|it| part.has(it))
                || part.opening().is_some_and(|verb| verb.ends_with("ing")));
        return part.has(Mark::Led) && (is_own_work || shares_the_credit(clause, sentence))
            || has_led && is_own_work;
    }
    let takes_the_verb = clause.is_action
        && objects >= 2
        && clause
            .opening()
            .and_then(term)
            .is_some_and(|verb| verb != "help" && part.terms.contains(&verb));
    let takes_the_credit = clause.has(Mark::Made) || clause.has(Mark::Ran) || takes_the_verb;
    is_own_work || !takes_the_credit || clause.is_relative() || shares_the_credit(clause, sentence)
}

/// The "Support" of a job title shares nothing.
fn shares_the_credit(clause: &Clause, sentence: &Sentence) -> bool {
    let has_own_subject = clause.words.iter().any(|word| word.folded == "i") && clause.is_action;
    // "With colleagues, I…" counts, and "I helped with A, and I built B" does not.
    let earlier = sentence
        .clauses
        .iter()
        .take_while(|it| !std::ptr::eq(*it, clause))
        .filter(|it| !it.is_action);
    let own = Vec::from_iter(earlier.chain([clause]).flat_map(|it| it.words.iter().cloned()));
    let words = if has_own_subject { &own } else { &sentence.words };
    let before = sentence.clauses.iter().take_while(|it| !std::ptr::eq(*it, clause)).last();
    let is_one_of_two = clause.text.starts_with("and I ")
        && before.is_some_and(|it| {
            it.words.len() <= 4
                && it.words.iter().all(|word| word.folded != "i" && !is_past(&word.folded))
        });
    is_one_of_two
        || marks(words).into_iter().any(|(at, class)| {
            matches!(class, Mark::Helped | Mark::Shared)
                && (at == 0 || sentence.written(&words[at]).starts_with(char::is_lowercase))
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
    // A list of skills fits any job, and tells of none.
    let is_near =
        |line: &&Line| line.fits(&sentence.jobs) && (line.job.is_some() || kept(line) == best);
    let nearby = evidence.lines.iter().filter(is_near).map(kept).max().unwrap_or_default();
    let is_told =
        clause.is_action && !clause.is_relative() || best >= 3 && sentence.clauses.len() == 1;
    let is_elsewhere =
        is_told && best >= 2 && nearby * 3 < best * 2 && (best > 2 || clause.terms.len() <= 3);
    let has_left = !sentence.jobs.is_empty()
        && sentence.jobs.iter().all(|&at| {
            let job = &evidence.jobs()[at];
            job.end.is_some() && !is_current(job)
        });
    let says_so = sources.iter().any(|line| line.sentence.has(Mark::Currently));
    is_elsewhere || has_left && clause.has(Mark::Currently) && !says_so
}
