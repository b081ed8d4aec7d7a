//! Sign-in codes, sent by mail. One has six digits, so its safety lies in how few guesses it gets.

use jobwire_protocol::ErrorCode;

use crate::clock::{DAY, HOUR, MINUTE, Millis};
use crate::context::App;
use crate::error::{Error, Result};
use crate::outbound::mail::Mail;
use crate::settings::Signup;
use crate::store::sql;
use crate::throttle::Limit;
use crate::users;

const LIFETIME: Millis = 10 * MINUTE;
const MOST_ATTEMPTS: i64 = 5;
const PURPOSE: &str = "sign-in code";
const BY_NETWORK: Limit = Limit { of: "sign-in codes from this network", most: 30, window: HOUR };
const BY_ADDRESS: Limit = Limit { of: "sign-in codes for this address", most: 5, window: HOUR };
const BY_ADDRESS_DAILY: Limit = Limit { of: "sign-in codes today", most: 15, window: DAY };
const GUESSES: Limit = Limit { of: "attempts from this network", most: 100, window: HOUR };

/// Replaces the address's last code. The answer never says whether the address has an account.
pub async fn send(app: &App, email: &str, network: &str) -> Result<()> {
    let email = users::normal_email(email)?;
    BY_NETWORK.spend(app, network).await?;
    BY_ADDRESS.spend(app, &email).await?;
    BY_ADDRESS_DAILY.spend(app, &email).await?;
    if app.settings.signup == Signup::Closed && users::find(app, &email).await?.is_none() {
        return Ok(());
    }
    let code = format!("{:06}", rand::random_range(0..1_000_000));
    sql!(
        "INSERT INTO sign_in_code VALUES ($1, $2, 0, $3)
         ON CONFLICT (email) DO UPDATE SET signature = $2, attempts = 0, expires_at = $3",
        &email,
        signature(app, &email, &code),
        app.now() + LIFETIME,
    )
    .execute(&app.db)
    .await?;
    let text = format!(
        "Your sign-in code is {code}\n\n\
         Enter it at {} within {} minutes, and give it to nobody.\n\
         If you did not ask for it, ignore this mail.\n",
        app.base_url,
        LIFETIME / MINUTE,
    );
    let subject = "Your Jobwire sign-in code".to_owned();
    app.send_mail(Mail { to: email, subject, text }).await.map(drop)
}

/// Uses the code up, and gives the id of the address's account.
pub async fn redeem(app: &App, email: &str, code: &str, network: &str) -> Result<String> {
    let email = users::normal_email(email)?;
    GUESSES.spend(app, network).await?;
    let digits: String = code.chars().filter(char::is_ascii_digit).collect();
    let mut tx = app.db.begin().await?;
    let attempt = "UPDATE sign_in_code SET attempts = attempts + 1 WHERE email = $1";
    sql!(attempt, &email).execute(&mut tx).await?;
    let used = sql!(
        "DELETE FROM sign_in_code
         WHERE email = $1 AND signature = $2 AND attempts <= $3 AND expires_at > $4",
        &email,
        signature(app, &email, &digits),
        MOST_ATTEMPTS,
        app.now(),
    )
    .execute(&mut tx)
    .await?;
    tx.commit().await?;
    if used == 0 {
        let message = "That code is wrong or has expired. Check it, or ask for a new one.";
        return Err(Error::new(ErrorCode::Unauthorized, message));
    }
    users::admit(app, &email).await
}

/// Keyed, as a plain hash of six digits hides nothing.
fn signature(app: &App, email: &str, code: &str) -> String {
    app.secret_key.sign(PURPOSE, &format!("{email} {code}"))
}
