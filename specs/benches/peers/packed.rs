//! `commit` with its state packed into a `u64` by hand: a floor for what any checker can do.
//!
//! It is the checker's search with nothing generic: breadth-first, a growing table with linear
//! probing, successors looked up in prefetched batches, and a parent kept for each state.

const WORKING: u64 = 0;
const PREPARED: u64 = 1;
const COMMITTED: u64 = 2;
const ABORTED: u64 = 3;

// Below these, two bits for each resource manager's phase. The manager's own is in its messages.
const SENT_PREPARED: u32 = 24;
const COUNTED: u32 = 36;
const SENT_COMMIT: u64 = 1 << 48;
const SENT_ABORT: u64 = 1 << 49;
/// Set in every state, so that 0 can mark a free slot.
const PRESENT: u64 = 1 << 50;

/// The number of states with `n` resource managers, at most 12.
pub fn count(n: u8) -> usize {
    let mut seen = Table::with_slots(1 << 10);
    seen.insert(PRESENT);
    let (mut level, mut parents) = (vec![PRESENT], vec![0]);
    let mut batch = Vec::new();
    while !level.is_empty() {
        let (mut next, mut number) = (Vec::new(), parents.len() - level.len());
        for states in level.chunks(32) {
            seen.reserve(parents.len() + 64 * states.len());
            for &state in states {
                successors(state, n.into(), |successor| {
                    if successor != state {
                        prefetch_index::prefetch_index(&seen.slots, seen.home(successor));
                        batch.push((successor, number));
                    }
                });
                number += 1;
            }
            for (successor, parent) in batch.drain(..) {
                if seen.insert(successor) {
                    next.push(successor);
                    parents.push(parent);
                }
            }
        }
        level = next;
    }
    parents.len()
}

fn successors(state: u64, n: u32, mut emit: impl FnMut(u64)) {
    let phase = |rm: u32| state >> (2 * rm) & 3;
    let with_phase = |rm: u32, phase: u64| state & !(3 << (2 * rm)) | phase << (2 * rm);
    let anyone = |wanted| (0..n).any(|rm| phase(rm) == wanted);
    assert!(!(anyone(COMMITTED) && anyone(ABORTED)));

    let is_undecided = state & (SENT_COMMIT | SENT_ABORT) == 0;
    if is_undecided {
        emit(state | SENT_ABORT);
        if (state >> COUNTED & 0xfff).count_ones() == n {
            emit(state | SENT_COMMIT);
        }
    }
    for rm in 0..n {
        let sent = 1 << (SENT_PREPARED + rm);
        if is_undecided && state & sent != 0 {
            emit(state | 1 << (COUNTED + rm));
        }
        if phase(rm) == WORKING {
            emit(with_phase(rm, PREPARED) | sent);
            emit(with_phase(rm, ABORTED));
        }
        if state & SENT_COMMIT != 0 {
            emit(with_phase(rm, COMMITTED));
        }
        if state & SENT_ABORT != 0 {
            emit(with_phase(rm, ABORTED));
        }
    }
}

struct Table {
    slots: Vec<u64>,
    shift: u32,
}

impl Table {
    fn with_slots(count: usize) -> Self {
        Self {
            slots: vec![0; count],
            shift: u64::BITS - count.ilog2(),
        }
    }

    fn home(&self, state: u64) -> usize {
        ((state ^ state >> 23).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> self.shift) as usize
    }

    fn insert(&mut self, state: u64) -> bool {
        let mut index = self.home(state);
        while self.slots[index] != 0 {
            if self.slots[index] == state {
                return false;
            }
            index = (index + 1) & (self.slots.len() - 1);
        }
        self.slots[index] = state;
        true
    }

    fn reserve(&mut self, states: usize) {
        if states > self.slots.len() / 4 * 3 {
            let old = std::mem::replace(self, Self::with_slots(2 * self.slots.len()));
            for state in old.slots.into_iter().filter(|state| *state != 0) {
                self.insert(state);
            }
        }
    }
}
