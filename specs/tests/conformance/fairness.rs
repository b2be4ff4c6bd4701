//! Which behaviours each kind of fairness rules out.

use spec_runtime::prelude::*;

rows! {
    |row| row.check(unfair::Spec::default()) => [
        live_unfair_eventually_a, live_unfair_eventually_b,
    ];
    |row| row.check(weak_strong::Spec::default()) => [
        live_weak_strong_weak_gets, live_weak_strong_strong_gets, live_weak_strong_plus_gets,
        live_weak_strong_unfair_plus_gets,
    ];
    |row| row.check(label_minus::Spec::default()) => [
        live_label_minus_starts, live_label_minus_served,
    ];
    |row| row.check(fair_algorithm::Spec { spin_forever: row.get("SpinForever") }) => [
        live_fair_algorithm_finite, live_fair_algorithm_starved,
    ];
    |row| row.check(no_op_step::Spec::default()) => [
        live_no_op_step_chooses, live_no_op_step_spin_ends,
    ];
    |row| row.check(fairness_unit::Spec::default()) => [live_fairness_unit_wins];
    |row| row.check(in_procedure::Spec::default()) => [
        live_procedure_weak_passes_free_and_plus, live_procedure_weak_passes_plain,
        live_procedure_strong_passes_plain, live_procedure_strong_passes_minus,
    ];
    |row| row.check(nested_procedure::Spec::default()) => [
        live_nested_procedure_fair, live_nested_procedure_unfair,
    ];
}

spec! {
    /// A process that isn't fair may stop anywhere.
    mod unfair {
        var a: bool = false;
        var b: bool = false;
        process lazy { 'set_a: a = true; }
        #[fair]
        process eager { 'set_b: b = true; }
        property eventually_a: eventually(a);
        property eventually_b: eventually(b);
    }
}

spec! {
    /// Only strong fairness forces a step that is enabled on and off.
    mod weak_strong {
        var lamp: bool = false;
        var got: Set<u8> = set![];
        macro get(who: u8) { await lamp; got.insert(who); }
        #[fair]
        process blinker { 'blink: loop { lamp = !lamp; } }
        #[fair]
        process weak { 'take: get(1); }
        #[fair(strong)]
        process strong { 'take: get(2); }
        #[fair]
        process plus { #[fair(strong)] 'take: get(3); }
        process unfair { #[fair(strong)] 'take: get(4); }
        property weak_gets: eventually(got.contains(&1));
        property strong_gets: eventually(got.contains(&2));
        property plus_gets: eventually(got.contains(&3));
        property unfair_plus_gets: eventually(got.contains(&4));
    }
}

spec! {
    /// A fair process may stay at an unfair label.
    mod label_minus {
        var is_served: bool = false;
        #[fair]
        process p(me: u8 in [1]) {
            #[unfair]
            'idle: loop {
                is_served = false;
                'want: is_served = true;
            }
        }
        property starts: eventually(p[1].pc == PPc::Want);
        property served: leads_to(p[1].pc == PPc::Want, is_served);
    }
}

spec! {
    /// In a fair module some process moves, not each.
    #[fair]
    mod fair_algorithm {
        const spin_forever: bool = false;
        var bit: bool = false;
        var finished: bool = false;
        process spinner { 'spin: while spin_forever || !bit { bit = !bit; } }
        process worker { 'work: finished = true; }
        property finishes: eventually(finished);
    }
}

spec! {
    /// A step that changes nothing neither satisfies fairness nor triggers it.
    mod no_op_step {
        var chosen: bool = false;
        var released: bool = false;
        #[fair]
        process chooser { 'choose: loop { either { skip; } or { chosen = true; } } }
        #[fair]
        process spinner { 'spin: while !released { skip; } }
        property chooses: eventually(chosen);
        property spin_ends: eventually(spinner.pc == SpinnerPc::Done);
    }
}

spec! {
    /// Fairness never applies to one branch of an `either`.
    mod fairness_unit {
        var bit: bool = false;
        var won: bool = false;
        #[fair(strong)]
        process main {
            #[fair(strong)]
            'choose: loop { either { bit = !bit; } or { won = true; } }
        }
        property wins: eventually(won);
    }
}

spec! {
    /// A procedure has its caller's fairness, as a condition of its own.
    mod in_procedure {
        var lamp: bool = false;
        procedure plain() { 'plain: await lamp; return; }
        procedure plus() { #[fair(strong)] 'plus: await lamp; return; }
        procedure minus() { #[unfair] 'minus: return; }
        procedure free() { 'free: return; }
        #[fair]
        process blinker { 'blink: loop { lamp = !lamp; } }
        #[fair]
        process weak {
            'first: call free();
            'second: call plus();
            'third: call plain();
        }
        #[fair(strong)]
        process strong {
            'first: call plain();
            'second: call minus();
        }
        property weak_passes_free_and_plus: eventually(weak.pc == WeakPc::Third);
        property weak_passes_plain: eventually(weak.pc == WeakPc::Done);
        property strong_passes_plain: eventually(strong.pc == StrongPc::Second);
        property strong_passes_minus: eventually(strong.pc == StrongPc::Done);
    }
}

spec! {
    /// Fairness follows calls to any depth, and belongs to the caller.
    mod nested_procedure {
        var entered: Set<u8> = set![];
        var left: Set<u8> = set![];
        procedure inner(who: u8) { 'inner: left.insert(who); return; }
        procedure outer(who: u8) {
            'enter: entered.insert(who);
            call inner(who);
            'back: return;
        }
        #[fair]
        process eager { 'start: call outer(1); }
        process lazy { 'start: call outer(2); }
        property fair_caller_leaves: leads_to(entered.contains(&1), left.contains(&1));
        property unfair_caller_leaves: leads_to(entered.contains(&2), left.contains(&2));
    }
}

spec! {
    /// In PlusCal, `:-` takes a label out of its process's condition and not out of the algorithm's.
    #[fair]
    mod unfair_in_fair_module {
        var x: bool = false;
        #[fair]
        process p { #[unfair] 'set: x = true; }
        property is_set: eventually(x);
    }
}

#[test]
fn a_fair_module_covers_unfair_labels() {
    unfair_in_fair_module::Spec::default().check().assert_ok();
}
