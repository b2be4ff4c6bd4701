//! What the listing of the API can't say: the language, and what a user implements or infers.

#![allow(warnings, clippy::all)]

#[rustfmt::skip]
mod api;
mod language;
mod usage;
