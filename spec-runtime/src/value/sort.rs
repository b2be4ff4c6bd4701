//! A stable sort that is cheap to compile. The standard one is large, and a spec would get a copy
//! of it for each type of element that it has.

use std::cmp::Ordering;

/// An insertion sort is the fastest up to this length.
const SHORT: usize = 20;

pub(crate) fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() > SHORT {
        let swaps = swaps_to_sort(items.len(), &|a, b| compare(&items[a], &items[b]));
        for (position, other) in swaps.into_iter().enumerate() {
            items.swap(position, other);
        }
        return;
    }
    for mut position in 1..items.len() {
        while position > 0 && compare(&items[position], &items[position - 1]).is_lt() {
            items.swap(position, position - 1);
            position -= 1;
        }
    }
}

/// For each position in turn, the position to swap it with.
fn swaps_to_sort(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut swaps = Vec::from_iter(0..len);
    swaps.sort_by(|a, b| compare(*a, *b));
    for position in 0..len {
        // An item that stood before this position has been swapped away, perhaps more than once.
        while swaps[position] < position {
            swaps[position] = swaps[swaps[position]];
        }
    }
    swaps
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        let mut random = oorandom::Rand32::new(1);
        for len in 0..200 {
            let mut ours = Vec::from_iter((0..len).map(|index| (random.rand_range(0..30), index)));
            let mut expected = ours.clone();
            super::sort_by(&mut ours, |a, b| a.0.cmp(&b.0));
            expected.sort_by_key(|item| item.0);
            assert_eq!(ours, expected);
        }
    }
}
