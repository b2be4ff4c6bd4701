//! The implementation under test, whose panics are findings.

use std::fmt::{self, Debug, Formatter};
use std::marker::PhantomData;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use crate::machine::{State, Step};
use crate::matching::Session;
use crate::{Matched, Matcher, Model};

/// A future without its type, so that what awaits it is compiled once.
pub(crate) type Pending<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

/// The implementation under test. Each method runs the user's code, and may panic.
pub(crate) trait System {
    fn start<'a>(&'a mut self, state: &'a State) -> Pending<'a, ()>;

    fn apply<'a>(&'a mut self, step: &'a Step) -> Pending<'a, Box<dyn Observation + 'a>>;

    /// Drops what `start` made, if anything.
    fn stop(&mut self) -> Pending<'_, ()>;
}

/// What the implementation did in one step.
pub(crate) trait Observation: Debug {
    fn explain(&self, session: &Rc<Session>) -> Matched;
}

pub(crate) struct Closures<M, S, E, N, A, X> {
    running: Option<S>,
    new_system: N,
    apply: A,
    explain: X,
    types: PhantomData<fn() -> (M, E)>,
}

impl<M, S, E, N, A, X> Closures<M, S, E, N, A, X> {
    pub(crate) fn new(new_system: N, apply: A, explain: X) -> Self {
        Self {
            running: None,
            new_system,
            apply,
            explain,
            types: PhantomData,
        }
    }
}

impl<M, S, E, N, A, X> System for Closures<M, S, E, N, A, X>
where
    M: Model,
    E: Debug,
    N: AsyncFnMut(&M::State) -> S,
    A: AsyncFnMut(&mut S, &M::Step) -> E,
    X: Fn(&E, &Matcher<M>) -> Matched,
{
    fn start<'a>(&'a mut self, state: &'a State) -> Pending<'a, ()> {
        Box::pin(async { self.running = Some((self.new_system)(state.value().typed()).await) })
    }

    fn apply<'a>(&'a mut self, step: &'a Step) -> Pending<'a, Box<dyn Observation + 'a>> {
        Box::pin(async {
            let system = self.running.as_mut().expect("a run begins with `start`");
            let event = (self.apply)(system, step.value().typed()).await;
            Box::new(Observed {
                event,
                explain: &self.explain,
            }) as Box<dyn Observation>
        })
    }

    fn stop(&mut self) -> Pending<'_, ()> {
        Box::pin(async { drop(self.running.take()) })
    }
}

struct Observed<'a, M: Model, E> {
    event: E,
    explain: &'a dyn Fn(&E, &Matcher<M>) -> Matched,
}

impl<M: Model, E: Debug> Observation for Observed<'_, M, E> {
    fn explain(&self, session: &Rc<Session>) -> Matched {
        (self.explain)(&self.event, &Matcher::new(session))
    }
}

impl<M: Model, E: Debug> Debug for Observed<'_, M, E> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.event.fmt(f)
    }
}

/// Polls a future until it is ready. The future must do its own waiting, since nothing wakes it.
pub(crate) fn finish<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(result) = future
            .as_mut()
            .poll(&mut Context::from_waker(Waker::noop()))
        {
            return result;
        }
    }
}
