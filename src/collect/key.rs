//! Command keys: `<unix milliseconds>-<uuid>`. A key carries its own age, so once it is too old to
//! be accepted its receipt can be forgotten, and the command still never runs twice.

use const_format::formatcp;
use jobwire_protocol::tool::COLLECT_ESTIMATE;
use jobwire_protocol::{CommandKind, ErrorCode};
use uuid::Uuid;
use uuid::fmt::Hyphenated;

use crate::clock::{DAY, MINUTE, Millis};
use crate::context::App;
use crate::error::{Error, Result};

const WINDOW: Millis = 15 * MINUTE;
/// How far two clocks may disagree.
const SKEW: Millis = 5 * MINUTE;
const RETENTION: Millis = 30 * DAY;

pub struct Key {
    pub kind: CommandKind,
    /// In its one canonical spelling.
    pub text: String,
    made_at: Millis,
}

pub fn fresh_key(app: &App) -> String {
    format!("{}-{}", app.now(), Uuid::new_v4())
}

impl Key {
    /// `field` is the argument that `given` came in.
    pub fn read(kind: CommandKind, given: &str, now: Millis, field: &str) -> Result<Self> {
        let refuse = |code, message| Err(Error::new(code, message).with_field(field));
        let parts = given.trim().split_once('-').and_then(|(moment, id)| {
            Some((moment.parse::<Millis>().ok()?, id.parse::<Hyphenated>().ok()?))
        });
        match parts {
            None => refuse(
                ErrorCode::InvalidCommandKey,
                formatcp!(
                    "A command key is <unix milliseconds>-<uuid>. Pass the whole commandKey that \
                 {COLLECT_ESTIMATE} gave."
                ),
            ),
            Some((made_at, _)) if made_at > now + SKEW => refuse(
                ErrorCode::CommandKeyInFuture,
                formatcp!(
                    "This key is dated over 5 minutes ahead of the server's clock. Take one from \
                 {COLLECT_ESTIMATE}."
                ),
            ),
            Some((made_at, id)) => Ok(Self { kind, text: format!("{made_at}-{id}"), made_at }),
        }
    }

    pub fn is_acceptable(&self, now: Millis) -> bool {
        now <= self.made_at + WINDOW
    }

    /// Whether even a replica whose clock is behind would refuse it.
    pub fn is_dead_everywhere(&self, now: Millis) -> bool {
        !self.is_acceptable(now - SKEW)
    }

    pub fn receipt_expires_at(&self) -> Millis {
        self.made_at + WINDOW + RETENTION
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ID: &str = "0b7e3f52-6c1d-4e0a-9f57-2d8a41c6b9e3";

    fn read(given: &str, now: Millis) -> Result<Key, ErrorCode> {
        Key::read(CommandKind::TasksCreate, given, now, "key").map_err(|error| error.code())
    }

    #[test]
    fn every_spelling_of_a_key_is_the_same_key() {
        let key = read(&format!(" 01000-{}\n", ID.to_uppercase()), 1000).unwrap();
        assert_eq!(key.text, format!("1000-{ID}"));
    }

    #[test]
    fn a_key_lasts_from_5_minutes_before_its_date_to_15_after() {
        let key = format!("{DAY}-{ID}");
        assert_eq!(read(&key, DAY - 5 * MINUTE - 1).err(), Some(ErrorCode::CommandKeyInFuture));
        let key = read(&key, DAY - 5 * MINUTE).unwrap();
        assert!(key.is_acceptable(DAY + 15 * MINUTE) && !key.is_acceptable(DAY + 15 * MINUTE + 1));
    }
}
