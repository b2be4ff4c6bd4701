//! `validate` on a log that is still being written.

use std::fs::{self, File};
use std::io::Write;
use std::process::Child;
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use crate::binary::{finish, signal, start};
use crate::{Folder, specs, specs_reading};

const GOOD: &str = include_str!("../../logs/blocking-queue/good.ndjson");
const BUGGY: &str = include_str!("../../logs/blocking-queue/buggy.ndjson");

/// A command that follows a file, which has `text` to begin with.
struct Following {
    child: Child,
    file: File,
    path: String,
    _folder: Folder,
}

impl Following {
    fn new(text: &str) -> Self {
        let folder = Folder::new();
        let path = folder.path("log.ndjson");
        fs::write(&path, text).unwrap();
        let child = start(&format!("validate blocking-queue --follow {path} --json"));
        wait_until_read(&child, &path, text.len());
        Self {
            child,
            file: File::options().append(true).open(&path).unwrap(),
            path,
            _folder: folder,
        }
    }
}

/// Waits for the command to have read this much of a file. Only Linux can tell.
fn wait_until_read(child: &Child, path: &str, bytes: usize) {
    if !cfg!(target_os = "linux") {
        return sleep(Duration::from_secs(2));
    }
    let (process, path) = (
        format!("/proc/{}", child.id()),
        fs::canonicalize(path).unwrap(),
    );
    let is_read = |entry: fs::DirEntry| {
        let info = fs::read_to_string(format!("{process}/fdinfo/{}", entry.file_name().display()));
        fs::read_link(entry.path()).is_ok_and(|target| target == path)
            && info.is_ok_and(|info| info.starts_with(&format!("pos:\t{bytes}\n")))
    };
    for _ in 0..6_000 {
        let descriptors = fs::read_dir(format!("{process}/fd")).unwrap();
        let is_done = descriptors.flatten().any(is_read);
        sleep(Duration::from_millis(10));
        if is_done {
            return;
        }
    }
    panic!("the command didn't read its file");
}

#[test]
fn standard_input_is_rejected_while_it_is_still_open() {
    for (name, line) in [("blocking-queue", 7), ("raft", 9), ("snapshot-store", 10)] {
        let mut child = start(&format!("validate {name} - --json"));
        let mut input = child.stdin.take().unwrap();
        let log = fs::read_to_string(format!("logs/{name}/buggy.ndjson")).unwrap();
        let lines = String::from_iter(log.split_inclusive('\n').take(line));
        input.write_all(lines.as_bytes()).unwrap();
        let expected = json!({"verdict": "rejected", "file": "standard input", "line": line});
        finish(child).assert_json(1, expected);
    }
}

#[test]
fn a_followed_file_may_end_in_half_a_line() {
    let cut = BUGGY.match_indices('\n').nth(5).unwrap().0 + 10;
    let mut following = Following::new(&BUGGY[..cut]);
    sleep(Duration::from_millis(100));
    following.file.write_all(&BUGGY.as_bytes()[cut..]).unwrap();
    let expected = json!({"verdict": "rejected", "file": following.path, "line": 7});
    finish(following.child).assert_json(1, expected);
}

#[test]
fn a_followed_file_is_never_accepted() {
    let following = Following::new(GOOD);
    signal(&following.child, "INT");
    finish(following.child)
        .assert_json(3, json!({"verdict": "incomplete", "limit": "interrupted"}));

    let ran =
        specs("validate blocking-queue --follow logs/blocking-queue/good.ndjson --max-time 1s");
    assert_eq!(ran.status, 3);
    assert!(ran.stdout.contains("out of time"), "{}", ran.stdout);
}

