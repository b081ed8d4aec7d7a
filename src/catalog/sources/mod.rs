//! Employers' boards: which are followed, how each is read, and what a read does to the catalog.
//!
//! Nothing here contacts the network until someone names a board.

mod adapters;
mod address;
mod check;
mod closing;
pub mod directory;
mod fetcher;
mod follow;
mod form;
mod hosts;
mod keep;
pub mod progress;
mod read;
pub mod rounds;
mod sieve;
mod sync;

pub use address::{BadAddress, recognise};
pub use check::{Checked, Finding, check};
pub use follow::{
    NewSource, Owner, Selection, Source, add, add_by_names, find, list, remove, select, starter,
};
pub use form::{known_questions, questions};
pub use keep::Keep;
pub use read::{Plan, Validators, read_board};
pub use sync::{handler, sync};
