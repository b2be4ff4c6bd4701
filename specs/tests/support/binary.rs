//! Running the `specs` binary.

use std::io::Write;
use std::process::{Child, Command, Stdio};

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_specs"));
    command
        .env_remove("CLICOLOR_FORCE")
        .args(arguments.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

pub fn start(arguments: &str) -> Child {
    command(arguments).spawn().unwrap()
}

pub fn finish(child: Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran {
        status: output.status.code().unwrap(),
        stdout,
        stderr,
    }
}

pub fn specs_reading(arguments: &str, input: impl AsRef<[u8]>) -> Ran {
    let mut child = start(arguments);
    // It doesn't read if its arguments are wrong.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    finish(child)
}

/// Sends a signal, such as `INT`.
#[cfg(unix)]
#[allow(dead_code, reason = "not every test target sends signals")]
pub fn signal(child: &Child, name: &str) {
    let script = format!("kill -{name} {}", child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &script])
            .status()
            .unwrap()
            .success()
    );
}
