//! The implementation under test, whose panics are findings.

use std::fmt::Debug;
use std::future::poll_fn;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use crate::guard::fault::{Fault, guard};
use crate::guard::limits::{StepLimits, with_limits};
use crate::{Matched, Matcher, Model};

pub(super) trait System<M: Model> {
    type Observed: Debug;

    async fn start(&mut self, state: &M::State) -> Result<(), Fault>;

    async fn apply(&mut self, step: &M::Step) -> Result<Self::Observed, Fault>;

    /// Drops what `start` made, if anything.
    fn stop(&mut self) -> Result<(), Fault>;

    fn explain(&self, observed: &Self::Observed, matcher: &Matcher<M>) -> Matched;
}

/// A system as the user gives it.
pub(super) struct Closures<S, N, A, X> {
    running: Option<S>,
    new_system: N,
    apply: A,
    explain: X,
}

impl<S, N, A, X> Closures<S, N, A, X> {
    pub(super) fn new(new_system: N, apply: A, explain: X) -> Self {
        Self {
            running: None,
            new_system,
            apply,
            explain,
        }
    }
}

impl<M, S, E, N, A, X> System<M> for Closures<S, N, A, X>
where
    M: Model,
    E: Debug,
    N: AsyncFnMut(&M::State) -> S,
    A: AsyncFnMut(&mut S, &M::Step) -> E,
    X: Fn(&E, &Matcher<M>) -> Matched,
{
    type Observed = E;

    async fn start(&mut self, state: &M::State) -> Result<(), Fault> {
        self.running = Some(catching(async { (self.new_system)(state).await }).await?);
        Ok(())
    }

    async fn apply(&mut self, step: &M::Step) -> Result<E, Fault> {
        let system = self.running.as_mut().expect("a run begins with `start`");
        catching(async { (self.apply)(system, step).await }).await
    }

    fn stop(&mut self) -> Result<(), Fault> {
        guard(|| drop(self.running.take()))
    }

    fn explain(&self, observed: &E, matcher: &Matcher<M>) -> Matched {
        (self.explain)(observed, matcher)
    }
}

async fn catching<T>(future: impl Future<Output = T>) -> Result<T, Fault> {
    let mut future = pin!(future);
    poll_fn(|context| match guard(|| future.as_mut().poll(context)) {
        Ok(polled) => polled.map(Ok),
        Err(fault) => Poll::Ready(Err(fault)),
    })
    .await
}

/// Limits are kept for a thread, which other tasks have between polls.
pub(super) async fn limited<T>(limits: StepLimits, future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    poll_fn(|context| with_limits(limits, || future.as_mut().poll(context))).await
}

/// The result of a future that waits for nothing.
pub(super) fn finish<T>(future: impl Future<Output = T>) -> T {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => unreachable!("only the user's futures can wait"),
    }
}
