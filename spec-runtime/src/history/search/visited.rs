//! The configurations that a search has been to, and how it got to each.

use super::plan::{Cut, Plan};
use crate::tables::{Interner, NONE, WordMap, map_bytes, mix, vec_bytes};

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub(super) position: u32,
    pub(super) state: u32,
    /// The set of indeterminate operations that have taken effect.
    pub(super) spent: u32,
    pub(super) parent: u32,
    /// The operation that led here from the parent.
    pub(super) via: u32,
}

pub(super) struct Visited {
    pub(super) nodes: Vec<Node>,
    /// The words of each node's cut.
    words: Vec<u64>,
    /// The latest node with each hash. `links` leads from each node to the previous with its hash.
    heads: WordMap<u32>,
    links: Vec<u32>,
    /// Sets of indeterminate operations, as bits without trailing zeros.
    sets: Interner,
    reads: Vec<u64>,
    scratch: Vec<u8>,
}

impl Visited {
    pub(super) const NOTHING_SPENT: u32 = 0;

    pub(super) fn new(plan: &Plan) -> Self {
        let mut sets = Interner::default();
        sets.intern(&[]);
        Self {
            nodes: Vec::new(),
            words: Vec::new(),
            heads: WordMap::default(),
            links: Vec::new(),
            sets,
            reads: vec![0; plan.width],
            scratch: Vec::new(),
        }
    }

    /// Adds a configuration, unless a known configuration is at least as good.
    ///
    /// B is as good as A if they differ only in that B has done more read-only operations, or has
    /// spent fewer indeterminate ones. Whatever completes A then completes B, once the reads that B
    /// has done are struck out: that changes no state, and nothing has to wait for an operation
    /// that is done or for an indeterminate one.
    #[inline]
    pub(super) fn add(
        &mut self,
        plan: &Plan,
        cut: &Cut,
        node: Node,
        work: &mut u64,
    ) -> Option<u32> {
        plan.read_bits(cut.position, &mut self.reads);
        let start = mix(0, u64::from(node.position) << 32 | u64::from(node.state));
        let writes = cut
            .words
            .iter()
            .zip(&self.reads)
            .map(|(word, reads)| word & !reads);
        let head = self.heads.entry(writes.fold(start, mix)).or_insert(NONE);
        let mut known = *head;
        while known != NONE {
            *work += 1;
            let other = &self.nodes[known as usize];
            let words = &self.words[known as usize * plan.width..][..plan.width];
            let mut triples = words.iter().zip(&cut.words).zip(&self.reads);
            if (other.position, other.state) == (node.position, node.state)
                && triples.all(|((theirs, ours), reads)| *theirs == ours | (theirs & reads))
                && (other.spent == node.spent
                    || is_subset(self.sets.get(other.spent), self.sets.get(node.spent)))
            {
                return None;
            }
            known = self.links[known as usize];
        }
        let id = self.nodes.len() as u32;
        self.links.push(std::mem::replace(head, id));
        self.nodes.push(node);
        self.words.extend(&cut.words);
        Some(id)
    }

    #[inline]
    pub(super) fn load(&self, id: u32, cut: &mut Cut) -> Node {
        let node = self.nodes[id as usize];
        let width = cut.words.len();
        cut.position = node.position;
        cut.words
            .copy_from_slice(&self.words[id as usize * width..][..width]);
        node
    }

    pub(super) fn is_spent(&self, set: u32, number: usize) -> bool {
        self.sets
            .get(set)
            .get(number / 8)
            .is_some_and(|byte| byte >> (number % 8) & 1 == 1)
    }

    pub(super) fn spending(&mut self, set: u32, number: usize) -> u32 {
        self.sets.get(set).clone_into(&mut self.scratch);
        self.scratch
            .resize(self.scratch.len().max(number / 8 + 1), 0);
        self.scratch[number / 8] |= 1 << (number % 8);
        self.sets.intern(&self.scratch)
    }

    pub(super) fn bytes(&self) -> usize {
        vec_bytes(&self.nodes)
            + vec_bytes(&self.words)
            + vec_bytes(&self.links)
            + map_bytes(&self.heads)
            + self.sets.bytes()
    }
}

fn is_subset(small: &[u8], large: &[u8]) -> bool {
    small.len() <= large.len()
        && small
            .iter()
            .zip(large)
            .all(|(small, large)| small & !large == 0)
}
