//! Who may call: accounts, and the credentials that stand for them.

pub mod accounts;
pub mod keys;
