use super::{App, Caller};
use crate::activity::{Change, Entry, RecordId};
use crate::error::{Error, Result};
use crate::store::Tx;

/// A request whose record is already written. Changing an account takes one, so no change can lack
/// its record.
#[derive(Clone)]
pub struct Call {
    pub app: App,
    pub caller: Caller,
    record: RecordId,
}

impl Call {
    /// Records `action`, runs it, and records how it ended.
    pub async fn record<T, F: Future<Output = Result<T>>>(
        app: &App,
        caller: &Caller,
        action: &str,
        target: Option<String>,
        run: impl FnOnce(Self) -> F,
    ) -> Result<T> {
        let entry = Entry {
            account_id: caller.account_id.clone(),
            at: app.now(),
            actor: caller.actor,
            actor_name: caller.name.clone(),
            connection_id: caller.connection_id.clone(),
            action: action.to_owned(),
            target,
        };
        let record = app.recorder.begin(entry).await?;
        let outcome =
            run(Self { app: app.clone(), caller: caller.clone(), record: record.clone() }).await;
        app.recorder.end(record, outcome.as_ref().err().map(Error::code)).await;
        outcome.map_err(|error| if caller.is_agent() { error } else { error.for_a_person() })
    }

    pub fn account_id(&self) -> &str {
        &self.caller.account_id
    }

    /// Begins a check-and-write on the caller's account.
    pub async fn begin(&self) -> Result<Tx> {
        self.app.db.begin_for(self.account_id()).await
    }

    /// Commits a change together with its record, unless a form sent it twice or from a stale page.
    pub async fn commit(&self, mut tx: Tx, change: Change) -> Result<()> {
        change.write(&mut tx, &self.record, self.caller.form.as_ref()).await?;
        tx.commit().await
    }
}
