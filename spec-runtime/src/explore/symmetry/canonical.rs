//! The one encoding that stands for all renamings of a state.
//!
//! This is individualisation and refinement, as in McKay and Piperno's "Practical graph
//! isomorphism, II". Ids are sorted by a hash of where they occur. That settles most states: ids
//! that stay tied are usually interchangeable, which two renamings prove. Otherwise each tied id is
//! put first in turn, and the least encoding wins. Hashes only guide the order, so the result is
//! exact even if they collide.

use std::any::TypeId;
use std::ops::Range;

use super::Renamer;
use crate::machine::AnyValue;
use crate::value::symmetry::{Occurrence, Outline, Renaming, mix};

/// An absent id's hash sorts last, so that the result doesn't depend on how many ids are known.
const ABSENT: u64 = u64::MAX;

/// For each type, each id's colour: the position at which the ids tied with it begin.
type Colours = Vec<(TypeId, Vec<u64>)>;

/// Ids that are tied: their type, and their positions in its order.
type Cell = (usize, Range<usize>);

pub(super) struct Canonicaliser {
    /// The outline's colours list every type and id met so far.
    outline: Outline,
    /// For each type, each id's colour, hash and index, in ascending order.
    orders: Vec<Vec<(u64, u64, u32)>>,
    renaming: Renaming,
    pub(super) renamer: Box<dyn Renamer>,
}

impl Canonicaliser {
    pub(super) fn new(renamer: Box<dyn Renamer>) -> Self {
        Self {
            outline: Outline::default(),
            orders: Vec::new(),
            renaming: Renaming::default(),
            renamer,
        }
    }

    /// Each type, with how many of its ids have been met.
    pub(super) fn domains(&self) -> impl Iterator<Item = (TypeId, usize)> {
        self.outline
            .colours
            .iter()
            .map(|(id_type, colours)| (*id_type, colours.len()))
    }

    /// Notes the ids within a state, or else within the constants.
    pub(super) fn meet(&mut self, state: Option<&dyn AnyValue>) {
        self.outline.occurrences.clear();
        self.renamer.outline(state, &mut self.outline);
        for at in 0..self.outline.occurrences.len() {
            let Occurrence { id_type, index, .. } = self.outline.occurrences[at];
            let listed = self
                .outline
                .colours
                .iter()
                .position(|(id, _)| *id == id_type);
            let listed = listed.unwrap_or_else(|| self.list(id_type));
            let colours = &mut self.outline.colours[listed].1;
            if colours.len() <= index as usize {
                colours.resize(index as usize + 1, 0);
            }
        }
    }

    #[cold]
    fn list(&mut self, id_type: TypeId) -> usize {
        let at = self.outline.place_for(id_type);
        self.outline.colours.insert(at, (id_type, Vec::new()));
        self.renaming.types.insert(at, (id_type, Vec::new()));
        self.orders.push(Vec::new());
        at
    }

    /// Appends the canonical encoding.
    pub(super) fn encode(&mut self, state: &dyn AnyValue, out: &mut Vec<u8>) {
        self.outline
            .colours
            .iter_mut()
            .for_each(|(_, colours)| colours.fill(0));
        self.refine(state);
        match self.undecided_cell(state) {
            None => self.encode_in_order(state, out),
            Some(_) => {
                let least = self.least_leaf(state);
                self.renamer.load(&least);
                out.extend(least);
            }
        }
    }

    /// Splits cells by where their ids occur, and gives the number of cells.
    fn refine(&mut self, state: &dyn AnyValue) -> usize {
        self.meet(Some(state));
        let Outline {
            colours,
            occurrences,
            ..
        } = &mut self.outline;
        let mut cells = 0;
        for ((id_type, colours), order) in colours.iter_mut().zip(&mut self.orders) {
            order.clear();
            order.extend(
                colours
                    .iter()
                    .zip(0..)
                    .map(|(colour, index)| (*colour, ABSENT, index)),
            );
            for occurrence in occurrences
                .iter()
                .filter(|occurrence| occurrence.id_type == *id_type)
            {
                let hash = &mut order[occurrence.index as usize].1;
                *hash = hash.wrapping_add(mix(occurrence.place, 1)) & (ABSENT >> 1);
            }
            order.sort_unstable();
            let mut start = 0;
            for cell in order.chunk_by_mut(|a, b| (a.0, a.1) == (b.0, b.1)) {
                for (colour, _, index) in &mut *cell {
                    *colour = start;
                    colours[*index as usize] = start;
                }
                start += cell.len() as u64;
                cells += 1;
            }
        }
        cells
    }

