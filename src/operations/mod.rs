//! Looking after an installation as a whole.

pub mod backup;
pub mod doctor;
