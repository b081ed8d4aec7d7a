//! Puts a resume's shorthand into the first person, where its grammar is beyond doubt.

use jobwire_text::{Word, words_of};

use crate::names::with_article;
use crate::verbs::{self, Form, WORDS, WordKind, is_past};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Setting {
    CurrentJob,
    PastJob,
    /// Its lines may describe the thing, and not its maker.
    Project,
}

/// "Built billing pipeline" becomes "I built a billing pipeline".
pub fn first_person(line: &str, setting: Setting) -> Option<String> {
    if line.starts_with("I ") {
        return Some(line.to_owned());
    }
    let mut words = words_of(line);
    words.retain(|word| line[word.span.clone()].trim() != "&");
    if let Some(line) = in_base_form(line, &words) {
        return first_person(&line, setting);
    }
    let is_prefix = |word: &str| word.ends_with("ly") || matches!(word, "co" | "re" | "single");
    let at = words.iter().position(|word| !is_prefix(&word.folded))?;
    let (verb, next) = (&words[at], words.get(at + 1)?);
    let gap = &line[verb.span.end..next.span.start];
    if gap == " & " && is_past(&verb.folded) && is_past(&next.folded) {
        let (before, after) = (&line[..verb.span.end], &line[next.span.end..]);
        return first_person(&format!("{before} and {}{after}", next.folded), setting);
    }
    let is_shouted = line[verb.span.clone()].chars().skip(1).any(char::is_uppercase);
    let has_own_subject =
        words.iter().take(4).any(|it| matches!(&*it.folded, "is" | "are" | "was"));
    if is_shouted
        || has_own_subject
        || words[0].span.start > 0
        || !matches!(gap, " " | ", " | " & " | " $" | " ~")
    {
        return None;
    }
    let subject = subject(&verb.folded, &next.folded, setting)?;
    let line = with_a_conjunction(&with_missing_article(line, &words[at..]), &verb.folded);
    let mut letters = line.chars();
    Some(format!("{subject} {}{}", letters.next()?.to_lowercase(), letters.as_str()))
}

fn form(word: &str) -> Option<Form> {
    verbs::form(word).or_else(|| WORDS.is(word, WordKind::Duty).then_some(Form::Base))
}

/// "Plans and delivers lessons" becomes "Plan and deliver lessons". Each word that could be one of
/// its verbs must surely be one, as "reports" may be a noun.
fn in_base_form(line: &str, words: &[Word]) -> Option<String> {
    let second = words.get(1)?.folded.as_str();
    let follows_a_noun = WORDS.is(second, WordKind::EndsAPhrase) || is_past(second);
    if follows_a_noun && !opens_an_object(second) && !matches!(second, "and" | "with") {
        return None;
    }
    let mut based = line.to_owned();
    for (at, word) in words.iter().enumerate().rev() {
        let next = words.get(at + 1).map_or("", |next| next.folded.as_str());
        let leads = at == 0 || at == 2 && second == "and";
        let is_joined =
            at > 0 && (words[at - 1].folded == "and" || line[..word.span.start].ends_with(", "));
        if leads || is_joined && word.folded.ends_with('s') && !next.is_empty() {
            let mut stems = ["s", "es"].into_iter().filter_map(|it| word.folded.strip_suffix(it));
            let stem = stems.find(|stem| form(stem) == Some(Form::Base))?;
            if !line[word.span.clone()].is_ascii() || !(leads || opens_an_object(next)) {
                return None;
            }
            based.replace_range(word.span.start + stem.len()..word.span.end, "");
        }
    }
    Some(based)
}

fn opens_an_object(word: &str) -> bool {
    matches!(word, "a" | "an" | "the" | "all") || word.starts_with(char::is_numeric)
}

