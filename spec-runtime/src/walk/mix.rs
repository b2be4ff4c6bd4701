//! The biases of one stretch of a walk.
//!
//! No one bias suits every bug. Following a step up at once carries a protocol forward, while a race
//! needs that step held back. So each stretch draws its own, and some draw none.

use oorandom::Rand64;

/// The factor of a step that is left out. It is still taken if nothing else can be.
pub(super) const LEFT_OUT: f64 = 1e-40;

/// The most by which a mix favours a step that has just become possible.
const MAX_EAGERNESS: f64 = 100.0;

pub(super) struct Mix {
    /// A factor for each kind of step.
    pub(super) kinds: Vec<f64>,
    /// How strongly it favours what is seldom on offer, from 0 to 4.
    rarity: u64,
    /// The factor of a step that wasn't on offer in the state before.
    pub(super) eagerness: f64,
    /// Whether it shuns the states that the stretch has been in.
    pub(super) avoids_returns: bool,
    /// Faults that have a budget wait until this depth, so that it isn't always spent at once.
    pub(super) faults_from: usize,
    /// The stretch has gone stale after this many states with nothing new.
    pub(super) patience: usize,
}

impl Mix {
    /// Every kind of step is as likely as any other.
    pub(super) fn even(kinds: usize) -> Self {
        Self {
            kinds: vec![1.0; kinds],
            rarity: 0,
            eagerness: 1.0,
            avoids_returns: false,
            faults_from: 0,
            patience: usize::MAX,
        }
    }

    /// `depth` is the most states that a behaviour may be expected to have.
    pub(super) fn draw(kinds: usize, depth: usize, random: &mut Rand64) -> Self {
        let mut mix = Self::even(kinds);
        if random.rand_range(0..5) < 2 {
            // Leaving some steps out lets the others pile up: Groce and others, "Swarm Testing".
            let (spread, omissions) = (random.rand_range(0..5), 0.4 * random.rand_float());
            for factor in &mut mix.kinds {
                *factor = match random.rand_float() < omissions {
                    true => LEFT_OUT,
                    false => {
                        f64::from(1 << random.rand_range(0..2 * spread + 1))
                            / f64::from(1 << spread)
                    }
                };
            }
        }
        mix.patience = 4 << random.rand_range(0..4);
        if random.rand_range(0..4) == 0 {
            mix.patience *= 4;
        } else {
            mix.rarity = random.rand_range(0..5);
            mix.eagerness += MAX_EAGERNESS * random.rand_float() * random.rand_float();
        }
        mix.avoids_returns = random.rand_range(0..2) == 0;
        mix.faults_from = (depth as f64 * random.rand_float() * random.rand_float()) as usize;
        mix
    }

    /// The factor of a way to go on that has been on offer in this many states.
    pub(super) fn rarity(&self, offered: u64) -> f64 {
        // Unlike a power, a square root is the same on every platform, so a seed is too.
        let root = (offered as f64 + 3.0).sqrt();
        (0..self.rarity).fold(1.0, |factor, _| factor / root)
    }
}
