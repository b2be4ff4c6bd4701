//! Counterexamples, driven runs and coverage.

use spec_runtime::Behaviour;
use spec_runtime::prelude::*;
use specs::counter;

use crate::{assert_is_small, assert_shows, between, body, frames, opening, texts};

spec! {
    pub mod lamp {
        var is_plugged: bool = false;
        var is_lit: bool = false;

        #[fair]
        action plug { await !is_plugged; is_plugged = true; }
        #[fair]
        action flip { await is_plugged; is_lit = !is_lit; }
        action smash { await is_lit && !is_plugged; }

        property stays_lit: eventually(always(is_lit));
    }
}

spec! {
    mod shelves {
        var queue: Seq<u8> = seq![7, 8, 9];
        var tags: Bag<u8> = bag![1, 1, 2];
        var owners: Map<u8, u8> = Map::from_fn(1..4, |_| 0);
        var spare: u8 = 5;

        action shuffle {
            queue = seq![8, 9];
            tags = bag![1, 2, 3];
            owners = Map::from_fn(2..5, |key| if key == 3 { 6 } else { 0 });
        }

        invariant untouched: queue.len() == 3 && spare == 5;
    }
}

spec! {
    mod tape {
        const cells: u32 = 1;
        const limit: u32 = 1;
        var marks: Map<u32, bool> = Map::from_fn(0..cells, |_| false);
        var moves: u32 = 0;

        action mark {
            marks[cells - 1 - moves % cells] = true;
            moves += 1;
        }

        invariant short: moves < limit;
    }
}

spec! {
    mod relay {
        const runners: u8 = 2;
        var turn: u8 = 0;

        process runner(me: u8 in 0..runners) {
            action run { await turn == me; turn += 1; }
        }

        property moves: eventually(turn > 0);
        reachable lapped: turn > runners;
    }
}

/// A spec that another macro puts together, from tokens on lines outside its braces.
macro_rules! fuse {
    ($label:ident) => {
        spec! {
            mod fuse {
                const start: u8 = 2;
                var left: u8 = start;

                action $label {
                    left -= 1;
                    assert!(left > 0, "it blew");
                }

                invariant unlit: left < 9;
            }
        }
    };
}

fuse!(burn);

fn marked(frame: &str, mark: &str) -> Vec<String> {
    texts(frame, &format!("<p class=\"{mark}\">"), "</p>")
}

pub fn lanes(page: &str) -> Vec<String> {
    texts(page, "<th class=\"lane", "</th>")
}

#[test]
fn each_step_is_in_the_lane_of_its_process() {
    let read = |me| counter::Step::ThreadRead { me };
    let steps = [read(1), read(0), counter::Step::ThreadWrite { me: 1 }];
    let behaviour = Behaviour::from_steps::<counter::Spec>(steps);
    let page = counter::Spec { threads: 3 }
        .replay(&behaviour)
        .run()
        .to_html();

    assert_eq!(lanes(&page), ["thread[0]", "thread[1]", "thread[2]"]);
    let rows = between(&page, "<tr data-step", "</tr>").into_iter();
    let has_dots = |row| {
        let cells = between(row, "<td class=\"lane\">", "</td>");
        Vec::from_iter(cells.iter().map(|it| u8::from(!it.is_empty())))
    };
    let cells = Vec::from_iter(rows.map(has_dots));
    let expected = [[0, 0, 0], [0, 1, 0], [1, 0, 0], [0, 1, 0]];
    assert_eq!(cells, expected);
}

#[test]
fn a_step_shows_the_line_that_its_file_has() {
    let page = counter::Spec::default().check().to_html();
    let mut file = (1..).zip(include_str!("../../src/counter.rs").lines());
    let (number, line) = file.find(|(_, line)| line.contains("'write:")).unwrap();
    let expected = format!("{number} {}", line.trim());
    assert_eq!(marked(opening(&page), "meant"), [expected]);
    assert_shows(body(&page), "invariant no_lost_update:");
}

#[test]
fn a_step_shows_all_of_its_source_and_none_of_the_next_item() {
    let page = shelves::Spec::default().check().to_html();
    assert_shows(opening(&page), "owners = Map::from_fn(2..5,");
    assert!(!opening(&page).contains("untouched"));
}

#[test]
fn only_what_a_step_changed_is_marked() {
    let page = shelves::Spec::default().check().to_html();
    let frame = opening(&page);
    assert_eq!(marked(frame, "changed"), ["[3] 0 → 6"]);
    assert_eq!(marked(frame, "added"), ["3", "[4] 0"]);
    assert_eq!(marked(frame, "removed"), ["[0] 7", "1", "[1] 0"]);
    let same = ["[0] 8", "[1] 9", "1", "2", "[2] 0", "spare 5"];
    assert_eq!(marked(frame, "same"), same);
}

