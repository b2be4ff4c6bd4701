//! Turning a panic in a spec, or a step that never ends, into a value.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::fmt::{self, Display, Formatter};
use std::panic::{self, AssertUnwindSafe};

use super::{hook, watchdog};
use crate::control::{CheckError, Limit, Stop, current_budget};
use crate::text::{Plain, SpecLine};

/// Why spec code stopped short.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Panic(Panic),
    /// The code may be correct, but it doesn't end soon enough to tell.
    Runaway(Runaway),
    /// The code did something else when it was run again with the same state and choices.
    Nondeterministic,
    /// A hand-written comparison disagrees with the encoding, as the text says.
    Inconsistent(String),
}

/// A failed assertion, an overflow, or any other panic.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Panic {
    pub(crate) message: String,
    /// The file and line, unless the program has since replaced the panic hook.
    pub(crate) location: Option<(String, u32)>,
}

/// A bound on the work within one step, and the source line that passed it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Runaway {
    LoopTurns {
        limit: u64,
        line: u32,
    },
    Paths {
        limit: u64,
        line: u32,
    },
    ChoicesOnPath {
        limit: u64,
        line: u32,
    },
    Recursion {
        limit: u64,
        line: u32,
    },
    Stack {
        line: u32,
    },
    /// The method of this name, such as `subsets`, would make too large a set.
    Members {
        method: &'static str,
        limit: u64,
        line: u32,
    },
    /// The whole run has reached this limit.
    Budget(Limit),
}

/// A panic that gets here has no trace, so it came from the constants or the initial states.
impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Panic(panic) => CheckError::Setup(panic.to_string()).into(),
            Fault::Runaway(Runaway::Budget(limit)) => limit.into(),
            Fault::Runaway(runaway) => {
                // Only the report knows the name of an extended spec's file.
                if let (1.., Some(budget)) = (runaway.line().file(), current_budget()) {
                    budget.stopped_at.get_or_init(|| runaway.line().0);
                }
                Limit::Step(runaway.to_string()).into()
            }
            Fault::Nondeterministic => CheckError::Nondeterministic.into(),
            Fault::Inconsistent(cause) => CheckError::InconsistentValue(cause).into(),
        }
    }
}

impl Fault {
    /// Only a panic is a finding; the other faults end a run.
    pub(crate) fn into_panic(self) -> Result<Panic, Stop> {
        match self {
            Self::Panic(panic) => Ok(panic),
            other => Err(other.into()),
        }
    }
}

impl Display for Panic {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // `assert_eq!` puts each side on a line of its own.
        let lines: Vec<_> = self.message.lines().map(str::trim).collect();
        write!(f, "{}", Plain(&lines.join("; ")))?;
        match &self.location {
            Some((file, line)) => write!(f, " ({}:{line})", Plain(file)),
            None => Ok(()),
        }
    }
}

impl Runaway {
    fn line(&self) -> SpecLine {
        SpecLine(match *self {
            Self::LoopTurns { line, .. }
            | Self::Paths { line, .. }
            | Self::ChoicesOnPath { line, .. }
            | Self::Recursion { line, .. }
            | Self::Stack { line }
            | Self::Members { line, .. } => line,
            Self::Budget(_) => 0,
        })
    }
}

impl Display for Runaway {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let line = self.line();
        match self {
            Self::LoopTurns { limit, .. } => {
                write!(f, "the loop at {line} passed {limit} turns within one step")
            }
            Self::Paths { limit, .. } => {
                write!(f, "the choice at {line} takes one step past {limit} paths")
            }
            Self::ChoicesOnPath { limit, .. } => {
                write!(
                    f,
                    "one path of a step passed {limit} choices, the last at {line}"
                )
            }
            Self::Recursion { limit, .. } => {
                write!(f, "the fn at {line} recursed more than {limit} calls deep")
            }
            Self::Stack { .. } => {
                write!(f, "the fn at {line} recursed until the stack was full")
            }
            Self::Members { method, limit, .. } => {
                write!(
                    f,
                    "`{method}` at {line} would give more than {limit} members"
                )
            }
            Self::Budget(limit) => limit.fmt(f),
        }
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Panic(panic) => panic.fmt(f),
            Self::Runaway(runaway) => runaway.fmt(f),
            Self::Nondeterministic => CheckError::Nondeterministic.fmt(f),
            Self::Inconsistent(cause) => Plain(cause).fmt(f),
        }
    }
}

thread_local! {
    static GUARDED: Cell<bool> = const { Cell::new(false) };
    /// Whether a panic or a fault has been thrown since the outermost guard began.
    static HAS_THROWN: Cell<bool> = const { Cell::new(false) };
    /// The fault that is on its way to a guard. The user's own `catch_unwind` may stand in between.
    static RAISED: RefCell<Option<Fault>> = const { RefCell::new(None) };
}

/// Runs spec code. A panic within is returned, and not printed.
#[cfg_attr(debug_assertions, inline)]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn guard<T>(code: impl FnOnce() -> T) -> Result<T, Fault> {
    let outer = GUARDED.replace(true);
    if !outer {
        hook::install();
        watchdog::begin_step();
    }
    let result = panic::catch_unwind(AssertUnwindSafe(code)).map_err(fault_of);
    GUARDED.set(outer);
    match HAS_THROWN.get().then(|| settle(outer)).flatten() {
        Some(raised) => Err(raised),
        None => result,
    }
}

/// Ends a guard in which something was thrown, and gives the fault that was raised in it, if any.
#[cold]
fn settle(is_nested: bool) -> Option<Fault> {
    if !is_nested {
        HAS_THROWN.set(false);
        hook::release();
    }
    RAISED.try_with(RefCell::take).ok()?
}

/// Whether this thread is within [`guard`], so that a fault can be raised.
#[inline]
pub(crate) fn is_guarded() -> bool {
    GUARDED.get()
}

/// Keeps this thread's panics from being printed.
#[cfg(feature = "cluster")]
pub(crate) fn hush_thread() {
    hook::install();
    hook::never_print();
    GUARDED.set(true);
}

pub(super) fn note_throw() {
    HAS_THROWN.set(true);
}

#[cold]
fn fault_of(payload: Box<dyn Any + Send>) -> Fault {
    match payload.downcast::<Fault>() {
        Ok(fault) => *fault,
        Err(payload) => Fault::Panic(hook::claim(&*payload)),
    }
}

/// Unwinds to the nearest [`guard`].
#[cold]
pub(crate) fn raise(fault: Fault) -> ! {
    if cfg!(panic = "abort") {
        panic!("{fault}; `panic = \"abort\"` keeps this from being a verdict");
    }
    note_throw();
    // The user's code may catch a panic. Any other fault is recorded, so catching it hides nothing.
    if is_guarded() && !matches!(fault, Fault::Panic(_)) {
        let _ = RAISED.try_with(|raised| raised.replace(Some(fault.clone())));
    }
    panic::resume_unwind(Box::new(fault))
}

/// Ends the step at a limit. It does nothing outside a run, as a spec's methods can be called from
/// anywhere, or in a destructor during unwinding, where unwinding again would abort.
#[cold]
pub(crate) fn stop_at(limit: Runaway) {
    if is_guarded() && !(HAS_THROWN.get() && std::thread::panicking()) {
        raise(Fault::Runaway(limit));
    }
}
