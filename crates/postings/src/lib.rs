//! Turns what job boards publish into postings, and reads the facts that a posting states.
//!
//! It touches no database, network or clock. The only files that it opens are those it is asked to
//! read.

pub mod formats;
pub mod outline;
pub mod posting;
pub mod reading;
