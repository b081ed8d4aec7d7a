//! What was observed while a candidate answered. Each has innocent causes, such as drafting in an
//! editor or dictating, so none is a conclusion and none moves a result.

use jobwire_fit::addresses_a_model;
use jobwire_text::counted;

use super::state::Turn;
use crate::clock::SECOND;

/// A shorter answer is too little to say anything of.
const FEWEST_CHARACTERS: i64 = 120;
/// About 240 words a minute.
const FASTEST_CHARACTERS_A_SECOND: i64 = 20;
const FEWEST_ABSENCES: i64 = 3;

pub fn observations(turns: &[Turn]) -> Vec<String> {
    let mut notes = Vec::new();
    for (index, turn) in turns.iter().enumerate() {
        let Some(answer) = turn.said() else { continue };
        let Turn { position, pasted, absences, .. } = *turn;
        let length = answer.chars().count() as i64;
        let seconds = (turn.answered_at.unwrap_or(turn.asked_at) - turn.asked_at) / SECOND;
        if length >= FEWEST_CHARACTERS {
            if pasted * 2 >= length {
                notes.push(format!(
                    "Answer {position} has {length} characters, and the browser reported \
                     {pasted} pasted."
                ));
            } else if length > seconds * FASTEST_CHARACTERS_A_SECOND {
                notes.push(format!(
                    "Answer {position}, of {length} characters, arrived {} after its question.",
                    counted(seconds.max(1), "second"),
                ));
            }
            if let Some(same) = turns[..index].iter().find(|one| one.said() == Some(answer)) {
                notes.push(format!("Answer {position} repeats answer {}.", same.position));
            }
        }
        if absences >= FEWEST_ABSENCES {
            notes.push(format!(
                "The browser reported leaving the page {absences} times during question {position}."
            ));
        }
        if answer.lines().any(addresses_a_model) {
            notes.push(format!(
                "Answer {position} holds text that reads as addressed to an AI. It was not counted."
            ));
        }
    }
    notes
}
