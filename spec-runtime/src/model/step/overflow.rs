//! Overflow checks that don't depend on the build profile.
//!
//! Before the native operator, generated code calls `(&Operands(&a, &b)).check_arithmetic()`.
//! Method lookup finds [`IntegerOperands`] for integers, and otherwise falls to [`OtherOperands`],
//! which does nothing. Leaving the operator in place keeps type inference as it is in plain Rust.

use std::fmt::Display;

/// The operands of an operator.
pub struct Operands<'a, L: ?Sized, R: ?Sized>(pub &'a L, pub &'a R);

/// An integer, or a reference to one.
pub trait Operand: Display {
    /// The integer type.
    type Integer;

    /// The integer.
    fn get(&self) -> Self::Integer;

    /// Whether `self OP other` overflows, for `+`, `-` and `*`.
    fn overflows<const OP: char>(&self, other: Self::Integer) -> bool;

    /// The integer type's width in bits.
    fn width(&self) -> u32;

    /// The integer as the amount of a shift.
    fn amount(&self) -> Option<u32>;

    /// Whether negation overflows.
    fn is_least_signed(&self) -> bool;
}

macro_rules! operands {
    ($($int:ty),+) => {$(operands!($int => $int); operands!(&$int => $int);)+};
    ($operand:ty => $int:ty) => {
        impl Operand for $operand {
            type Integer = $int;

            #[inline(always)]
            fn get(&self) -> $int {
                let value: &$int = self;
                *value
            }

            #[inline(always)]
            fn overflows<const OP: char>(&self, other: $int) -> bool {
                match OP {
                    '+' => Operand::get(self).overflowing_add(other).1,
                    '-' => Operand::get(self).overflowing_sub(other).1,
                    _ => Operand::get(self).overflowing_mul(other).1,
                }
            }

            #[inline(always)]
            fn width(&self) -> u32 {
                <$int>::BITS
            }

            #[inline(always)]
            fn amount(&self) -> Option<u32> {
                u32::try_from(Operand::get(self)).ok()
            }

            #[inline(always)]
            fn is_least_signed(&self) -> bool {
                <$int>::MIN != 0 && Operand::get(self) == <$int>::MIN
            }
        }
    };
}

operands!(
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize
);

#[cold]
#[track_caller]
fn overflow<L: Operand>(left: &dyn Display, operator: &str, right: &dyn Display) -> ! {
    panic!(
        "{left}{operator}{right} overflows {}",
        std::any::type_name::<L::Integer>()
    )
}

/// The checks of arithmetic on two integers of one type.
pub trait IntegerOperands {
    /// Panics if the operator `+`, `-` or `*` would overflow.
    #[track_caller]
    fn check_arithmetic<const OP: char>(&self);

    /// Panics if negating the first operand would overflow.
    #[track_caller]
    fn check_negation(&self);
}

impl<L: Operand, R: Operand<Integer = L::Integer>> IntegerOperands for Operands<'_, L, R> {
    #[inline(always)]
    fn check_arithmetic<const OP: char>(&self) {
        if self.0.overflows::<OP>(self.1.get()) {
            overflow::<L>(self.0, &format!(" {OP} "), self.1);
        }
    }

    #[inline(always)]
    fn check_negation(&self) {
        if self.0.is_least_signed() {
            overflow::<L>(&"", "negating ", self.0);
        }
    }
}

/// The check of a shift, whose integers may differ in type.
pub trait ShiftOperands {
    /// Panics if the amount is negative, or the type's width or more.
    #[track_caller]
    fn check_shift(&self);
}

impl<L: Operand, R: Operand> ShiftOperands for Operands<'_, L, R> {
    #[inline(always)]
    fn check_shift(&self) {
        if self
            .1
            .amount()
            .is_none_or(|amount| amount >= self.0.width())
        {
            overflow::<L>(self.0, " shifted by ", self.1);
        }
    }
}

/// Operands that aren't integers have nothing to check.
pub trait OtherOperands {
    /// Does nothing.
    #[inline(always)]
    fn check_arithmetic<const OP: char>(&self) {}

    /// Does nothing.
    #[inline(always)]
    fn check_negation(&self) {}

    /// Does nothing.
    #[inline(always)]
    fn check_shift(&self) {}
}

impl<L: ?Sized, R: ?Sized> OtherOperands for &Operands<'_, L, R> {}
