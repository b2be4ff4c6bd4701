//! What only generated code and our own tests need. None of it is stable.

pub use std::option::Option::{self, None, Some};
pub use std::result::Result::{self, Err, Ok};
pub use std::string::String;
pub use std::vec::Vec;

pub use serde;
pub use serde_json::Value as Json;
pub use spec_macros::{RankedValue, extended};

pub use crate::guard::branches::{branch, outcome};
pub use crate::guard::limits::{Recursion, Turns, descend};
pub use crate::guard::watchdog::tick;
pub use crate::model::footprint::lookup::operation;
pub use crate::model::footprint::reasons::{
    Clause, ClauseKind, begin_condition, close_clause, note_values, open_clause,
};
pub use crate::model::footprint::recording::{
    close_precondition, enter_instance, open_precondition,
};
pub use crate::model::footprint::variable::{AccessKind, Variable, noted};
pub use crate::model::footprint::{Traced, Tracer, Untraced, conjuncts};
pub use crate::model::formula::{Claim, Formula, Lookahead, predicate, quantified};
pub use crate::model::info::{
    ConstantInfo, FairnessInfo, Parameter, PropertyInfo, PropertyKind, Signature, Site, SourceInfo,
    SpecInfo, StepInfo, VariableInfo,
};
pub use crate::model::settings::Setting;
pub use crate::model::slots::{Loader, Splicer, Storer};
pub use crate::model::step::choices::{
    Arguments, Source, ids, in_tlc_order, lent, none_to_choose, snapshot, value_of,
};
pub use crate::model::step::instances::{current, instance, instance_id, instance_mut, own, peer};
pub use crate::model::step::named::{NoFunction, Steps, enabled, taken};
pub use crate::model::step::operand::Operand;
pub use crate::model::step::overflow::Operands;
pub use crate::model::step::path::{Flow, Path};
pub use crate::model::step::stack::{Jump, Stack, frame, jump};
pub use crate::model::step::start::env;
pub use crate::model::step::stepper::{Origin, Stepper};
pub use crate::value::codec::{hash, read_number, write_number};
pub use crate::value::datum::Datum;
pub use crate::value::derived::{first_ranks, ranked_values, take_digit, unknown_variant};
pub use crate::value::id::{IdIndex, id_index};
pub use crate::value::json::{Parts, Read};
pub use crate::value::reflect::{Inside, downcast};
pub use crate::value::scalars::{Integer, SMALL_RANKS};
pub use crate::value::stored::Stored;
pub use crate::value::symmetry::{Outline, Renaming, mix};
pub use crate::value::{Keys, Repr};

/// What the tests of footprints need.
pub mod footprint {
    pub use crate::model::footprint::{Footprint, Slot, Traced, read_everything, record};
    pub use crate::probe::{Probe, TracedPath, from_datum};
}

/// What the tests of a validator's searches need.
pub mod search {
    pub use crate::validate::{Method, with_methods};
}

/// Traits whose methods generated code calls, imported without their names.
pub mod methods {
    pub use crate::Model as _;
    pub use crate::model::footprint::lookup::{KeyedLookup as _, OtherLookup as _};
    pub use crate::model::settings::{Settable as _, Unsettable as _};
    pub use crate::model::step::choices::{AnySource as _, LendCollection as _, LendIterator as _};
    pub use crate::model::step::named::FunctionOr as _;
    pub use crate::model::step::operand::{Showable as _, Unshowable as _};
    pub use crate::model::step::overflow::{
        IntegerOperands as _, OtherOperands as _, ShiftOperands as _,
    };
    pub use crate::value::derived::CopyOfVariable as _;
}
