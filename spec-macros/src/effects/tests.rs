//! The analysis, apart from any generated code.

use super::{Analysis, analyse};
use crate::errors::Errors;
use crate::lower::{self, Program};
use crate::resolve::{Names, Var};

fn analysed(items: &str) -> (Program, Analysis) {
    let errors = Errors::default();
    let source = format!("mod example {{ {items} }}").parse().unwrap();
    let spec = crate::read(source, &errors).unwrap();
    let names = Names::of(&spec);
    let program = lower::program(&names, &errors);
    let analysis = analyse(&names, &program, &errors);
    assert_eq!(errors.count(), 0);
    (program, analysis)
}

#[test]
fn a_function_uses_what_its_callees_use() {
    let (_, analysis) = analysed(
        "var x: u8 = 0; var y: u8 = 0; var z: u8 = 0;
         macro outer() { y = even(3); }
         fn even(n: u8) -> u8 { odd(n) }
         fn odd(n: u8) -> u8 { even(x) }",
    );
    let [outer, even, _] = &analysis.functions[..] else {
        panic!("there are three functions");
    };
    assert_eq!(outer.reads, [Var::Global(0), Var::Global(1)].into());
    assert_eq!(outer.writes, [Var::Global(1)].into());
    assert_eq!(outer.calls, [1, 2].into());
    assert_eq!(even.reads, [Var::Global(0)].into());
    assert!(even.writes.is_empty() && even.calls.contains(&1));
    assert!(analysis.mentioned.contains("y") && !analysis.mentioned.contains("z"));
}

#[test]
fn an_await_only_tests_unless_it_binds_or_changes() {
    let (program, analysis) = analysed(
        "var q: Seq<u8> = seq![];
         action a {
             await q.len() > 0 && let Some(_) = q.first();
             await let Some(x) = q.first();
             await q.pop().is_some();
         }",
    );
    let opening = program.actions[0].opening.iter();
    let only_tests = Vec::from_iter(opening.map(|guard| analysis.only_tests(guard)));
    assert_eq!(only_tests, [true, false, false]);
}

#[test]
fn a_binding_is_impure_if_its_value_was() {
    let (program, analysis) = analysed(
        "var q: Seq<u8> = seq![];
         action a {
             await let Some(shared) = q.first();
             await let Some(unique) = q.first_mut();
             await *shared > 0;
             await *unique > 0;
         }",
    );
    let uses = program.actions[0].opening[2..].iter();
    let is_pure = Vec::from_iter(uses.map(|guard| analysis.is_pure(&guard.parts())));
    assert_eq!(is_pure, [true, false]);
}
