//! A state as named variables.

use std::fmt::{self, Display, Formatter};

use super::State;
use crate::model::footprint::Slot;
use crate::model::info::SpecInfo;
use crate::value::datum::{Datum, shown_field};

/// A process, or one instance of it. It displays as `manager` or `thread[0]`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Instance {
    /// The process's index in [`SpecInfo::parts`].
    pub(crate) part: usize,
    pub(crate) process: &'static str,
    pub(crate) id: Option<Datum>,
}

/// Where a value is in a state: a global has only a name, a whole instance has no name, and an
/// instance's own variable has both. It displays as `thread[0].seen`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Path {
    pub(crate) instance: Option<Instance>,
    pub(crate) name: Option<&'static str>,
}

/// A value with its place in a state. It displays as `path = value`.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) path: Path,
    pub(crate) value: Datum,
}

impl Instance {
    pub(super) fn new(spec: &SpecInfo, part: usize, id: Option<Datum>) -> Self {
        let process = spec.parts[part];
        Self { part, process, id }
    }
}

impl State {
    /// Each global variable, and each process instance as a whole.
    pub(crate) fn parts(&self) -> Vec<Variable> {
        let Datum::Record(_, fields) = self.datum() else {
            return Vec::new();
        };
        let mut parts = Vec::new();
        for (part, (name, value)) in fields.into_iter().enumerate() {
            let instance =
                |id, value| Variable::new(Some(Instance::new(self.info, part, id)), None, value);
            match value {
                _ if part < self.info.globals => parts.push(Variable::new(None, Some(name), value)),
                Datum::Map(all) => {
                    parts.extend(all.into_iter().map(|(id, own)| instance(Some(id), own)));
                }
                own => parts.push(instance(None, own)),
            }
        }
        parts
    }

    /// Each global variable, and each variable of each instance.
    pub(crate) fn variables(&self) -> Vec<Variable> {
        self.parts().into_iter().flat_map(Variable::split).collect()
    }

    /// What a report shows of the whole state: its [parts](Self::parts), and then its watches.
    pub(crate) fn shown(&self) -> Vec<Variable> {
        [&self.parts(), self.watches()].concat()
    }

    pub(super) fn watches(&self) -> &[Variable] {
        self.watches.as_deref().map_or(&[], Vec::as_slice)
    }

    pub(crate) fn instances(&self) -> Vec<Instance> {
        let parts = self.parts().into_iter();
        parts.filter_map(|part| part.path.instance).collect()
    }
}

impl Variable {
    pub(super) fn new(
        instance: Option<Instance>,
        name: Option<&'static str>,
        value: Datum,
    ) -> Self {
        let path = Path { instance, name };
        Self { path, value }
    }

    /// Splits a whole instance into its variables. A single variable is returned as it is.
    pub(crate) fn split(self) -> Vec<Self> {
        if self.path.name.is_some() {
            return vec![self];
        }
        let own = |(name, value): &(_, Datum)| {
            Self::new(self.path.instance.clone(), Some(*name), value.clone())
        };
        self.value.fields().iter().map(own).collect()
    }
}

impl Path {
    /// Whether the slot is this variable's, or a part of it, or holds it.
    pub(crate) fn overlaps(&self, slot: &Slot, spec: &SpecInfo) -> bool {
        let id = self.instance.as_ref().and_then(|it| it.id.as_ref());
        (slot.part).is_none_or(|part| spec.parts[part] == self.part())
            && (slot.instance.as_ref()).is_none_or(|instance| Some(instance) == id)
            && (slot.variable).is_none_or(|name| Some(shown_field(name)) == self.name)
    }

    /// The name of the global variable or process that the path is in.
    pub(crate) fn part(&self) -> &'static str {
        let process = self.instance.as_ref().map(|instance| instance.process);
        process.or(self.name).unwrap_or_default()
    }
}

impl Display for Instance {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.id {
            Some(id) => write!(f, "{}[{id}]", self.process),
            None => f.write_str(self.process),
        }
    }
}

impl Display for Path {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match (&self.instance, self.name) {
            (Some(instance), Some(name)) => write!(f, "{instance}.{name}"),
            (Some(instance), None) => instance.fmt(f),
            (None, name) => f.write_str(name.unwrap_or_default()),
        }
    }
}

impl Display for Variable {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.path, self.value)
    }
}