#[test]
fn a_followed_file_that_loses_its_start_is_an_error() {
    let emptied = Following::new(GOOD);
    emptied.file.set_len(0).unwrap();
    finish(emptied.child).assert_refused(&["log.ndjson", "truncated"]);

    let overwritten = Following::new(GOOD);
    let mut from_start = File::options().write(true).open(&overwritten.path).unwrap();
    from_start.write_all(&[b'\n'; 4_000]).unwrap();
    finish(overwritten.child).assert_refused(&["overwritten"]);

    let rotated = Following::new(GOOD);
    fs::rename(&rotated.path, format!("{}.1", rotated.path)).unwrap();
    fs::write(&rotated.path, GOOD).unwrap();
    finish(rotated.child).assert_refused(&["replaced"]);
}

#[test]
fn what_can_not_be_followed_is_refused() {
    specs("validate raft --follow missing.ndjson")
        .assert_refused(&["missing.ndjson", "can't be read"]);
    specs("validate raft --follow logs").assert_refused(&["logs", "can't be read"]);
    specs("validate raft --follow a b").assert_refused(&["one log"]);
    specs("validate raft --follow a --merge").assert_refused(&["--merge"]);
    specs("validate ewd998 --follow logs/ewd998/good.ndjson").assert_refused(&["whole log"]);
}

#[test]
fn a_stream_has_one_header() {
    let header = GOOD.lines().next().unwrap();
    let validate = |text: &str| specs_reading("validate blocking-queue - --json", text);
    validate(&format!("{GOOD}{header}\n")).assert_json(0, json!({"events": 8}));
    let other = r#"{"event":"start","producers":9,"consumers":9,"capacity":9}"#;
    validate(&format!("{GOOD}{other}")).assert_refused(&["input:10", "header differs"]);
    validate(&GOOD[header.len()..]).assert_refused(&["input:2", "must begin with a header"]);
    validate("").assert_refused(&["standard input: the log must begin"]);
}

#[test]
fn a_mapping_that_needs_the_whole_log_still_gets_it_from_standard_input() {
    let mut lines = Vec::from_iter(include_str!("../../logs/ewd998/good.ndjson").lines());
    lines[1..].reverse();
    specs_reading("validate ewd998 - --json", lines.join("\n"))
        .assert_json(0, json!({"verdict": "accepted", "events": 20}));
}

#[test]
fn a_graph_is_made_of_the_whole_of_standard_input() {
    let folder = Folder::new();
    let command = format!(
        "validate blocking-queue - --json --dot {}",
        folder.path("tree.dot")
    );
    specs_reading(&command, BUGGY).assert_json(1, json!({"line": 7, "events": 9}));
    assert!(folder.read("tree.dot").starts_with("digraph"));
}

#[test]
fn a_step_log_is_rejected_while_it_is_still_open() {
    let write = |node: u8, clock| json!({"step": "write", "node": node, "clock": clock});
    let clocked = format!("{}\n{}\n", write(1, [0, 1]), write(0, [1, 0]));
    let cases = [
        ("", "{\"step\": \"write\"}\n", 1, "rejected"),
        (" --delay 5 --nodes 2", &clocked, 1, "rejected"),
        (" --delay 1", &clocked, 3, "incomplete"),
    ];
    for (flags, lines, status, verdict) in cases {
        let mut child = start(&format!("validate counter - --json{flags}"));
        let mut input = child.stdin.take().unwrap();
        input.write_all(lines.as_bytes()).unwrap();
        finish(child).assert_json(status, json!({"verdict": verdict, "line": 1}));
    }
}

#[test]
fn a_step_log_that_must_be_sorted_is_read_whole_and_can_not_be_followed() {
    let folder = Folder::new();
    for (clocks, cause) in [(json!([2, 1]), "sorted"), (json!([[2], [1]]), "--delay")] {
        let line = |step, index| json!({"step": step, "node": 0, "clock": clocks[index]});
        let log = format!("{}\n{}\n", line("write", 0), line("read", 1));
        specs_reading("validate counter - --json", &log).assert_json(0, json!({"events": 2}));
        fs::write(folder.path("log"), log).unwrap();
        specs(&format!("validate counter --follow {}", folder.path("log")))
            .assert_refused(&["log:1", cause]);
    }
}
