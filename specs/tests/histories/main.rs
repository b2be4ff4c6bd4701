//! Histories: from files through the command line, from specs, and from real threads.

mod files;
mod library;
mod published;
mod threads;

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value as Json;

struct Ran {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Ran {
    #[track_caller]
    fn json(&self) -> Json {
        serde_json::from_str(&self.stdout).expect(&self.stderr)
    }
}

/// Runs `specs linearize` with these arguments on a history.
fn linearize(arguments: &str, history: impl AsRef<[u8]>) -> Ran {
    let mut child = Command::new(env!("CARGO_BIN_EXE_specs"))
        .arg("linearize")
        .args(arguments.split(' '))
        .arg("-")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // It doesn't read if its arguments are wrong.
    let _ = child.stdin.take().unwrap().write_all(history.as_ref());
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran {
        status: output.status.code().unwrap(),
        stdout,
        stderr,
    }
}
