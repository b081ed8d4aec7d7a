//! How well a resume meets a posting.

pub mod skills;
mod table;
mod words;
