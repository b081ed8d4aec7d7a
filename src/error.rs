//! The one error of a call: a stable code and a next step for the caller, the cause for the log.

use std::fmt;

use jobwire_protocol::{BadArguments, ErrorCode, Failure};

use crate::clock::{Millis, SECOND};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub struct Error {
    failure: Box<Failure>,
    cause: Option<anyhow::Error>,
    /// The message for a person, where an agent's will not do.
    plain: Option<Box<str>>,
}

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        let failure = Failure {
            code,
            message: message.into(),
            field: None,
            retry_after_seconds: None,
            allowance: None,
        };
        failure.into()
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidArguments, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::NotFound, message)
    }

    pub fn forbidden(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Forbidden, message)
    }

    /// A fault that only the operator can mend. The caller is told nothing of its cause.
    pub fn internal(cause: impl Into<anyhow::Error>) -> Self {
        let message = "The server could not finish this. Try again; its log has the cause.";
        Self { cause: Some(cause.into()), ..Self::new(ErrorCode::Internal, message) }
    }

    /// The database is away or full, which may pass by itself.
    pub fn unavailable(cause: impl Into<anyhow::Error>) -> Self {
        let message = "The server cannot use its database just now. Try again shortly.";
        Self::internal(cause)
            .with(|failure| failure.message = message.into())
            .retry_after(5 * SECOND)
    }

    pub fn with(mut self, add_detail: impl FnOnce(&mut Failure)) -> Self {
        add_detail(&mut self.failure);
        self
    }

    /// Adds a next step that only an agent can take, such as calling a tool.
    pub fn advising_agents(mut self, advice: &str) -> Self {
        self.plain.get_or_insert_with(|| self.failure.message.as_str().into());
        self.with(|failure| failure.message = format!("{} {advice}", failure.message))
    }

    /// What a person is told in place of the whole message.
    pub fn in_plain_words(self, message: impl Into<String>) -> Self {
        Self { plain: Some(message.into().into()), ..self }
    }

    pub fn for_a_person(mut self) -> Self {
        if let Some(plain) = self.plain.take() {
            self.failure.message = plain.into();
        }
        self
    }

    pub fn with_field(self, field: &str) -> Self {
        self.with(|failure| failure.field = Some(field.to_owned()))
    }

    pub fn retry_after(self, wait: Millis) -> Self {
        let seconds = ((wait + SECOND - 1) / SECOND).max(1);
        self.with(|failure| failure.retry_after_seconds = Some(seconds))
    }

    pub fn code(&self) -> ErrorCode {
        self.failure.code
    }

    /// What the caller is told. Doors call this once, so the hidden cause is logged here.
    pub fn into_failure(self) -> Failure {
        if let Some(cause) = self.cause {
            tracing::error!("a call failed: {cause:#}");
        }
        *self.failure
    }
}

/// For the operator's eyes: a log line or a command's last word.
impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Some(cause) => cause.fmt(f),
            None => f.write_str(&self.failure.message),
        }
    }
}

impl std::error::Error for Error {}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self { failure: Box::new(failure), cause: None, plain: None }
    }
}

impl From<BadArguments> for Error {
    fn from(BadArguments { field, exact, plain }: BadArguments) -> Self {
        let field = (!field.is_empty()).then_some(field);
        Self::invalid(exact).in_plain_words(plain).with(|failure| failure.field = field)
    }
}

impl From<sqlx::Error> for Error {
    fn from(cause: sqlx::Error) -> Self {
        if is_outage(&cause) { Self::unavailable(cause) } else { Self::internal(cause) }
    }
}

/// SQLite's full disk; PostgreSQL's full disk, too many connections, shutdown, crash and start-up.
const OUTAGE_CODES: [&str; 6] = ["13", "53100", "53300", "57P01", "57P02", "57P03"];

fn is_outage(error: &sqlx::Error) -> bool {
    match error {
        sqlx::Error::PoolTimedOut | sqlx::Error::Io(_) => true,
        sqlx::Error::Database(error) => {
            error.code().is_some_and(|code| OUTAGE_CODES.contains(&&*code))
        }
        _ => false,
    }
}

macro_rules! internal_from {
    ($($source:ty),*) => {$(
        impl From<$source> for Error {
            fn from(cause: $source) -> Self {
                Self::internal(cause)
            }
        }
    )*};
}

internal_from!(serde_json::Error, std::io::Error, tokio::task::JoinError);
