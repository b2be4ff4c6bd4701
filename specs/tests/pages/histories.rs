//! Operations as intervals.

use spec_runtime::history::History;
use spec_runtime::history::objects::{Register, RegisterOp};

use crate::{assert_is_small, assert_shows, between, body, opening, text};

pub type Calls = History<RegisterOp<u32>, Option<u32>>;

/// An operation that overlaps no later one.
pub fn complete(history: &mut Calls, client: usize, op: RegisterOp<u32>, ret: Option<u32>) {
    history.call(client, op);
    history.returned(client, ret);
}

/// A read that is called first and sees a later write, so there is only one order.
pub fn overtaken() -> Calls {
    let mut history = History::new();
    history.call(0, RegisterOp::Read);
    complete(&mut history, 1, RegisterOp::Write(1), None);
    complete(&mut history, 1, RegisterOp::Write(2), None);
    history.returned(0, Some(1));
    history
}

pub fn page(history: &Calls) -> String {
    history.checker(&Register::new(0)).run().to_html()
}

#[derive(Debug)]
struct Bar {
    label: String,
    is_at_fault: bool,
    top: u32,
    left: u32,
    right: u32,
}

/// Those of the last chart, by label.
fn bars(page: &str) -> Vec<Bar> {
    let chart = between(page, "<figure class=\"intervals\">", "</figure>").pop();
    let bar = |html: &str| {
        let pixels = |name| between(html, name, "px")[0].parse::<u32>().unwrap();
        Bar {
            label: text(html),
            is_at_fault: html.contains("fault"),
            top: pixels("top: "),
            left: pixels("left: "),
            right: pixels("left: ") + pixels("width: "),
        }
    };
    let all = between(chart.unwrap(), "<div data-step", "</div>");
    let mut bars = Vec::from_iter(all.into_iter().map(bar));
    bars.sort_by(|a, b| a.label.cmp(&b.label));
    bars
}

fn points(page: &str) -> Vec<u32> {
    let all = between(page, "<circle cx=\"", "\"").into_iter();
    all.map(|x| x.parse().unwrap()).collect()
}

#[test]
fn points_are_in_order_and_each_within_its_interval() {
    let page = page(&overtaken());
    let (bars, points) = (bars(&page), points(&page));
    let labels = Vec::from_iter(bars.iter().map(|bar| &bar.label));
    assert_eq!(labels, ["1 Write(1)", "2 Read → Some(1)", "3 Write(2)"]);
    assert!(points.len() == 3 && points.is_sorted_by(|a, b| a < b));
    for (bar, x) in bars.iter().zip(points) {
        assert!(bar.left < x && x < bar.right, "{x} is outside {bar:?}");
    }
    let [first, read, second] = &bars[..] else {
        unreachable!()
    };
    assert!(
        [
            read.left,
            first.left,
            first.right,
            second.left,
            second.right,
            read.right
        ]
        .is_sorted()
    );
    assert!(first.top == second.top && read.top != first.top);
}

#[test]
fn a_sequential_order_has_numbers_but_no_points() {
    let mut history = History::new();
    complete(&mut history, 0, RegisterOp::Write(1), None);
    complete(&mut history, 1, RegisterOp::Read, Some(0));
    let register = Register::new(0);
    let page = history.checker(&register).sequential(true).run().to_html();
    assert_eq!(bars(&page)[0].label, "1 Read → Some(0)");
    assert!(points(&page).is_empty());
}

#[test]
fn an_open_call_keeps_clear_of_its_clients_later_ones() {
    let mut history = History::new();
    history.call(0, RegisterOp::Write(1));
    history.timed_out(0);
    history.call(0, RegisterOp::Write(2));
    history.failed(0);
    complete(&mut history, 0, RegisterOp::Read, Some(1));
    let page = page(&history);
    let [write, read] = &bars(&page)[..] else {
        panic!("the failed write is drawn");
    };
    assert!(write.right > read.right && write.top != read.top);
    assert_shows(body(&page), "Not drawn: 1 failed operation.");
}

#[test]
fn a_stale_read_in_a_long_history_is_shown_with_what_surrounds_it() {
    let mut history = History::new();
    for value in 1..=30_000 {
        complete(&mut history, 0, RegisterOp::Write(value), None);
        if value == 20_000 {
            complete(&mut history, 1, RegisterOp::Read, Some(7));
        }
    }
    let register = Register::new(0);
    let page = history.checker(&register).shrink(false).run().to_html();
    assert_is_small(&page);
    assert_shows(
        opening(&page),
        "Read returned Some(7) This operation fits nowhere",
    );
    assert_shows(opening(&page), "the state after it 20000");
    assert_shows(body(&page), "20000 Write(20000)");
    assert_shows(body(&page), "Showing 100 of 30,001");
    let at_fault = bars(&page).into_iter().filter(|bar| bar.is_at_fault);
    assert_eq!(
        Vec::from_iter(at_fault.map(|bar| bar.label)),
        ["Read → Some(7)"]
    );
}