fn subject(verb: &str, next: &str, setting: Setting) -> Option<&'static str> {
    let by_tense = |now, then| Some(if setting == Setting::CurrentJob { now } else { then });
    let is_project = setting == Setting::Project;
    let is_passive = WORDS.is(next, WordKind::AfterAPassive);
    match (verb, form(verb)) {
        ("responsible" | "accountable", _) if next == "for" => by_tense("I am", "I was"),
        (_, Some(Form::Past)) if is_project && WORDS.is(verb, WordKind::AlsoAnAdjective) => None,
        (_, Some(Form::Past)) if is_passive && WORDS.is(verb, WordKind::OftenPassive) => {
            (!is_project).then_some("I was")
        }
        (_, Some(Form::Passive)) => (!is_project).then_some("I was"),
        (_, Some(Form::Past)) => (next != "by").then_some("I"),
        _ if next == "of" || is_project => None,
        (_, Some(Form::Base)) if is_a_verb_here(verb, next) => by_tense("I", "my job was to"),
        (_, Some(Form::Gerund)) => by_tense("my work includes", "my work included"),
        _ => None,
    }
}

/// "Test automation" opens with a noun, and "test the app" with a verb.
fn is_a_verb_here(verb: &str, next: &str) -> bool {
    !WORDS.is(verb, WordKind::AlsoANoun)
        || opens_an_object(next)
        || matches!(next, "and" | "with" | "on" | "closely")
        || matches!((verb, next), ("care", "for") | ("report", "to"))
        || matches!(verb, "document" | "review") && next.ends_with('s') && !next.ends_with("ss")
}

/// `words` starts at the verb. Only a noun that is sure to need an article gets one.
fn with_missing_article(line: &str, words: &[Word]) -> String {
    let is_verb =
        |word: &Word| word.folded == "and" || form(&word.folded) == form(&words[0].folded);
    let (verbs, rest) = words.split_at(words.iter().take_while(|word| is_verb(word)).count());
    let (Some(verb), Some(first)) = (verbs.last(), rest.first()) else { return line.to_owned() };
    let is_in_phrase = |word: &&Word| {
        (!WORDS.is(&word.folded, WordKind::EndsAPhrase) || line[word.span.end..].starts_with('-'))
            && !line[first.span.start..word.span.start].contains([',', ';', ':', '(', '\'', '’'])
    };
    let (phrase, after) = rest.split_at(rest.iter().take_while(is_in_phrase).count());
    // In "led audit and tax teams" the noun is yet to come.
    let goes_on = matches!(after, [and, next, ..] if and.folded == "and" && form(&next.folded).is_none())
        && after.iter().take(3).any(|word| word.folded.ends_with('s'));
    let is_counted = first.folded.starts_with(char::is_numeric)
        && !line[first.span.end..]
            .strip_prefix('-')
            .is_some_and(|it| it.starts_with(char::is_alphabetic));
    let needs_one = phrase.last().is_some_and(|noun| WORDS.is(&noun.folded, WordKind::Countable))
        && &line[verb.span.end..first.span.start] == " "
        && !goes_on
        && !is_counted
        // In "built automated test suite" the second past tense is an adjective.
        && (verbs.len() == 1 || verbs.len() > 2 && verbs[verbs.len() - 2].folded == "and");
    let (before, object) = line.split_at(first.span.start);
    match needs_one {
        true if WORDS.is(&verb.folded, WordKind::Makes)
            && !WORDS.is(&first.folded, WordKind::Unique) =>
        {
            format!("{before}{}", with_article(object))
        }
        true => format!("{before}the {object}"),
        false => line.to_owned(),
    }
}

/// "Clean the data in SQL, present the findings" lacks its "and".
fn with_a_conjunction(line: &str, verb: &str) -> String {
    let joined = line.split_once(", ").filter(|(first, second)| {
        let opens_with_a_verb = matches!(&words_of(second)[..], [verb, next, _, ..]
            if form(&verb.folded) == Some(Form::Base) && is_a_verb_here(&verb.folded, &next.folded));
        form(verb) == Some(Form::Base) && first.split(' ').count() > 4 && opens_with_a_verb
    });
    joined.map_or(line.to_owned(), |(first, second)| format!("{first}, and {second}"))
}