#[test]
fn a_cycle_is_marked_in_a_counterexample_and_in_its_replay() {
    let spec = lamp::Spec::default();
    let report = spec.check();
    let replayed = spec.replay(&report.behaviour().unwrap()).run();
    for page in [report.to_html(), replayed.to_html()] {
        let rows = between(&page, "<tr data-step", ">").into_iter();
        let in_cycle = Vec::from_iter(rows.map(|row| row.contains("cycle")));
        assert_eq!(in_cycle, [false, false, true, true]);
        assert_shows(body(&page), "Back in state 2");
    }
}

#[test]
fn a_behaviour_that_stops_is_marked_as_stuttering() {
    let page = relay::Spec::default()
        .checker()
        .only(["moves"])
        .deadlock(false)
        .run()
        .to_html();
    assert_shows(body(&page), "It stutters for ever in state 1");
}

#[test]
fn a_panic_is_told_and_a_label_from_elsewhere_gets_no_source() {
    let page = fuse::Spec { start: 2 }.check().to_html();
    assert_shows(body(&page), "Then burn panics: it blew");
    assert_shows(opening(&page), "State 2 burn");
    assert!(marked(opening(&page), "meant").is_empty());
}

#[test]
fn a_violation_may_have_no_step_or_no_state() {
    let page = fuse::Spec { start: 9 }.check().to_html();
    assert_eq!(frames(&page).len(), 1);
    assert_shows(body(&page), "unlit is broken at state 1");

    let page = relay::Spec::default()
        .checker()
        .only(["lapped"])
        .deadlock(false)
        .run()
        .to_html();
    assert!(frames(&page).is_empty());
    assert_shows(body(&page), "reachable lapped: turn > runners;");
}

#[test]
fn coverage_singles_out_what_was_never_taken() {
    let page = lamp::Spec::default().check().to_html();
    let never = between(&page, "<tr class=\"never\">", "</th>");
    assert_eq!(
        Vec::from_iter(never.into_iter().map(crate::text)),
        ["smash"]
    );
    assert_shows(body(&page), "2 of 3 labels and actions were taken");
}

#[test]
fn a_deadlock_says_what_each_step_waits_for() {
    let page = relay::Spec::default().check().to_html();
    assert_shows(body(&page), "Deadlock in state 3");
    assert_shows(body(&page), "runner[1].run: waits for `turn == me`");
}

#[test]
fn a_crowd_of_processes_shares_a_lane() {
    let page = relay::Spec { runners: 50 }.check().to_html();
    let last_to_move = (38..50).map(|me| format!("runner[{me}]"));
    let expected = Vec::from_iter(last_to_move.chain(["rest".to_owned()]));
    assert_eq!(lanes(&page), expected);
    assert_shows(body(&page), "2 run runner[0] turn = 1");
}

#[test]
fn a_long_behaviour_shows_both_ends_and_counts_the_rest() {
    let spec = tape::Spec {
        cells: 1,
        limit: 20_000,
    };
    let page = spec.checker().threads(1).run().to_html();
    assert_is_small(&page);
    let frames = frames(&page);
    assert_shows(frames[0], "State 1 initially");
    assert_eq!(marked(opening(&page), "changed"), ["moves 19999 → 20000"]);
    let (shown, hidden) = (frames.len(), 20_001 - frames.len());
    assert_shows(body(&page), &format!("Showing {shown} of 20,001 states"));
    assert_shows(
        body(&page),
        &format!("19,{} steps not shown", hidden % 1000),
    );
}

#[test]
fn a_change_at_the_far_end_of_a_large_state_is_shown() {
    let spec = tape::Spec {
        cells: 50_000,
        limit: 2,
    };
    let page = spec.checker().threads(1).run().to_html();
    assert_is_small(&page);
    let changed = ["[49998] false → true", "moves 1 → 2"];
    assert_eq!(marked(opening(&page), "changed"), changed);
    assert_shows(opening(&page), "49,996 more not shown [49996] false");
}

#[test]
fn a_driven_run_sets_what_was_expected_beside_what_was_observed() {
    let spec = tape::Spec {
        cells: 1,
        limit: 99,
    };
    // The implementation saturates at 2.
    let apply = |moves: &mut u32, _: &tape::Step| {
        *moves = (*moves + 1).min(2);
        *moves
    };
    let explain = |moves: &u32, m: &Matcher<tape::Spec>| {
        m.step(tape::Step::Mark)?;
        m.require_eq(m.state().moves, *moves)
    };
    let page = spec.simulator().drive(|_| 0, apply, explain).to_html();
    assert_shows(
        body(&page),
        "Step 4 can't be explained expected moves = 3 observed 2",
    );
    assert_shows(body(&page), "spec 3 log 2");
    assert_shows(frames(&page)[1], "observed 1");
}
