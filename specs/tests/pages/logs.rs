//! Space-time diagrams.

use spec_runtime::prelude::*;
use spec_runtime::{LogReport, Validator};

use crate::behaviours::lanes;
use crate::{assert_is_small, assert_shows, between, body, frames, opening, texts};

spec! {
    pub mod till {
        const most: u32 = 1_000;
        var cash: u32 = 0;

        action earn { cash += 1; }
        action spend { await cash > 0; cash -= 1; }
        action bank { await cash > 500; cash = 0; }

        invariant modest: cash <= most;
    }
}

#[derive(Clone, Copy, Debug, serde::Deserialize)]
pub enum Event {
    Up,
    Down,
    Idle,
}

fn explain(event: &Event, m: &Matcher<till::Spec>) -> Matched {
    match event {
        Event::Up => m.step(till::Step::Earn),
        Event::Down => m.step_where(|step| *step != till::Step::Earn),
        Event::Idle => Ok(()),
    }
}

pub fn validator(most: u32) -> Validator<'static, till::Spec, Event> {
    till::Spec { most }.validator(explain)
}

pub fn validate(events: impl IntoIterator<Item = Event>) -> LogReport {
    validator(1_000).run(&Log::from_iter(events))
}

/// The page of idle events with these nodes and clocks, and then one that is rejected.
fn clocked(stamps: &[(usize, [u32; 3])]) -> String {
    let log = Log::from_iter(stamps).causal(|stamp| **stamp).unwrap();
    let last = stamps.last().unwrap();
    let event = |stamp| {
        if stamp == last {
            Event::Down
        } else {
            Event::Idle
        }
    };
    let log = log.filter_map(|stamp| Some(event(stamp)));
    validator(1).run(&log).to_html()
}

/// The lines of the ends of each arrow. One from before the window has no first end.
fn arrows(page: &str) -> Vec<(Option<usize>, usize)> {
    let lines = texts(page, "<td class=\"number\">", "</td>");
    let line = |arrow, end| {
        let row: usize = between(arrow, end, "\"").first()?.parse().unwrap();
        lines[row].parse().ok()
    };
    let ends = |arrow| {
        (
            line(arrow, "data-from=\""),
            line(arrow, "data-to=\"").unwrap(),
        )
    };
    let arrows = between(page, "<path class=\"arrow", "/>");
    arrows.into_iter().map(ends).collect()
}

#[test]
fn a_rejection_opens_on_its_event_with_each_candidate_and_its_condition() {
    let page = validate([Event::Up, Event::Down, Event::Down, Event::Up]).to_html();
    let frame = opening(&page);
    assert_shows(frame, "event 3 Down");
    let conditions = texts(frame, "<p class=\"condition\">", " (");
    assert_eq!(
        conditions,
        ["` cash > 0 ` doesn't hold", "` cash > 500 ` doesn't hold"]
    );
    assert_eq!(
        texts(frame, "<div class=\"candidate\">", "</div>"),
        ["spend cash 0", "bank cash 0"]
    );
    assert_shows(frames(&page)[1], "step spend changes cash = 0");
    assert_shows(body(&page), "3 diverges Down");
}

#[test]
fn a_violation_opens_on_the_event_that_broke_the_property() {
    let log = Log::from_iter([Event::Up, Event::Up, Event::Down]);
    let page = validator(1).run(&log).to_html();
    assert_shows(opening(&page), "event 2 Up");
    assert_shows(opening(&page), "invariant modest: cash <= most;");
}

#[test]
fn a_violation_before_any_event_blames_none() {
    let start = [till::State { cash: 7 }];
    let validator = validator(1).starting_from(start);
    let page = validator.run(&Log::from_iter([Event::Idle])).to_html();
    assert_shows(body(&page), "`cash <= most` is false: cash = 7, most = 1");
    assert!(!body(&page).contains("fault"));
}

#[test]
fn an_accepted_log_that_took_no_step_says_so() {
    let page = validate([Event::Idle]).to_html();
    assert_shows(body(&page), "0 of 3 labels and actions were taken");
}

#[test]
fn a_message_has_one_arrow_however_much_news_it_brings() {
    // Node 0 sends to 1, which sends to 2, which answers 0.
    let page = clocked(&[
        (0, [1, 0, 0]),
        (1, [1, 1, 0]),
        (1, [1, 2, 0]),
        (2, [1, 2, 1]),
        (2, [1, 2, 2]),
        (0, [2, 2, 2]),
    ]);
    assert_eq!(arrows(&page), [(Some(1), 2), (Some(3), 4), (Some(5), 6)]);
    assert_eq!(lanes(&page), ["node 0", "node 1", "node 2"]);
}

#[test]
fn a_message_from_before_the_window_names_its_line() {
    let mut stamps = vec![(0, [1, 0, 0])];
    stamps.extend((1..=500).map(|count| (1, [0, count, 0])));
    stamps.push((1, [1, 501, 0]));
    let page = clocked(&stamps);
    assert_eq!(arrows(&page), [(None, 502)]);
    assert_shows(opening(&page), "hears from event 1 ");
}

#[test]
fn files_that_timestamps_order_have_lanes_but_no_arrows() {
    let read = |name, text: &str| Log::<(u8, Event)>::from_reader(name, text.as_bytes()).unwrap();
    let north = read("logs/north.ndjson", "[1,\"Up\"]\n[2,\"Up\"]\n");
    let south = read("logs/south.ndjson", "[1,\"Up\"]\n[3,\"Down\"]\n");
    let log = Log::merge([north, south]).sorted_by_key(|(time, _)| *time);
    let page = validator(9)
        .run(&log.filter_map(|(_, it)| Some(it)))
        .to_html();
    assert_eq!(lanes(&page), ["north", "south"]);
    assert_eq!(arrows(&page), []);
    assert_shows(body(&page), "earn line");
}

#[test]
fn a_million_events_are_a_window_round_the_one_at_fault() {
    let event = |line| {
        if line == 900_000 {
            Event::Down
        } else {
            Event::Idle
        }
    };
    let page = validate((1..=1_000_000).map(event)).to_html();
    assert_is_small(&page);
    assert_shows(opening(&page), "event 900000 Down");
    assert_shows(
        body(&page),
        "Showing events 899,900 to 900,020 of 1,000,000.",
    );
}

#[test]
fn every_event_before_the_fault_has_its_step_and_its_state() {
    let events = [[Event::Up; 30], [Event::Down; 30]].concat();
    let page = validate(events.into_iter().chain([Event::Down])).to_html();
    for (cash, frame) in (1..=30).zip(frames(&page)) {
        assert_shows(frame, "step earn");
        assert_shows(frame, &format!("cash {} → {cash}", cash - 1));
    }
}
