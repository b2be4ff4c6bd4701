//! Showing the operands of a condition that failed.

use std::fmt::Debug;

/// An operand of a condition, to be shown if its type allows. Call `(&Operand(&x)).shown()`:
/// method lookup tries [`Showable`] first, and needs one more reference to reach [`Unshowable`].
pub struct Operand<'a, T: ?Sized>(pub &'a T);

/// See [`Operand`].
pub trait Showable {
    /// The operand, whose type implements `Debug`.
    fn shown(&self) -> Option<&dyn Debug>;
}

impl<T: Debug + ?Sized> Showable for Operand<'_, T> {
    fn shown(&self) -> Option<&dyn Debug> {
        Some(&self.0)
    }
}

/// See [`Operand`].
pub trait Unshowable {
    /// `None`, since the operand can't be shown.
    fn shown(&self) -> Option<&dyn Debug> {
        None
    }
}

impl<T: ?Sized> Unshowable for &Operand<'_, T> {}
