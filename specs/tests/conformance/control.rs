//! Where steps end: labels in loops and branches, `goto`, and termination.

use spec_runtime::prelude::*;

rows! {
    |row| row.check(while_exit::Spec::default()) => [while_exit];
    |row| row.check(while_labelled_body::Spec::default()) => [
        while_labelled_body_count, while_labelled_body_overshoot,
    ];
    |row| row.check(label_in_if::Spec::default()) => [label_in_if];
    |row| row.check(label_in_either::Spec::default()) => [
        label_in_either_count, label_in_either_deadlock,
    ];
    |row| row.check(jumps::Spec::default()) => [goto];
    |row| row.check(terminate::Spec { issued: row.get("Permits"), spin: row.get("Spin") }) => [
        terminate_all_done, terminate_one_blocked, terminate_initial_blocked, terminate_spinning,
    ];
    |row| row.check(process_mix::Spec::default()) => [process_mix];
}

spec! {
    /// A loop's failing test and what follows the loop are one step.
    mod while_exit {
        var n: u8 = 0;
        var after: bool = false;
        var gate: bool = false;
        process looper {
            'count: while n < 2 { n += 1; }
            await gate;
            after = true;
            'last: skip;
        }
        process opener {
            'open: gate = true;
            'undo: n = 0;
        }
        invariant same_step: after == matches!(looper.pc, LooperPc::Last | LooperPc::Done);
    }
}

spec! {
    /// If a loop's body starts with a label, its test is a step of its own.
    mod while_labelled_body {
        var n: u8 = 0;
        process p(me: u8 in 1..=2) {
            'test: while n < 2 {
                'bump: n += 1;
            }
        }
        invariant no_overshoot: n <= 2;
    }
}

spec! {
    /// A label in a branch splits only that branch.
    mod label_in_if {
        var x: u16 = 0;
        var joined: u16 = 0;
        process p(me: u8 in 1..=2) {
            'test: if x == 0 {
                x += 1;
                'slow: x += 10;
            } else {
                x += 100;
            }
            'join: joined += x;
        }
    }
}

spec! {
    /// A branch that starts with a label can be taken although its `await` never passes.
    mod label_in_either {
        var x: u8 = 0;
        var open: bool = false;
        process main {
            'pick: either { x = 1; }
            or { x = 2; 'more: x += 1; }
            or { 'stuck: await open; x = 9; }
            'join: x *= 2;
        }
    }
}

spec! {
    /// A `goto` ends the step and keeps its writes.
    mod jumps {
        var n: u8 = 0;
        var tail: u8 = 0;
        process p(me: u8 in 1..=2) {
            'top: n += 1;
            if n == 1 { goto 'top; } else if n == 2 { goto done; }
            'tail1: tail += n;
            // A label that nothing leads to is a compile error, so the jump gets a condition.
            if n > 0 { goto 'tail3; }
            'tail2: tail = 100;
            'tail3: skip;
        }
        invariant skipped: tail < 100;
    }
}

spec! {
    /// All `Done` is no deadlock, and neither is a step that changes nothing.
    mod terminate {
        const issued: u8 = 2;
        const spin: bool = false;
        var permits: u8 = issued;
        process p(me: u8 in 1..=2) {
            'take: either { await permits > 0; permits -= 1; }
            or { await spin; goto 'take; }
        }
    }
}

spec! {
    /// The variables of a process stay in the state after it is `Done`.
    mod process_mix {
        var queue: Seq<u8> = seq![];
        process sender(me: u8 in 1..=3) {
            var position: usize = 0;
            'send: { queue.push(me); position = queue.len(); }
        }
        process reader {
            var last: u8 = 0;
            var count: u8 = 0;
            'read: while count < 3 {
                await let Some(head) = queue.pop_front();
                last = head;
                count += 1;
            }
        }
        invariant drained: implies!(reader.pc == ReaderPc::Done, queue.is_empty());
    }
}
