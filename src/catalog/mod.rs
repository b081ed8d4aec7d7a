//! The postings: how they come in, what is read from them, and how they are found.
//!
//! A posting is shared, or private to the account that brought it. A private posting never alters
//! a shared one, and no other account can find it.

pub mod compaction;
mod duplicates;
mod entry;
pub mod gists;
pub mod import;
mod index;
mod list_ids;
pub mod owners;
mod packed;
pub mod private;
pub mod reread;
pub mod retention;
mod revision;
mod save;
pub mod search;
pub mod sources;
pub mod sponsors;
mod view;

pub use entry::{company_slug, employer_key};
pub use owners::JobIds;
pub use packed::Packed;
pub use save::{CHANGED, save};
pub use view::{FullJob, JobRow, UNLISTED_IN, find, is_stale, preview};
