//! The operator's prices.

use jobwire_protocol::CreditPurpose;
use jobwire_text::fingerprint;

use crate::context::App;

/// Of one collected posting, tailored resume, prep packet, analysis or interview.
pub fn price(app: &App, purpose: CreditPurpose) -> i64 {
    let settings = &app.settings;
    i64::from(match purpose {
        CreditPurpose::Collection => settings.price_collection,
        CreditPurpose::Tailoring => settings.price_tailoring,
        CreditPurpose::Prep => settings.price_prep,
        CreditPurpose::Analysis => settings.price_analysis,
        CreditPurpose::Interview => settings.price_interview,
    })
}

/// Changes whenever a price does, and is the same on every replica with the same prices.
pub fn pricing_version(app: &App) -> String {
    let prices: Vec<i64> = CreditPurpose::ALL.iter().map(|purpose| price(app, *purpose)).collect();
    format!("p{}", &fingerprint(&prices)[..11])
}
