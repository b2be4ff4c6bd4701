//! Histories in specs, specs as objects, keys, and budgets.

use std::time::{Duration, Instant};

use spec_runtime::history::objects::{
    CounterOp, Kv, KvOp, Queue, QueueOp, Register, RegisterOp, Stack, StackOp, StartingAt,
};
use spec_runtime::history::{History, HistoryVerdict, SpecObject};
use spec_runtime::{Limit, Matcher, Model, spec};
use specs::ticket_counter;

#[test]
fn compare_and_swap_is_linearizable_in_every_interleaving() {
    ticket_counter::Spec::default().check().assert_ok();
}

#[test]
fn read_then_write_gives_one_ticket_twice() {
    let report = ticket_counter::Spec {
        read_then_write: true,
        ..Default::default()
    }
    .check();
    report.assert_violates("linearizable");
    // Both threads call, read, write and reply.
    let states = report.counterexample().unwrap().states();
    assert_eq!(states.len(), 1 + 2 * 4);
    let operations = states.last().unwrap().history.operations();
    let results: Vec<_> = operations.iter().map(|it| (it.op(), it.ret())).collect();
    assert_eq!(results, [(&CounterOp::Increment, Some(&Some(0))); 2]);
}

#[test]
fn sequential_consistency_does_not_compose() {
    // Each client writes one key, and then misses the other's write.
    let history = |keys: &[&str]| {
        let mut history = History::new();
        for (client, own, other) in [(0, "x", "y"), (1, "y", "x")] {
            if keys.contains(&own) {
                history.call(client, KvOp::Put(own.into(), "1".into()));
                history.returned(client, None);
            }
            if keys.contains(&other) {
                history.call(client, KvOp::Get(other.into()));
                history.returned(client, Some(String::new()));
            }
        }
        history
    };
    assert!(history(&["x"]).is_sequentially_consistent(&Kv));
    assert!(history(&["y"]).is_sequentially_consistent(&Kv));
    assert!(!history(&["x", "y"]).is_sequentially_consistent(&Kv));
}

#[test]
fn keys_give_the_same_report_on_any_number_of_threads() {
    let mut history = History::new();
    for index in 0..1_000 {
        history.call(0, KvOp::Get((index % 10).to_string()));
        history.returned(0, Some(if index < 777 { "" } else { "?" }.to_owned()));
    }
    for threads in [1, 4] {
        let report = history.checker(&Kv).threads(threads).run();
        assert_eq!(report.rejection().unwrap().cut_down(), [777]);
    }
}

#[test]
fn more_clients_than_a_word_has_bits() {
    let mut history = History::new();
    (0..200).for_each(|client| history.call(client, RegisterOp::Cas(199 - client, 200 - client)));
    (0..200).for_each(|client| history.returned(client, None));
    let report = history.checker(&Register::new(0)).run();
    assert_eq!(report.witness().unwrap(), Vec::from_iter((0..200).rev()));
}

#[test]
fn a_read_tells_the_order_of_overlapping_appends() {
    let (mut history, piece) = (History::new(), |client| format!("{client} "));
    (0..30).for_each(|client| history.call(client, KvOp::Append("k".into(), piece(client))));
    (0..30).for_each(|client| history.returned(client, None));
    history.call(0, KvOp::Get("k".into()));
    history.returned(0, Some((0..30).rev().map(piece).collect()));
    history
        .checker(&Kv)
        .max_memory(1 << 20)
        .run()
        .assert_accepted();
}

#[test]
fn a_queue_that_starts_with_elements_is_no_harder() {
    let mut history = History::new();
    (0..30).for_each(|client| history.call(client, QueueOp::Enqueue(client)));
    (0..30).for_each(|client| history.returned(client, None));
    for item in (0..32).rev() {
        history.call(0, QueueOp::Dequeue);
        history.returned(0, Some(item));
    }
    let queue = StartingAt::new(Queue::new(), vec![31, 30]);
    history
        .checker(&queue)
        .max_memory(1 << 20)
        .run()
        .assert_accepted();
}

#[test]
fn budgets_end_a_hopeless_search() {
    let mut history = History::new();
    // One element is pushed twice, so there is no monitor.
    (0..30).for_each(|client| history.call(client, StackOp::Push(client % 29)));
    (0..30).for_each(|client| history.returned(client, None));
    history.call(0, StackOp::Pop);
    history.returned(0, Some(99));
    let (stack, time, start) = (Stack::new(), Duration::from_millis(50), Instant::now());
    for sequential in [false, true] {
        let checker = || history.checker(&stack).sequential(sequential);
        assert_eq!(
            *checker().max_time(time).run().verdict(),
            HistoryVerdict::Incomplete(Limit::Time(time))
        );
        assert_eq!(
            *checker().max_memory(1 << 20).run().verdict(),
            HistoryVerdict::Incomplete(Limit::Memory(1 << 20))
        );
        assert_eq!(
            checker().max_time(time).count_orders(),
            Err(Limit::Time(time))
        );
    }
    assert!(start.elapsed() < Duration::from_secs(20));
}

spec! {
    mod ids {
        var last: u8 = 0;
        action issue {
            either { last += 1; } or { last += 2; }
        }
    }
}

#[test]
fn a_spec_is_an_object() {
    let object = SpecObject::new(
        ids::Spec::default(),
        |(): &(), id: Option<&u8>, m: &Matcher<ids::Spec>| {
            assert_ne!(id, Some(&99));
            m.step(ids::Step::Issue)?;
            m.require(id.is_none_or(|id| *id == m.state().last))
        },
    );
    let verdict = |id| {
        let mut history = History::new();
        history.call(0, ());
        history.call(1, ());
        history.returned(1, id);
        history.checker(&object).run().verdict().to_string()
    };
    assert_eq!(
        [0, 1, 4, 5, 99].map(verdict),
        ["rejected", "accepted", "accepted", "rejected", "incomplete"]
    );
}
