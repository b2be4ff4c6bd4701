//! Constraints, properties of steps, and `enabled!`.

use spec_runtime::prelude::*;

rows! {
    |row| row.check(state_constraint::Spec::default()) => [
        state_constraint_count, state_constraint_one_outside, state_constraint_two_outside,
        state_constraint_initial_outside, state_constraint_step_outside,
    ];
    |row| row.check(action_constraint::Spec::default()) => [
        action_constraint_count, action_constraint_dropped_target,
    ];
    |row| row.check(action_property::Spec::default()) => [
        action_property_cycles_on_x, action_property_cycles_on_vars,
        action_property_something_moves, action_property_never_down,
    ];
    |row| row.check(enabled::Spec::default()) => [enabled_holds, enabled_fails];
}

spec! {
    /// A state that is cut off is checked, but neither counted nor expanded.
    mod state_constraint {
        var x: u8 in [0, 10];
        process main {
            'up: loop { x += 1; }
        }
        constraint bound: x <= 3;
        invariant not_four: x != 4;
        invariant not_five: x != 5;
        invariant not_ten: x != 10;
        transition never_steps_to_four: x != 4;
    }
}

spec! {
    /// A constraint on steps drops a step, and its target counts if it is reached another way.
    mod action_constraint {
        var x: u8 = 0;
        var y: u8 = 0;
        process main {
            'advance: loop {
                either { x += 1; } or { x += 2; } or { y = 1; }
            }
        }
        constraint small_steps: x == old!(x) + 1 && x <= 4;
        invariant y_zero: y == 0;
        invariant x_below_seven: x < 7;
    }
}

spec! {
    /// Every step that changes the state is checked, also one to a state that was seen before.
    mod action_property {
        var x: u8 = 0;
        var noise: bool = false;
        process main {
            'step: loop {
                either { x = (x + 1) % 3; } or { noise = !noise; } or { skip; }
            }
        }
        transition cycles_on_x: x == old!(x) || x == (old!(x) + 1) % 3;
        transition cycles_on_vars: x == (old!(x) + 1) % 3;
        transition something_moves: x != old!(x) || noise != old!(noise);
        transition never_down: x >= old!(x);
    }
}

spec! {
    /// A step is enabled if some path gets through all of it, even one that changes nothing.
    mod enabled {
        var fuel: i8 = 2;
        process burner(me: i8 in 1..=2) {
            'burn: { fuel -= me; await fuel >= 0; }
        }
        process idler {
            'idle: loop { skip; }
        }
        invariant exact: forall!(q in 1..=2 =>
            enabled!(burner[q]) == (burner[q].pc == BurnerPc::Burn && fuel >= q));
        invariant no_op_enabled: enabled!(idler);
        invariant some_burner_can_move: exists!(q in 1..=2 => enabled!(burner[q]));
    }
}
