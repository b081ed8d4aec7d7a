//! Employers' mail: its formats, what a message says, and which application it belongs to.
//!
//! [`mbox`] cuts a file into messages, [`Message::parse`] reads one, [`read`] finds the change that
//! it tells of, and [`Applications::tie`] finds its application. [`calendar`] writes the way out.
//! A message is only ever matched against words: nothing in it is followed or fetched.
//!
//! It touches no database, network or clock.

pub mod calendar;
mod cues;
mod invitation;
mod kind;
#[cfg(test)]
mod labels;
pub mod mbox;
mod message;
mod naming;
mod reading;
#[cfg(test)]
mod tests;
mod tying;

pub use self::message::{LARGEST_MESSAGE, Message, Parts, Unreadable};
pub use self::reading::{Reading, read};
pub use self::tying::{Application, Applications, Tie};
