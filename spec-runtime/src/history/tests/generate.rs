//! Small random histories, most of them nearly right.

use oorandom::Rand32;

use crate::history::{History, Interval, Object};

pub(crate) fn below(random: &mut Rand32, bound: usize) -> usize {
    random.rand_range(0..bound as u32) as usize
}

/// Clients run operations that take effect at one instant; but some lie, fail or time out, and a
/// coarse clock makes some times equal.
pub(super) fn history<O: Object>(
    random: &mut Rand32,
    object: &O,
    length: usize,
    op: &impl Fn(&mut Rand32, u8) -> O::Op,
    rets: &[O::Ret],
) -> History<O::Op, O::Ret> {
    let mut free_at = vec![0; 1 + below(random, 4)];
    let tick = [1, 1, 8][below(random, 3)];
    let crashes = below(random, 4);
    let lies = below(random, 4);
    let mut runs = Vec::new();
    for serial in 0..length {
        let client = below(random, free_at.len());
        let start = free_at[client] + below(random, 8);
        let instant = start + below(random, 12);
        free_at[client] = instant + 1 + below(random, 12);
        let crashed = below(random, 8) < crashes;
        let delay = if crashed { below(random, 30) } else { 0 };
        runs.push((
            instant + delay,
            client,
            start / tick,
            free_at[client] / tick,
            crashed,
            op(random, serial as u8),
        ));
    }
    runs.sort();

    let mut state = object.initial();
    let intervals = runs
        .into_iter()
        .map(|(_, client, start, end, crashed, op)| {
            let mut outcomes = Vec::new();
            for ret in rets {
                let mut next = Vec::new();
                object.step(&state, &op, Some(ret), &mut next);
                outcomes.extend(next.into_iter().map(|next| (ret, next)));
            }
            let mut result = None;
            if !outcomes.is_empty() && below(random, if crashed { 3 } else { 20 }) > 0 {
                let (ret, next) = outcomes.swap_remove(below(random, outcomes.len()));
                (result, state) = (Some(ret), next);
            }
            if below(random, 8) < lies {
                result = Some(&rets[below(random, rets.len())])
                    .filter(|_| below(random, 2) == 0)
                    .or(result);
            }
            match result {
                Some(ret) if !crashed => Interval::returned(client, op, start, end, ret.clone()),
                _ => {
                    let mut interval = Interval::indeterminate(client, op, start);
                    interval.failed = !crashed;
                    interval
                }
            }
        });
    History::from_intervals(intervals).unwrap()
}
