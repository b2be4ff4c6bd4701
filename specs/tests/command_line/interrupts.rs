//! Ctrl-C during `validate` and `linearize`.

use std::fs::OpenOptions;
use std::io::Write;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use crate::Folder;
use crate::binary::{finish, signal, start};

/// The input is a named pipe, so the command is known to be under way when the signal comes.
fn assert_is_interrupted(command: &str, input: &str) {
    let folder = Folder::new();
    let pipe = folder.path("input.ndjson");
    assert!(
        Command::new("mkfifo")
            .arg(&pipe)
            .status()
            .unwrap()
            .success()
    );
    let child = start(&format!("{command} {pipe} --json"));
    let mut writer = OpenOptions::new().write(true).open(pipe).unwrap();
    signal(&child, "INT");
    sleep(Duration::from_millis(100));
    writer.write_all(input.as_bytes()).unwrap();
    drop(writer);
    finish(child).assert_json(3, json!({"verdict": "incomplete", "limit": "interrupted"}));
}

#[test]
fn ctrl_c_makes_a_validation_incomplete() {
    let log = include_str!("../../logs/blocking-queue/good.ndjson");
    assert_is_interrupted("validate blocking-queue", log);
}

#[test]
fn ctrl_c_makes_a_history_incomplete() {
    let history = r#"{"process":0,"type":"invoke","f":"write","value":1}
        {"process":0,"type":"ok","f":"write","value":1}"#;
    assert_is_interrupted("linearize register", history);
}

#[test]
fn ctrl_c_ends_a_command_whose_input_stays_open() {
    let mut child = start("validate blocking-queue -");
    let mut input = child.stdin.take().unwrap();
    // This is more than a pipe holds, so the command is reading when the write returns.
    input.write_all(&vec![b'\n'; 1 << 20]).unwrap();
    signal(&child, "INT");
    let ran = finish(child);
    assert_eq!(ran.status, 3);
    assert!(ran.stderr.contains("interrupted"), "{}", ran.stderr);
}
