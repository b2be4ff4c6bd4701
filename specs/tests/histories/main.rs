//! Histories: from files through the command line, from specs, and from real threads.

#[path = "../support/binary.rs"]
mod binary;
mod cases;
mod evidence;
mod files;
mod independent;
mod initial;
mod large;
mod library;
mod misreads;
mod published;
mod text_logs;
mod threads;
mod transactions;
mod values;
mod workloads;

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

/// EDN from records such as `0 ok read [1 2]`, with a semicolon between each two.
fn edn(records: &str) -> String {
    let record = |text: &str| {
        let [process, kind, f, value] = text.trim().splitn(4, ' ').collect::<Vec<_>>()[..] else {
            panic!("not a record: {text}");
        };
        format!("{{:process {process}, :type :{kind}, :f :{f}, :value {value}}}\n")
    };
    records.split(';').map(record).collect()
}

/// What a generator in `../shared/tools` prints, given these arguments.
fn generated(command: &str) -> Vec<u8> {
    let mut words = command.split_whitespace();
    let tool = published::shared("tools").join(words.next().unwrap());
    let output = std::process::Command::new(tool)
        .args(words)
        .output()
        .unwrap();
    assert!(output.status.success(), "{command}");
    output.stdout
}
