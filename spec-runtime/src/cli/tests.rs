//! Tests of what a program can register, but the bundled program doesn't.

use std::fs;

use clap::Parser;

use super::{Arguments, Cli};
use crate::prelude::*;
use crate::{LogError, LogReport};

spec! {
    mod rising {
        var last: u8 = 0;
        action rise(to: u8 in 0..4) { await to > last; last = to; }
    }
}

fn status(cli: &Cli, words: &[&str]) -> u8 {
    let arguments = Arguments::parse_from([&["program"], words].concat());
    cli.run_with(arguments).code()
}

fn validate_a_copy(log: Log<u8>) -> Result<LogReport, LogError> {
    let validate = move || {
        let validator = rising::Spec {}.validator(|&to: &u8, m| m.step(rising::Step::Rise { to }));
        validator.run(&log.iter().copied().collect())
    };
    Ok(std::thread::spawn(validate).join().unwrap())
}

#[test]
fn flags_reach_a_validator_that_has_a_log_and_a_thread_of_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name).display().to_string();
    let [log, dot, shiviz] = ["log", "dot", "shiviz"].map(path);
    fs::write(&log, "2\n1\n").unwrap();
    let cli = Cli::new().validator("rising", validate_a_copy);
    let words = [
        "validate", "rising", &log, "--json", "--dot", &dot, "--shiviz", &shiviz,
    ];
    assert_eq!(status(&cli, &words), 1);
    assert!(fs::read_to_string(dot).unwrap().contains("to > last"));
    assert!(fs::read_to_string(shiviz).unwrap().contains(r#"{"log":2}"#));
}

#[test]
fn a_name_that_is_registered_twice_is_refused() {
    let once = || {
        Cli::new()
            .spec::<rising::Spec>("a")
            .validator("a", validate_a_copy)
    };
    let check = ["check", "a", "--no-deadlock", "--json"];
    assert_eq!(status(&once(), &check), 0);
    assert_eq!(status(&once().spec::<rising::Spec>("a"), &check), 2);
    assert_eq!(status(&once().validator("a", validate_a_copy), &check), 2);
}

#[test]
fn flags_given_as_an_argument_reach_no_other_validator() {
    let folder = tempfile::tempdir().unwrap();
    let log = folder.path().join("log").display().to_string();
    fs::write(&log, "1\n2\n").unwrap();
    let cli = Cli::new().validator_with("rising", |log: Log<u8>, flags| {
        let validator = rising::Spec {}.validator(|&to: &u8, m| m.step(rising::Step::Rise { to }));
        validator.run(&log).assert_accepted();
        Ok(flags.run(&validator, &log))
    });
    assert_eq!(status(&cli, &["validate", "rising", &log, "--json"]), 0);
    assert_eq!(
        status(
            &cli,
            &["validate", "rising", &log, "--json", "--max-time", "0s"]
        ),
        3
    );
}

#[test]
fn flags_add_to_the_options_of_a_registered_checker() {
    let lenient = Cli::new().spec_with("a", |spec: rising::Spec| spec.checker().deadlock(false));
    assert_eq!(status(&lenient, &["check", "a", "--json"]), 0);
    assert_eq!(
        status(&lenient, &["simulate", "a", "--json", "--walks", "5"]),
        3
    );
    assert_eq!(
        status(&lenient, &["check", "a", "--json", "--max-states", "2"]),
        3
    );
    // Under this view there are two states: before the first step, and after it.
    let viewed = Cli::new().spec_with("a", |spec: rising::Spec| {
        spec.checker().view(|it| it.last > 0)
    });
    let check = ["check", "a", "--json", "--no-deadlock", "--max-states", "2"];
    assert_eq!(status(&viewed, &check), 0);
}
