//! Which states are expanded again, to test that the spec is deterministic and, if it is said to
//! be, symmetric. The compiler can prove neither.

use std::time::{Duration, Instant};

use crate::control::{CheckError, Stop};
use crate::guard::branches::{MAX_BRANCHES, has_reports, listen_for, take_reports};
use crate::machine::{Machine, break_if};
use crate::search::fingerprint;

/// Each thread audits this many states, and after them a sample.
const FIRST_STATES: u64 = 5_000;
const SAMPLE_ONE_IN: u64 = 256;
const FIRST_STATES_WITH_SYMMETRY: u64 = 100_000;
const SAMPLE_ONE_IN_WITH_SYMMETRY: u64 = 64;

/// Each branch of the spec has this many of its first states audited, however late they come.
const FIRST_TIMES: u8 = 8;

/// A step that picks one of two outcomes at random repeats itself half of the time. So where a
/// branch is new, or the model is tiny, one repeat isn't enough.
const MOST_REPEATS: u32 = 32;
const TINY_STATES: u64 = 256;
const TINY_REPEATS: u32 = 8;
const FULL_REPEATS: u32 = 4;

/// A state's repeats stop after this long, though there is always at least one.
const PATIENCE: Duration = Duration::from_millis(250);

/// The size of the largest model that has every state audited.
pub(crate) fn surely_audited(is_full: bool, has_symmetry: bool) -> u64 {
    match (is_full, has_symmetry) {
        (true, _) => u64::MAX,
        (false, true) => FIRST_STATES_WITH_SYMMETRY,
        (false, false) => FIRST_STATES,
    }
}

/// How thoroughly one state is audited.
#[derive(Clone, Copy)]
pub(crate) struct Scrutiny {
    pub(crate) repeats: u32,
    /// Whether renamings are compared step by step, and not only by the states that they lead to.
    pub(crate) is_close: bool,
}

/// Decides which states one thread audits.
pub(crate) struct Schedule {
    is_full: bool,
    first_states: u64,
    one_in: u64,
    expanded: u64,
    /// For each branch, in how many states it was taken, up to [`FIRST_TIMES`].
    times: Vec<u8>,
}

impl Schedule {
    pub(crate) fn new(is_full: bool, has_symmetry: bool) -> Self {
        Self {
            is_full,
            first_states: surely_audited(is_full, has_symmetry),
            one_in: match has_symmetry {
                true => SAMPLE_ONE_IN_WITH_SYMMETRY,
                false => SAMPLE_ONE_IN,
            },
            expanded: 0,
            times: vec![0; MAX_BRANCHES],
        }
    }

    /// After how many more states one is audited, at the latest.
    pub(crate) fn until_due(&self) -> usize {
        match self.expanded < self.first_states {
            true => 1,
            false => (self.one_in - self.expanded % self.one_in) as usize,
        }
    }

    /// How to audit the state that this thread has just expanded, if at all.
    #[inline(always)]
    pub(crate) fn next(&mut self) -> Option<Scrutiny> {
        let is_due = self.count_state();
        if !is_due && !has_reports() {
            return None;
        }
        self.scrutiny(is_due, None)
    }

    /// As [`Self::next`], for a state whose branches a census has already taken.
    pub(crate) fn after(&mut self, branches: &[usize]) -> Option<Scrutiny> {
        let is_due = self.count_state();
        self.scrutiny(is_due, Some(branches))
    }

    /// Counts a state, and says whether it is due for an audit whatever its branches are.
    #[inline(always)]
    fn count_state(&mut self) -> bool {
        self.expanded += 1;
        self.expanded <= self.first_states || self.expanded & (self.one_in - 1) == 0
    }

    #[inline(never)]
    fn scrutiny(&mut self, is_due: bool, branches: Option<&[usize]>) -> Option<Scrutiny> {
        let mut rarest = None;
        let reports = take_reports();
        for &branch in branches.unwrap_or(&reports) {
            let times = &mut self.times[branch];
            if *times < FIRST_TIMES {
                *times += 1;
                rarest = Some(rarest.map_or(*times, |rarest: u8| rarest.min(*times)));
                listen_for(branch);
            }
        }
        let is_tiny = self.expanded <= TINY_STATES;
        let usual = match (is_tiny, self.is_full) {
            (true, _) => TINY_REPEATS,
            (_, true) => FULL_REPEATS,
            _ => 1,
        };
        (is_due || rarest.is_some()).then(|| Scrutiny {
            repeats: rarest.map_or(usual, |times| usual.max(MOST_REPEATS / u32::from(times))),
            is_close: is_tiny || rarest.is_some(),
        })
    }

    /// Discards the branches that an audit took, since they say nothing about the next state.
    pub(crate) fn forget_audit(&self) {
        let is_wanted = |branch: &usize| self.times[*branch] < FIRST_TIMES;
        (take_reports().into_iter().filter(is_wanted)).for_each(listen_for);
    }
}

/// Calls `again` up to `repeats` times, and fails if a result isn't the `expected` one.
pub(crate) fn repeat<T: PartialEq>(
    repeats: u32,
    expected: &T,
    again: &mut dyn FnMut() -> Result<T, Stop>,
) -> Result<(), Stop> {
    let start = Instant::now();
    for _ in 0..repeats {
        if again()? != *expected {
            return Err(Stop::Error(CheckError::Nondeterministic));
        }
        if start.elapsed() > PATIENCE {
            break;
        }
    }
    Ok(())
}

/// Lists the initial states several times, unless there are very many. Their order may differ.
pub(crate) fn audit_initial_states(machine: &Machine) -> Result<(), Stop> {
    let digest = || {
        let mut sum = 0_u64;
        let mut count = 0;
        let listed = machine.each_initial(&mut |state| {
            sum = sum.wrapping_add(fingerprint(&state.value().encoded()));
            count += 1;
            break_if(count > FIRST_STATES)
        });
        listed.map(|()| (count <= FIRST_STATES).then_some(sum))
    };
    // The search will meet the same fault, and report it better.
    let Ok(Some(first)) = digest() else {
        return Ok(());
    };
    let mut again = || digest().map_err(Stop::from);
    repeat(MOST_REPEATS, &Some(first), &mut again)
}
