//! States and steps without their types.

use std::any::Any;
use std::cmp::Ordering;
use std::fmt::{self, Debug, Display, Formatter};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use super::{Instance, Variable};
use crate::Model;
use crate::model::footprint::recording::is_recording;
use crate::model::info::{SpecInfo, StepInfo};
use crate::text;
use crate::value::Repr;
use crate::value::datum::Datum;

/// The little that an engine needs of a value. Each method here is compiled for each spec.
pub(crate) trait AnyValue: Any + Send + Sync {
    fn append_to(&self, out: &mut Vec<u8>);
    fn to_datum(&self) -> Datum;
    fn is_same(&self, other: &dyn AnyValue) -> bool;
    fn compare(&self, other: &dyn AnyValue) -> Ordering;
}

impl<T: Repr> AnyValue for T {
    fn append_to(&self, out: &mut Vec<u8>) {
        self.encode(out);
    }

    fn to_datum(&self) -> Datum {
        self.datum()
    }

    fn is_same(&self, other: &dyn AnyValue) -> bool {
        !self.differs(other.typed())
    }

    fn compare(&self, other: &dyn AnyValue) -> Ordering {
        self.order(other.typed())
    }
}

impl dyn AnyValue {
    #[inline]
    pub(crate) fn typed<T: Repr>(&self) -> &T {
        let any: &dyn Any = self;
        (any.downcast_ref()).expect("a machine is given only its own spec's values")
    }

    /// The value's canonical encoding.
    pub(crate) fn encoded(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.append_to(&mut bytes);
        bytes
    }
}

/// The values of all of a spec's variables.
#[derive(Clone)]
pub(crate) struct State {
    value: Arc<dyn AnyValue>,
    pub(crate) info: &'static SpecInfo,
    code: &'static StateCode,
    /// The value of each watch, once the state is in a report.
    pub(super) watches: Option<Arc<Vec<Variable>>>,
}

/// What only a state can do. As methods of [`AnyValue`], these would be compiled for steps and
/// constants too.
struct StateCode {
    watched: fn(&State) -> State,
    summarise: fn(&State, &mut Vec<u8>),
}

/// A label or action, with the process that takes it and its arguments.
#[derive(Clone)]
pub(crate) struct Step {
    value: Arc<dyn AnyValue>,
    pub(crate) spec: &'static SpecInfo,
    kind: u32,
    /// Whether the value's first field is the id of a process instance.
    has_id: bool,
}

impl State {
    pub(crate) fn new<M: Model>(state: M::State) -> Self {
        Self {
            value: Arc::new(state),
            info: M::INFO,
            watches: None,
            code: &StateCode {
                watched: |state| {
                    let mut copy = state.typed();
                    M::watch_variables(&mut copy);
                    Self::new::<M>(copy)
                },
                summarise: |state, out| state.value.typed::<M::State>().append_summary(out),
            },
        }
    }

    /// A copy for a mapping to look at. If a recording is under way, the copy and its clones report
    /// their reads to whichever recording is under way on this thread when they are made.
    pub(crate) fn snapshot(&self) -> Self {
        if is_recording() {
            (self.code.watched)(self)
        } else {
            self.clone()
        }
    }

    /// Appends bytes that identify this state among those of one run. A long collection adds only a
    /// digest, and costs only as much as it has changed since a version that was summarised.
    pub(crate) fn summarise(&self, out: &mut Vec<u8>) {
        (self.code.summarise)(self, out);
    }
}

impl Step {
    pub(crate) fn new<M: Model>(step: M::Step) -> Self {
        let (kind, id) = M::locate(&step);
        Self {
            spec: M::INFO,
            kind: kind as u32,
            has_id: id.is_some(),
            value: Arc::new(step),
        }
    }

    /// The step's index in [`SpecInfo::steps`].
    pub(crate) fn kind(&self) -> usize {
        self.kind as usize
    }

    pub(crate) fn info(&self) -> &'static StepInfo {
        &self.spec.steps[self.kind()]
    }

    /// Where the step is declared, as `line 12`.
    pub(crate) fn line(&self) -> String {
        self.spec.line(self.info().line)
    }

    /// The process instance that takes the step, or `None` for an action of the whole spec.
    pub(crate) fn instance(&self) -> Option<Instance> {
        let id = self.has_id.then(|| self.datum().fields()[0].1.clone());
        Some(Instance::new(self.spec, self.info().part?, id))
    }

    /// The step's arguments as text, such as `(yes = true)`. It is empty if there are none.
    pub(crate) fn arguments(&self) -> String {
        text::arguments(&self.datum().fields()[self.has_id.into()..])
    }
}

/// A step displays as `resource[Rm(0)].vote(yes = true)`.
impl Display for Step {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let process = self.instance().map(|instance| format!("{instance}."));
        let process = process.unwrap_or_default();
        f.pad(&format!(
            "{process}{}{}",
            self.info().name,
            self.arguments()
        ))
    }
}

/// Two values are equal only if their encodings are, whatever a hand-written `PartialEq` says.
macro_rules! erased_value {
    ($($name:ident),+) => {$(
        impl $name {
            #[inline]
            pub(crate) fn value(&self) -> &dyn AnyValue {
                &*self.value
            }

            pub(crate) fn datum(&self) -> Datum {
                self.value.to_datum()
            }

            /// Clones the value as its real type.
            pub(crate) fn typed<T: Repr>(&self) -> T {
                self.value.typed::<T>().clone()
            }
        }

        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.value.is_same(other.value())
            }
        }

        impl Eq for $name {}

        impl Ord for $name {
            fn cmp(&self, other: &Self) -> Ordering {
                self.value.compare(other.value())
            }
        }

        impl PartialOrd for $name {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }

        impl Debug for $name {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                Display::fmt(&self.datum(), f)
            }
        }

        // The value is never changed, so a panic can't leave it half-written.
        impl UnwindSafe for $name {}
        impl RefUnwindSafe for $name {}
    )+};
}

erased_value!(State, Step);
