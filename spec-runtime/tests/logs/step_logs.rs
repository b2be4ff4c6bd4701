//! Logs that name the spec's own steps and variables.

use std::collections::BTreeSet;

use proptest::prelude::*;
use serde_json::{Value as Json, json};
use spec_runtime::prelude::*;
use spec_runtime::{Clock, LogError, LogReport, LogVerdict, Recorder, StepLine};

use super::lock;

spec! {
    mod shop {
        struct Item { price: u8, owner: Option<u8> }

        var open: bool in [false, true];
        var stock: Map<String, Item> = map!["tea".to_owned() => Item { price: 2, owner: None }];
        var sold: Set<u8> = set![];
        var takings: u64 = 0;

        process till(me: u8 in 0..2) {
            var total: u8 = 0;
            'scan: with price in 1..3 { total += price; }
            'close: sold.insert(total);
        }
        process manager {
            var visits: u8 = 0;
            action close { open = false; visits += 1; }
        }

        action reserve(name: String in stock.keys(), by: u8 in 0..3) {
            await open;
            stock[name].owner = Some(by);
        }
        action pay(amount: u64 in sample([1]), tip: u64 in 0..2) { takings += amount + tip; }

        invariant modest: takings < 1_000_000;
    }
}

fn read<M: Model>(lines: &[Json]) -> Result<Log<StepLine<M>>, LogError> {
    let text = Vec::from_iter(lines.iter().map(Json::to_string)).join("\n");
    Log::from_reader("steps", text.as_bytes())
}

fn shop(lines: &[Json]) -> LogReport {
    let validator = shop::Spec::default().step_validator();
    validator.run(&read(lines).unwrap())
}

fn lock(lines: &[Json]) -> LogReport {
    let validator = lock::Spec::default().step_validator();
    validator.run(&read(lines).unwrap())
}

#[track_caller]
fn assert_says(report: &LogReport, verdict: LogVerdict, text: &str) {
    assert_eq!(report.verdict(), verdict, "{report}");
    assert!(report.to_string().contains(text), "no {text:?}:\n{report}");
}

#[test]
fn what_is_left_out_is_settled_by_later_lines() {
    let scan = json!({"step": "scan"});
    let close = |me| json!({"step": "till.close", "args": {"me": me}, "state": {"sold": [2]}});
    shop(&[scan.clone(), close(1)]).assert_accepted();
    shop(&[scan.clone(), close(1), close(0)]).assert_rejected_at(3);
    shop(&[scan.clone(), scan.clone(), scan]).assert_rejected_at(3);
}

#[test]
fn a_line_without_a_step_tells_of_the_state() {
    let reserve = json!({"step": "reserve"});
    shop(&[json!({"state": {"open": true}}), reserve.clone()]).assert_accepted();
    shop(&[json!({"state": {"open": false}}), reserve]).assert_rejected_at(2);
}

#[test]
fn any_part_of_the_state_can_be_given() {
    let tea = |owner| json!({"price": 2, "owner": owner});
    for (place, right, wrong) in [
        ("stock", json!({"tea": tea(1)}), json!({})),
        ("stock", json!([["tea", tea(1)]]), json!([["tea", tea(2)]])),
        ("stock[tea]", tea(1), json!(null)),
        ("stock[\"a]\"]", json!(null), tea(1)),
        ("stock[007]", json!(null), tea(1)),
        ("stock[\"tea\"].owner", json!({"Some": 1}), json!(null)),
        ("till[1].pc", json!("Scan"), json!("Done")),
        ("manager.visits", json!(0), json!(1)),
    ] {
        let line = |value| json!({"step": "reserve", "args": {"by": 1}, "state": {place: value}});
        shop(&[line(right)]).assert_accepted();
        shop(&[line(wrong)]).assert_rejected_at(1);
    }
}

