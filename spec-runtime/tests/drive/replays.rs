//! Saving behaviours, and replaying them after the spec has or hasn't changed.

use spec_runtime::prelude::*;
use spec_runtime::{Behaviour, DriveReport, LogVerdict};

use crate::{Seen, apply, apply_faultily, assert_says, explain, lossy, new_queue};

spec! {
    pub mod lock {
        symmetric!(pub Id);
        enum Flaw { None, NoTest, NoRelease, Overflow }
        struct Note { by: Id, text: String, tags: Set<u8>, weight: Option<(i8, bool)> }
        const flaw: Flaw = Flaw::None;
        const start: u8 = 0;
        var holder: Option<Id> = None;
        var entries: u8 = start;
        var last: Option<Note> = None;

        #[fair]
        process worker(me: Id in Id::all(2)) {
            var inside: bool = false;
            action enter(note: Note in [Note { by: me, text: "\"#é".into(), tags: set![1], weight: Some((-1, true)) }]) {
                await !inside && (holder.is_none() || flaw == Flaw::NoTest);
                (holder, inside, last) = (Some(me), true, Some(note));
                if flaw == Flaw::Overflow { entries += 128; }
            }
            action leave {
                await inside;
                inside = false;
                if flaw != Flaw::NoRelease { holder = None; }
            }
        }

        invariant exclusion: worker.values().filter(|w| w.inside).count() <= 1;
        property served: eventually(worker[Id::new(1)].inside);
    }
}

use lock::Flaw;

pub(crate) fn counterexample(flaw: Flaw, property: &str) -> (lock::Spec, Behaviour) {
    let spec = lock::Spec { flaw, start: 0 };
    let report = spec.checker().only([property]).run();
    report.assert_violates(property);
    (spec, report.behaviour().unwrap())
}

fn fixture(name: &str) -> String {
    std::fs::read_to_string(format!("tests/drive/fixtures/{name}.json")).unwrap()
}

/// Replays a fixture after an edit to its text, which is as good as the opposite edit to the spec.
pub(crate) fn edited(name: &str, from: &str, to: &str) -> DriveReport<lock::Spec> {
    assert!(fixture(name).contains(from));
    let behaviour: Behaviour = fixture(name).replace(from, to).parse().unwrap();
    behaviour
        .spec::<lock::Spec>()
        .unwrap()
        .replay(&behaviour)
        .run()
}

#[test]
fn every_kind_of_counterexample_is_saved_and_violates_again() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let kinds = [
        (Flaw::NoTest, "exclusion"),
        (Flaw::NoRelease, "deadlock"),
        (Flaw::Overflow, "assertion"),
        (Flaw::None, "served"),
    ];
    for (flaw, property) in kinds {
        let (spec, found) = counterexample(flaw, property);
        found.save(&file).unwrap();
        let behaviour = Behaviour::load(&file).unwrap();
        assert_eq!(
            (&behaviour, behaviour.spec::<lock::Spec>().unwrap()),
            (&found, spec.clone())
        );
        let report = spec.replay(&behaviour).run();
        report.assert_violates(property);
        assert_eq!(report.behaviour(), Some(found));
    }
}

#[test]
fn files_of_version_1_open_whole() {
    for name in ["v1-invariant", "v1-cycle", "v1-walk"] {
        let behaviour: Behaviour = fixture(name).parse().unwrap();
        let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
        assert_eq!(json(&behaviour.to_string()), json(&fixture(name)));
    }
    edited("v1-invariant", "", "").assert_violates("exclusion");
    edited("v1-cycle", "", "").assert_violates("served");
    let (spec, walk) = (lossy::Spec::default(), fixture("v1-walk").parse().unwrap());
    spec.replay(&walk).run().assert_accepted();
    let balking = |queue: &mut Vec<u8>, step: &lossy::Step| match step {
        lossy::Step::Put { item: 2 } => Seen::Nothing,
        _ => apply(queue, step),
    };
    spec.replay(&walk)
        .drive(new_queue, balking, explain)
        .assert_accepted();
}

#[test]
fn a_repaired_spec_says_which_step_no_longer_applies_and_why() {
    let (_, behaviour) = counterexample(Flaw::NoTest, "exclusion");
    let report = lock::Spec::default().replay(&behaviour).run();
    report.assert_rejected();
    assert_says(&report, "step 3, worker[Id(");
    assert_says(
        &report,
        "holder.is_none() || flaw == Flaw::NoTest)` doesn't hold",
    );
    assert_says(
        &report,
        r#"note: the constant flaw is "None" (saved as "NoTest")"#,
    );
}

#[test]
fn a_step_whose_effect_has_changed_is_followed_and_noted() {
    for (flaw, property) in [(Flaw::NoRelease, "deadlock"), (Flaw::Overflow, "assertion")] {
        let report = lock::Spec::default()
            .replay(&counterexample(flaw, property).1)
            .run();
        report.assert_accepted();
        assert_says(&report, "note: in state ");
        assert_says(&report, &format!("no longer violates `{property}`"));
    }
}

