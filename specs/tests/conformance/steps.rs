//! What happens within one step: the order of writes, `await`, `either`, `with` and macros.

use spec_runtime::prelude::*;

rows! {
    |row| row.check(lost_update::Spec { atomic: row.get("Atomic") }) => [
        lost_update_split, lost_update_split_count, lost_update_atomic,
    ];
    |row| row.check(read_after_write::Spec::default()) => [read_after_write];
    |row| row.check(define_reads_old::Spec::default()) => [define_reads_old];
    |row| row.check(await_mid_step::Spec::default()) => [await_mid_step, await_mid_step_deadlock];
    |row| row.check(either_await::Spec::default()) => [either_await, either_await_deadlock];
    |row| row.check(with_empty::Spec::default()) => [with_empty, with_empty_deadlock];
    |row| row.check(with_nested::Spec::default()) => [with_nested];
    |row| row.check(assert_order::Spec { mode: row.get("Mode") }) => [
        assert_order_plain, assert_order_await_after, assert_order_await_before, assert_order_holds,
    ];
    |row| row.check(macros::Spec::default()) => [macros];
}

spec! {
    /// A label is one atomic step, and the steps of different processes interleave.
    mod lost_update {
        const atomic: bool = false;
        var total: u8 = 0;
        process worker(me: u8 in 1..=2) {
            var seen: u8 = 0;
            'read: seen = total;
            if atomic {
                total = seen + 1;
                goto done;
            }
            'write: total = seen + 1;
        }
        invariant both_counted:
            implies!(forall!(w in 1..=2 => worker[w].pc == WorkerPc::Done), total == 2);
    }
}

spec! {
    /// A statement sees the writes before it. A tuple stands in for PlusCal's `||`.
    mod read_after_write {
        var a: u8 = 1;
        var b: u8 = 2;
        var c: u8 = 0;
        var i: u8 = 1;
        var f: Map<u8, u8> = map![1 => 0, 2 => 0];
        process main {
            'chain: { a += 2; b = a * 2; c = a + b; }
            'swap: (a, b) = (b, a);
            'index: { f[i] = 7; i = 2; }
        }
        invariant result:
            implies!(main.pc == MainPc::Done, (a, b, c) == (6, 3, 9) && f == map![1 => 7, 2 => 0]);
    }
}

spec! {
    /// PlusCal's `define` reads the values from before the step, and a `fn` reads current ones. So
    /// the port calls its `fn`s before it writes.
    mod define_reads_old {
        var x: u8 = 0;
        var via_body: u8 = 0;
        var via_arg: u8 = 0;
        fn current() -> u8 { x }
        fn same(v: u8) -> u8 { v }
        fn small() -> bool { x < 3 }
        process main {
            'step: loop {
                await small();
                via_body = current();
                x += 1;
                via_arg = same(x);
            }
        }
        invariant body_lags: via_arg == x && implies!(x > 0, via_body == x - 1);
    }
}

spec! {
    /// An `await` sees the writes before it, and cancels them if it is false.
    mod await_mid_step {
        var level: u8 = 0;
        var limit: u8 = 0;
        process filler {
            'fill: loop { level += 1; await level <= limit; }
        }
        process raiser {
            'raise: while limit < 3 { limit += 1; }
        }
        invariant within_limit: level <= limit;
    }
}

spec! {
    /// A false `await` removes only its own branch.
    mod either_await {
        var x: u8 = 0;
        var y: u8 = 0;
        process main {
            'pick: loop {
                either { x += 1; await x <= 2; }
                or { await x > 0 && y < 2; y += 1; }
                or { y = 9; await false; }
            }
        }
        invariant no_leak: x <= 2 && y <= 2;
    }
}

spec! {
    /// A `with` that has no choices blocks.
    mod with_empty {
        var pool: Set<u8> = set![1, 2, 3];
        var taken: u8 = 0;
        process main {
            'take: loop {
                taken += 1;
                with e in pool { pool.remove(&e); }
            }
        }
        invariant at_most_three: taken <= 3;
    }
}

spec! {
    /// Nested choices give every combination, and a binding is not state.
    mod with_nested {
        var sum: u8 = 0;
        var old: u8 = 0;
        process main {
            'choose: {
                with a in 1..=3;
                with b in a..=3;
                with c in a + 1..=b { sum = a + b + c; }
            }
            'keep: { let d = sum; sum = 0; old = d; }
        }
        invariant kept: implies!(main.pc == MainPc::Done, (5..=8).contains(&old));
    }
}

spec! {
    /// An assertion fails when it is reached, whatever follows it.
    mod assert_order {
        const mode: String = String::new();
        var x: u8 = 0;
        process main {
            'first: x = 1;
            'second: x = 2;
            match mode.as_str() {
                "plain" => assert!(x == 1),
                "await_after" => { assert!(x == 1); await false; }
                "await_before" => { await false; assert!(x == 1); }
                _ => assert!(x == 2),
            }
        }
    }
}

spec! {
    /// A macro is part of the step that calls it. PlusCal passes `mine * 10` by name, so that it is
    /// evaluated after the write; the port passes the factor and multiplies then.
    mod macros {
        var stock: u8 = 3;
        var copy: u8 = 0;
        macro take(from: &mut u8, n: u8) { await *from >= n; *from -= n; }
        macro bump_then_copy(v: &mut u8, factor: u8) { *v += 1; copy = *v * factor; }
        process p(me: u8 in 1..=2) {
            var mine: u8 = 0;
            'get: take(&mut stock, me);
            'note: bump_then_copy(&mut mine, 10);
        }
        invariant by_name: implies!(exists!(q in 1..=2 => p[q].pc == PPc::Done), copy == 10);
    }
}
