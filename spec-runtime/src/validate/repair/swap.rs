//! Reversing two concurrent events, without putting any event before one that it must follow.

/// Puts the event at the position `early` before the one at the lower position `late`.
pub(super) struct Swap {
    pub(super) late: usize,
    pub(super) early: usize,
    /// Whether `late` moves back with all that must follow it. Otherwise, `early` moves forward
    /// with all that must precede it. The two differ in where the unrelated events end up.
    pub(super) delays: bool,
    /// For each position from `late` to `early`, whether it ends up after `early`.
    goes_after: Vec<bool>,
}

impl Swap {
    /// Both swaps of `late` with each of `earlies` that needn't follow it. `earlies` ascends, and
    /// `before` gives the positions that a position must directly follow.
    pub(super) fn all<I: Iterator<Item = usize>>(
        late: usize,
        earlies: &[usize],
        before: impl Fn(usize) -> I,
    ) -> Vec<Self> {
        let offsets = |offset| before(late + offset).filter_map(|it| it.checked_sub(late));
        let mut follows = vec![true];
        let mut swaps = Vec::new();
        for &early in earlies {
            let span = early - late;
            while follows.len() <= span {
                follows.push(offsets(follows.len()).any(|offset| follows[offset]));
            }
            if follows[span] {
                continue;
            }
            let mut is_free = vec![true; span + 1];
            is_free[span] = false;
            for offset in (0..=span).rev() {
                if !is_free[offset] {
                    offsets(offset).for_each(|offset| is_free[offset] = false);
                }
            }
            let variants = [(false, is_free), (true, follows.clone())];
            swaps.extend(variants.map(|(delays, goes_after)| Self {
                late,
                early,
                delays,
                goes_after,
            }));
        }
        swaps
    }

    /// Reorders ascending positions, which are `late` or later.
    pub(super) fn applied_to(&self, positions: &[usize]) -> Vec<usize> {
        let goes_after =
            |position: &usize| self.goes_after.get(position - self.late) != Some(&false);
        let mut order = positions.to_vec();
        order.sort_by_key(goes_after);
        order
    }
}
