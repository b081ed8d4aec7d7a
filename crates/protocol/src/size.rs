//! Keeps a default page of results small, because some clients cut a reply at 10 KB.

use serde::Serialize;
use serde_json::to_string_pretty;

/// The remainder is for the few fields around a page.
const ROOM: usize = 9_000;

/// How many of `items` fit beside `rest` in a tool's text, which is indented.
pub fn fitting(items: &[impl Serialize], rest: &impl Serialize) -> serde_json::Result<usize> {
    let mut bytes = to_string_pretty(rest)?.len();
    for (count, item) in items.iter().enumerate() {
        let text = to_string_pretty(item)?;
        bytes += text.len() + 4 * text.lines().count();
        if bytes > ROOM {
            return Ok(count);
        }
    }
    Ok(items.len())
}
