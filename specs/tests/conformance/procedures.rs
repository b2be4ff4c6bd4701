//! Calls, recursion and tail calls.
//!
//! PlusCal keeps a procedure's arguments and variables, and the stack, where an invariant can read
//! them. Here it can't. A frame that was restored wrongly shows in the number of states instead.

use spec_runtime::prelude::*;

rows! {
    |row| row.check(proc_call::Spec::default()) => [proc_call];
    |row| row.check(proc_recursion::Spec::default()) => [proc_recursion];
    |row| row.check(proc_tail_call::Spec::default()) => [proc_tail_call, proc_tail_call_parameter];
}

spec! {
    /// A call and a return each end a step, and each call has fresh variables.
    mod proc_call {
        var total: u8 = 0;
        procedure add(amount: u8) {
            var tmp: u8 = 5;
            'load: assert_eq!(tmp, 5);
            tmp += total;
            'store: total = tmp - 5 + amount;
            return;
        }
        process p(me: u8 in 1..=2) {
            'one: call add(me);
            'two: call add(1);
            'end: skip;
        }
        /// Nothing of a call is left after it, so the two differ in nothing once both have ended.
        invariant restored: implies!(forall!(q in 1..=2 => p[q].pc == PPc::End), p[1] == p[2]);
    }
}

spec! {
    /// A return restores the caller's arguments and variables.
    mod proc_recursion {
        var acc: u8 = 0;
        var start: u8 in 1..=3;
        procedure descend(n: u8) {
            var twice: u8 = 2 * n;
            'down: if n > 0 { call descend(n - 1); }
            'up: acc += twice;
            return;
        }
        process main {
            'begin: call descend(start);
            'end: skip;
        }
        invariant result: implies!(main.pc == MainPc::End, acc == start * (start + 1));
    }
}

spec! {
    /// A tail call is one step. PlusCal's leaves the caller's argument set for good, so the port
    /// keeps that argument, `m`, in a variable.
    mod proc_tail_call {
        var hits: u8 = 0;
        var start: u8 in 0..=3;
        var m: u8 = 0;
        procedure count(n: u8) {
            'count: if n == 0 {
                return;
            } else {
                hits += 1;
                call count(n - 1);
                return;
            }
        }
        procedure outer() {
            var scratch: u8 = 0;
            'mark: scratch = 7;
            'outer: assert_eq!(scratch, 7);
            call count(m);
            return;
        }
        process main {
            'begin: m = start;
            if hits == 0 { call outer(); goto 'end; }
            'never: hits = 100;
            'end: skip;
        }
        invariant flat: hits <= start;
        invariant after_return: implies!(main.pc == MainPc::End, m == start);
        invariant parameter_restored: implies!(main.pc == MainPc::End, m == 0);
    }
}
