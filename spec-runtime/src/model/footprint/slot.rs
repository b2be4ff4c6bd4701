//! The parts of a state that a footprint tells apart.

use std::fmt::Write;

use crate::model::info::SpecInfo;
use crate::value::datum::Datum;

/// A part of a state, such as `server[1].log[0]`. Each field narrows it, and is `None` for "all".
///
/// An entry stands for its value and for whether it is there at all. For a bag, it stands for the
/// number of copies.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot {
    /// The global variable or process, as an index into [`SpecInfo::parts`].
    pub part: Option<usize>,
    /// The id of one instance of the process.
    pub instance: Option<Datum>,
    /// One variable of the process. Its label is `pc`, and its call stack is `__stack`.
    pub variable: Option<&'static str>,
    /// The key, element or index of one entry of the variable.
    pub entry: Option<Datum>,
}

impl Slot {
    /// The whole state.
    pub const EVERYTHING: Self = Self {
        part: None,
        instance: None,
        variable: None,
        entry: None,
    };

    /// Whether the two have a part in common, as a variable has with each of its entries.
    #[must_use]
    pub fn overlaps(&self, other: &Self) -> bool {
        fn agree<T: PartialEq>(one: &Option<T>, other: &Option<T>) -> bool {
            one.is_none() || other.is_none() || one == other
        }
        agree(&self.part, &other.part)
            && agree(&self.variable, &other.variable)
            && agree(&self.instance, &other.instance)
            && agree(&self.entry, &other.entry)
    }

    /// The slot's name in this spec. The whole state is `*`, and a call stack is `calls`, as it is
    /// in reports.
    #[must_use]
    pub fn name(&self, spec: &SpecInfo) -> String {
        let mut name = self.part.map_or("*", |part| spec.parts[part]).to_owned();
        // Writing to a `String` can't fail.
        if let Some(id) = &self.instance {
            let _ = write!(name, "[{id}]");
        }
        if let Some(variable) = self.variable {
            let variable = if variable == "__stack" {
                "calls"
            } else {
                variable
            };
            let _ = write!(name, ".{variable}");
        }
        if let Some(key) = &self.entry {
            let _ = write!(name, "[{key}]");
        }
        name
    }
}
