//! How far the first read of the shared boards has come.

use jobwire_text::{counted, grouped};

use crate::clock::{HOUR, MINUTE, Millis};
use crate::context::App;
use crate::error::Result;
use crate::store::sql;

const LATELY: Millis = 10 * MINUTE;

#[derive(sqlx::FromRow)]
pub struct Progress {
    pub boards: i64,
    pub in_trouble: i64,
    pub waiting: i64,
    last_turn: Option<Millis>,
    read_lately: i64,
    first_of_those: Option<Millis>,
}

impl Progress {
    pub async fn load(app: &App) -> Result<Self> {
        let text = "SELECT count(*) AS boards,
                count(*) FILTER (WHERE failures > 0) AS in_trouble,
                count(*) FILTER (WHERE synced_at IS NULL) AS waiting,
                max(due_at) FILTER (WHERE synced_at IS NULL) AS last_turn,
                count(*) FILTER (WHERE first_read_at > $1) AS read_lately,
                min(first_read_at) FILTER (WHERE first_read_at > $1) AS first_of_those
            FROM source WHERE account_id IS NULL";
        sql!(text, app.now() - LATELY).one(&app.db).await
    }

    /// `None` once every board has been read.
    pub fn in_words(&self, now: Millis) -> Option<String> {
        let by_pace = self.last_turn? - now;
        let by_rate =
            self.first_of_those.map(|first| (now - first) * self.waiting / self.read_lately);
        let left = match by_rate.map(|by_rate| by_rate.max(by_pace)) {
            None => String::new(),
            Some(span) if span < 2 * HOUR => {
                format!("; about {} left", counted(span / MINUTE + 1, "minute"))
            }
            Some(span) => format!("; about {} left", counted(span / HOUR, "hour")),
        };
        Some(format!(
            "{} of {} boards read{left}",
            grouped(self.boards - self.waiting),
            grouped(self.boards)
        ))
    }
}
