//! Looking after an installation as a whole.

mod access;
pub mod backup;
pub mod doctor;
