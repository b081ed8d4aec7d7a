//! Plain-text mail, over SMTP or, where none is set, into an outbox that the operator reads.

use std::time::Duration;

use anyhow::Context;
use lettre::message::Mailbox;
use lettre::message::header::ContentType;
use lettre::{AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor};

use crate::clock::{DAY, Millis};
use crate::error::{Error, Result};
use crate::settings::Settings;
use crate::store::{Db, sql};
use crate::{crypto, text};

const TIMEOUT: Duration = Duration::from_secs(20);
const KEPT_IN_OUTBOX: Millis = 14 * DAY;
const MOST_SHOWN: i64 = 100;

pub struct Mail {
    pub to: String,
    pub subject: String,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    Sent,
    Outbox,
}

#[derive(sqlx::FromRow)]
pub struct Unsent {
    pub recipient: String,
    pub subject: String,
    pub text: String,
    pub written_at: Millis,
}

pub async fn send(settings: &Settings, db: &Db, now: Millis, mail: Mail) -> Result<Delivery> {
    let to = mail.to.parse().map_err(|_| Error::invalid("That is not an email address."))?;
    // A subject may quote a user, and must stay one header.
    let subject = text::squeeze(&mail.subject);
    let Some(Relay { transport, from }) = Relay::of(settings).map_err(Error::internal)? else {
        let text = "INSERT INTO outbox VALUES ($1, $2, $3, $4, $5, $6)";
        sql!(text, crypto::new_id(), mail.to, subject, mail.text, now, now + KEPT_IN_OUTBOX)
            .execute(db)
            .await?;
        return Ok(Delivery::Outbox);
    };
    let id = format!("<{}@{}>", crypto::new_id(), from.email.domain());
    let message = Message::builder().message_id(Some(id)).from(from).to(Mailbox::new(None, to));
    let message = message.subject(subject).header(ContentType::TEXT_PLAIN).body(mail.text);
    let sending = async {
        tokio::time::timeout(TIMEOUT, transport.send(message?)).await??;
        anyhow::Ok(Delivery::Sent)
    };
    sending.await.map_err(|cause| {
        Error::internal(cause.context("the SMTP server took no mail")).with(|failure| {
            failure.message = "The mail could not be sent. Check the address and try again.".into();
        })
    })
}

/// Newest first. It holds sign-in codes, so it is for the operator alone.
pub async fn outbox(db: &Db) -> Result<Vec<Unsent>> {
    sql!("SELECT * FROM outbox ORDER BY id DESC LIMIT $1", MOST_SHOWN).all(db).await
}

/// The operator's SMTP server.
pub struct Relay {
    transport: AsyncSmtpTransport<Tokio1Executor>,
    from: Mailbox,
}

impl Relay {
    /// Connects to nothing, so it also serves to check the settings.
    pub fn of(settings: &Settings) -> anyhow::Result<Option<Self>> {
        let Some(url) = &settings.smtp_url else { return Ok(None) };
        // The library's own error may quote the password.
        let transport = AsyncSmtpTransport::<Tokio1Executor>::from_url(url)
            .ok()
            .context("JOBWIRE_SMTP_URL must look like smtps://user:password@mail.example.com")?;
        let from = settings.mail_from.as_deref().and_then(|from| from.parse().ok());
        let from =
            from.context("JOBWIRE_MAIL_FROM must be an address, such as jobs@example.com")?;
        Ok(Some(Self { transport: transport.build(), from }))
    }
}
