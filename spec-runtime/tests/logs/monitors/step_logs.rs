//! Streams of lines that name the spec's own steps.

use spec_runtime::prelude::*;
use spec_runtime::{Clock, LogError, LogReport, LogStream, Monitor, StepLine};

use super::monitored;
use crate::lock::{Spec, Step};

type Line = StepLine<Spec>;

fn watch(lines: LogStream<Line>) -> Result<LogReport, LogError> {
    Spec::default().step_validator().watch(lines)
}

fn acquire() -> Line {
    Line::new(Step::Acquire { client: 0 })
}

/// A release and then the acquisition before it, with their clocks.
fn backwards() -> [Line; 2] {
    let mut clock = Clock::new();
    let first = acquire().at(&0, &clock.tick(0));
    [
        Line::new(Step::Release { client: 0 }).at(&0, &clock.tick(0)),
        first,
    ]
}

#[test]
fn a_line_is_rejected_as_it_comes() {
    let monitor = Monitor::spawn(watch);
    monitor.record(acquire().with("holder", &Some(1_u8)));
    assert!(monitor.has_stopped());
    monitor.finish().unwrap().assert_rejected_at(1);
}

#[test]
fn clocks_are_never_ignored() {
    monitored(backwards(), watch).unwrap().assert_accepted();

    let monitor = Monitor::spawn(|it| Spec::default().step_validator().watch_clocked(it, 1, 9));
    backwards()
        .into_iter()
        .for_each(|line| monitor.record(line));
    assert!(!monitor.has_stopped());
    monitor.record(Line::new(Step::Release { client: 1 }).at(&0, &{
        let mut clock = Clock::new();
        (0..3).map(|_| clock.tick(0)).last().unwrap()
    }));
    assert!(monitor.has_stopped());
    monitor.finish().unwrap().assert_rejected_at(3);
}

#[test]
fn a_mistake_is_an_error_at_its_line() {
    let [clocked, _] = backwards();
    for (line, cause) in [
        (clocked, "no clock"),
        (acquire().with("holdr", &0_u8), "`holder`"),
    ] {
        let error = monitored([acquire(), line], watch).unwrap_err();
        assert_eq!(error.line(), Some(2));
        assert!(error.to_string().contains(cause), "{error}");
    }
}
