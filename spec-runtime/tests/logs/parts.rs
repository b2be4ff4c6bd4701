//! Logs of specs that use a network and timers.

use spec_runtime::parts::{Envelope, Lapse, NetworkKind};
use spec_runtime::prelude::*;

use crate::runs::{Event, Order, mailbox_run, mailboxes};

spec! {
    mod post {
        use spec_runtime::parts::{Envelope, Lapse, Network, NetworkKind, Time, Timer};

        const kind: NetworkKind = NetworkKind::UNORDERED;
        var net: Network<usize, u32> = Network::new(kind);
        var time: Time = Time::new(2);
        var bell: Timer = Timer::deadline(2);

        action send(from: usize in 0..5, to: usize in 0..5, id: u32 in sample([0])) { net.send(from, to, id); }
        action receive(me: usize in 0..5, m: Envelope<usize, u32> in net.deliverable_to(me)) { net.receive(&m); }
        action wind { bell.start(1_000); }
        action tick(lapse: Lapse in sample([Lapse::By(1)])) {
            await let Some(passed) = time.advance(lapse);
            await bell.elapse(passed);
        }
    }
}

use post::Step;

fn send(from: usize, to: usize, id: u32) -> Step {
    Step::Send { from, to, id }
}

fn receive(from: usize, to: usize, body: u32) -> Step {
    let m = Envelope { from, to, body };
    Step::Receive { me: to, m }
}

fn validate(kind: NetworkKind, steps: impl IntoIterator<Item = Step>) -> spec_runtime::LogReport {
    let validator = post::Spec { kind }.validator(|step: &Step, m| m.step(step.clone()));
    validator.run(&steps.into_iter().collect())
}

#[test]
fn losses_and_duplicates_need_no_search() {
    let kind = NetworkKind::UNORDERED.lossy().duplicating();
    let pairs = || (0..3_000).flat_map(|id| [send(0, 1, id), receive(0, 1, id / 2)]);
    validate(kind, pairs().chain([receive(0, 1, 0)])).assert_accepted();
    validate(kind, pairs().chain([receive(0, 1, 3_000)])).assert_rejected_at(6_001);
}

#[test]
fn a_report_tells_a_send_from_a_receipt_that_changes_nothing() {
    let steps = [send(0, 1, 7), receive(0, 1, 7), receive(0, 1, 8)];
    let text = validate(NetworkKind::FIFO_PER_PAIR.lossy().duplicating(), steps).to_string();
    assert!(text.contains("  0 sends 7 to 1\n"), "{text}");
    assert!(text.contains("  1 receives 7 from 0\n"), "{text}");
}

#[test]
fn sends_may_race_to_a_receiver() {
    for seed in 0..3 {
        let mut senders = vec![0];
        let translate = |Event { node, step, clock }| {
            let step = match step {
                mailboxes::Step::Send { to, id } => {
                    senders.push(node);
                    send(node, to, id)
                }
                mailboxes::Step::Receive { me, id } => receive(senders[id as usize], me, id),
            };
            Event { node, step, clock }
        };
        let run = Vec::from_iter(mailbox_run(5, 400, seed).into_iter().map(translate));
        let kind = NetworkKind::FIFO_PER_RECEIVER;
        let validator =
            post::Spec { kind }.validator(|it: &Event<Step>, m| m.step(it.step.clone()));
        validator.run(&Order::Clocks.log(&run)).assert_accepted();
    }
}

#[test]
fn a_long_stretch_of_time_crowds_no_step_out() {
    let ticks = |last| {
        (0..=last).map(|to| Step::Tick {
            lapse: Lapse::To(to),
        })
    };
    let log = |last| [send(0, 1, 7), Step::Wind].into_iter().chain(ticks(last));
    let accepted = validate(NetworkKind::UNORDERED, log(1_002));
    accepted.assert_accepted();
    assert_eq!(accepted.coverage().last(), Some(("tick".to_owned(), 1_003)));

    let rejected = validate(NetworkKind::UNORDERED, log(1_003));
    rejected.assert_rejected_at(1_006);
    let text = rejected.to_string();
    assert!(
        text.contains("0 sends 7 to 1") && text.contains(" wind "),
        "{text}"
    );
}
