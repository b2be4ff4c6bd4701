//! The macros that write collections.

/// A [`Map`](crate::Map) of these entries. Of two with one key, the later is kept.
///
/// ```
/// let ages = spec_runtime::map!['a' => 30, 'b' => 4];
/// assert_eq!(ages['b'], 4);
/// ```
#[macro_export]
macro_rules! map {
    () => { $crate::Map::new() };
    ($($key:expr => $value:expr),+ $(,)?) => { $crate::Map::from([$(($key, $value)),+]) };
}

/// A [`Set`](crate::Set) of these elements.
///
/// ```
/// assert_eq!(spec_runtime::set![2, 1, 2].len(), 2);
/// ```
#[macro_export]
macro_rules! set {
    () => { $crate::Set::new() };
    ($($element:expr),+ $(,)?) => { $crate::Set::from([$($element),+]) };
}

/// A [`Seq`](crate::Seq) of these items, or of one item repeated.
///
/// ```
/// use spec_runtime::seq;
///
/// assert_eq!(seq![7; 3], seq![7, 7, 7]);
/// ```
#[macro_export]
macro_rules! seq {
    () => { $crate::Seq::new() };
    ($item:expr; $count:expr) => { $crate::Seq::from_elem($item, $count) };
    ($($item:expr),+ $(,)?) => { $crate::Seq::from([$($item),+]) };
}

/// A [`Bag`](crate::Bag) of these elements.
///
/// ```
/// assert_eq!(spec_runtime::bag![2, 1, 2].count(&2), 2);
/// ```
#[macro_export]
macro_rules! bag {
    () => { $crate::Bag::new() };
    ($($element:expr),+ $(,)?) => { $crate::Bag::from([$($element),+]) };
}