    /// The first cell whose order matters.
    fn undecided_cell(&mut self, state: &dyn AnyValue) -> Option<Cell> {
        for id_type in 0..self.orders.len() {
            let mut start = 0;
            while let Some(&(colour, hash, _)) = self.orders[id_type].get(start) {
                let size = self.orders[id_type][start..]
                    .iter()
                    .take_while(|id| id.0 == colour)
                    .count();
                // A swap and a rotation generate every permutation of the cell.
                let is_free = size == 1
                    || hash == ABSENT
                    || (self.survives_rotation(state, id_type, start..start + 2)
                        && (size == 2
                            || self.survives_rotation(state, id_type, start..start + size)));
                if !is_free {
                    return Some((id_type, start..start + size));
                }
                start += size;
            }
        }
        None
    }

    fn survives_rotation(
        &mut self,
        state: &dyn AnyValue,
        id_type: usize,
        positions: Range<usize>,
    ) -> bool {
        self.renaming
            .types
            .iter_mut()
            .for_each(|(_, to)| to.clear());
        let order = &self.orders[id_type];
        let to = &mut self.renaming.types[id_type].1;
        to.extend(0..order.len() as u32);
        let ids = &order[positions];
        for (position, (.., index)) in ids.iter().enumerate() {
            to[*index as usize] = ids[(position + 1) % ids.len()].2;
        }
        self.renamer.rename(state, &self.renaming);
        self.renamer.scratch().is_same(state)
    }

    fn encode_in_order(&mut self, state: &dyn AnyValue, out: &mut Vec<u8>) {
        for ((_, to), order) in self.renaming.types.iter_mut().zip(&self.orders) {
            to.resize(order.len(), 0);
            for ((.., index), position) in order.iter().zip(0..) {
                to[*index as usize] = position;
            }
        }
        self.renamer.rename(state, &self.renaming);
        self.renamer.store(out);
    }

    /// Refines for as long as that helps, and gives the ids of a cell that is still undecided.
    fn branch(&mut self, state: &dyn AnyValue) -> Option<(usize, Vec<u32>)> {
        let mut cells = 0;
        while std::mem::replace(&mut cells, self.refine(state)) < cells {}
        let (id_type, positions) = self.undecided_cell(state)?;
        let ids = self.orders[id_type][positions].iter().map(|id| id.2);
        Some((id_type, ids.collect()))
    }

    /// Restores `colours`, but puts `chosen` before the other ids of its `cell`.
    fn single_out(&mut self, colours: &Colours, id_type: usize, cell: &[u32], chosen: u32) {
        self.outline.colours.clone_from(colours);
        for other in cell.iter().filter(|other| **other != chosen) {
            self.outline.colours[id_type].1[*other as usize] += 1;
        }
    }

    fn first_leaf(&mut self, state: &dyn AnyValue) -> Vec<u8> {
        while let Some((id_type, cell)) = self.branch(state) {
            self.single_out(&self.outline.colours.clone(), id_type, &cell, cell[0]);
        }
        let mut leaf = Vec::new();
        self.encode_in_order(state, &mut leaf);
        leaf
    }

    fn least_leaf(&mut self, state: &dyn AnyValue) -> Vec<u8> {
        let Some((id_type, cell)) = self.branch(state) else {
            return self.first_leaf(state);
        };
        let colours = self.outline.colours.clone();
        let (mut firsts, mut leaves) = (Vec::new(), Vec::new());
        for chosen in &cell {
            self.single_out(&colours, id_type, &cell, *chosen);
            // Two choices that share a leaf are interchangeable, and so share all their leaves.
            let first = self.first_leaf(state);
            if !firsts.contains(&first) {
                firsts.push(first);
                self.single_out(&colours, id_type, &cell, *chosen);
                leaves.push(self.least_leaf(state));
            }
        }
        leaves.into_iter().min().unwrap_or_default()
    }
}