#[test]
fn other_changes_to_the_spec_are_named() {
    let cases = [
        (
            "v1-invariant",
            r#""me": 1"#,
            r#""me": 2"#,
            "no instance with that id",
        ),
        (
            "v1-invariant",
            "[-1, true]",
            "[-2, true]",
            "doesn't offer the value",
        ),
        (
            "v1-invariant",
            r#""entries": 0"#,
            r#""entries": 9"#,
            "entries is 0 (saved as 9)",
        ),
        (
            "v1-cycle",
            r#""repeats_from": 2"#,
            r#""repeats_from": 1"#,
            "don't lead back to state 1",
        ),
        (
            "v1-cycle",
            r#""repeats_from": 2"#,
            r#""repeats_from": 4"#,
            "fairness obliges worker[Id(0)]",
        ),
    ];
    for (name, from, to, cause) in cases {
        let report = edited(name, from, to);
        report.assert_rejected();
        assert_says(&report, cause);
    }
}

#[test]
fn a_step_that_the_spec_lacks_is_an_error_and_no_refusal() {
    for (from, to, cause) in [
        (
            "WorkerEnter",
            "WorkerGo",
            "`Step` has no variant `WorkerGo`",
        ),
        (
            r#""me": 1"#,
            r#""who": 1"#,
            "expected the fields {me, note}",
        ),
    ] {
        let report = edited("v1-invariant", from, to);
        assert_eq!(
            (report.verdict(), report.to_test()),
            (LogVerdict::Error, None)
        );
        assert_says(&report, cause);
    }
}

#[test]
fn a_variable_that_the_spec_lacks_is_noted() {
    let report = edited("v1-invariant", "holder", "owner");
    report.assert_violates("exclusion");
    assert_says(&report, "note: the spec has no variable `owner`");
}

#[test]
fn what_the_spec_refuses_is_not_refused_by_the_implementation() {
    let (_, behaviour) = counterexample(Flaw::NoTest, "exclusion");
    for (start, cause) in [(0, "no longer applies"), (1, "entries is 1 (saved as 0)")] {
        let report = lock::Spec {
            flaw: Flaw::None,
            start,
        }
        .replay(&behaviour)
        .drive(
            |_| (),
            |(), step| step.clone(),
            |step, m| m.step(step.clone()),
        );
        assert_eq!(report.verdict(), LogVerdict::Incomplete);
        assert_says(&report, cause);
        assert_says(&report, "wasn't put to the test");
    }

    // Here it is the implementation that leaves nothing to take, by dropping the second item.
    let (put, take) = (lossy::Step::Put { item: 1 }, lossy::Step::Take);
    let twice = Behaviour::from_steps::<lossy::Spec>([put.clone(), put, take.clone(), take]);
    let replay = lossy::Spec::default().replay(&twice);
    replay.drive(new_queue, apply, explain).assert_rejected();
}

