//! A posting as its source gave it, before anything is read out of it.

use jiff::Timestamp;
use jobwire_protocol::{FormQuestion, JobType};
use serde::{Deserialize, Serialize};

/// Stored whole, so that it can be read again when the rules change.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Posting {
    /// The space in which `external_id` is unique, such as `greenhouse:acme`. A saved reply and a
    /// live read of the same board give the same value.
    pub origin: String,
    pub external_id: String,
    pub company: String,
    pub title: String,
    /// Several places are joined with `; `.
    pub location: String,
    pub url: String,
    pub apply_url: Option<String>,
    pub posted_at: Option<Timestamp>,
    /// Plain text or Markdown, never HTML. Empty when the source lists no text.
    pub description: String,
    pub department: Option<String>,
    pub team: Option<String>,
    pub stated: Stated,
    pub questions: Vec<FormQuestion>,
    /// The source itself says that it takes no more applications.
    pub closed: bool,
}

/// A board's structured fields. Each one beats a guess from the text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stated {
    /// Codes or names, as the board spells them.
    pub countries: Vec<String>,
    pub remote: Option<bool>,
    /// Where a remote hire may live: codes or names.
    pub remote_countries: Vec<String>,
    pub job_type: Option<JobType>,
    pub years: Option<i64>,
    pub pay: Option<StatedPay>,
    /// A sentence that stands for the source's own sponsorship or eligibility field.
    pub eligibility: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StatedPay {
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub currency: Option<String>,
    pub period: Option<PayPeriod>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PayPeriod {
    Hour,
    Day,
    Week,
    Month,
    Year,
}