#[test]
fn a_process_names_its_own_variables_alone() {
    let scan = |total| json!({"step": "scan", "args": {"me": 1}, "state": {"total": total}});
    let totals = json!({"state": {"till[0].total": 0, "till[1].total": 2}});
    let visit = json!({"step": "manager.close", "state": {"visits": 1}});
    shop(&[scan(2), totals.clone(), visit]).assert_accepted();
    shop(&[scan(1), totals]).assert_rejected_at(2);
}

#[test]
fn a_rejection_names_each_variable_and_the_part_that_differs() {
    let state = json!({"stock": {"tea": {"price": 2, "owner": 2}}, "takings": 4, "sold": []});
    let args = json!({"name": "tea", "by": 1});
    let report = shop(&[json!({"step": "reserve", "args": args, "state": state})]);
    for text in [
        "`stock` isn't as logged",
        "stock[\"tea\"].owner: spec = Some(1), log = Some(2)\n",
        "`takings` isn't as logged",
        "takings: spec = 0, log = 4\n",
    ] {
        assert_says(&report, LogVerdict::Rejected, text);
    }
    assert!(!report.to_string().contains("sold = "), "{report}");
}

#[test]
fn a_partly_given_step_says_what_rules_it_out() {
    let report = shop(&[json!({"step": "reserve", "args": {"by": 7}})]);
    assert_says(&report, LogVerdict::Rejected, "0..3` doesn't offer");
    assert_says(&report, LogVerdict::Rejected, "reserve: needed = 7");
    let report = shop(&[json!({"step": "till.close"})]);
    assert_says(&report, LogVerdict::Rejected, "till.close: pc = Scan");
    let report = lock(&[json!({"step": "release"})]);
    assert_says(&report, LogVerdict::Rejected, "`holder == Some(client)`");
}

#[test]
fn a_given_argument_may_be_outside_its_sample() {
    let pay = |args, takings| json!({"step": "pay", "args": args, "state": {"takings": takings}});
    shop(&[pay(json!({"amount": 70, "tip": 1}), 71)]).assert_accepted();
    shop(&[pay(json!({"amount": 70}), 71)]).assert_accepted();
    shop(&[pay(json!({"amount": 70}), 72)]).assert_rejected_at(1);
    shop(&[pay(json!({"amount": 1_000_000, "tip": 0}), 1_000_000)]).assert_violates("modest");
}

#[test]
fn a_sample_can_explain_a_log_but_never_refute_one() {
    let pay = json!({"step": "pay", "args": {"tip": 0}});
    let takings = |takings| json!({"state": {"takings": takings}});
    shop(&[pay.clone(), takings(1)]).assert_accepted();
    let report = shop(&[pay.clone(), takings(70)]);
    assert_says(&report, LogVerdict::Incomplete, "out `amount` of `pay`");
    shop(&[takings(70), pay]).assert_rejected_at(1);
}

#[test]
fn it_has_the_options_of_any_validator() {
    let acquire = json!({"step": "acquire"});
    let log = read(&[acquire.clone(), acquire]).unwrap();
    let validator = || lock::Spec::default().step_validator();
    validator().run(&log).assert_rejected_at(2);
    let hiding = validator().hidden(|step| *step == lock::Step::Expire);
    hiding.run(&log).assert_accepted();
    assert_eq!(hiding.budget(1).run(&log).verdict(), LogVerdict::Incomplete);

    let log = read(&[json!({"step": "pay", "args": {"amount": 1_000_000}})]).unwrap();
    let validator = shop::Spec::default().step_validator().only(["assertion"]);
    validator.run(&log).assert_accepted();
}

