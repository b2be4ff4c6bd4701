//! The run that this thread is working for. Generated code has no parameter for it.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::{Budget, StepLimits};

thread_local! {
    /// A copy of the budget's step limits, since steps read them all the time.
    static STEP_LIMITS: Cell<StepLimits> = const { Cell::new(StepLimits::DEFAULT) };
    static BUDGET: RefCell<Option<Arc<Budget>>> = const { RefCell::new(None) };
}

#[derive(Clone)]
pub(super) struct Context {
    budget: Option<Arc<Budget>>,
    step: StepLimits,
}

impl Context {
    pub(super) fn of_thread() -> Self {
        Self {
            budget: current_budget(),
            step: limits(),
        }
    }

    pub(super) fn enter<T>(self, code: impl FnOnce() -> T) -> T {
        let _restore = Restore(self.install());
        code()
    }

    /// Makes this the thread's context, and returns the previous context.
    fn install(self) -> Self {
        let budget = BUDGET.try_with(|budget| budget.replace(self.budget));
        Self {
            budget: budget.ok().flatten(),
            step: STEP_LIMITS.replace(self.step),
        }
    }
}

struct Restore(Context);

impl Drop for Restore {
    fn drop(&mut self) {
        self.0.clone().install();
    }
}

impl Budget {
    /// Runs `code` as part of this run, so that the limits reach inside its steps.
    pub(crate) fn enter<T>(self: &Arc<Self>, code: impl FnOnce() -> T) -> T {
        let context = Context {
            budget: Some(Arc::clone(self)),
            step: self.limits.step,
        };
        context.enter(code)
    }
}

pub(crate) fn current_budget() -> Option<Arc<Budget>> {
    BUDGET.try_with(|budget| budget.borrow().clone()).ok()?
}

#[inline]
pub(crate) fn limits() -> StepLimits {
    STEP_LIMITS.get()
}

/// Runs `code` with other limits on each step.
pub(crate) fn with_limits<T>(step: StepLimits, code: impl FnOnce() -> T) -> T {
    let budget = current_budget();
    Context { budget, step }.enter(code)
}

/// Runs steps that are known to end, so that a counterexample isn't lost for want of time.
pub(crate) fn unhurried<T>(code: impl FnOnce() -> T) -> T {
    let step = limits();
    Context { budget: None, step }.enter(code)
}
