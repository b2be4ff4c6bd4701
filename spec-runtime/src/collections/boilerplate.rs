//! Macros for the trait impls that every collection, or every iterator, writes the same way.

/// Makes a newtype over a double-ended iterator one too, optionally projecting each item.
macro_rules! wrap_iterator {
    (exact [$($generics:tt)*] $name:ty => $($rest:tt)*) => {
        wrap_iterator!([$($generics)*] $name, |len| len => $($rest)*);
        impl<$($generics)*> ExactSizeIterator for $name {}
    };
    // The inner iterator's length is only an upper bound.
    (at_most [$($generics:tt)*] $name:ty => $($rest:tt)*) => {
        wrap_iterator!([$($generics)*] $name, |_| 0 => $($rest)*);
    };
    ([$($generics:tt)*] $name:ty, |$len:pat_param| $least:expr => $item:ty) => {
        wrap_iterator!([$($generics)*] $name, |$len| $least => $item, |item| item);
    };
    (
        [$($generics:tt)*] $name:ty, |$len:pat_param| $least:expr
            => $item:ty, |$inner:pat_param| $projected:expr
    ) => {
        impl<$($generics)*> Iterator for $name {
            type Item = $item;

            #[inline]
            fn next(&mut self) -> Option<$item> {
                let $inner = self.0.next()?;
                Some($projected)
            }

            #[inline]
            fn size_hint(&self) -> (usize, Option<usize>) {
                let ($len, most) = self.0.size_hint();
                ($least, most)
            }

            #[inline]
            fn last(mut self) -> Option<$item> {
                self.next_back()
            }
        }

        impl<$($generics)*> DoubleEndedIterator for $name {
            #[inline]
            fn next_back(&mut self) -> Option<$item> {
                let $inner = self.0.next_back()?;
                Some($projected)
            }
        }

        impl<$($generics)*> std::iter::FusedIterator for $name {}
    };
}

/// Implements what follows from a collection's `new`, `iter`, `Ord`, `Repr` and `FromIterator`.
macro_rules! collection_traits {
    ($name:ident<$($param:ident: $bound:ident),+> of $item:ty, lends $lent:ty, by $iter:ident) => {
        impl<$($param),+> Default for $name<$($param),+> {
            #[inline]
            fn default() -> Self {
                Self::new()
            }
        }

        impl<$($param: $bound + Eq),+> Eq for $name<$($param),+> {}

        impl<$($param: $bound + Ord),+> PartialOrd for $name<$($param),+> {
            #[inline]
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                Some(self.cmp(other))
            }
        }

        impl<$($param: $crate::Value),+> std::hash::Hash for $name<$($param),+> {
            fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
                $crate::value::codec::hash(self, hasher);
            }
        }

        impl<$($param: $bound,)+ const N: usize> From<[$item; N]> for $name<$($param),+> {
            #[inline]
            fn from(items: [$item; N]) -> Self {
                Self::from_iter(items)
            }
        }

        impl<'a, $($param: $bound),+> IntoIterator for &'a $name<$($param),+> {
            type Item = $lent;
            type IntoIter = $iter<'a, $($param),+>;

            #[inline]
            fn into_iter(self) -> Self::IntoIter {
                self.iter()
            }
        }
    };
}

/// Implements `Extend`, of values and of references, by the method that adds one value.
macro_rules! extend_by {
    ($name:ident<T: $bound:ident>::$add:ident) => {
        impl<T: $bound> Extend<T> for $name<T> {
            #[inline]
            fn extend<I: IntoIterator<Item = T>>(&mut self, items: I) {
                for item in items {
                    self.$add(item);
                }
            }
        }

        impl<'a, T: $bound> Extend<&'a T> for $name<T> {
            #[inline]
            fn extend<I: IntoIterator<Item = &'a T>>(&mut self, items: I) {
                self.extend(items.into_iter().cloned());
            }
        }
    };
}
