//! MCP on standard input and output: one message a line, and nothing else on the output.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use serde_json::Value;
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::sync::mpsc;
use tokio::task::{AbortHandle, JoinSet};

use super::envelope::Envelope;
use super::rpc::{self, Answer, Fault};
use super::version::Version;
use super::{Connection, MAX_MESSAGE_BYTES};

const MOST_AT_ONCE: usize = 32;

/// Serves until the input ends and every request has its answer.
pub async fn serve(connection: Connection) -> io::Result<()> {
    let (sender, mut messages) = mpsc::channel(1);
    let reading = tokio::spawn(async move {
        let mut input = BufReader::new(tokio::io::stdin());
        while let Some(message) = read_message(&mut input).await? {
            _ = sender.send(message).await;
        }
        Ok(())
    });
    let mut session = Session {
        connection: Arc::new(connection),
        version: Version::UNSTATED,
        running: JoinSet::new(),
        by_id: HashMap::new(),
    };
    loop {
        tokio::select! {
            Some(message) = messages.recv(), if session.running.len() < MOST_AT_ONCE => {
                match message {
                    Ok(message) => session.start(message),
                    Err(fault) => write(fault.into()).await?,
                }
            }
            Some(answer) = session.running.join_next() => {
                write(answer.unwrap_or(Answer::Nothing)).await?;
            }
            else => return reading.await?,
        }
    }
}

struct Session {
    connection: Arc<Connection>,
    version: Version,
    running: JoinSet<Answer>,
    by_id: HashMap<String, AbortHandle>,
}

impl Session {
    fn start(&mut self, message: Value) {
        let params = &message["params"];
        match message["method"].as_str() {
            Some("initialize") => self.version = Version::negotiate(params["protocolVersion"].as_str()),
            // This drops the answer. The call itself runs on, so that it is never half done.
            Some("notifications/cancelled") => {
                self.by_id.remove(&params["requestId"].to_string()).inspect(|task| task.abort());
            }
            _ => {}
        }
        let id = message.get("id").map(Value::to_string);
        let (connection, envelope) = (self.connection.clone(), Envelope::Stdio(self.version));
        let task = self.running.spawn(async move { connection.answer(message, envelope).await });
        self.by_id.retain(|_, task| !task.is_finished());
        self.by_id.extend(id.map(|id| (id, task)));
    }
}

/// None at the end of the input. An overlong line is read to its end and refused.
async fn read_message(
    input: &mut (impl AsyncBufRead + Unpin),
) -> io::Result<Option<Result<Value, Fault>>> {
    let mut is_overlong = false;
    loop {
        let mut line = Vec::new();
        let length = input.take(MAX_MESSAGE_BYTES as u64).read_until(b'\n', &mut line).await?;
        match length {
            MAX_MESSAGE_BYTES if !line.ends_with(b"\n") => is_overlong = true,
            _ if is_overlong => return Ok(Some(Err(rpc::too_large()))),
            0 => return Ok(None),
            _ if line.trim_ascii().is_empty() => {}
            _ => return Ok(Some(rpc::parse(&line))),
        }
    }
}

async fn write(answer: Answer) -> io::Result<()> {
    if matches!(answer, Answer::Nothing) {
        return Ok(());
    }
    let mut line = serde_json::to_vec(&answer)?;
    line.push(b'\n');
    let mut output = tokio::io::stdout();
    output.write_all(&line).await?;
    output.flush().await
}
