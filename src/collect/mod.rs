//! The `collect` toolset: estimate → create → poll, for live reads of employers' boards.
//!
//! A command's receipt, its task and its credits change in one transaction under the account's
//! lock, so a reply can be lost at any moment and nothing is done or charged twice.

mod boards;
mod commands;
mod delivery;
mod key;
mod matching;
mod order;
mod receipts;
mod run;
mod tasks;
pub mod view;

use jobwire_protocol::*;

use self::commands::Command;
use self::key::Key;
pub use self::key::fresh_key;
use self::order::Order;
pub use self::run::handler;
pub use self::tasks::RETENTION;
use crate::context::Call;
use crate::credits::{self, budget};
use crate::error::Result;
use crate::handlers::CollectToolset;

impl CollectToolset for Call {
    async fn collect_get_usage(&self) -> Result<CollectGetUsageOutput> {
        let (app, account_id) = (&self.app, self.account_id());
        Ok(CollectGetUsageOutput {
            balance: credits::balance(app, account_id).await?,
            budget: budget::of_caller(app, &app.db, &self.caller).await?,
            pricing_version: credits::pricing_version(app),
            credits_per_result: credits::price(app, CreditPurpose::Collection),
            charged_this_month: credits::charged_this_month(app, account_id).await?,
            active_tasks: tasks::count_active(&app.db, account_id).await?,
            max_active_tasks: tasks::MOST_ACTIVE,
        })
    }

    async fn collect_estimate(&self, input: TaskOrder) -> Result<CollectEstimateOutput> {
        Order::check(self, input).await?.estimate(self).await
    }

    async fn collect_search_jobs(&self, input: CollectSearchJobsInput) -> Result<CommandReply> {
        let CollectSearchJobsInput { base: order, expected_pricing_version, command_key } = input;
        let asked = (&order, &expected_pricing_version);
        let command = Command::new(self, CommandKind::TasksCreate, &command_key, &asked)?;
        let checking = async {
            order::require_prices(&self.app, &expected_pricing_version)?;
            Order::check(self, order).await
        };
        command.perform(checking).await
    }

    async fn collect_get_task(&self, input: CollectGetTaskInput) -> Result<TaskReport> {
        let CollectGetTaskInput { task_id, limit, cursor } = input;
        view::report(&self.app, self.account_id(), &task_id, cursor.as_deref(), limit).await
    }

    async fn collect_list_tasks(
        &self,
        input: CollectListTasksInput,
    ) -> Result<CollectListTasksOutput> {
        view::list(&self.app.db, self.account_id(), input).await
    }

    async fn collect_cancel_task(&self, input: CollectCancelTaskInput) -> Result<CommandReply> {
        let CollectCancelTaskInput { task_id, command_key } = input;
        let command = Command::new(self, CommandKind::TasksCancel, &command_key, &task_id)?;
        command.perform(async { Ok(tasks::Cancellation { task_id }) }).await
    }

    async fn collect_get_command(&self, input: CommandRef) -> Result<CommandReceipt> {
        let key = Key::read(input.kind, &input.key, self.app.now(), "key")?;
        receipts::look_up(self, &key).await
    }

    async fn collect_seal_command(&self, input: CommandRef) -> Result<CommandReceipt> {
        let key = Key::read(input.kind, &input.key, self.app.now(), "key")?;
        receipts::seal(self, &key).await
    }
}
