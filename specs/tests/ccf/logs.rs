//! Small logs, worked out from what CCF promises.

use serde_json::{Value, json};

use crate::events::{Event, check, check_lines, check_text, id, wrote};

/// Reads a list of events. `wrote TX ID` and `read TX ID` stand for a whole transaction.
fn parse(script: &str) -> Vec<Event> {
    let tx = |word: &str| word.parse().unwrap();
    let at = |word: &str| {
        let (view, seqno) = word.split_once('.').unwrap();
        id(view.parse().unwrap(), seqno.parse().unwrap())
    };
    let events = |item: &str| match item.split_whitespace().collect::<Vec<_>>()[..] {
        [] => vec![],
        ["wrote", t, i] => wrote(tx(t), at(i)).to_vec(),
        ["read", t, i] => vec![Event::Read(tx(t)), Event::Saw(tx(t), at(i))],
        ["write", t] => vec![Event::Write(tx(t))],
        ["execute", t, i] => vec![Event::Execute(tx(t), at(i))],
        ["answer", t, i] => vec![Event::Answer(tx(t), at(i))],
        ["read", t] => vec![Event::Read(tx(t))],
        ["saw", t, i] => vec![Event::Saw(tx(t), at(i))],
        ["committed", i] => vec![Event::Committed(at(i))],
        ["invalid", i] => vec![Event::Invalid(at(i))],
        _ => panic!("no such event: {item}"),
    };
    script.split(',').flat_map(events).collect()
}

#[track_caller]
fn accepts(script: &str) {
    check(&parse(script)).assert_accepted();
}

/// The event after the `!` is the first that is wrong.
#[track_caller]
fn refuses(script: &str) {
    let (right, _) = script.split_once('!').unwrap();
    check(&parse(&script.replace('!', ","))).assert_rejected_at(parse(right).len() + 1);
}

#[test]
fn a_view_change_may_keep_or_drop_what_is_not_committed() {
    accepts("wrote 0 2.5, wrote 1 3.9, committed 2.5, committed 3.9");
    accepts("wrote 0 2.5, wrote 1 3.9, invalid 2.5, committed 3.9");
    accepts("wrote 0 2.5, wrote 1 2.7, invalid 2.7, committed 2.5, wrote 2 3.6, committed 3.6");
    accepts("wrote 0 2.5, wrote 1 2.7, invalid 2.7, invalid 2.5, wrote 2 3.1, committed 3.1");
}

#[test]
fn a_later_leader_may_bring_back_what_was_not_reported_invalid() {
    accepts("wrote 0 2.5, wrote 1 3.5, wrote 2 4.8, committed 2.5, invalid 3.5");
    refuses("wrote 0 2.5, invalid 2.5, wrote 1 4.8 ! committed 2.5");
}

#[test]
fn a_deposed_leader_may_carry_on() {
    accepts("wrote 0 2.5, wrote 1 3.6, committed 3.6, read 2 2.5, wrote 3 2.9, invalid 2.9");
    accepts("wrote 0 2.5, committed 2.5, wrote 1 5.9, committed 5.9, read 2 3.7");
    refuses("wrote 0 3.6, wrote 1 2.2 ! committed 2.2");
}

#[test]
fn clients_may_overlap_and_ask_again() {
    accepts("write 7, write 3, execute 3 2.1, execute 7 2.2, answer 7 2.2, answer 3 2.1");
    accepts("wrote 0 2.1, read 1, wrote 2 2.5, committed 2.5, saw 1 2.3");
    accepts("wrote 0 2.1, wrote 1 2.2, committed 2.1, invalid 2.2, committed 2.1, invalid 2.2");
}

#[test]
fn a_rolled_back_write_is_never_committed() {
    refuses("wrote 0 2.5, wrote 1 3.5 ! committed 2.5");
    refuses("wrote 0 2.5, read 1 3.4 ! committed 2.5");
    refuses("wrote 0 2.5, invalid 2.5 ! committed 2.5");
    refuses("wrote 0 2.5, wrote 1 2.6, invalid 2.5 ! committed 2.6");
}

#[test]
fn a_committed_write_is_never_rolled_back() {
    refuses("wrote 0 2.5, committed 2.5 ! invalid 2.5");
    refuses("wrote 0 2.5, wrote 1 2.6, committed 2.6 ! invalid 2.5");
    refuses("wrote 0 2.5, committed 2.5, write 1 ! execute 1 3.5");
    refuses("wrote 0 2.5, wrote 1 3.5, wrote 2 4.9, committed 2.5 ! committed 3.5");
}

