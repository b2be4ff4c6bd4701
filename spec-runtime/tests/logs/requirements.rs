//! What a rejection says of a mapping's own requirement.

use std::collections::{BTreeMap, HashSet};
use std::fmt::{self, Debug, Formatter};

use spec_runtime::prelude::*;

use super::lock;

/// The lines under "What failed", without their indentation.
fn failure(mapping: impl Fn(&Matcher<lock::Spec>) -> Matched) -> Vec<String> {
    let validator = lock::Spec::default().validator(|(), m| mapping(m));
    let report = validator.run(&Log::from_iter([()]));
    report.assert_rejected();
    let text = report.to_string();
    let lines = text.lines().skip_while(|it| !it.contains("What failed"));
    let lines = lines.skip(1).take_while(|line| !line.is_empty());
    lines.map(|line| line.trim().to_owned()).collect()
}

fn condition(mapping: impl Fn(&Matcher<lock::Spec>) -> Matched) -> Option<String> {
    let text = failure(mapping).join(" ");
    let (heading, _) = text.split_once("requirements.rs:").expect(&text);
    Some(heading.split_once('`')?.1.rsplit_once('`')?.0.to_owned())
}

fn differences<T: PartialEq + Debug>(spec: T, logged: T) -> Vec<String> {
    failure(|m| m.require_eq(&spec, &logged)).split_off(1)
}

#[test]
fn a_condition_is_quoted_from_the_source() {
    let quoted = condition(|m| m.require(m.state().holder.is_some()));
    assert_eq!(quoted.unwrap(), "m.state().holder.is_some()");
    let quoted = condition(|m| m.require_eq(m.state().holder, Some(3)));
    assert_eq!(quoted.unwrap(), "m.state().holder == Some(3)");
}

#[test]
#[rustfmt::skip]
fn the_quoted_call_is_the_one_that_failed_however_it_is_laid_out() {
    let quoted = condition(|m| { m.require(1 < 2)?; m.require(2 < 1)?; m.require(3 < 1) });
    assert_eq!(quoted.unwrap(), "2 < 1");
    let quoted = condition(|m| m
        .require_eq(
            // A comma, and an open bracket (
            ["a,  \")", r#"" ]"#]
                .iter()
                .any(|text| text.starts_with(')')),
            /* the log's */ true,
        ));
    let expected = r##"["a,  \")", r#"" ]"#].iter().any(|text| text.starts_with(')')) == true"##;
    assert_eq!(quoted.unwrap(), expected);
    let quoted = condition(|m| { let é = String::from("日本"); m.require(é.is_empty()) });
    assert_eq!(quoted.unwrap(), "é.is_empty()");
	let quoted = condition(|m| m.require_eq(Map::<u8, u8>::new().len(), 1));
    assert_eq!(quoted.unwrap(), "require_eq(Map::<u8, u8>::new().len(), 1)");
}

#[test]
fn nothing_is_quoted_where_the_source_says_nothing() {
    #[track_caller]
    fn insist(m: &Matcher<lock::Spec>, holds: bool) -> Matched {
        m.require(holds)
    }
    assert_eq!(condition(|m| m.require(false)), None);
    assert_eq!(condition(|m| m.require(true).and(insist(m, false))), None);
}

#[derive(Clone, Debug, PartialEq)]
struct Server {
    name: &'static str,
    term: u8,
    log: Vec<Entry>,
    vote: Option<Entry>,
}

#[derive(Clone, Debug, PartialEq)]
struct Entry {
    term: u8,
    pair: (u8, char),
}

#[test]
fn of_a_struct_only_the_fields_that_differ_are_shown() {
    let entry = |term, letter| Entry {
        term,
        pair: (0, letter),
    };
    let spec = Server {
        name: "a, b: {",
        term: 1,
        log: vec![entry(1, ','), entry(1, '(')],
        vote: Some(entry(3, 'x')),
    };
    let logged = Server {
        term: 2,
        log: vec![entry(1, ','), entry(1, '\'')],
        vote: Some(entry(4, 'x')),
        ..spec.clone()
    };
    let expected = [
        "term: spec = 1, log = 2",
        r"log[1].pair.1: spec = '(', log = '\''",
        "vote.term: spec = 3, log = 4",
    ];
    assert_eq!(differences(spec, logged), expected);
}

#[test]
fn of_a_collection_only_the_items_that_differ_are_shown() {
    let map = |entries: [(&'static str, u8); 3]| BTreeMap::from(entries);
    let spec = map([("a", 1), ("b: c", 2), ("d", 3)]);
    let expected = [
        r#"["b: c"]: spec = 2, log = 5"#,
        r#"["d"]: only in spec = 3"#,
        r#"["e"]: only in log = 3"#,
    ];
    let logged = map([("a", 1), ("b: c", 5), ("e", 3)]);
    assert_eq!(differences(spec, logged), expected);

    let shown = differences(HashSet::<u32>::from_iter(0..900), (1..901).collect());
    assert_eq!(shown, ["only in spec = {0}, only in log = {900}"]);
    let shown = differences(bag![1, 1, 2], bag![1, 2]);
    assert_eq!(shown, ["only in spec = {1}"]);
    assert_eq!(differences(set![], set![4]), ["only in log = {4}"]);

    let all_but_one = (0..900).filter(|item| *item != 400).collect();
    let shown = differences(Seq::from_iter(0..900), all_but_one);
    assert_eq!(shown, ["[400..]: only in spec = [400]"]);
}

#[test]
fn many_differences_are_counted() {
    let shown = differences([0; 10], [1; 10]);
    assert_eq!(shown[5..], ["[5]: spec = 0, log = 1", "and 4 more parts"]);
}

#[test]
fn values_without_corresponding_parts_are_shown_whole() {
    #[derive(PartialEq)]
    struct Raw(&'static str, u8);
    impl Debug for Raw {
        fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
            f.write_str(self.0)
        }
    }
    assert_eq!(differences(Some(1), None), ["spec = Some(1), log = None"]);
    let shown = differences(Some(1), Some(2));
    assert_eq!(shown, ["spec = Some(1), log = Some(2)"]);
    for [spec, logged] in [
        ["[1, 2", "[1, 3"],
        ["at (1, 2) m", "at (1, 3) m"],
        ["[\"]", "['"],
        ["{é}", "{é}"],
        ["", ")"],
    ] {
        let expected = format!("spec = {spec}, log = {logged}");
        assert_eq!(differences(Raw(spec, 0), Raw(logged, 1)), [expected]);
    }
}
