//! Every command, flag, JSON field and exit status. A report may have more fields than these.

#![allow(warnings, clippy::all)]

use std::net::TcpListener;
use std::process::{Child, Command, ExitCode, Stdio};
use std::{env, fs};

use serde_json::{Value as Json, json};
use spec_runtime::cli::Cli;
use spec_runtime::prelude::*;
use spec_runtime::{LogError, LogReport};

spec! {
    /// Has 2ⁿ states at depths up to n + 1, or n + 1 states with symmetry.
    mod lamps {
        symmetric!(Lamp);
        enum Colour { Red, Green }

        const n: u8 = 3;
        const most: usize = 99;
        const shown: usize = 99;
        const colour: Colour = Colour::Red;
        var lit: Set<Lamp> = set![];

        #[fair]
        action light(lamp: Lamp in Lamp::all(n)) { await !lit.contains(&lamp); lit.insert(lamp); }
        action repair { await colour == Colour::Green; }

        invariant few: lit.len() <= most;
        property lights: eventually(!lit.is_empty());
        constraint in_view: lit.len() <= shown;
    }
}

spec! {
    /// Runs into any limit.
    mod endless {
        var count: u64 = 0;
        var text: String = String::new();

        action add(by: u64 in 1..=4) {
            let mut turns = 0;
            while turns < 9 { turns += 1; }
            either { count += by; } or { text.push('x'); } or { skip; }
        }
    }
}

#[derive(Debug, serde::Deserialize)]
struct Lit {
    lamp: u8,
    #[serde(default)]
    time: u8,
}

fn validate_lamps(log: Log<Lit>) -> Result<LogReport, LogError> {
    let spec = lamps::Spec {
        most: 2,
        ..Default::default()
    };
    let validator = spec.validator(|event: &Lit, m| {
        m.step(lamps::Step::Light {
            lamp: lamps::Lamp::new(event.lamp),
        })
    });
    Ok(validator.run(&log.sorted_by_key(|event| event.time)))
}

/// No number of hidden steps explains an event, but that can't be known.
fn validate_unknowable(log: Log<Lit>) -> Result<LogReport, LogError> {
    let validator = endless::Spec {}.validator(|_: &Lit, m| m.require(m.state().count == u64::MAX));
    Ok(validator.hidden(|_| true).budget(100).run(&log))
}

fn main() -> ExitCode {
    if env::var_os("AS_THE_PROGRAM").is_some() {
        return Cli::new()
            .spec::<lamps::Spec>("lamps")
            .spec::<endless::Spec>("endless")
            .validator("lamps", validate_lamps)
            .validator("unknowable", validate_unknowable)
            .run();
    }
    // Test runners ask for a list, and for the tests that are ignored.
    let has = |flag: &str| env::args().any(|argument| argument == flag);
    if has("--list") && !has("--ignored") {
        println!("command_line: test");
    } else if !has("--ignored") {
        let (before, folder) = (env::current_dir().unwrap(), tempfile::tempdir().unwrap());
        env::set_current_dir(&folder).unwrap();
        for test in [
            list,
            check,
            limits,
            large_models,
            simulate,
            replay,
            validate,
            linearize,
        ] {
            test();
        }
        env::set_current_dir(before).unwrap();
    }
    ExitCode::SUCCESS
}

