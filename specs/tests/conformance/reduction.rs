//! Views, symmetry and refinement.

use spec_runtime::prelude::*;

use crate::table::Row;

rows! {
    view => [view_history_view, view_history_no_view];
    symmetry => [symmetry_none, symmetry_procs, symmetry_both];
    refine => [
        refine_holds, refine_bad_step, refine_bad_init, refine_fair_holds,
        refine_stops_early_safety, refine_stops_early_fair,
    ];
}

fn view(row: Row) {
    let spec = view_history::Spec::default();
    if row.has_view() {
        row.check_with(spec, |checker| checker.view(|state| state.pos));
    } else {
        row.check(spec);
    }
}

spec! {
    /// Of the states with one view, only the first is checked.
    mod view_history {
        var pos: u8 = 0;
        var steps: u8 = 0;
        process main {
            'walk: loop {
                with d in [1, 2] { pos = (pos + d) % 5; }
                steps += 1;
            }
        }
        invariant few_steps: steps <= 2;
    }
}

fn symmetry(row: Row) {
    row.check(friends::Spec {
        procs: row.get("Procs"),
        vals: row.get("Vals"),
        plain_vals: row.symmetry() == Some("SymProcs"),
    });
}

spec! {
    /// A renaming applies everywhere at once, and each kind of id is renamed by itself.
    mod friends {
        symmetric!(pub Proc);
        symmetric!(pub Id);
        /// Every `symmetric!` type is reduced, so a value that must not be is a number.
        enum Val { Symmetric(Id), Plain(u8) }

        const procs: u8 = 3;
        const vals: u8 = 2;
        const plain_vals: bool = false;
        let offers: Set<Val> = if plain_vals {
            (0..vals).map(Val::Plain).collect()
        } else {
            Id::all(vals).into_iter().map(Val::Symmetric).collect()
        };

        var chosen: Set<Val> = set![];
        process p(me: Proc in Proc::all(procs)) {
            var friend: Proc = me;
            var val: Option<Val> = None;
            'point: with q in Proc::all(procs) { friend = q; }
            'offer: with v in offers { val = Some(v.clone()); chosen.insert(v); }
        }
    }
}

fn refine(mut row: Row) {
    let spec = buffered::Spec {
        start: row.get("Start"),
        stride: row.get("Stride"),
        goal: row.get("Goal"),
    };
    let map = |state: &buffered::State| counter::State {
        count: state.stored,
    };
    let counter = counter::Spec::default;
    if row.rename("refines_with_fairness", "refinement") {
        row.check_with(spec, |checker| {
            checker.refines_with_fairness(counter(), map)
        });
    } else {
        assert!(row.rename("refines_safety", "refinement"));
        row.check_with(spec, |checker| checker.refines(counter(), map));
    }
}

spec! {
    /// Counts in two steps, of which the first stutters in `counter`.
    #[fair]
    mod buffered {
        const start: u8 = 0;
        const stride: u8 = 1;
        const goal: u8 = 3;
        var stored: u8 = start;
        var pending: u8 = 0;
        process main {
            'prepare: while stored < goal {
                pending = stride;
                'commit: { stored += pending; pending = 0; }
            }
        }
    }
}

spec! {
    /// Counts from 0 to 3.
    #[fair]
    mod counter {
        var count: u8 = 0;
        action tick { await count < 3; count += 1; }
    }
}
