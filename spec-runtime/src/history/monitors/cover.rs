//! How many elements are surely in a collection at each moment.

use std::ops::Range;

/// A segment tree. Each node has the least count below it, less that of its parent.
pub(super) struct Cover {
    nodes: Vec<i32>,
}

impl Cover {
    /// The counts for some periods. One that passes the last moment stays for ever.
    pub(super) fn new(moments: usize, periods: impl Iterator<Item = Range<usize>>) -> Self {
        let leaves = (moments + 1).next_power_of_two();
        let mut nodes = vec![0; 2 * leaves + 1];
        for period in periods {
            nodes[leaves + period.start] += 1;
            nodes[leaves + period.end.min(leaves)] -= 1;
        }
        nodes.pop();
        for leaf in leaves + 1..2 * leaves {
            nodes[leaf] += nodes[leaf - 1];
        }
        let mut cover = Self { nodes };
        (1..leaves).rev().for_each(|node| cover.lift(node));
        cover
    }

    fn lift(&mut self, node: usize) {
        let least = self.nodes[2 * node].min(self.nodes[2 * node + 1]);
        self.nodes[2 * node] -= least;
        self.nodes[2 * node + 1] -= least;
        self.nodes[node] += least;
    }

    pub(super) fn remove(&mut self, period: Range<usize>) {
        let leaves = self.nodes.len() / 2;
        let ends = [leaves + period.start, leaves + period.end.min(leaves)];
        let [mut left, mut right] = ends;
        while left < right {
            self.nodes[left] -= (left & 1) as i32;
            self.nodes[right - 1] -= (right & 1) as i32;
            (left, right) = (left.div_ceil(2), right / 2);
        }
        for level in 1..=leaves.ilog2() {
            self.lift(ends[0] >> level);
            self.lift((ends[1] - 1) >> level);
        }
    }

    /// The first moment from this one on at which no element need be there.
    pub(super) fn first_gap(&self, from: usize) -> Option<usize> {
        self.search(1, 0..self.nodes.len() / 2, from)
    }

    fn search(&self, node: usize, moments: Range<usize>, from: usize) -> Option<usize> {
        if self.nodes[node] > 0 || moments.end <= from {
            return None;
        }
        let middle = moments.start.midpoint(moments.end);
        if middle == moments.start {
            return Some(middle);
        }
        (self.search(2 * node, moments.start..middle, from))
            .or_else(|| self.search(2 * node + 1, middle..moments.end, from))
    }
}
