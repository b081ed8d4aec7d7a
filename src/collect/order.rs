//! What an agent asks for: checked, priced and accepted.

use const_format::formatcp;
use jobwire_protocol::tool::{COLLECT_ESTIMATE, COLLECT_SEARCH_JOBS};
use jobwire_protocol::{
    ActivityKind, CollectEstimateOutput, CreditPurpose, ErrorCode, TaskBoard, TaskInput, TaskOrder,
    TaskStatus,
};
use jobwire_text::{clip, counted};

use super::commands::Effect;
use super::key::fresh_key;
use super::matching::Matcher;
use super::{boards, tasks};
use crate::activity::Change;
use crate::context::{App, Call};
use crate::credits::{self, Cost, budget};
use crate::crypto;
use crate::error::{Error, Result};
use crate::store::{Bind, Json, Query, Tx, sql};

pub const PRODUCT: &str = "job-search";

pub struct Order {
    input: TaskInput,
    sources: Vec<TaskBoard>,
    unit_price: i64,
}

pub fn require_prices(app: &App, expected_version: &str) -> Result<()> {
    if expected_version == credits::pricing_version(app) {
        return Ok(());
    }
    let message = formatcp!(
        "The prices are not those of `expectedPricingVersion`. Nothing was reserved. Review \
                   a fresh {COLLECT_ESTIMATE}, and use its pricingVersion and commandKey."
    );
    Err(Error::new(ErrorCode::PriceChanged, message).with_field("expectedPricingVersion"))
}

impl Order {
    /// Nothing is fetched.
    pub async fn check(call: &Call, TaskOrder { product_id, input }: TaskOrder) -> Result<Self> {
        if product_id != PRODUCT {
            let message =
                format!("There is no product \"{}\". Use {PRODUCT}.", clip(&product_id, 40));
            return Err(Error::new(ErrorCode::UnknownProduct, message).with_field("productId"));
        }
        Matcher::new(&input)?;
        let sources = boards::resolve(&call.app, call.account_id(), &input.boards).await?;
        Ok(Self {
            input,
            sources,
            unit_price: credits::price(&call.app, CreditPurpose::Collection),
        })
    }

    /// Stored postings are free, so only a board can cost anything.
    fn reservation(&self) -> i64 {
        let reads_a_board = self.sources.iter().any(|source| source.url.is_some());
        if reads_a_board { self.input.max_results * self.unit_price } else { 0 }
    }

    pub async fn estimate(self, call: &Call) -> Result<CollectEstimateOutput> {
        let (app, reservation) = (&call.app, self.reservation());
        let available_credits = credits::balance(app, call.account_id()).await?.available;
        let budget = budget::of_caller(app, &app.db, &call.caller).await?;
        let refusal = credits::check(app, reservation, available_credits, budget.as_ref()).err();
        let go_on = formatcp!(
            "To start, call {COLLECT_SEARCH_JOBS} with the same productId and input, this \
                     commandKey, and this pricingVersion as expectedPricingVersion."
        );
        let caveat = match self.sources.iter().any(|source| source.url.is_none()) {
            true => {
                " A source without a url has no known board, and gives only its stored postings. \
                     For fresh ones, name it by the URL of its careers page."
            }
            false => "",
        };
        Ok(CollectEstimateOutput {
            pricing_version: credits::pricing_version(app),
            command_key: fresh_key(app),
            credits_per_result: self.unit_price,
            reservation,
            available_credits,
            affordable: refusal.is_none(),
            sources: self.sources,
            hint: refusal.map_or_else(|| format!("{go_on}{caveat}"), |refusal| refusal.to_string()),
        })
    }
}

impl Effect for Order {
    async fn apply(self, call: &Call, tx: &mut Tx) -> Result<(String, Option<Change>)> {
        let (app, account_id) = (&call.app, call.account_id());
        if tasks::count_active(&mut *tx, account_id).await? >= tasks::MOST_ACTIVE {
            let message = format!(
                "{} tasks are already under way. Wait for one or cancel it, then estimate again.",
                tasks::MOST_ACTIVE,
            );
            return Err(Error::new(ErrorCode::TooManyTasks, message));
        }
        let (id, credits) = (crypto::new_id(), self.reservation());
        let cost = Cost { account_id, purpose: CreditPurpose::Collection, reference: &id, credits };
        credits::reserve(app, tx, &call.caller, cost).await?;
        sql!(
            "INSERT INTO task (id, account_id, status, input, pricing_version, unit_price, reserved,
                 created_at, updated_at) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $8)",
            &id,
            account_id,
            TaskStatus::Queued,
            Json(&self.input),
            credits::pricing_version(app),
            self.unit_price,
            credits,
            app.now(),
        )
        .execute(&mut *tx)
        .await?;
        let boards = counted(self.sources.len(), "source");
        let mut insert = Query::default();
        let rows = insert.rows(self.sources.into_iter().zip(0_i64..).map(|(source, number)| {
            let TaskBoard { url, company } = source;
            [(&id).into_param(), number.into_param(), url.into_param(), company.into_param()]
        }));
        let text =
            format!("INSERT INTO task_source (task_id, number, address, company) VALUES {rows}");
        insert.with_text(text).execute(&mut *tx).await?;
        tasks::forget_old(app, tx, account_id).await?;
        tasks::start_next(app, tx, account_id).await?;
        let summary =
            format!("Began collecting from {boards}, for {} at most", counted(credits, "credit"));
        Ok((id, Some(Change::new(ActivityKind::Task, summary))))
    }
}
