//! Implementations that live on threads of their own, so that one which hangs can be left behind.

use std::any::Any;
use std::fmt::{self, Debug, Formatter};
use std::future::poll_fn;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::task::Poll;
use std::thread;

use super::stopwatch::PERIOD;
use super::system::{Observation, Pending, System};
use crate::control::{CheckError, STACK_BYTES, Stop};
use crate::guard::fault::{Fault, guard, raise};
use crate::machine::{State, Step};
use crate::matching::Session;
use crate::{Matched, Matcher, Model};

enum Call {
    Start(State),
    Apply(Step),
    Stop,
}

/// What the implementation did in one step.
trait Event: Any + Debug + Send {}

impl<E: Any + Debug + Send> Event for E {}

/// Only `apply` has an event to answer with.
type Answer = Option<Box<dyn Event>>;

/// Carries out a call on the system that is running, if any.
type Serve = dyn Fn(Call, &mut Option<Box<dyn Any>>) -> Answer + Send + Sync;

type Explain<'a> = dyn Fn(&dyn Any, &Rc<Session>) -> Matched + Sync + 'a;

const IS_ITS_OWN: &str = "a host is given only its own system and events";

/// The user's three closures, without their types.
pub(crate) struct Hosted<'a> {
    serve: Arc<Serve>,
    explain: Box<Explain<'a>>,
}

impl<'a> Hosted<'a> {
    pub(crate) fn new<M: Model, S: 'static, E: Debug + Send + 'static>(
        new_system: impl Fn(&M::State) -> S + Send + Sync + 'static,
        apply: impl Fn(&mut S, &M::Step) -> E + Send + Sync + 'static,
        explain: impl Fn(&E, &Matcher<M>) -> Matched + Sync + 'a,
    ) -> Self {
        let serve = move |call, running: &mut Option<Box<dyn Any>>| -> Answer {
            match call {
                Call::Start(state) => *running = Some(Box::new(new_system(state.value().typed()))),
                Call::Apply(step) => {
                    let system = running.as_mut().and_then(|it| it.downcast_mut());
                    return Some(Box::new(apply(
                        system.expect(IS_ITS_OWN),
                        step.value().typed(),
                    )));
                }
                Call::Stop => drop(running.take()),
            }
            None
        };
        Self {
            serve: Arc::new(serve),
            explain: Box::new(move |event, session| {
                explain(
                    event.downcast_ref().expect(IS_ITS_OWN),
                    &Matcher::new(session),
                )
            }),
        }
    }

    /// Starts a thread for one system after another. It ends when the host is dropped.
    pub(super) fn host(&self) -> Result<Host<'_>, Stop> {
        let ((calls, to_do), (done, answers)) = (mpsc::channel(), mpsc::channel());
        let serve = Arc::clone(&self.serve);
        let work = move || {
            let mut running = None;
            for call in to_do {
                let _ = done.send(guard(|| serve(call, &mut running)));
            }
        };
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
        thread.map_err(|_| CheckError::Options("no more `threads` can be started"))?;
        Ok(Host {
            explain: &*self.explain,
            calls,
            answers,
            is_busy: false,
        })
    }
}

pub(super) struct Host<'a> {
    explain: &'a Explain<'a>,
    calls: Sender<Call>,
    answers: Receiver<Result<Answer, Fault>>,
    /// Whether a call was never answered. The thread is then given up for lost.
    pub(super) is_busy: bool,
}

impl Host<'_> {
    /// Makes a call, and passes on its panic. Each poll waits a little, and then lets the caller look
    /// at the time.
    async fn call(&mut self, call: Call) -> Answer {
        self.is_busy = true;
        let _ = self.calls.send(call);
        let answer = poll_fn(|_| match self.answers.recv_timeout(PERIOD) {
            Ok(answer) => Poll::Ready(answer),
            Err(RecvTimeoutError::Timeout) => Poll::Pending,
            Err(RecvTimeoutError::Disconnected) => panic!("the implementation's thread has ended"),
        });
        let answer = answer.await;
        self.is_busy = false;
        answer.unwrap_or_else(|fault| raise(fault))
    }
}

impl System for Host<'_> {
    fn start<'a>(&'a mut self, state: &'a State) -> Pending<'a, ()> {
        Box::pin(async { drop(self.call(Call::Start(state.clone())).await) })
    }

    fn apply<'a>(&'a mut self, step: &'a Step) -> Pending<'a, Box<dyn Observation + 'a>> {
        Box::pin(async {
            let event = self
                .call(Call::Apply(step.clone()))
                .await
                .expect(IS_ITS_OWN);
            Box::new(Observed {
                event,
                explain: self.explain,
            }) as Box<dyn Observation>
        })
    }

    fn stop(&mut self) -> Pending<'_, ()> {
        Box::pin(async {
            if !self.is_busy {
                self.call(Call::Stop).await;
            }
        })
    }
}

struct Observed<'a> {
    event: Box<dyn Event>,
    explain: &'a Explain<'a>,
}

impl Observation for Observed<'_> {
    fn explain(&self, session: &Rc<Session>) -> Matched {
        (self.explain)(&*self.event, session)
    }
}

impl Debug for Observed<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.event.fmt(f)
    }
}
