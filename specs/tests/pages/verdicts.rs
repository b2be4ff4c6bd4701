//! Only a pass looks like one.

use spec_runtime::Model;
use spec_runtime::history::History;
use spec_runtime::history::objects::{Register, RegisterOp};
use specs::counter;

use crate::logs::{Event, validate, validator};
use crate::{assert_shows, between, body, histories, texts};

#[track_caller]
fn assert_looks(page: &str, tone: &str, verdict: &str) {
    assert_eq!(between(page, "<body class=\"", "\""), [tone]);
    assert_eq!(
        texts(page, "<strong class=\"verdict\">", "</strong>"),
        [verdict]
    );
    let has_sign_of_pass = body(page).contains('✓') || body(page).contains("\"pass\"");
    assert_eq!(has_sign_of_pass, tone == "pass");
}

#[test]
fn of_checks() {
    let (sound, racy) = (counter::Spec { threads: 1 }, counter::Spec { threads: 2 });
    assert_looks(&sound.check().to_html(), "pass", "✓ holds");
    assert_looks(&racy.check().to_html(), "fail", "✗ violated");

    let cut_off = sound.checker().max_states(1).run().to_html();
    assert_looks(&cut_off, "undecided", "? incomplete");
    assert_shows(body(&cut_off), "max_states");
    let simulated = sound.simulator().walks(3).run().to_html();
    assert_looks(&simulated, "undecided", "? incomplete");
    let misnamed = sound.checker().only(["typo"]).run().to_html();
    assert_looks(&misnamed, "error", "! error");
    assert_shows(body(&misnamed), "no property named \"typo\"");
}

spec_runtime::spec! {
    mod endless {
        var count: u8 = 0;
        action add { count += 1; }
        constraint few: count < 3;
    }
}

#[test]
fn a_pass_names_the_constraints_that_bound_it() {
    let report = endless::Spec {}.check();
    assert_shows(&report.to_string(), "within the constraints: few");
    let headline = texts(&report.to_html(), "<h1>", "</h1>").concat();
    assert!(headline.contains("few") && !headline.contains("every state"));
}

#[test]
fn of_logs() {
    assert_looks(&validate([Event::Up]).to_html(), "pass", "✓ accepted");
    assert_looks(&validate([Event::Down]).to_html(), "fail", "✗ rejected");
    assert_looks(&validate([]).to_html(), "error", "! error");

    let log = [Event::Down].into_iter().collect();
    let inert = counter::Spec::default().validator(|_, _| Ok(())).run(&log);
    assert_looks(&inert.to_html(), "undecided", "? accepted");
    assert_shows(body(&inert.to_html()), "took no step");

    let starved = validator(1).budget(1).run(&log).to_html();
    assert_looks(&starved, "undecided", "? incomplete");
    assert!(!body(&starved).contains("diverges"));
}

#[test]
fn of_histories() {
    let (history, register) = (histories::overtaken(), Register::new(0));
    assert_looks(&histories::page(&history), "pass", "✓ accepted");
    let starved = history.checker(&register).max_memory(1).run().to_html();
    assert_looks(&starved, "undecided", "? incomplete");

    let mut unanswered = History::new();
    assert_looks(&histories::page(&unanswered), "undecided", "? accepted");
    unanswered.call(0, RegisterOp::Read);
    assert_looks(&histories::page(&unanswered), "undecided", "? accepted");
}

#[test]
fn of_driven_runs() {
    let walks = || counter::Spec { threads: 1 }.simulator().walks(2);
    let faithful = walks().drive(
        |_| (),
        |(), step| step.clone(),
        |step, m| m.step(step.clone()),
    );
    assert_looks(&faithful.to_html(), "pass", "✓ accepted");
    let inert = walks().drive(|_| (), |(), _| (), |(), _| Ok(()));
    assert_looks(&inert.to_html(), "error", "! error");
}
