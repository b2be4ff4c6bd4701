//! What a file with specs, checks or log mappings needs: `use spec_runtime::prelude::*;`.

pub use crate::{Bag, Log, Map, Matched, Matcher, Model, Seq, Set, Value};
pub use crate::{bag, choose, exists, forall, implies, map, seq, set, spec, symmetric};
