//! Comparing and combining two sets.

use std::cmp::Ordering;
use std::iter::FusedIterator;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Sub, SubAssign};

use super::Set;
use super::iter::SetIter;
use crate::Value;
use crate::value::comparison::check_tie;

impl<T: Value> Set<T> {
    /// Whether every element is also in `other`.
    #[inline]
    pub fn is_subset(&self, other: &Self) -> bool {
        self.bits & !other.bits == 0
            && (self.rest.is_empty() || self.rest.keys().all(|x| other.rest.contains_key(x)))
    }

    /// Whether every element of `other` is also in this set.
    #[inline]
    pub fn is_superset(&self, other: &Self) -> bool {
        other.is_subset(self)
    }

    /// Whether no element is in both sets.
    #[inline]
    pub fn is_disjoint(&self, other: &Self) -> bool {
        let (few, many) = if self.rest.len() <= other.rest.len() {
            (&self.rest, &other.rest)
        } else {
            (&other.rest, &self.rest)
        };
        self.bits & other.bits == 0 && !few.keys().any(|x| many.contains_key(x))
    }

    /// The elements in either set, in ascending order.
    #[inline]
    pub fn union<'a>(&'a self, other: &'a Self) -> SetCombination<'a, T> {
        self.combine(other, Operation::Union, self.bits | other.bits, 0)
    }

    /// The elements in both sets, in ascending order.
    #[inline]
    pub fn intersection<'a>(&'a self, other: &'a Self) -> SetCombination<'a, T> {
        let common = self.bits & other.bits;
        self.combine(other, Operation::Intersection, common, common)
    }

    /// The elements that are not in `other`, in ascending order.
    #[inline]
    pub fn difference<'a>(&'a self, other: &'a Self) -> SetCombination<'a, T> {
        self.combine(other, Operation::Difference, self.bits & !other.bits, 0)
    }

    /// The elements in exactly one of the sets, in ascending order.
    #[inline]
    pub fn symmetric_difference<'a>(&'a self, other: &'a Self) -> SetCombination<'a, T> {
        self.combine(other, Operation::Symmetric, self.bits ^ other.bits, 0)
    }

    /// The bits arrive already combined, so that the merge never has to skip one.
    #[inline]
    fn combine<'a>(
        &'a self,
        other: &'a Self,
        operation: Operation,
        left_bits: u64,
        right_bits: u64,
    ) -> SetCombination<'a, T> {
        SetCombination {
            operation,
            left: Cursor::new(self.iter_with_bits(left_bits)),
            right: Cursor::new(other.iter_with_bits(right_bits)),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Union,
    Intersection,
    Difference,
    Symmetric,
}

/// One side of a merge, with its next element in view.
#[derive(Clone)]
struct Cursor<'a, T: Value> {
    head: Option<&'a T>,
    tail: SetIter<'a, T>,
}

impl<'a, T: Value> Cursor<'a, T> {
    #[inline]
    fn new(mut tail: SetIter<'a, T>) -> Self {
        let head = tail.next();
        Self { head, tail }
    }

    #[inline]
    fn advance(&mut self) -> Option<&'a T> {
        std::mem::replace(&mut self.head, self.tail.next())
    }
}

/// The union, intersection, difference or symmetric difference of two [`Set`]s.
#[derive(Clone)]
pub struct SetCombination<'a, T: Value> {
    operation: Operation,
    left: Cursor<'a, T>,
    right: Cursor<'a, T>,
}

impl<'a, T: Value> Iterator for SetCombination<'a, T> {
    type Item = &'a T;

    #[inline]
    fn next(&mut self) -> Option<&'a T> {
        use Operation::{Difference, Intersection, Symmetric, Union};
        let keeps_left_only = self.operation != Intersection;
        let keeps_right_only = matches!(self.operation, Union | Symmetric);
        let keeps_common = !matches!(self.operation, Difference | Symmetric);
        loop {
            let order = match (self.left.head, self.right.head) {
                (Some(left), Some(right)) => left.cmp(right),
                (Some(_), None) if keeps_left_only => Ordering::Less,
                (None, Some(_)) if keeps_right_only => Ordering::Greater,
                _ => return None,
            };
            let (element, is_kept) = match order {
                Ordering::Less => (self.left.advance(), keeps_left_only),
                Ordering::Greater => (self.right.advance(), keeps_right_only),
                Ordering::Equal => {
                    let (left, right) = (self.left.advance()?, self.right.advance()?);
                    if matches!(self.operation, Union | Symmetric) {
                        check_tie(left, right);
                    }
                    (Some(left), keeps_common)
                }
            };
            if is_kept {
                return element;
            }
        }
    }
}

impl<T: Value> FusedIterator for SetCombination<'_, T> {}

impl<T: Value> BitOrAssign<&Self> for Set<T> {
    #[inline]
    fn bitor_assign(&mut self, other: &Self) {
        self.bits |= other.bits;
        for element in other.rest.keys() {
            if let Err(slot) = self.rest.slot_to_store(element) {
                self.rest.fill_slot(slot, element.clone(), ());
            }
        }
    }
}

impl<T: Value> BitAndAssign<&Self> for Set<T> {
    #[inline]
    fn bitand_assign(&mut self, other: &Self) {
        self.bits &= other.bits;
        if !self.rest.is_empty() {
            self.rest.retain(|x, ()| other.rest.contains_key(x));
        }
    }
}

impl<T: Value> SubAssign<&Self> for Set<T> {
    #[inline]
    fn sub_assign(&mut self, other: &Self) {
        self.bits &= !other.bits;
        if other.rest.len() < self.rest.len() {
            for element in other.rest.keys() {
                self.rest.remove(element);
            }
        } else if !self.rest.is_empty() {
            self.rest.retain(|x, ()| !other.rest.contains_key(x));
        }
    }
}

impl<T: Value> BitXorAssign<&Self> for Set<T> {
    #[inline]
    fn bitxor_assign(&mut self, other: &Self) {
        self.bits ^= other.bits;
        for element in other.rest.keys() {
            match self.rest.slot_to_store(element) {
                Ok(slot) => drop(self.rest.take_slot(slot, element)),
                Err(slot) => self.rest.fill_slot(slot, element.clone(), ()),
            }
        }
    }
}

/// Derives an operator, for every mix of owned and borrowed sets, from its assigning form.
macro_rules! operator {
    ($trait:ident::$method:ident, $assign_trait:ident::$assign:ident) => {
        impl<T: Value> $assign_trait for Set<T> {
            #[inline]
            fn $assign(&mut self, other: Self) {
                self.$assign(&other);
            }
        }

        operator!($trait::$method, $assign, Set<T>);
        operator!($trait::$method, $assign, &Set<T>);
    };
    ($trait:ident::$method:ident, $assign:ident, $other:ty) => {
        impl<T: Value> $trait<$other> for Set<T> {
            type Output = Set<T>;

            #[inline]
            fn $method(mut self, other: $other) -> Set<T> {
                self.$assign(other);
                self
            }
        }

        impl<T: Value> $trait<$other> for &Set<T> {
            type Output = Set<T>;

            #[inline]
            fn $method(self, other: $other) -> Set<T> {
                self.clone().$method(other)
            }
        }
    };
}

operator!(BitOr::bitor, BitOrAssign::bitor_assign);
operator!(BitAnd::bitand, BitAndAssign::bitand_assign);
operator!(Sub::sub, SubAssign::sub_assign);
operator!(BitXor::bitxor, BitXorAssign::bitxor_assign);