#[test]
fn a_mistake_is_an_error_with_its_line_and_cause() {
    let mistakes = r#"
        {"step": "resreve"} => `shop` has no step named `resreve`; did you mean `reserve`?
        {"step": "TillScan"} => did you mean `till.scan`?
        {"step": "scna"} => did you mean `till.scan`?
        {"step": "frobnicate"} => expected one of
        {"step": "close"} => write one of till.close, manager.close
        {"step": "pay", "args": {"amont": 1}} => no argument named `amont`; did you mean `amount`?
        {"step": "pay", "args": {"tip": -1}} => `tip`: expected a u64, found -1
        {"step": "pay", "args": {"tip": 0, "tip": 1}} => `tip` is given twice
        {"step": "pay", "args": [1, 0]} => expected an object from names to values
        {"step": "pay", "step": "scan"} => `step` is given twice
        {"step": "pay", "tip": 1} => no field `tip`
        {"step": "pay", "stat": {}} => did you mean `state`?
        {"state": {"taking": 1}} => no variable named `taking`; did you mean `takings`?
        {"step": "scan", "state": {"totl": 1}} => did you mean `total`?
        {"step": "scan", "state": {"total": 1}} => give `me` in `args`
        {"state": {"till[0].totl": 1}} => `till[0]` has no field named `totl`; did you mean `total`?
        {"state": {"till.total": 1}} => write `till[KEY].total`
        {"state": {"till[x].total": 1}} => `till[..]`: expected a u8
        {"state": {"till[0": 1}} => `till[0` isn't a place
        {"state": {"till[0]é": 1}} => isn't a place
        {"state": {"open[0]": 1}} => `open` isn't a map or a sequence
        {"state": {"": 1}} => no variable named ``
        {"state": {"open": null}} => `open`: invalid type: null
        {"state": {"stock": {"tea": 1, "tea": 2}}} => `tea` is given twice
        {"state": {"stock": [["a", {"price": 1, "owner": 1}], ["a", {"price": 2, "owner": 1}]]}} => given twice
        {"args": {"tip": 1}} => `args` but no `step`
        {} => neither a `step` nor any `state`
        [1] => expected an object
        {"step": "pay", "clock": [1]} => needs a `node`
        {"step": "pay", "node": 0, "clock": [-1]} => `clock` must be
        {"step": "pay", "node": [0]} => `node` must be"#;
    for mistake in mistakes.trim().lines() {
        let (line, cause) = mistake.split_once(" => ").unwrap();
        let text = format!("\u{feff}{{\"step\": \"pay\", \"note\": [1]}}\r\n\r\n{line}\r\n");
        let error = Log::<StepLine<shop::Spec>>::from_reader("shop", text.as_bytes());
        let error = error.unwrap_err().to_string();
        assert!(error.starts_with("shop:3: "), "{error}");
        assert!(error.contains(cause), "no {cause:?} in {error:?}");
    }
}

#[test]
fn clocks_give_the_order() {
    let at = |step, node: u8, clock| json!({"step": step, "args": {"client": node}, "node": node, "clock": clock});
    let concurrent = [
        at("release", 1, json!({"1": 2})),
        at("acquire", 0, json!([1])),
        at("acquire", 1, json!([0, 1])),
    ];
    lock(&concurrent).assert_accepted();
    let overlapping = [
        at("acquire", 1, json!([0, 1])),
        at("release", 1, json!([1, 2])),
        at("acquire", 0, json!([1, 1])),
    ];
    lock(&overlapping).assert_rejected_at(3);

    let tied = |step, node| at(step, node, json!(5));
    lock(&[tied("acquire", 0), tied("acquire", 1), tied("release", 1)]).assert_accepted();
    lock(&[tied("release", 1), tied("acquire", 1)]).assert_rejected_at(1);

    let nanoseconds = 1_700_000_000_000_000_000_u64;
    for [early, late] in [
        [json!(9), json!(10)],
        [json!(-0.5), json!(-0.25)],
        [json!(1), json!(1.5)],
        [json!(nanoseconds), json!(nanoseconds + 1)],
    ] {
        let (first, second) = (early.clone(), late.clone());
        lock(&[at("release", 0, second), at("acquire", 0, first)]).assert_accepted();
        lock(&[at("acquire", 0, late), at("release", 0, early)]).assert_rejected_at(2);
    }
}

#[test]
fn clocks_that_give_no_order_are_an_error() {
    let timed = json!({"step": "release", "node": "a", "clock": {"a": 1}});
    let report = lock(&[timed.clone(), json!({"step": "expire"})]);
    assert_says(
        &report,
        LogVerdict::Error,
        "steps:2: this line has no clock",
    );
    let report = lock(&[timed.clone(), timed]);
    assert_says(&report, LogVerdict::Error, "duplicate vector clock");
}

