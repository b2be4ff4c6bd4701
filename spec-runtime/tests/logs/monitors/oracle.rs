//! A spec with choices, hidden steps and an invariant, and the same in plain Rust.

use oorandom::Rand32;
use spec_runtime::prelude::*;
use spec_runtime::{LogVerdict, Validator};

spec! {
    pub mod pot {
        var level: u8 in 0..2;

        action add(amount: u8 in 1..3) {
            await level + amount <= 6;
            level += amount;
        }
        action take(seen: u8 in 1..7) {
            await level == seen;
            level -= 1;
        }
        action leak {
            await level >= 3;
            level -= 2;
        }

        invariant not_full: level != 5;
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Act {
    /// The amount, if it was logged.
    Add(Option<u8>),
    Take(u8),
    Wait,
}

pub fn explain(act: Act, m: &Matcher<pot::Spec>) -> Matched {
    match act {
        Act::Add(Some(amount)) => m.step(pot::Step::Add { amount }),
        Act::Add(None) => m.step_where(|step| matches!(step, pot::Step::Add { .. })),
        Act::Take(seen) => m.step(pot::Step::Take { seen }),
        Act::Wait => Ok(()),
    }
}

pub fn leaking<E>(
    validator: Validator<'static, pot::Spec, E>,
    leaks: bool,
) -> Validator<'static, pot::Spec, E> {
    match leaks {
        true => validator.hidden(|step| *step == pot::Step::Leak),
        false => validator,
    }
}

pub fn validator(leaks: bool) -> Validator<'static, pot::Spec, Act> {
    leaking(
        pot::Spec::default().validator(|act, m| explain(*act, m)),
        leaks,
    )
}

fn after(level: u8, act: Act) -> Vec<u8> {
    let levels = match act {
        Act::Add(Some(amount)) => vec![level + amount],
        Act::Add(None) => vec![level + 1, level + 2],
        Act::Take(seen) if seen == level && level > 0 => vec![level - 1],
        Act::Take(_) => vec![],
        Act::Wait => vec![level],
    };
    levels.into_iter().filter(|level| *level <= 6).collect()
}

/// A run of the pot, in which about one act in `odds` is made up.
pub fn run(random: &mut Rand32, length: usize, leaks: bool, odds: u32) -> Vec<Act> {
    let mut below = |bound: u32| random.rand_range(0..bound) as u8;
    let (mut level, mut acts) = (below(2), Vec::new());
    while acts.len() < length {
        if leaks && level >= 3 && below(3) == 0 {
            level -= 2;
        }
        let act = match below(6) {
            _ if below(odds) == 0 => Act::Take(below(6) + 1),
            0 => Act::Add(None),
            1 => Act::Add(Some(below(2) + 1)),
            2 => Act::Wait,
            _ if level > 0 => Act::Take(level),
            _ => Act::Add(Some(2)),
        };
        let levels = after(level, act);
        level = levels
            .get(usize::from(below(2)))
            .or(levels.first())
            .map_or(level, |it| *it);
        acts.push(act);
    }
    acts
}

/// Tries every choice, in every order in which each act comes after those that `precede` it.
pub fn verdict(acts: &[Act], leaks: bool, precedes: &dyn Fn(usize, usize) -> bool) -> LogVerdict {
    let mut seen = std::collections::HashSet::new();
    let mut pending = vec![(0_u32, 0_u8, false), (0, 1, false)];
    while let Some((done, level, was_full)) = pending.pop() {
        let was_full = was_full || level == 5;
        if !seen.insert((done, level, was_full)) {
            continue;
        }
        let left = || (0..acts.len()).filter(|act| done & 1 << act == 0);
        for act in left().filter(|&act| !left().any(|other| precedes(other, act))) {
            let levels = after(level, acts[act]).into_iter();
            pending.extend(levels.map(|level| (done | 1 << act, level, was_full)));
            if leaks && level >= 3 {
                pending.push((done, level - 2, was_full));
            }
        }
    }
    let ends = seen
        .iter()
        .filter(|end| end.0.count_ones() as usize == acts.len());
    match ends.map(|end| end.2).min() {
        Some(false) => LogVerdict::Accepted,
        Some(true) => LogVerdict::Violated,
        None => LogVerdict::Rejected,
    }
}

/// A comparison says little unless each verdict comes up often.
pub fn assert_varied(verdicts: &[LogVerdict]) {
    for verdict in [
        LogVerdict::Accepted,
        LogVerdict::Violated,
        LogVerdict::Rejected,
    ] {
        let count = verdicts.iter().filter(|it| **it == verdict).count();
        assert!(count >= 20, "only {count} logs were {verdict}");
    }
}
