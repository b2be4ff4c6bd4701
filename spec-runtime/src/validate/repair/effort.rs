//! How widely a repair looks. Each level costs several times as much as the one before.

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Effort(pub(super) u32);

impl Effort {
    /// No log is long enough to need more.
    pub(super) const MAX: Self = Self(12);

    /// How many of the latest suspects are tried in other orders, and with other choices.
    pub(super) fn near_suspects(self) -> usize {
        12 << self.0
    }

    /// How many suspects get a quick look at their other choices.
    pub(super) fn far_suspects(self) -> usize {
        self.grown(64, 3)
    }

    /// How many events back the suspects may be.
    pub(super) fn distance(self) -> usize {
        self.grown(512, 3)
    }

    /// How many other ways of taking one suspect are tried.
    pub(super) fn ways(self) -> usize {
        self.grown(4, 2)
    }

    /// How many states a rearrangement of the near suspects may visit.
    pub(super) fn arrangements(self) -> usize {
        self.grown(100, 3)
    }

    /// How far to look for a way of taking an event.
    pub(super) fn reach(self) -> Reach {
        Reach {
            detours: self.grown(8, 2),
            runs: self.grown(256, 2),
        }
    }

    fn grown(self, base: usize, doublings_per_level: u32) -> usize {
        base.saturating_mul(2_usize.saturating_pow(doublings_per_level * self.0))
    }
}

/// A bound on the ways of taking an event, or the place of one way among them.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Reach {
    /// The states that hidden steps lead to before the event, nearest first. At 0, none is taken.
    pub(super) detours: usize,
    /// The runs of the mapping in each of those states, after the first.
    pub(super) runs: usize,
}

impl Reach {
    pub(super) fn without_detours(self) -> Self {
        Self { detours: 0, ..self }
    }

    /// Without detours, unless the way at `place` has some.
    pub(super) fn like(self, place: Self) -> Self {
        match place.detours {
            0 => self.without_detours(),
            _ => self,
        }
    }
}
