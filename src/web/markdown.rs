//! Some sources give a posting in Markdown. A page shows its words, and none of its marks.

/// None for a line that is only a rule.
pub fn words(line: &str) -> Option<String> {
    let line = heading(line).unwrap_or(line).replace("**", "");
    let mut letters = line.chars().peekable();
    let mut words = String::with_capacity(line.len());
    while let Some(letter) = letters.next() {
        let escaped = letters.next_if(|next| letter == '\\' && next.is_ascii_punctuation());
        words.push(escaped.unwrap_or(letter));
    }
    words.contains(|letter: char| !"-=_* ".contains(letter)).then_some(words)
}

pub fn is_heading(line: &str) -> bool {
    const LONGEST_IN_BOLD: usize = 80;
    let bold = line.strip_prefix("**").and_then(|rest| rest.strip_suffix("**"));
    heading(line).is_some() || bold.is_some_and(|text| text.len() <= LONGEST_IN_BOLD)
}

fn heading(line: &str) -> Option<&str> {
    line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')
}
