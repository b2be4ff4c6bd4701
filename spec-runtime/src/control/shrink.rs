//! Which parts of a failing sequence to try deleting, as in Zeller's delta debugging.

use std::ops::Range;

/// Proposes ever shorter stretches to delete, until no single item can go.
///
/// The caller tries each, so that a try may be `async`, and sees to its own limit on work.
pub(crate) struct Cuts {
    width: usize,
    start: usize,
    overlaps: bool,
    /// The sequence's length when the last stretch was proposed, and when this pass began.
    last_length: Option<usize>,
    length_before_pass: usize,
}

impl Cuts {
    /// Proposes overlapping stretches, since steps that undo each other must be deleted together.
    pub(crate) fn overlapping(length: usize) -> Self {
        Self {
            overlaps: true,
            ..Self::disjoint(length)
        }
    }

    /// Proposes disjoint stretches, for a sequence that may be too long to try each item twice.
    pub(crate) fn disjoint(length: usize) -> Self {
        Self {
            width: length.div_ceil(2),
            start: 0,
            overlaps: false,
            last_length: None,
            length_before_pass: length,
        }
    }

    /// The next stretch to try. The current `length` shows whether the last stretch was deleted.
    pub(crate) fn next(&mut self, length: usize) -> Option<Range<usize>> {
        if self.last_length.replace(length) == Some(length) {
            self.start += self.width.div_ceil(if self.overlaps { 2 } else { 1 });
        }
        if self.start >= length {
            self.start = 0;
            if std::mem::replace(&mut self.length_before_pass, length) == length {
                self.width /= 2;
            }
        }
        (self.width > 0 && length > 0).then(|| self.start..length.min(self.start + self.width))
    }
}

#[cfg(test)]
mod tests {
    use super::Cuts;

    #[test]
    fn only_what_is_needed_stays() {
        for new in [Cuts::overlapping, Cuts::disjoint] {
            for needed in 0_u32..1 << 9 {
                let is_needed = |item: &u32| needed >> item & 1 == 1;
                let mut items = Vec::from_iter(0..9);
                let mut cuts = new(items.len());
                while let Some(cut) = cuts.next(items.len()) {
                    if !items[cut.clone()].iter().any(is_needed) {
                        items.drain(cut);
                    }
                }
                assert_eq!(items, Vec::from_iter((0..9).filter(is_needed)));
            }
        }
    }
}
