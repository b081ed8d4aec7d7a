//! The stock phrases of `cues.txt`.

use std::collections::HashMap;
use std::sync::LazyLock;

use jobwire_text::{fold, pattern};
use regex::Regex;

/// One section of `cues.txt`.
pub fn cue(name: &str) -> &'static Regex {
    static CUES: LazyLock<HashMap<&str, Regex>> = LazyLock::new(|| {
        let gap = |words: u8| format!("[,:]? (?:[^ ]+ ){{0,{words}}}?");
        let sections = include_str!("cues.txt").split("\n[").skip(1);
        let compiled = sections.filter_map(|section| {
            let (name, lines) = section.split_once("]\n")?;
            let lines = lines.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
            let any =
                Vec::from_iter(lines).join("|").replace(" ~ ", &gap(6)).replace(" ~~ ", &gap(12));
            // ASCII classes keep the fast engines at work on any text.
            let any = any.replace(r"\w", "[a-z0-9]").replace(r"\d", "[0-9]");
            Some((name, pattern(&format!(r"(?:(?-u:\b)(?:{any}))(?-u:\b)"))))
        });
        compiled.collect()
    });
    &CUES[name]
}

/// Spelt out, so that one pattern serves "won't" and "will not".
pub fn plain(text: &str) -> String {
    fold(text).replace("can't", "cannot").replace("won't", "will not").replace("n't", " not")
}

/// The sentence has the cue, and not as something that may happen.
pub fn states(sentence: &str, name: &str) -> bool {
    static COURTESY: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"if you(?:'re| are)(?: still)? (?:interested|available|open)|(?:on|of|[0-9]) may|may [0-9]|^(?:although|though|while) [^,]*,|(?:many|other|of) (?:highly )?qualified (?:candidates|applicants)",
        )
    });
    cue(name).find(sentence).is_some_and(|found| {
        let before = COURTESY.replace_all(&sentence[..found.start()], "");
        // What follows "but" stands by itself.
        let clause = before.rsplit([';', '—']).next().and_then(|it| it.rsplit(" but ").next());
        !cue("hedge").is_match(clause.unwrap_or_default())
            && !cue("late_hedge").is_match(&sentence[found.end()..])
    })
}
