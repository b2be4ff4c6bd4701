//! `CHOOSE` takes the first value in TLC's order, so Rust's order must be the same where it matters.

use std::collections::BTreeSet;

use super::{Layout, Types};
use crate::tree::Model;

impl Types {
    /// Has a layout's declarations keep TLC's order. It returns false if they can't.
    pub fn keep_order(&mut self, model: &mut Model, layout: &Layout) -> bool {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![layout.clone()]);
        let mut is_kept = true;
        while let Some(next) = pending.pop() {
            if !seen.insert(next.clone()) {
                continue;
            }
            self.has_grown |= self.ordered.insert(next.clone());
            pending.extend(next.parts().into_iter().cloned());
            match &next {
                Layout::Record(family) => pending.extend(
                    self.family_fields(model, *family)
                        .into_iter()
                        .map(|it| it.1),
                ),
                Layout::Sum(members) => {
                    let groups = members.iter().filter_map(|it| {
                        if let Layout::Atoms(group) = it {
                            Some(*group)
                        } else {
                            None
                        }
                    });
                    // TLC fails on comparing a string with anything but an atom, so only the atoms' order matters.
                    let atoms = Vec::from_iter(groups.flat_map(|it| self.group(model, it)));
                    if !atoms.is_sorted_by_key(|it| model.order(*it)) {
                        // A sentinel that lies among other atoms must be a variant of their enum.
                        for atom in atoms {
                            self.has_grown |= std::mem::take(&mut model[atom].is_sentinel);
                        }
                        is_kept = false;
                    }
                }
                _ => {}
            }
        }
        is_kept
    }

    pub fn is_ordered(&self, layout: &Layout) -> bool {
        self.ordered.contains(layout)
    }
}
