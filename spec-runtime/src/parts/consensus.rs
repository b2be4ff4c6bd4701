//! Quorums and prefixes.

use crate::{Seq, Set, Value};

/// Whether `voters` has more than half of `nodes`. A voter that isn't one of them doesn't count.
///
/// ```
/// use spec_runtime::{parts::is_majority, set};
///
/// assert!(is_majority(&set![1, 2], &set![1, 2, 3]));
/// assert!(!is_majority(&set![1, 2, 9], &set![1, 2, 3, 4]));
/// ```
pub fn is_majority<T: Value>(voters: &Set<T>, nodes: &Set<T>) -> bool {
    2 * voters.intersection(nodes).count() > nodes.len()
}

/// Every subset that has more than half of `nodes`.
///
/// ```
/// use spec_runtime::{parts::majorities, set};
///
/// assert_eq!(majorities(&set![1, 2, 3]), set![set![1, 2], set![1, 3], set![2, 3], set![1, 2, 3]]);
/// ```
#[track_caller]
pub fn majorities<T: Value>(nodes: &Set<T>) -> Set<Set<T>> {
    let subsets = nodes.subsets().into_iter();
    subsets.filter(|it| is_majority(it, nodes)).collect()
}

/// Whether `whole` begins with all of `prefix`.
///
/// ```
/// use spec_runtime::{parts::is_prefix, seq};
///
/// assert!(is_prefix(&seq![1, 2], &seq![1, 2]));
/// assert!(!is_prefix(&seq![1, 2], &seq![1]) && !is_prefix(&seq![2], &seq![1, 2]));
/// ```
pub fn is_prefix<T: Value>(prefix: &Seq<T>, whole: &Seq<T>) -> bool {
    prefix.iter().eq(whole.iter().take(prefix.len()))
}

/// The longest sequence that both begin with.
///
/// ```
/// use spec_runtime::{parts::common_prefix, seq};
///
/// assert_eq!(common_prefix(&seq![1, 2, 3], &seq![1, 5, 3]), seq![1]);
/// ```
pub fn common_prefix<T: Value>(one: &Seq<T>, other: &Seq<T>) -> Seq<T> {
    let agreed = one.iter().zip(other).take_while(|(a, b)| a == b);
    agreed.map(|(item, _)| item.clone()).collect()
}
