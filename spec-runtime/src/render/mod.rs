//! Reports as text. Nothing here decides a verdict.

mod story;