#[test]
fn a_read_is_from_a_branch_that_existed() {
    refuses("wrote 0 2.5, committed 2.5, read 1 ! saw 1 3.4");
    refuses("wrote 0 2.5, committed 2.5, wrote 1 5.9, read 2 ! saw 2 3.4");
    refuses("wrote 0 2.5, read 1 ! saw 1 1.5");
    refuses("wrote 0 2.5, read 1 ! saw 1 0.5");
    refuses("read 0 ! saw 0 2.0");
    accepts("wrote 0 1.1, read 1 1.5");
}

#[test]
fn a_branch_only_grows() {
    refuses("wrote 0 2.5, read 1 ! saw 1 2.4");
    refuses("wrote 0 2.5, write 1 ! execute 1 2.5");
    refuses("read 0 2.5, write 1 ! execute 1 2.5");
    refuses("write 0 ! execute 0 2.0");
}

#[test]
fn a_transaction_takes_its_steps_once_and_in_order() {
    refuses("write 0 ! write 0");
    refuses("wrote 0 2.1 ! read 0");
    refuses("write 0 ! execute 1 2.1");
    refuses("read 0 ! execute 0 2.1");
    refuses("write 0 ! saw 0 2.1");
    refuses("write 0 ! answer 0 2.1");
    refuses("write 0, execute 0 2.1 ! execute 0 2.2");
    refuses("write 0, execute 0 2.1 ! answer 0 2.2");
    refuses("write 0, execute 0 2.1 ! committed 2.1");
    refuses("write 0, execute 0 2.1 ! invalid 2.1");
    refuses("wrote 0 2.1 ! answer 0 2.1");
    refuses("read 0 2.1 ! saw 0 2.1");
    refuses("wrote 0 2.5 ! committed 2.4");
    refuses("wrote 0 2.5 ! invalid 9.5");
}

#[test]
fn a_wrong_line_is_not_blamed_on_a_right_one_before_it() {
    refuses("wrote 0 2.5, wrote 1 3.9, invalid 2.5, committed 3.9, read 2 3.9 ! committed 2.5");
    refuses("wrote 0 2.5, wrote 1 3.9, committed 2.5, committed 3.9, read 2 ! saw 2 3.1");
}

#[test]
fn the_other_fields_are_checked() {
    let events = parse("wrote 0 2.3, committed 2.3, wrote 1 2.7, invalid 2.7");
    let edited = |line: usize, field: &str, value: Value| {
        let mut lines: Vec<_> = events.iter().map(|event| event.json()).collect();
        lines[line - 1][field] = value;
        check_lines(&lines)
    };
    edited(8, "last_committed", json!(4)).assert_accepted();
    for (line, field, value) in [
        (1, "type", json!("RoTxRequest")),
        (3, "status", json!("CommittedStatus")),
        (4, "status", json!("InvalidStatus")),
        (4, "status", json!(null)),
        (4, "last_committed", json!(2)),
        (8, "status", json!("CommittedStatus")),
        (8, "last_committed", json!(2)),
        (8, "last_committed", json!(7)),
    ] {
        edited(line, field, value).assert_rejected_at(line);
    }
}

#[test]
fn a_malformed_line_is_an_error() {
    let execute = r#""action":"RwTxExecuteAction","type":"RwTxExecute""#;
    for (fields, complaint) in [
        (r#""tx":0"#, "missing field `tx_id`"),
        (r#""tx_id":[2,1]"#, "missing field `tx`"),
        (r#""tx":0,"tx_id":[2]"#, "length"),
        (r#""tx":0,"tx_id":[2,-1]"#, "-1"),
        (r#""tx":0,"tx_id":[18446744073709551615,1]"#, "below 2^63"),
    ] {
        let error = check_text(&format!("{{{execute},{fields}}}"))
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("clients:1") && error.contains(complaint),
            "{error}"
        );
    }
}

#[test]
fn the_largest_ids_are_accepted() {
    let last = format!("{0}.{0}", i64::MAX);
    accepts(&format!(
        "wrote 0 2.1, wrote 1 {last}, invalid {last}, committed 2.1"
    ));
}

/// Each view leaves a write whose fate is never told, so forks can't be tried one by one.
#[test]
fn a_long_log_with_wide_gaps_gets_a_verdict() {
    let mut events = Vec::new();
    for round in 1..=500 {
        let at = |offset| id(round * 1_000, round * 1_000_000_000 + offset);
        events.extend(wrote(3 * round, at(0)));
        events.extend(wrote(3 * round + 1, at(500)));
        events.extend(wrote(3 * round + 2, at(900)));
        events.extend([Event::Committed(at(0)), Event::Invalid(at(900))]);
    }
    check(&events).assert_accepted();
    events.push(Event::Committed(id(1_000, 1_000_000_900)));
    check(&events).assert_rejected_at(events.len());
}
