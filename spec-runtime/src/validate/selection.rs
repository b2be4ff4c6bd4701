//! The properties that a log is held to.

use super::report::Problem;
use crate::model::info::{PropertyKind, SpecInfo};

/// The invariants and transitions that `only` leaves out, as indices into `SpecInfo::properties`.
pub(super) fn left_out(info: &SpecInfo, only: Option<&[String]>) -> Result<Vec<usize>, Problem> {
    let Some(only) = only else {
        return Ok(Vec::new());
    };
    let name_of = |index: &usize| info.properties[*index].name;
    let applies = |index: &usize| {
        matches!(
            info.properties[*index].kind,
            PropertyKind::Invariant | PropertyKind::Transition
        )
    };
    let mut indices: Vec<_> = (0..info.properties.len()).filter(applies).collect();
    let known: Vec<_> = indices.iter().map(name_of).collect();
    if let Some(name) = only.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(Problem::UnknownProperty(name.clone(), known));
    }
    indices.retain(|index| only.iter().all(|name| name != name_of(index)));
    Ok(indices)
}