/// A behaviour of `lossy` with these lines for its steps.
fn written(steps: &str) -> Behaviour {
    format!(r#"{{"format": "spec-behaviour", "version": 1, "spec": "lossy", "steps": [{steps}]}}"#)
        .parse()
        .unwrap()
}

#[test]
fn a_replay_in_which_no_step_happens_is_no_pass() {
    let spec = lossy::Spec::default();
    let idle = written(r#"{"step": "Take", "took": []}"#);
    assert_eq!(spec.replay(&idle).run().verdict(), LogVerdict::Error);
    let other = written(r#"{"step": {"Put": {"item": 0}}, "took": [{"Put": {"item": 1}}]}"#);
    let report = spec
        .replay(&other)
        .drive(new_queue, |_, _| Seen::Nothing, explain);
    assert_eq!(report.verdict(), LogVerdict::Error);
}

#[test]
fn a_step_that_was_saved_as_unasked_does_not_stand_in_for_a_later_one() {
    let twice = written(
        r#"{"step": {"Put": {"item": 0}}, "took": [{"Put": {"item": 0}}, "Take"]},
           {"step": "Take"}"#,
    );
    let eager = |step: &lossy::Step, m: &Matcher<lossy::Spec>| {
        m.step(step.clone())?;
        m.step(lossy::Step::Take)
    };
    let replay = lossy::Spec::default().replay(&twice);
    let report = replay.drive(|_| (), |(), step| step.clone(), eager);
    assert_says(&report, "step 3, take, no longer applies");
}

#[test]
fn a_saved_outcome_is_followed_after_an_open_one() {
    let dropped = written(
        r#"{"step": {"Put": {"item": 0}}},
           {"step": {"Put": {"item": 1}}, "sets": {"items": []}},
           {"step": "Take"}"#,
    );
    let report = lossy::Spec::default().replay(&dropped).run();
    report.assert_rejected();
    // Its steps alone would be accepted.
    assert_says(&report.to_test().unwrap(), r#""sets":{"items":[]}"#);
}

spec! {
    mod brittle {
        const on_steps: bool = false;
        var n: u8 = 0;
        action count { n += 1; }
        constraint of_states: on_steps || 2 - n < 9;
        constraint of_steps: !on_steps || 4 - n - old!(n) < 9;
    }
}

#[test]
fn a_constraint_that_panics_does_so_again() {
    for on_steps in [false, true] {
        let spec = brittle::Spec { on_steps };
        let walked = spec.simulator().drive(
            |_| (),
            |(), step| step.clone(),
            |step, m| m.step(step.clone()),
        );
        for found in [spec.check().behaviour(), walked.behaviour()] {
            spec.replay(&found.unwrap())
                .run()
                .assert_violates("assertion");
        }
    }
}

#[test]
fn a_replay_that_can_not_judge_is_no_pass() {
    for property in ["refinement", "renamed", "deadlock"] {
        let report = edited("v1-cycle", "served", property);
        assert_eq!(
            (report.verdict(), report.to_test()),
            (LogVerdict::Incomplete, None)
        );
    }
    let spec = lossy::Spec::default();
    let other = spec.replay(&fixture("v1-cycle").parse().unwrap()).run();
    assert_eq!(other.verdict(), LogVerdict::Error);
    assert_says(&other, "of the spec `lock`, not of `lossy`");
    let empty = Behaviour::from_steps::<lossy::Spec>([]);
    assert_eq!(spec.replay(&empty).run().verdict(), LogVerdict::Error);
}

#[test]
fn a_panic_in_a_refinement_is_not_replayed_as_gone() {
    let spec = lossy::Spec::default();
    let failing = |state: &lossy::State| {
        assert!(state.items.len() < 2);
        state.clone()
    };
    let checked = spec.checker().refines(spec.clone(), failing).run();
    checked.assert_violates("assertion");
    let replayed = spec.replay(&checked.behaviour().unwrap()).run();
    assert_eq!(replayed.verdict(), LogVerdict::Incomplete);
}

spec_runtime::spec! {
    mod swing {
        var x: u8 = 0;
        action up { await x < 2; x += 1; }
        action down { await x == 2; x = 1; }
        property escapes: eventually(x == 3);
    }
}

#[test]
fn an_itf_loop_begins_at_the_repeated_state_although_a_move_has_several_steps() {
    // x is 0, 1, 2 and 1 again.
    let text = r#"{"format": "spec-behaviour", "version": 1, "spec": "swing",
        "violates": "escapes", "repeats_from": 2,
        "steps": [{"step": "Up", "took": ["Up", "Up"]}, {"step": "Down"}]}"#;
    let report = swing::Spec {}.replay(&text.parse().unwrap()).run();
    report.assert_violates("escapes");
    let trace: serde_json::Value = serde_json::from_str(&report.to_itf().unwrap()).unwrap();
    assert_eq!(trace["loop"], 1);
}

#[test]
fn a_failing_walk_fails_again_until_the_implementation_is_repaired() {
    let spec = lossy::Spec::default();
    let report = spec
        .simulator()
        .seed(1)
        .drive(new_queue, apply_faultily, explain);
    let behaviour = report.behaviour().unwrap().to_string().parse().unwrap();
    let again = spec
        .replay(&behaviour)
        .drive(new_queue, apply_faultily, explain);
    again.assert_rejected();
    assert_eq!(again.steps(), report.steps());
    spec.replay(&behaviour)
        .drive(new_queue, apply, explain)
        .assert_accepted();

    let idle = spec
        .replay(&behaviour)
        .drive(new_queue, |_, _| Seen::Nothing, explain);
    idle.assert_rejected();
    assert_says(&idle, "didn't take step 2");
}

#[test]
fn a_file_that_is_no_behaviour_is_refused_with_the_cause() {
    let good = fixture("v1-cycle");
    let cause = |text: &str| text.parse::<Behaviour>().unwrap_err();
    assert_says(&cause(""), "not a saved behaviour: EOF");
    assert_says(&cause("{}"), "lacks \"format\"");
    assert_says(
        &cause(&good.replace(r#""version": 1"#, r#""version": 2, "new": 0"#)),
        "format version 2",
    );
    assert_says(
        &cause(&good.replace("\"sets\"", "\"set\"")),
        "unknown field `set`, expected one of `step`, `took`, `sets` at line 10",
    );
    assert_says(
        &cause(&good.replace(r#""repeats_from": 2"#, r#""repeats_from": 0"#)),
        "numbered 1 to 4",
    );
    assert_says(
        &cause(&good.replace(r#""violates": "served","#, "")),
        r#""repeats_from" needs "violates""#,
    );
    assert_says(
        &Behaviour::load("no/such.json").unwrap_err(),
        "no/such.json: ",
    );

    let retyped: Behaviour = good
        .replace(r#""start": 0"#, r#""start": -1"#)
        .parse()
        .unwrap();
    assert_says(
        &retyped.spec::<lock::Spec>().unwrap_err(),
        "`start` no longer fits: expected a u8",
    );
    let from_windows = format!("\u{feff}{}", good.replace('\n', "\r\n"));
    assert_eq!(
        from_windows.parse::<Behaviour>().unwrap(),
        good.parse().unwrap()
    );
}
