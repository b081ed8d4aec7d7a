//! What the writer says they are: their titles, degrees and work rights.

use std::ops::Range;
use std::sync::LazyLock;

use jobwire_fit::{rights, skills};
use jobwire_protocol::RightKind;
use jobwire_text as text;
use jobwire_text::{Word, pattern, words_of};
use regex::{Captures, Regex};

use super::clause::Sentence;
use super::evidence::Evidence;
use super::terms::{MARKS, Mark, Terms, marks, shared, term, terms_of};
use super::{Rejection, Verdict, worst};
use crate::eligibility::{Eligibility, is_about_work_rights};
use crate::letter::is_under_way;
use crate::reservations::Reservations;

const DEGREES: [Mark; 5] =
    [Mark::Doctor, Mark::Mba, Mark::Master, Mark::Bachelor, Mark::AssociateDegree];

pub fn check_titles(sentence: &Sentence, evidence: &Evidence) -> Verdict {
    /// Anyone may be one of these in passing.
    const ROLES: [&str; 9] = [
        "leader", "partner", "writer", "advisor", "adviser", "owner", "editor", "teacher",
        "operator",
    ];
    let judge = |span: Range<usize>| {
        let words = &sentence.words[span];
        let written = &sentence.text[words[0].span.start..words[words.len() - 1].span.end];
        let is_a_credential = words
            .iter()
            .any(|it| MARKS.is(&it.folded, Mark::Certified) && it.folded != "registered");
        let held: Terms = evidence
            .jobs()
            .iter()
            .flat_map(|job| &job.title)
            .flat_map(|it| words_of(it))
            .map(|it| it.folded.into())
            .collect();
        let held_there: Terms = sentence
            .jobs
            .iter()
            .flat_map(|at| &evidence.jobs()[*at].title)
            .flat_map(|it| text::words(it))
            .collect();
        let is_new = |word: &Word, class| {
            MARKS.is(&word.folded, class)
                && !held.contains(&*word.folded)
                && !ROLES.contains(&&*word.folded)
        };
        let stands_in_a_line = evidence.lines.iter().any(|it| {
            it.fits(&sentence.jobs) && it.sentence.text.contains(&format!("; {written}"))
        });
        // "A summer intern" only describes, where "a fraud analyst" may borrow the posting's word.
        let is_telling = |word: &Word| {
            MARKS.is(&word.folded, Mark::Occupation) && !held_there.contains(&*word.folded)
                || evidence.posting.words.contains(&*word.folded)
                    && !held_there.contains(&*word.folded)
                || held.contains(&*word.folded) && !held_there.contains(&*word.folded)
        };
        let drops_a_rank = held_there
            .iter()
            .any(|it| MARKS.is(it, Mark::Junior) && words.iter().all(|word| word.folded != *it));
        let is_definite = !sentence.jobs.is_empty()
            && (drops_a_rank || words.iter().any(is_telling))
            || written.starts_with(char::is_uppercase)
            || words
                .iter()
                .any(|it| MARKS.is(&it.folded, Mark::Senior) || is_new(it, Mark::Occupation));
        let is_former = sentence.text[..words[0].span.start].ends_with(" former ");
        match (is_former || sentence.is_claim_at(words[0].span.start))
            && sentence.is_personal
            && !is_a_credential
            && !stands_in_a_line
            && !was_held(words, sentence, evidence)
        {
            true if is_definite => Err(Rejection::Title(written.to_owned())),
            true => Err(Rejection::Unsupported(written.to_owned())),
            false => Ok(()),
        }
    };
    worst((0..sentence.words.len()).filter_map(|at| title_at(sentence, at)).map(judge))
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
        "was" | "is" => matches!(before, "i" | "title" | "role" | "position"),
        "to" => before == "promoted",
        // "A former director's eye", but not "with a former manager".
        "former" => {
            before == "a"
                && !(at > 1 && matches!(word(at - 2), "with" | "from" | "by" | "for" | "to"))
        }
        _ => false,
    };
    let is_article = |at: &usize| {
        matches!(
            word(*at),
            "a" | "an"
                | "the"
                | "their"
                | "its"
                | "currently"
                | "now"
                | "then"
                | "later"
                | "also"
                | "previously"
        )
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
            || is_rank(word, Mark::Junior)
            || is_rank(word, Mark::Occupation)
            || term(&word.folded).is_some_and(|term| !evidence.terms.contains(&term))
    };
    // A manager and a team lead do like things, and hold different titles.
    let key = |word: &Word| {
        term(&word.folded).filter(|it| it != "lead").unwrap_or_else(|| word.folded.to_string())
    };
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
    // With no employer named, a rank is that of the job whose work the sentence tells of.
    let told = sentence.terms();
    let nearest = evidence.lines.iter().max_by_key(|line| {
        shared(&line.terms, &told)
            + line
                .quantities
                .iter()
                .filter(|it| sentence.quantities().iter().any(|said| said.value == it.value))
                .count()
    });
    let traced = nearest.filter(|line| {
        !sentence.quantities().is_empty()
            && shared(&line.terms, &told) > 3
            && title.iter().any(|it| is_rank(it, Mark::Senior))
    });
    let jobs = if sentence.jobs.is_empty() {
        Vec::from_iter(traced.and_then(|line| line.job))
    } else {
        sentence.jobs.clone()
    };
    let mut titles = titles.filter(|(at, _)| jobs.is_empty() || jobs.contains(at));
    // A summary or a bullet may give a title too: "Acted as team lead".
    let mut lines = evidence.lines.iter().filter(|line| {
        let is_a_title =
            evidence.jobs().iter().any(|job| job.title.as_deref() == Some(line.sentence.text));
        let is_general = line.job.is_none() && jobs.is_empty();
        let is_of_the_job = line.job.is_some()
            && line.fits(&jobs)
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
    let is_claimed = |(at, _): &(usize, Mark)| {
        sentence.is_personal && sentence.is_claim_at(sentence.words[*at].span.start)
    };
    let levels: Vec<(usize, Mark)> = levels.filter(is_claimed).collect();
    if let Some(found) = STUDIED.captures(sentence.text).filter(|_| !education.is_empty()) {
        let subject = terms_of(&found[1]);
        if !evidence.lines.iter().any(|line| line.job.is_none() && subject.is_subset(&line.terms)) {
            return Err(Rejection::Degree(found[0].to_owned()));
        }
    }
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
        let named = education.iter().filter(|it| {
            !it.school.is_empty()
                && sentence.text.find(&it.school).is_some_and(|place| {
                    place > sentence.words[at].span.start || !sentence.has(Mark::Studied)
                })
        });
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
    let mut near =
        words.iter().take(5).take_while(|word| !matches!(&*word.folded, "from" | "at" | "and"));
    // "My degree, from Aldine College, is in physics."
    let after_a_verb = || {
        words
            .array_windows()
            .take_while(|[word, _]| !["and", "i"].contains(&&*word.folded))
            .position(|[verb, next]| ["is", "was"].contains(&&*verb.folded) && next.folded == "in")
            .map(|at| at + 1)
    };
    let start = near
        .position(|word| word.folded == "in")
        .or_else(after_a_verb)
        .map_or(words.len(), |at| at + 1);
    let adjacent = words[start..].iter().scan(None, |end: &mut Option<usize>, word| {
        let follows = end.replace(word.span.end).is_none_or(|end| end + 1 == word.span.start);
        follows.then_some(word)
    });
    let adjacent = adjacent.take_while(|word| !matches!(&*word.folded, "program" | "programme"));
    adjacent.map_while(|word| term(&word.folded)).take(3).collect()
}

/// "I filed I-9 forms" and "immigration cases" are work, and no status.
static STATUS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)\b(?:sponsor|visa|citizen|permanent resid|green card|authori[sz]ed to work|work authori|employment authori|work permit|(?:right|eligible|entitled|able) to work in|clearance|top secret|immigration (?:support|status)|settled status|indefinite leave)|\b(?-i:OPT|CPT|EAD|TN|H-?1B|ILR)\b",
    )
});
static STUDIED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\bI (?:studied|majored in|read) ((?:[a-z]+ ){1,4})(?:at (?:the )?\p{Lu}|as an undergrad|in college)",
    )
});
static VISA_HELD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:hold|am on|have) an? ([A-Z]-[0-9][A-Z]?)\b"));

