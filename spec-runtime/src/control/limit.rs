//! The limits that leave a run incomplete.

use std::fmt::{self, Display, Formatter, Write};
use std::time::Duration;

use crate::text::{Advice, Count, Counted, Excerpt, Plain};

/// Why a run is incomplete.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// There are more states than this.
    States(u64),
    /// Some state is deeper than this.
    Depth(usize),
    /// The run reached this time limit.
    Time(Duration),
    /// The run needs more bytes of memory than this.
    Memory(u64),
    /// A state grew by more bytes than this.
    StateGrowth(usize),
    /// One step had too many paths, loop turns, nested calls or members of a set, or one
    /// observation could be matched in too many ways. The text says which.
    Step(String),
    /// The run was [cancelled](crate::Cancel), as Ctrl-C does on the command line.
    Interrupted,
    /// A temporal formula has too many operators, or too many ways of combining them.
    FormulaSize,
    /// No temporal property is violated, but a constraint cut behaviours off.
    Constraint,
    /// A simulation took all of this many walks.
    Walks(u64),
    /// The run would have passed, but has warnings, and `deny_warnings` was called.
    Warnings,
    /// On the command line, the run would have passed without anything to check.
    NothingChecked,
    /// A validator spent this [`budget`](crate::Validator::budget) without getting further.
    Budget(u64),
    /// There are more initial states than this.
    InitialStates(u64),
    /// There are more transitions than this.
    Transitions(u64),
    /// What an implementation was seen to do fits more states than this.
    Ambiguous(usize),
    /// A call to an implementation was still under way after this long.
    Hang(Duration),
    /// Part of an implementation's test wasn't carried out. The text says which part.
    Untested(String),
    /// A replay can't judge the property of this name, which its behaviour was saved for.
    Unjudged(String),
    /// A stream had too many explanations to keep, and none of those that were kept goes on.
    Explanations,
    /// A stream has no explanation unless an event is later than this
    /// [`delay`](crate::Validator::watch_causal).
    Delay(usize),
}

impl Display for Limit {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut words = String::new();
        self.write(&mut words)?;
        match self {
            Self::Step(_) | Self::Untested(_) | Self::Unjudged(_) => f.write_str(&words),
            _ => Advice(&words).fmt(f),
        }
    }
}

impl Limit {
    fn write(&self, f: &mut String) -> fmt::Result {
        match self {
            Self::States(limit) => {
                write!(f, "more than {} (`max_states`)", Counted(*limit, "state"))
            }
            Self::Depth(limit) => write!(
                f,
                "deeper than {} (`max_depth`)",
                Counted(*limit as u64, "state")
            ),
            Self::Time(limit) => write!(f, "out of time after {limit:?} (`max_time`)"),
            Self::Hang(limit) => write!(f, "no answer within {limit:?} (`max_step_time`)"),
            Self::Memory(limit) => write!(
                f,
                "more than {} of memory (`max_memory`)",
                Counted(*limit, "byte")
            ),
            Self::StateGrowth(limit) => {
                write!(
                    f,
                    "a state grew by more than {} bytes (`max_state_growth`)",
                    Count(*limit as u64)
                )
            }
            Self::Step(cause) | Self::Untested(cause) => write!(f, "{}", Plain(cause)),
            Self::Interrupted => f.write_str("interrupted"),
            Self::FormulaSize => {
                f.write_str("a temporal formula is too large; split it into several properties")
            }
            Self::Constraint => f.write_str(
                "no temporal property is violated, but a constraint cut behaviours off; \
                 bound the spec with `await`, or accept that with `bounded_liveness`",
            ),
            Self::Walks(walks) => write!(f, "no violation in {}", Counted(*walks, "walk")),
            Self::Warnings => f.write_str("it would pass but for its warnings (`deny_warnings`)"),
            Self::NothingChecked => {
                f.write_str("nothing was checked; `--allow-empty` accepts that")
            }
            Self::Budget(units) => write!(f, "the search used up its `budget` of {units}"),
            Self::InitialStates(limit) => write!(
                f,
                "there are more than {}",
                Counted(*limit, "initial state")
            ),
            Self::Transitions(limit) => write!(
                f,
                "more than {} (`max_transitions`)",
                Counted(*limit, "transition")
            ),
            Self::Ambiguous(limit) => write!(
                f,
                "what was observed fits more than {}; have the mapping tell a step's outcomes apart",
                Counted(*limit as u64, "state")
            ),
            Self::Explanations => f.write_str(
                "no explanation is left, but there had been too many to keep them all; \
                 validate the whole log to be sure",
            ),
            Self::Delay(delay) => write!(
                f,
                "no explanation is left, unless an event is later than the `delay` of {}",
                Counted(*delay as u64, "event")
            ),
            Self::Unjudged(property) => write!(
                f,
                "every step can be taken, but a replay can't judge `{}`, which the behaviour was \
                 saved for; check the spec again",
                Excerpt(property)
            ),
        }
    }
}