/// Standard input is the file `stdin`, if there is one.
fn start(arguments: &str) -> Child {
    Command::new(env::current_exe().unwrap())
        .env("AS_THE_PROGRAM", "")
        .args(arguments.split_whitespace())
        .stdin(fs::File::open("stdin").map_or(Stdio::null(), Stdio::from))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

#[track_caller]
fn finish(child: Child, status: i32) -> String {
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(status), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Expects a line with at least these fields for each of the `expected` objects.
#[track_caller]
fn expect_lines(arguments: &str, status: i32, expected: &[Json]) -> Vec<Json> {
    let printed = finish(start(&format!("{arguments} --json")), status);
    let lines: Vec<Json> = printed.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(lines.len(), expected.len(), "{printed}");
    for (line, expected) in lines.iter().zip(expected) {
        for (field, value) in expected.as_object().unwrap() {
            assert_eq!(&line[field], value, "`{field}` in {line}");
        }
    }
    lines
}

#[track_caller]
fn expect(arguments: &str, status: i32, fields: Json) -> Json {
    expect_lines(arguments, status, &[fields]).remove(0)
}

#[track_caller]
fn expect_limit(arguments: &str) -> Json {
    let report = expect(arguments, 3, json!({ "verdict": "incomplete" }));
    assert!(report["limit"].is_string(), "{report}");
    report
}

#[track_caller]
fn expect_warning(report: &Json) {
    assert!(report["warnings"][0].is_string(), "{report}");
}

/// The file is removed, so that a later command can't pass by it.
#[track_caller]
fn expect_file(name: &str, text: &str) {
    assert!(fs::read_to_string(name).unwrap().contains(text), "{name}");
    fs::remove_file(name).unwrap();
}

fn write(name: &str, lines: &[&str]) {
    fs::write(name, lines.join("\n") + "\n").unwrap();
}

fn list() {
    let lamps = json!({
        "spec": "lamps",
        "constants": ["n", "most", "shown", "colour"],
        "properties": ["few", "lights"],
        "validates": true,
    });
    let endless = json!({ "spec": "endless", "validates": false });
    expect_lines(
        "list",
        0,
        &[
            lamps,
            endless,
            json!({ "spec": "unknowable", "validates": true }),
        ],
    );
    for arguments in [
        "list",
        "--json list",
        "--help",
        "-h",
        "help check",
        "check --help",
    ] {
        finish(start(arguments), 0);
    }
    for arguments in [
        "",
        "check",
        "check nothing",
        "check lamps --set n=x",
        "check lamps --no-such-flag",
    ] {
        finish(start(arguments), 2);
    }
}

fn check() {
    let holds =
        |states, depth| json!({ "verdict": "holds", "distinct_states": states, "depth": depth });
    // `repair` is never taken.
    expect_warning(&expect("check lamps --no-deadlock", 0, holds(8, 4)));
    expect(
        "check lamps --set colour=Green --set n=4 --threads 2 --exact",
        0,
        holds(16, 5),
    );
    expect(
        "check lamps --symmetry --only few --no-deadlock",
        0,
        holds(4, 4),
    );
    expect(
        "check lamps --no-deadlock --set most=0 --only lights",
        0,
        holds(8, 4),
    );
    // Each of the three lamps can be lit in the four states that lack it.
    let coverage = json!({ "coverage": { "light": 12, "repair": 0 } });
    expect("check lamps --no-deadlock --coverage", 0, coverage);
    expect_limit("check lamps --set shown=1");
    expect(
        "check lamps --set shown=1 --bounded-liveness",
        0,
        holds(4, 2),
    );

    let violated = |property, states| json!({ "verdict": "violated", "property": property, "counterexample_states": states });
    expect("check lamps", 1, violated("deadlock", 4));
    let files = "--html page --save saved --itf trace --dot graph";
    expect(
        &format!("check lamps --set most=1 --only lights --only few {files}"),
        1,
        violated("few", 3),
    );
    for (name, text) in [
        ("page", "<html"),
        ("saved", "spec-behaviour"),
        ("trace", "#set"),
        ("graph", "digraph"),
    ] {
        expect_file(name, text);
    }
    finish(start("check lamps"), 1);
}

fn limits() {
    for limit in [
        "--max-states 9",
        "--max-depth 3",
        "--max-time 10ms",
        "--max-memory 1K",
        "--max-state-growth 8",
        "--max-loop-turns 3",
        "--max-paths 2",
    ] {
        expect_limit(&format!("check endless {limit}"));
    }
}

fn large_models() {
    let check = "check lamps --set n=9 --only few --no-deadlock";
    let whole = json!({ "verdict": "holds", "distinct_states": 512, "depth": 10 });
    let on_disk = format!("{check} --work-dir work --max-memory 32K");
    let half = expect_limit(&format!("{on_disk} --checkpoint-every 10m --max-depth 4"));
    assert_eq!(half["checkpoint"], "work");
    finish(start(&on_disk), 2);
    expect(&format!("{on_disk} --resume"), 0, whole.clone());

    let free = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let hosts = free.map(|listener| listener.local_addr().unwrap().to_string());
    write("hosts", &["# two processes", &hosts[0], &hosts[1]]);
    let cluster = format!("{check} --threads 1 --hosts hosts --peer-timeout 2m --process");
    let follower = start(&format!("{cluster} 1"));
    expect(&format!("{cluster} 0"), 0, whole);
    finish(follower, 0);
}

fn simulate() {
    let limits = "--max-time 1h --max-loop-turns 99 --max-paths 99";
    let walks = format!("simulate lamps --seed 7 --walks 5 --depth 9 --threads 1 {limits}");
    let report = expect_limit(&format!("{walks} --no-deadlock --coverage"));
    assert_eq!(
        (&report["seed"], &report["coverage"]["repair"]),
        (&json!(7), &json!(0))
    );

    let violated =
        json!({ "verdict": "violated", "property": "few", "counterexample_states": 3, "seed": 7 });
    expect(
        &format!("{walks} --set most=1 --only few --html page --save saved --itf trace"),
        1,
        violated,
    );
    for (name, text) in [
        ("page", "<html"),
        ("saved", "spec-behaviour"),
        ("trace", "#set"),
    ] {
        expect_file(name, text);
    }
}

fn replay() {
    let behaviour = r#"{
        "format": "spec-behaviour", "version": 1, "spec": "lamps",
        "constants": {"n": 3, "most": 1}, "violates": "few", "initial": {"lit": []},
        "steps": [{"step": {"Light": {"lamp": 0}}, "sets": {"lit": [0]}}, {"step": {"Light": {"lamp": 2}}}]
    }"#;
    write("found", &[behaviour]);
    let violated = json!({ "verdict": "violated", "file": "found", "property": "few", "depth": 3, "counterexample_states": 3 });
    expect("replay lamps found --html page --itf trace", 1, violated);
    expect_file("page", "<html");
    expect_file("trace", "#set");
    expect(
        "replay lamps found --set most=2",
        0,
        json!({ "verdict": "accepted" }),
    );
    expect(
        "replay lamps found --set n=2",
        1,
        json!({ "verdict": "rejected" }),
    );
    assert!(finish(start("replay lamps found --as-test"), 1).contains("#[test]"));

    write("stale", &[&behaviour.replace("[0]", "[1]")]);
    expect_warning(&expect(
        "replay lamps stale",
        1,
        json!({ "verdict": "violated" }),
    ));
    finish(start("replay lamps missing"), 2);
}

fn validate() {
    let [first, second, third] =
        [1, 2, 3].map(|time| json!({ "lamp": time - 1, "time": time }).to_string());
    write("good", &[&first, &second]);
    write("twice", &[&first, "", &first]);
    write("last", &[&third]);
    write("noisy", &["starting", &first, r#"{"level": "info"}"#]);
    write("stdin", &[&first]);

    let accepted = |file, events| json!({ "verdict": "accepted", "file": file, "events": events });
    let rejected = json!({ "verdict": "rejected", "file": "twice", "events": 2, "line": 3 });
    let total = json!({ "logs": 2, "accepted": 1, "coverage": { "light": 2, "repair": 0 }, "never_taken": ["repair"] });
    expect("validate lamps good --all-orders", 0, accepted("good", 2));
    expect(
        "validate lamps -",
        0,
        json!({ "verdict": "accepted", "events": 1 }),
    );
    let reports = [accepted("good", 2), rejected.clone(), total];
    expect_lines(
        "validate lamps good twice --threads 2 --coverage",
        1,
        &reports,
    );
    let violated = json!({ "verdict": "violated", "property": "few", "events": 3 });
    expect("validate lamps last good --merge", 1, violated);
    expect_limit("validate unknowable good");

    let skipped = json!({ "verdict": "accepted", "events": 1, "skipped_lines": 2 });
    let skipping =
        "validate lamps noisy --skip-text --skip-containing level --skip-containing other";
    expect_warning(&expect(skipping, 0, skipped));
    finish(start("validate lamps noisy twice"), 2);

    expect(
        "validate lamps twice --html page --dot graph --shiviz clocks",
        1,
        rejected,
    );
    for (name, text) in [
        ("page", "<html"),
        ("graph", "digraph"),
        ("clocks", "(?<clock>"),
    ] {
        expect_file(name, text);
    }
}

fn linearize() {
    // An operation that is the first on the object, then a result that it has and one that it hasn't.
    for (object, call, right, wrong) in [
        ("register", ":f :read", "nil", "1"),
        ("cas-register", ":f :read", "nil", "1"),
        (
            "multi-register",
            ":f :txn",
            "[[:read 1 0]]",
            "[[:read 1 1]]",
        ),
        ("kv", ":f :get :key \"k\"", "\"\"", "\"x\""),
        ("queue", ":f :dequeue", "nil", "1"),
        ("stack", ":f :pop", "nil", "1"),
        ("set", ":f :read", "[]", "[1]"),
        ("counter", ":f :read", "0", "1"),
    ] {
        let argument = if object == "multi-register" {
            "[[:read 1 nil]]"
        } else {
            "nil"
        };
        for (result, status, verdict) in [(right, 0, "accepted"), (wrong, 1, "rejected")] {
            let invoke = format!("{{:process 0 :type :invoke {call} :value {argument}}}");
            write(
                "history",
                &[
                    &invoke,
                    &format!("{{:process 0 :type :ok {call} :value {result}}}"),
                ],
            );
            expect(
                &format!("linearize {object} history"),
                status,
                json!({ "verdict": verdict }),
            );
        }
    }
    write("stdin", &["0 :invoke :acquire nil", "0 :ok :acquire nil"]);
    expect("linearize mutex -", 0, json!({ "verdict": "accepted" }));

    write(
        "stale",
        &[
            r#"{"process": 0, "type": "invoke", "f": "write", "value": 1}"#,
            r#"{"process": 0, "type": "ok", "f": "write", "value": 1}"#,
            r#"{"process": 1, "type": "invoke", "f": "read"}"#,
            r#"{"process": 1, "type": "ok", "f": "read", "value": null}"#,
        ],
    );
    let rejected =
        json!({ "verdict": "rejected", "file": "stale", "operations": 2, "events": 4, "line": 4 });
    let report = expect(
        "linearize register stale --max-time 1h --max-memory 1G --html page",
        1,
        rejected,
    );
    assert!(report["seconds"].is_number(), "{report}");
    expect_file("page", "<html");
    expect(
        "linearize register stale --sequential",
        0,
        json!({ "verdict": "accepted" }),
    );

    let write_at_once = |count: u8| {
        let interval = |client| json!({ "process": client, "f": "write", "value": [client, 1], "start": 0, "end": 1 });
        let lines = Vec::from_iter((0..count).map(|client| interval(client).to_string()));
        write("writes", &[&lines.join("\n")]);
    };
    write_at_once(3);
    expect(
        "linearize register writes --count-orders",
        0,
        json!({ "orders": 6 }),
    );
    expect(
        "linearize register writes --independent --threads 2",
        0,
        json!({ "verdict": "accepted" }),
    );
    // Their orders are too many to count in 64 bits.
    write_at_once(60);
    expect_limit("linearize register writes --count-orders --max-time 10ms");
    finish(start("linearize register missing"), 2);
}
