//! What values offer to symmetry reduction: renaming ids, and describing where each id stands.

use std::any::TypeId;

use super::Repr;

/// A permutation of the ids of each symmetric type. Ids that it doesn't list keep their index.
#[derive(Clone, Debug, Default)]
pub struct Renaming {
    /// For each type, the new index of each old one.
    pub(crate) types: Vec<(TypeId, Vec<u32>)>,
}

impl Renaming {
    /// The new index of the id `index` of type `T`.
    #[inline]
    pub fn apply<T: 'static>(&self, index: u32) -> u32 {
        let listed = self.types.iter().find(|(id, _)| *id == TypeId::of::<T>());
        listed
            .and_then(|(_, to)| to.get(index as usize))
            .map_or(index, |to| *to)
    }
}

/// One occurrence of an id within a value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Occurrence {
    pub(crate) id_type: TypeId,
    pub(crate) index: u32,
    /// A hash of the surroundings, which renaming doesn't change.
    pub(crate) place: u64,
}

/// Collects the occurrences of ids while [`Repr::outline`] walks a value.
#[derive(Debug, Default)]
pub struct Outline {
    /// For each type, a colour for each id, from what is known so far. Unlisted ids look alike.
    pub(crate) colours: Vec<(TypeId, Vec<u64>)>,
    pub(crate) occurrences: Vec<Occurrence>,
    /// Whether a `Box` was met, which a value's `Datum` doesn't show.
    pub(crate) has_box: bool,
    /// The name of each type that was met before it was listed.
    names: Vec<(TypeId, &'static str)>,
}

impl Outline {
    /// Outlines the id `index` of type `T`.
    #[inline]
    pub fn id<T: 'static>(&mut self, index: u32, place: u64) -> u64 {
        let id_type = TypeId::of::<T>();
        self.occurrences.push(Occurrence {
            id_type,
            index,
            place,
        });
        let listed = self.colours.iter().find(|(id, _)| *id == id_type);
        let Some((_, colours)) = listed else {
            self.note_name(id_type, std::any::type_name::<T>());
            return 0;
        };
        colours.get(index as usize).map_or(0, |colour| *colour)
    }

    #[cold]
    fn note_name(&mut self, id_type: TypeId, name: &'static str) {
        if !self.names.contains(&(id_type, name)) {
            self.names.push((id_type, name));
        }
    }

    /// Where a type belongs among the listed types. The order decides a canonical encoding, which
    /// checkpoints hold, so it goes by name: the order of `TypeId`s differs from build to build.
    pub(crate) fn place_for(&self, new: TypeId) -> usize {
        let rank = |id_type: TypeId| {
            let named = self.names.iter().find(|(id, _)| *id == id_type);
            (named.map(|(_, name)| *name), id_type)
        };
        self.colours
            .partition_point(|(id, _)| rank(*id) < rank(new))
    }

    /// Outlines the part at `position` of an ordered whole, and folds it into the whole's `hash`.
    #[inline]
    pub fn part<T: Repr>(&mut self, hash: u64, place: u64, position: u64, part: &T) -> u64 {
        mix(hash, part.outline(mix(place, position), self))
    }

    /// Outlines one member of an unordered whole, whose hash is the wrapping sum of the results.
    /// A member has no position, so its own hash becomes part of the place of each id within it.
    #[inline]
    pub(crate) fn member(&mut self, outline: impl FnOnce(&mut Self) -> u64) -> u64 {
        let start = self.occurrences.len();
        let hash = mix(outline(self), 0);
        for occurrence in &mut self.occurrences[start..] {
            occurrence.place = mix(occurrence.place, hash);
        }
        hash
    }
}

/// Combines two hashes. A collision only leaves ids tied, which costs time, never soundness.
#[inline]
pub fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x9e37_79b9_7f4a_7c15);
    product as u64 ^ (product >> 64) as u64
}
