//! Splits text into words and sentences that remember where they stood.

const BULLETS: [char; 13] = ['-', '*', '•', '·', '●', '▪', '◦', '‣', '–', '—', '✓', '✔', '・'];

/// What follows the bullet or number that opens `line`, if one does.
pub fn after_bullet(line: &str) -> Option<&str> {
    let numbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = match line.len() - numbered.len() {
        0 => line.strip_prefix(BULLETS)?,
        1 | 2 => numbered.strip_prefix(['.', ')']).filter(|rest| rest.starts_with(' '))?,
        _ => return None,
    };
    (!rest.starts_with(BULLETS)).then(|| rest.trim_start())
}

/// The sentences of `line`. A full stop after a short word (e.g., B.S., Sr.) ends none.
pub fn sentences(line: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let mut start = 0;
    for (at, mark) in line.match_indices(['.', '!', '?', '。']) {
        let (before, after) = (&line[..at], &line[at + mark.len()..]);
        let last_word = before.rsplit([' ', '.', '(']).next().unwrap_or_default();
        let is_abbreviation = last_word.len() < 3 || matches!(last_word, "Inc" | "Ltd" | "incl");
        let opens_next =
            after.strip_prefix(' ').is_some_and(|next| next.starts_with(char::is_uppercase));
        if mark == "。" || (opens_next && !is_abbreviation) {
            sentences.push(line[start..at + mark.len()].trim());
            start = at + mark.len();
        }
    }
    sentences.push(line[start..].trim());
    sentences.retain(|sentence| sentence.contains(char::is_alphanumeric));
    sentences
}

/// `text` in about `limit` bytes, cut between words where it has any.
pub fn abridge(text: &str, limit: usize) -> String {
    if text.len() <= limit {
        return text.to_owned();
    }
    let head = &text[..text.floor_char_boundary(limit)];
    let whole_words = head.rsplit_once(' ').map_or(head, |(words, _)| words);
    format!("{}…", whole_words.trim_end_matches([',', ';', ':']))
}