#[test]
fn a_recorder_writes_the_form_from_a_step() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let recorder = Recorder::<StepLine<shop::Spec>>::create(file.path()).unwrap();
    let mut clock = Clock::new();
    let line = StepLine::new(shop::Step::TillScan { me: 1 }).with("total", &2);
    recorder.record(line.at(&1, &clock.tick(1)));
    let name = "tea".to_owned();
    let line = StepLine::new(shop::Step::Reserve { name, by: 0 });
    recorder.record((line.with("stock[tea].owner", &Some(0))).at(&0, &clock.tick(0)));
    recorder.flush().unwrap();

    let expected = [
        json!({"step": "till.scan", "args": {"me": 1}, "state": {"till[1].total": 2},
               "node": "1", "clock": {"1": 1}}),
        json!({"step": "reserve", "args": {"name": "tea", "by": 0},
               "state": {"stock[\"tea\"].owner": {"Some": 0}}, "node": "0", "clock": {"0": 1, "1": 1}}),
    ];
    assert_eq!(*Log::<Json>::read(file.path()).unwrap(), expected);
    let validator = shop::Spec::default().step_validator();
    let report = validator.run(&Log::read(file.path()).unwrap());
    report.assert_accepted();
}

#[test]
fn a_mistake_in_a_recorded_line_is_never_lost() {
    let release = StepLine::<lock::Spec>::new(lock::Step::Release { client: 0 });
    let misspelt = StepLine::new(lock::Step::Expire).with("holdr", &None::<u8>);
    let log = Log::from_iter([release, misspelt.clone()]);
    let report = lock::Spec::default().step_validator().run(&log);
    assert_says(&report, LogVerdict::Error, "did you mean `holder`?");
    assert_eq!(report.line(), Some(2));

    let recorder = Recorder::to_writer(std::io::sink());
    recorder.record(misspelt);
    assert!(recorder.flush().unwrap_err().to_string().contains("holdr"));
}

/// A line about the lock: its step, its client, and the holder after it.
type LockLine = (&'static str, Option<u8>, Option<Option<u8>>);

/// The first line that no run of a lock explains, found by tracking every possible holder.
fn first_unexplained(lines: &[LockLine]) -> Option<usize> {
    let mut holders = BTreeSet::from([None]);
    let position = lines.iter().position(|&(step, client, after)| {
        let clients = (0..4).filter(|it| client.is_none_or(|client| client == *it));
        let pairs = clients.flat_map(|client| holders.iter().map(move |it| (client, *it)));
        let next = pairs.filter_map(|(client, holder)| match step {
            "acquire" => holder.is_none().then_some(Some(client)),
            _ => (holder == Some(client)).then_some(None),
        });
        holders = (next.filter(|it| after.is_none_or(|after| after == *it))).collect();
        holders.is_empty()
    });
    Some(position? + 1)
}

proptest! {
    #[test]
    fn verdicts_agree_with_brute_force(
        details in prop::collection::vec((prop::option::of(0..5_u8), prop::option::of(0..5_u8)), 1..7),
    ) {
        let line = |(index, (client, holder)): (usize, (Option<u8>, Option<u8>))| match index % 2 {
            0 => ("acquire", client, holder.map(|it| Some(it).filter(|it| *it < 4))),
            _ => ("release", client, holder.map(|it| Some(it).filter(|it| *it == 0))),
        };
        let lines: Vec<LockLine> = details.into_iter().enumerate().map(line).collect();
        let written = lines.iter().map(|(step, client, holder)| json!({
            "step": step,
            "args": client.map(|client| json!({"client": client})),
            "state": holder.map(|holder| json!({"holder": holder})),
        }));
        let report = lock(&Vec::from_iter(written));
        match first_unexplained(&lines) {
            Some(line) => report.assert_rejected_at(line),
            None => report.assert_accepted(),
        };
    }
}
