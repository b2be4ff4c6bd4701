//! Keeping wide items out of a tree's nodes.
//!
//! A node holds up to 64 items in place, and unoptimised code has dozens of nodes on the stack at
//! once. So a tree holds wide items behind pointers, and narrow ones, which copy faster, in place.

use std::sync::Arc;

/// The most bytes that an item held in place has.
const MAX_NARROW: usize = 64;

pub(super) const fn is_wide<T>() -> bool {
    size_of::<T>() > MAX_NARROW
}

/// One of two forms of a tree or its iterator. The type of the items decides which.
#[derive(Clone)]
pub(super) enum ByWidth<N, W> {
    Narrow(N),
    Wide(W),
}

/// Makes or uses the form that `$item` has, and generates no code for the other form.
macro_rules! by_width {
    ($item:ty, new $body:expr) => {
        if const { is_wide::<$item>() } {
            ByWidth::Wide($body)
        } else {
            ByWidth::Narrow($body)
        }
    };
    ($item:ty, $held:expr, |$inner:ident| $body:expr) => {
        by_width!($item, $held, |$inner| $body, $body)
    };
    ($item:ty, $held:expr, |$inner:ident| $narrow:expr, $wide:expr) => {
        if const { is_wide::<$item>() } {
            let ByWidth::Wide($inner) = $held else {
                unreachable!("the items are wide")
            };
            $wide
        } else {
            let ByWidth::Narrow($inner) = $held else {
                unreachable!("the items are narrow")
            };
            $narrow
        }
    };
}

/// How a node holds a `T`: in place, or behind a pointer.
pub(super) trait Held<T> {
    fn hold(item: T) -> Self;
    fn item(&self) -> &T;
    fn item_mut(&mut self) -> &mut T;
    fn into_item(self) -> T;
}

impl<T> Held<T> for T {
    fn hold(item: T) -> Self {
        item
    }

    fn item(&self) -> &T {
        self
    }

    fn item_mut(&mut self) -> &mut T {
        self
    }

    fn into_item(self) -> T {
        self
    }
}

impl<T: Clone> Held<T> for Arc<T> {
    fn hold(item: T) -> Self {
        Self::new(item)
    }

    fn item(&self) -> &T {
        self
    }

    fn item_mut(&mut self) -> &mut T {
        Self::make_mut(self)
    }

    fn into_item(self) -> T {
        Self::unwrap_or_clone(self)
    }
}