static NOT_HELD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"\b(?:do not|don['’]t|have never) (?:yet |currently )?(?:hold|have|held|had) an? (?:([A-Z]-[0-9][A-Z]?)(?: visa)?|(?:\w+ ){0,3}clearance)",
    )
});

/// The "no" of "That is no trouble, since I am a citizen" is not about the status.
fn without_preamble(sentence: &str) -> &str {
    let joint = [" since I", " because I", ", as I", ": I"].iter().find_map(|it| sentence.find(it));
    joint
        .filter(|at| !STATUS.is_match(&sentence[..*at]))
        .and_then(|at| Some(at + sentence[at..].find('I')?))
        .map_or(sentence, |at| &sentence[at..])
}

/// Without what the employer offers, and in the words that questions on work rights use.
fn of_the_writer(sentence: &str, employer: &str) -> String {
    static OFFER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"\b[Yy]our? (?:\w+ ){0,2}(?:sponsor|support|offer|file|willing|mention|need it)[^,;]*?(,|;| I | my |$)",
        )
    });
    let sentence =
        if employer.is_empty() { sentence.to_owned() } else { sentence.replace(employer, "you") };
    let is_the_writers =
        |text: &str| [" me", " my "].iter().any(|it| text.contains(it) && text.contains("sponsor"));
    let kept = OFFER.replace_all(&sentence, |it: &Captures| {
        if is_the_writers(&it[0][..it[0].len() - it[1].len()]) {
            it[0].to_owned()
        } else {
            it[1].to_owned()
        }
    });
    let spellings = [
        ("passport", "citizenship"),
        ("American", "US"),
        ("British", "UK"),
        ("is involved", "is needed"),
        ("necessary", "needed"),
    ];
    spellings.iter().fold(kept.into_owned(), |text, (said, meant)| text.replace(said, meant))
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
    let rest = of_the_writer(without_preamble(&rest), &evidence.posting.employer);
    let stated = evidence.seeker.iter().flat_map(|it| &it.rights.stated);
    let is_held = |visa: &str| {
        visa == "F-1"
            || stated.clone().any(|it| {
                it.kind == RightKind::EmployerVisa || rights::label(it.kind).contains(visa)
            })
    };
    let rest = NOT_HELD.replace_all(&rest, |it: &Captures| {
        let is_true =
            it.get(1).map_or(!evidence.words.contains("clearance"), |visa| !is_held(visa.as_str()));
        if is_true { String::new() } else { it[0].to_owned() }
    });
    if !STATUS.is_match(&rest) {
        return Ok(false);
    }
    if VISA_HELD.captures(&rest).is_some_and(|it| stated.clone().count() > 0 && !is_held(&it[1])) {
        return Err(Rejection::WorkRights(sentence.to_owned()));
    }
    let words = text::words(&rest);
    let ends =
        evidence.seeker.iter().flat_map(|it| &it.rights.stated).filter_map(|it| it.until.as_ref());
    let ends: Vec<&String> = ends.collect();
    let from_its_end = words.iter().skip_while(|word| {
        !["until", "through", "valid", "expires", "to", "ends", "into"].contains(&word.as_str())
    });
    let is_dated_truly = (from_its_end
        .filter(|word| word.len() == 4 && word.parse::<u16>().is_ok()))
    .all(|year| ends.iter().any(|end| end.starts_with(year)));
    let is_only_willing = ["willing", "eligible", "obtain", "apply", "not", "no", "would"]
        .iter()
        .any(|it| words.contains(&(*it).to_owned()));
    let mentions_clearance = MARKS.known(&rest).contains(&Mark::Cleared) && !is_only_willing;
    // With two countries in one sentence, a status may be read as the other's.
    let truth = eligibility.truth_of(&rest).filter(|is_true| {
        *is_true
            || jobwire_geo::countries_named(&rest).array_windows().all(|[one, other]| one == other)
    });
    if truth == Some(true) && is_dated_truly && !mentions_clearance {
        return Ok(true);
    }
    let topics =
        words.iter().filter(|word| is_about_work_rights(word)).filter_map(|word| term(word));
    let topics: Terms = topics.collect();
    let tells_of_work = !eligibility.is_claimed_in(&rest)
        && !topics.is_empty()
        && evidence.lines.iter().any(|line| line.job.is_some() && topics.is_subset(&line.terms));
    match truth {
        _ if tells_of_work
            || !eligibility.is_claimed_in(&rest)
                && !words
                    .iter()
                    .any(|it| ["i", "my", "me", "sponsorship", "visa"].contains(&it.as_str())) =>
        {
            Ok(false)
        }
        None if !mentions_clearance && is_dated_truly => Err(Rejection::UnknownRights),
        _ => Err(Rejection::WorkRights(sentence.to_owned())),
    }
}
