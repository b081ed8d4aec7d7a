//! A query or a form, read by the rules of RFC 6749.

use url::form_urlencoded;

use super::Refusal;

pub struct Parameters(Vec<(String, String)>);

impl Parameters {
    /// A parameter without a value counts as absent.
    pub fn parse(encoded: &[u8]) -> Self {
        let pairs = form_urlencoded::parse(encoded).into_owned();
        Self(pairs.filter(|(_, value)| !value.is_empty()).collect())
    }

    pub fn all(&self, name: &'static str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(given, _)| given == name).map(|(_, value)| value.as_str())
    }

    pub fn optional(&self, name: &'static str) -> Result<Option<&str>, Refusal> {
        let mut values = self.all(name);
        match (values.next(), values.next()) {
            (value, None) => Ok(value),
            _ => Err(Refusal::new("invalid_request", format!("`{name}` is given twice."))),
        }
    }

    pub fn required(&self, name: &'static str) -> Result<&str, Refusal> {
        let missing = || Refusal::new("invalid_request", format!("`{name}` is missing."));
        self.optional(name)?.ok_or_else(missing)
    }
}
