//! Parts what an answer claims from what it denies or only wishes for. A doubt costs the rest of its
//! clause and no more, so "I have not used A, but I ran B" still claims B.

use std::sync::LazyLock;

use jobwire_text::{self as text, pattern};
use jobwire_writing::is_past;
use regex::Regex;

/// They carry another verb, or tell of a state: "I did not", "we had a platform team".
const AUXILIARIES: [&str; 5] = ["was", "were", "been", "had", "did"];
const FOREIGN_NEGATIONS: &str = r"nie|nicht|kein\w*|jamais|aucune?|nunca|n[aã]o|nooit|geen";

fn caseless(text: &str) -> Regex {
    pattern(&format!("(?i){text}"))
}

static BOUNDARY: LazyLock<Regex> = LazyLock::new(|| {
    let links = "but|though|although|however|so|while|whereas|because";
    caseless(&format!(r";|—| [–-] |\b(?:{links})\b|(?:,|\band) (?:i|we)\b"))
});

/// "With Kubernetes, I cut deploys to minutes" is one clause.
static SETTING: LazyLock<Regex> = LazyLock::new(|| caseless("^(?:at|in|on|with|using) [^,]*$"));

static DOUBT: LazyLock<Regex> = LazyLock::new(|| {
    let denials = "not|cannot|never|none|neither|without|hardly|barely|lack|lacked|unfamiliar|new to|\
        yet to|instead of|rather than|avoided|rejected|\
        (?:have|has|had|did|do)nt|(?:zero|little|limited|minimal)(?: [a-z-]+){0,2} (?:experience|exposure|knowledge)";
    let wishes = "i(?: would|['’]d| will|['’]ll| want| hope| plan)|if (?:i|we)|wish|interested in|\
        (?:keen|eager|happy|willing|wanted|hoped|planned|asked) to|to learn|considered|watched|\
        was told|(?:read|heard|thought) (?:about|of|that)";
    caseless(&format!(r"\b(?:{denials}|{wishes}|{FOREIGN_NEGATIONS})\b|n['’]t\b|\bno(?:[ ,.!]|$)"))
});

/// "I have not run it myself", but not "there was no downtime".
static DISCLAIMER: LazyLock<Regex> = LazyLock::new(|| {
    let practice = "use|used|using|worked|work with|done|experience|exposure|touched|tried|run|\
        built|written|familiar|know|yet|myself|responsible";
    let negation = r"\b(?:never|not|no|little|limited|lack)|n['’]t";
    caseless(&format!(
        r"^no\W*$|^(?:but|though) (?:never|not)\b|(?:{negation})(?: \w+){{0,2}} (?:{practice})\b"
    ))
});

/// What was done was little, or was study.
static SLIGHT: LazyLock<Regex> = LazyLock::new(|| {
    caseless(r"\b(?:only|briefly|tutorials?|(?:a|an online|the) course|exam|asked .*about)\b")
});

pub struct Clause<'a> {
    /// The whole sentence, which is what a quote shows.
    pub sentence: &'a str,
    pub claimed: &'a str,
    /// What it denies, or only wishes for.
    pub doubted: &'a str,
}

impl Clause<'_> {
    pub fn is_example(&self) -> bool {
        is_action(self.claimed) && !SLIGHT.is_match(self.claimed)
    }

    pub fn disclaims(&self) -> bool {
        self.claimed.is_empty() && DISCLAIMER.is_match(self.doubted)
    }
}

pub fn of(sentence: &str) -> Vec<Clause<'_>> {
    let mut cuts = vec![0];
    for boundary in BOUNDARY.find_iter(sentence) {
        let ends_setting =
            boundary.as_str().starts_with(',') && SETTING.is_match(&sentence[..boundary.start()]);
        cuts.extend((!ends_setting).then_some(boundary.start()));
    }
    cuts.push(sentence.len());
    let mut clauses = Vec::new();
    for ends in cuts.windows(2) {
        let words = sentence[ends[0]..ends[1]].trim();
        // An action stands whatever follows it: "I ran six clusters with no downtime".
        let sure = match DOUBT.find(words) {
            None => words.len(),
            Some(doubt) if is_action(&words[..doubt.start()]) => doubt.start(),
            Some(_) => 0,
        };
        let (claimed, doubted) = words.split_at(sure);
        clauses.push(Clause { sentence, claimed, doubted });
    }
    clauses
}

/// "I built", "we then moved", "I have run".
fn is_action(words: &str) -> bool {
    let words = text::words(words);
    let is_done =
        |word: &String| word == "run" || (is_past(word) && !AUXILIARIES.contains(&word.as_str()));
    let mut subjects = words.iter().enumerate().filter(|(_, word)| matches!(&word[..], "i" | "we"));
    subjects.any(|(at, _)| words[at + 1..].iter().take(3).any(is_done))
}
