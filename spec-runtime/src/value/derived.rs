//! What derived values and generated code call.

use super::{MAX_RANKS, Repr};

/// Clones a variable, under a name that no lint about `clone` objects to.
pub trait CopyOfVariable: Clone {
    /// A clone.
    #[inline(always)]
    fn copy_of_variable(&self) -> Self {
        self.clone()
    }
}

impl<T: Clone> CopyOfVariable for T {}

/// The first rank of each variant, and then the total, given the number of ranks of each field of
/// each variant. A variant that would take the total past `MAX_RANKS` gets none.
pub const fn first_ranks<const N: usize>(variants: &[&[u32]]) -> [u32; N] {
    let mut firsts = [0; N];
    let mut variant = 0;
    while variant < variants.len() {
        let mut count = 1_u32;
        let mut field = 0;
        while field < variants[variant].len() {
            count = count.saturating_mul(variants[variant][field]);
            field += 1;
        }
        let fits = count <= MAX_RANKS - firsts[variant];
        firsts[variant + 1] = firsts[variant] + if fits { count } else { 0 };
        variant += 1;
    }
    firsts
}

/// Removes the lowest digit of `number`, and gives it.
pub fn take_digit(number: &mut u32, radix: u32) -> u32 {
    let digit = *number % radix;
    *number /= radix;
    digit
}

/// Every value that has a rank, by rank.
pub fn ranked_values<T: Repr>() -> Vec<T> {
    (0..T::RANKS).map_while(T::unrank).collect()
}

/// Panics on a variant's tag that encoding never writes.
#[cold]
pub fn unknown_variant() -> ! {
    unreachable!("decoded a variant that wasn't encoded")
}
