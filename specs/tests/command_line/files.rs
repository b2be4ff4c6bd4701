//! What holds of every file that a command writes.

use std::fs::{self, File};

use crate::{Folder, binary, specs};

const LOG: &str = "logs/raft/buggy.ndjson";

/// It runs out of time, unless it is refused first.
const LONG_CHECK: &str = "check commit --set n=30 --max-time 60s";

#[test]
fn each_command_writes_its_page_beside_its_report() {
    let folder = Folder::new();
    let [saved, history, page] = ["saved", "history", "page"].map(|name| folder.path(name));
    let unwritten =
        "{:process 0 :type :invoke :f :read} {:process 0 :type :ok :f :read :value 4711}";
    fs::write(&history, unwritten).unwrap();
    for (command, status, shown) in [
        (format!("check counter --save {saved}"), 1, "no_lost_update"),
        ("check commit".to_owned(), 0, "288"),
        (
            "simulate commit --seed 4242 --walks 1".to_owned(),
            3,
            "4242",
        ),
        (format!("replay counter {saved}"), 1, "no_lost_update"),
        (format!("validate raft {LOG}"), 1, "buggy.ndjson:9"),
        (format!("linearize register {history}"), 1, "4711"),
    ] {
        let ran = specs(&format!("{command} --json --html {page}"));
        ran.assert_json(status, serde_json::json!({}));
        let html = folder.read("page");
        assert!(
            html.contains("</html>") && html.contains(shown),
            "{command}"
        );
        fs::remove_file(&page).unwrap();
    }
    specs(&format!("linearize register {history} --html {history}")).assert_refused(&["the input"]);
}

#[test]
fn a_path_that_cannot_be_written_is_refused_before_the_run() {
    let folder = Folder::new();
    for path in [folder.path("no/such.json"), folder.path("")] {
        for flag in ["--html", "--save", "--itf", "--dot"] {
            specs(&format!("{LONG_CHECK} {flag} {path}")).assert_refused(&[
                flag,
                &path,
                "can't be written",
            ]);
        }
    }
    specs(&format!("{LONG_CHECK} --itf -")).assert_refused(&["name a file"]);
    let file = folder.path("twice");
    specs(&format!("{LONG_CHECK} --save {file} --itf {file}")).assert_refused(&["--itf", "--save"]);
    specs(&format!("validate raft {LOG} {LOG} --dot {file}"))
        .assert_refused(&["one input", "--merge"]);
    assert!(folder.is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_costs_neither_the_report_nor_the_other_files() {
    let folder = Folder::new();
    let itf = folder.path("t.itf.json");
    let ran = specs(&format!("check counter --save /dev/full --itf {itf}"));
    assert_eq!(ran.status, 2);
    assert!(ran.stdout.contains("VIOLATED") && ran.stderr.contains("--save /dev/full"));
    assert!(folder.read("t.itf.json").contains("#bigint"));
}

/// A limit on the size of files, in blocks of 512 or 1,024 bytes, fails a write as a full disk
/// does, and needs no privilege.
#[cfg(unix)]
pub fn with_room_for(blocks: u32, arguments: &str) -> binary::Ran {
    use std::process::{Command, Stdio};
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\"");
    let child = Command::new("sh")
        .args(["-c", &script, "sh", env!("CARGO_BIN_EXE_specs")])
        .args(arguments.split(' '))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
    binary::finish(child.unwrap())
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_leaves_the_path_as_it_was() {
    let folder = Folder::new();
    let file = folder.path("file");
    for (blocks, flag) in [(0, "--save"), (0, "--dot"), (1, "--itf"), (1, "--html")] {
        let fail = || {
            let ran = with_room_for(blocks, &format!("check counter {flag} {file}"));
            assert!(
                ran.status == 2 && ran.stderr.contains("too large"),
                "{flag}"
            );
        };
        fail();
        assert!(folder.is_empty(), "{flag}");
        for older in ["short".to_owned(), "long".repeat(100_000)] {
            fs::write(&file, &older).unwrap();
            fail();
            assert!(folder.read("file") == older, "{flag}");
        }
        fs::remove_file(&file).unwrap();
    }
}

#[test]
fn an_older_file_is_replaced_whole_under_each_of_its_names() {
    let folder = Folder::new();
    let [file, link] = ["file", "link"].map(|name| folder.path(name));
    fs::write(&file, "long".repeat(100_000)).unwrap();
    fs::hard_link(&file, &link).unwrap();
    specs(&format!("check counter --save {file}"));
    assert_eq!(specs(&format!("replay counter {link}")).status, 1);
}

#[test]
fn an_input_is_never_overwritten_under_any_of_its_names() {
    let folder = Folder::new();
    let [log, link, saved] = ["log", "link", "saved"].map(|name| folder.path(name));
    fs::copy(LOG, &log).unwrap();
    fs::hard_link(&log, &link).unwrap();
    for output in [&log, &link, &folder.path("./log")] {
        specs(&format!("validate raft {log} --shiviz {output}")).assert_refused(&["the input"]);
    }
    let mut redirected = binary::command(&format!("validate raft - --dot {log}"));
    redirected.stdin(File::open(&log).unwrap());
    binary::finish(redirected.spawn().unwrap()).assert_refused(&["the input -"]);
    assert_eq!(folder.read("log"), fs::read_to_string(LOG).unwrap());

    specs(&format!("check counter --save {saved}"));
    specs(&format!("replay counter {saved} --itf {saved}")).assert_refused(&["the input"]);
    assert_eq!(specs(&format!("replay counter {saved}")).status, 1);
}

#[test]
fn the_report_is_never_overwritten() {
    let folder = Folder::new();
    let file = folder.path("out");
    let mut redirected = binary::command(&format!("check counter --itf {file}"));
    redirected.stdout(File::create(&file).unwrap());
    binary::finish(redirected.spawn().unwrap()).assert_refused(&["where the report goes"]);
}

#[test]
fn a_file_that_is_not_written_is_kept_and_pointed_out() {
    let folder = Folder::new();
    let file = folder.path("old");
    let holds = specs(&format!("check commit --save {file}"));
    assert!(holds.status == 0 && holds.stderr.contains("there is no counterexample"));
    assert!(folder.is_empty() && !holds.stderr.contains("not from this run"));

    fs::write(&file, "earlier").unwrap();
    for (command, status) in [
        ("check commit --save", 0),
        ("simulate commit --walks 1 --itf", 3),
        ("check commit --set n=30 --dot", 2),
        ("check filter --set n=1 --dot", 2),
        ("check comit --itf", 2),
        ("validate raft logs/raft/good.ndjson --dot", 0),
        ("validate raft missing.ndjson --shiviz", 2),
        ("linearize register missing.edn --html", 2),
        ("replay counter missing.json --itf", 2),
    ] {
        let ran = specs(&format!("{command} {file}"));
        assert_eq!((ran.status, &*folder.read("old")), (status, "earlier"));
        let told = ran.stderr.matches("not from this run").count();
        assert_eq!(told, 1, "{command}: {}", ran.stderr);
    }
}
