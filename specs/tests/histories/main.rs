//! Histories: from files through the command line, from specs, and from real threads.

#[path = "../support/binary.rs"]
mod binary;
mod cases;
mod evidence;
mod files;
mod independent;
mod initial;
mod library;
mod misreads;
mod published;
mod text_logs;
mod threads;
mod values;

use binary::{Ran, specs_reading};
use serde_json::Value as Json;

const ACCEPTED: i32 = 0;
const REJECTED: i32 = 1;
const REFUSED: i32 = 2;
const INCOMPLETE: i32 = 3;

impl Ran {
    #[track_caller]
    fn json(&self) -> Json {
        serde_json::from_str(&self.stdout).expect(&self.stderr)
    }
}

/// Runs `specs linearize` with these arguments on a history.
fn linearize(arguments: &str, history: impl AsRef<[u8]>) -> Ran {
    specs_reading(&format!("linearize {arguments} -"), history)
}
