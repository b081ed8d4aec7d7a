//! The tasks extension (SEP-2663). Its tasks are the collection tasks, and each of its methods is
//! one of their tools, so it has their scopes, records and owner checks.

use jobwire_protocol::{Operation, OperationId, OperationKind, TaskReport, TaskStatus};
use jobwire_text::counted;
use serde_json::{Value, json};

use super::Connection;
use super::envelope::CAPABILITIES_KEY;
use super::methods::tool_reply;
use super::rpc::{Fault, Reply};
use super::version::Version;
use crate::call::Admitted;
use crate::clock::{Millis, SECOND};
use crate::collect;
use crate::error::Error;

pub const EXTENSION: &str = "io.modelcontextprotocol/tasks";
const UNDECLARED_EXTENSION: i64 = -32021;
const POLL_INTERVAL: Millis = SECOND;

/// Whether this endpoint has tasks at all.
pub fn are_served(connection: &Connection) -> bool {
    tool(connection, OperationId::CollectGetTask).is_some()
}

/// Whether this call is answered with a task, in place of its result.
pub fn is_wanted(tool: &Operation, version: Version, params: &Value) -> bool {
    tool.id == OperationId::CollectSearchJobs && version.is_modern() && is_declared(params)
}

pub fn created(output: &Value) -> Result<Reply, Fault> {
    Ok(describe(&report_in(output)?).with("resultType", "task"))
}

/// Answers `tasks/get`, `tasks/update` or `tasks/cancel`.
pub async fn serve(
    connection: &Connection,
    admitted: Admitted,
    method: &str,
    params: Value,
) -> Result<Reply, Fault> {
    if !is_declared(&params) {
        let message = format!("Declare the {EXTENSION} extension.");
        let refusal = Error::invalid(&message);
        _ = admitted.record("tasks", None, |_| async { Err::<(), _>(refusal) }).await;
        return Err(Fault {
            data: json!({ "requiredCapabilities": { "extensions": { EXTENSION: {} } } }),
            ..Fault::bad_request(UNDECLARED_EXTENSION, message)
        });
    }
    let mut arguments = json!({ "taskId": params["taskId"] });
    let mut id = OperationId::CollectGetTask;
    if method == "tasks/cancel" {
        id = OperationId::CollectCancelTask;
        arguments["commandKey"] = collect::fresh_key(&connection.app).into();
    }
    let tool = tool(connection, id).ok_or_else(|| Error::not_found("There are no tasks here."))?;
    let output = admitted.run(tool, arguments).await?;
    // No task ever asks for input, so an update has nothing to answer.
    if method != "tasks/get" {
        return Ok(Reply::default());
    }
    let report = report_in(&output)?;
    Ok(match status(&report) {
        "completed" => {
            describe(&report).with("result", tool_reply(output).with("resultType", "complete"))
        }
        _ => describe(&report),
    })
}

fn is_declared(params: &Value) -> bool {
    params["_meta"][CAPABILITIES_KEY]["extensions"][EXTENSION].is_object()
}

fn tool(connection: &Connection, id: OperationId) -> Option<&'static Operation> {
    connection.served(OperationKind::Tool).find(|tool| tool.id == id)
}

fn report_in(output: &Value) -> Result<TaskReport, Error> {
    Ok(serde::Deserialize::deserialize(output)?)
}

/// The extension keeps `failed` for faults of the protocol. Unreadable boards are a result.
fn status(report: &TaskReport) -> &'static str {
    match report.task.status {
        TaskStatus::Queued | TaskStatus::Running => "working",
        TaskStatus::Succeeded | TaskStatus::Partial | TaskStatus::Failed => "completed",
        TaskStatus::Cancelled => "cancelled",
    }
}

fn describe(report: &TaskReport) -> Reply {
    let task = &report.task;
    let (sources, results) =
        (counted(task.source_count, "source"), counted(task.result_count, "result"));
    Reply::of("taskId", &task.task_id)
        .with("status", status(report))
        .with("statusMessage", format!("{} of {sources} read, {results}", task.sources_done))
        .with("createdAt", &task.created_at)
        .with("lastUpdatedAt", &task.updated_at)
        .with("ttlMs", collect::RETENTION)
        .with("pollIntervalMs", POLL_INTERVAL)
}
