//! Turning a panic in a spec, or a step that never ends, into a value.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

/// Why spec code stopped short.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    Panic(Panic),
    /// It may be correct, but it doesn't end soon enough to tell.
    Runaway(Runaway),
    /// Run again with the same state and choices, it did something else.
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Runaway {
    LoopTurns { limit: u64, line: u32 },
    Paths { limit: u64, line: u32 },
    ChoicesOnPath { limit: u64, line: u32 },
    Recursion { limit: u64, line: u32 },
}

/// The adjustable bounds on the work within one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepLimits {
    pub(crate) loop_turns: u64,
    pub(crate) paths: u64,
}

impl StepLimits {
    pub(crate) const DEFAULT: Self = Self {
        loop_turns: 10_000_000,
        paths: 10_000_000,
    };
}

/// Shallow enough for a test thread's stack in an unoptimised build.
const MAX_RECURSION: u64 = 1_000;

thread_local! {
    static GUARDED: Cell<bool> = const { Cell::new(false) };
    static LOCATION: RefCell<Option<(String, u32)>> = const { RefCell::new(None) };
    static LIMITS: Cell<StepLimits> = const { Cell::new(StepLimits::DEFAULT) };
    static RECURSION: Cell<u64> = const { Cell::new(0) };
}

/// Runs spec code. A panic within is returned, and not printed.
#[inline]
pub(crate) fn guard<T>(code: impl FnOnce() -> T) -> Result<T, Fault> {
    install_hook();
    let outer = GUARDED.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(code));
    GUARDED.set(outer);
    result.map_err(fault_of)
}

/// Whether this thread is within [`guard`], so that a fault can be raised.
#[inline]
pub(crate) fn is_guarded() -> bool {
    GUARDED.get()
}

/// Keeps this thread's panics from being printed.
#[cfg(feature = "cluster")]
pub(crate) fn hush_thread() {
    install_hook();
    GUARDED.set(true);
}

/// Only a hook learns where a panic came from. Outside [`guard`], the earlier hook still runs.
#[inline]
fn install_hook() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if GUARDED.get() {
                LOCATION.set(info.location().map(|at| (at.file().to_owned(), at.line())));
            } else {
                earlier(info);
            }
        }));
    });
}

#[cold]
fn fault_of(payload: Box<dyn Any + Send>) -> Fault {
    let payload = match payload.downcast::<Fault>() {
        Ok(fault) => return *fault,
        Err(payload) => payload,
    };
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or_else(|| payload.downcast_ref::<&str>().copied());
    let message = text.unwrap_or("a panic without a message").to_owned();
    Fault::Panic(Panic {
        message,
        location: LOCATION.take(),
    })
}

/// Unwinds to the nearest [`guard`].
#[cold]
pub(crate) fn raise(fault: Fault) -> ! {
    panic::resume_unwind(Box::new(fault))
}

/// Runs `code` with these limits on the steps that this thread takes.
pub(crate) fn with_limits<T>(limits: StepLimits, code: impl FnOnce() -> T) -> T {
    struct Restore(StepLimits);
    impl Drop for Restore {
        fn drop(&mut self) {
            LIMITS.set(self.0);
        }
    }
    let _restore = Restore(LIMITS.replace(limits));
    code()
}

#[inline]
pub(crate) fn limits() -> StepLimits {
    LIMITS.get()
}

/// Counts the turns of the loops in one piece of spec code.
#[derive(Debug, Default)]
pub struct Turns(Cell<u64>);

impl Turns {
    /// No turns yet.
    #[inline(always)]
    pub const fn new() -> Self {
        Self(Cell::new(0))
    }

    /// Counts a turn of the loop at `line`.
    #[inline]
    pub fn turn(&self, line: u32) {
        self.0.set(self.0.get() + 1);
        let limit = limits().loop_turns;
        // A spec's methods can be called from anywhere, and only a run has limits.
        if self.0.get() > limit && is_guarded() {
            raise(Fault::Runaway(Runaway::LoopTurns { limit, line }));
        }
    }
}

/// Held during a call to a recursive `fn`, since a stack overflow can't be caught.
#[derive(Debug)]
pub struct Recursion(());

impl Recursion {
    /// Enters the `fn` declared at `line`.
    #[inline]
    pub fn enter(line: u32) -> Self {
        if RECURSION.get() >= MAX_RECURSION && is_guarded() {
            raise(Fault::Runaway(Runaway::Recursion {
                limit: MAX_RECURSION,
                line,
            }));
        }
        RECURSION.set(RECURSION.get() + 1);
        Self(())
    }
}

impl Drop for Recursion {
    #[inline]
    fn drop(&mut self) {
        RECURSION.set(RECURSION.get() - 1);
    }
}
