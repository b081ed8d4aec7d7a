//! An account as a whole, across all subjects: the move at sign-in, export and erasure. All three
//! follow the one list in [`tables`].

mod erase;
mod export;
mod merge;
pub mod sweep;
mod tables;
pub mod traces;

pub use erase::erase;
pub use export::export;
pub use merge::sign_in;
