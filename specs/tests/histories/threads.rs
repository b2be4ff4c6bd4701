//! Real threads. Each verdict holds however they are scheduled.

use crossbeam_queue::SegQueue;
use spec_runtime::history::HistoryRecorder;
use spec_runtime::history::objects::{Counter, Queue, QueueOp};
use specs::ticket_counter::system;

#[test]
fn a_counter_needs_compare_and_swap() {
    system::run(4, 500, false)
        .checker(&Counter)
        .run()
        .assert_accepted();
    system::run(4, 500, true)
        .checker(&Counter)
        .run()
        .assert_rejected();
}

#[test]
fn a_lock_free_queue_is_linearizable() {
    let (queue, recorder) = (SegQueue::new(), HistoryRecorder::new());
    std::thread::scope(|scope| {
        for client in 0..4 {
            let (queue, recorder) = (&queue, &recorder);
            scope.spawn(move || {
                for turn in 0..600 {
                    let enqueues = turn % 6 < 3;
                    let op = if enqueues {
                        QueueOp::Enqueue((client, turn))
                    } else {
                        QueueOp::Dequeue
                    };
                    let call = recorder.call(client, op);
                    // So that calls overlap even on one core.
                    std::thread::yield_now();
                    if enqueues {
                        queue.push((client, turn));
                        call.returned(None);
                    } else {
                        call.returned(queue.pop());
                    }
                }
            });
        }
    });
    recorder
        .into_history()
        .checker(&Queue::new())
        .run()
        .assert_accepted();
}

#[test]
fn a_dropped_call_is_indeterminate_and_a_failed_one_is_not() {
    for is_failed in [false, true] {
        let recorder = HistoryRecorder::new();
        let call = recorder.call(0, QueueOp::Enqueue(1));
        if is_failed {
            call.failed()
        } else {
            drop(call)
        }
        recorder.call(0, QueueOp::Dequeue).returned(Some(1));
        assert_eq!(
            recorder.into_history().is_linearizable(&Queue::new()),
            !is_failed
        );
    }
}
