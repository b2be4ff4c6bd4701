//! Initial values, equality of values, and arithmetic.

use spec_runtime::prelude::*;

rows! {
    |row| row.check(init_global::Spec::default()) => [init_global];
    |row| row.check(init_local::Spec::default()) => [init_local];
    |row| row.check(value_equality::Spec { keep_order: row.get("KeepOrder") }) => [
        value_equality_unordered, value_equality_ordered,
    ];
    |row| row.check(arithmetic::Spec::default()) => [arithmetic];
}

spec! {
    /// Each choice is an initial state, and may depend on earlier variables.
    mod init_global {
        var hi: u8 in 1..=3;
        var lo: u8 in 0..=hi;
        var gap: u8 = hi - lo;
        var _flags: Map<u8, bool> in Map::all(1..=2, [false, true]);
        process main {
            'close: while gap > 0 { lo += 1; gap -= 1; }
        }
        invariant gap_right: gap == hi - lo;
    }
}

spec! {
    /// Each instance of a process chooses its own initial values.
    mod init_local {
        var base: u8 in [0, 10];
        process p(me: u8 in 1..=3) {
            var bit: u8 in 0..=1;
            var tag: u8 = base + me + bit;
            'clear: bit = 0;
        }
        invariant tag_right: forall!(q in 1..=3 => p[q].tag - base - q <= 1);
    }
}

spec! {
    /// The order of insertion matters in a sequence, and not in a set or map.
    mod value_equality {
        struct Tagged { id: u8, tags: Set<u8> }
        const keep_order: bool = false;
        var records: Set<Tagged> = set![];
        var table: Map<u8, u8> = map![];
        var order: Seq<u8> = seq![];
        process p(me: u8 in [2, 4, 6]) {
            'add: records.insert(Tagged { id: me, tags: set![me, 0] });
            table.insert(me, me);
            if keep_order { order.push(me); }
        }
    }
}

spec! {
    /// TLA+ rounds a quotient down, as `div_euclid` does for a positive divisor.
    mod arithmetic {
        var x: i8 = -7;
        var slot: i8 = 0;
        process main {
            'halve: loop {
                x = x.div_euclid(2);
                slot = (slot - 1).rem_euclid(3);
            }
        }
        invariant floored: x < 0 && (0..=2).contains(&slot);
    }
}
