//! Whether one parameter can take values of two types without needing a new enum.

use super::{Function, Type, Types};
use crate::tree::Model;

impl Types {
    pub fn are_alike(&self, model: &Model, one: &Type, other: &Type) -> bool {
        let solid = |it: &Type| Type {
            atoms: it
                .atoms
                .iter()
                .copied()
                .filter(|it| !model[*it].is_sentinel)
                .collect(),
            ..it.clone()
        };
        let (one, other) = (solid(one), solid(other));
        if one.join(&other).kinds() > one.kinds().max(other.kinds()) {
            return false;
        }
        let is_text = one
            .atoms
            .iter()
            .chain(&other.atoms)
            .all(|it| model[*it].is_string);
        let share_group = one.atoms.iter().any(|a| {
            other
                .atoms
                .iter()
                .any(|b| self.group_of(*a) == self.group_of(*b))
        });
        let share_family = one.shapes.iter().any(|a| {
            other
                .shapes
                .iter()
                .any(|b| self.family_of(*a) == self.family_of(*b))
        });
        (is_text || share_group || one.atoms.is_empty() || other.atoms.is_empty())
            && (share_family || one.shapes.is_empty() || other.shapes.is_empty())
            && one
                .set
                .iter()
                .zip(&other.set)
                .all(|(a, b)| self.are_alike(model, a, b))
            && one
                .function
                .iter()
                .zip(&other.function)
                .all(|(a, b)| self.are_functions_alike(model, a, b))
    }

    fn are_functions_alike(&self, model: &Model, one: &Function, other: &Function) -> bool {
        let is_empty = |it: &Function| it.items().is_empty();
        match (one, other) {
            _ if is_empty(one) || is_empty(other) => true,
            (Function::Tuple(a), Function::Tuple(b)) if a.len() == b.len() => {
                a.iter().zip(b).all(|(a, b)| self.are_alike(model, a, b))
            }
            _ if matches!(one, Function::Map { .. }) != matches!(other, Function::Map { .. }) => {
                false
            }
            _ => {
                self.are_alike(model, &one.keys(), &other.keys())
                    && self.are_alike(model, &one.items(), &other.items())
            }
        }
    }
}
