//! How each state was first reached.

use crate::value::codec::{read_byte, read_number, write_number};

/// A state's predecessor, and its position among the predecessor's successors. Replaying positions
/// from an initial state gives any state back.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Link(pub(super) u64);

const POSITION_BITS: u32 = 28;

impl Link {
    pub(super) const MAX_STATES: u64 = 1 << (u64::BITS - POSITION_BITS);
    pub(super) const MAX_SUCCESSORS: usize = 1 << POSITION_BITS;

    #[inline]
    pub(super) fn new(parent: u64, position: u64) -> Self {
        Self(parent << POSITION_BITS | position)
    }

    #[inline]
    pub(super) fn sibling(self) -> Self {
        Self(self.0 + 1)
    }

    #[inline]
    pub(super) fn parent(self) -> u64 {
        self.0 >> POSITION_BITS
    }

    #[inline]
    pub(super) fn position(self) -> usize {
        self.0 as usize & (Self::MAX_SUCCESSORS - 1)
    }
}

/// A link takes one byte if its position, and its parent's distance from the last, are below these.
const SHORT_POSITIONS: u64 = 31;
const SHORT_DISTANCES: u64 = 8;
/// These bytes stand before a distance and a position in full.
const FORWARD: u8 = 254;
const BACKWARD: u8 = 255;

/// The links of a run of states. States that are found together have parents that are close
/// together, so most links take one byte.
#[derive(Clone, Default)]
pub(super) struct Links {
    bytes: Vec<u8>,
    count: usize,
    last_parent: u64,
}

impl Links {
    #[inline(always)]
    pub(super) fn push(&mut self, link: Link) {
        let (parent, position) = (link.parent(), link.position() as u64);
        let last = std::mem::replace(&mut self.last_parent, parent);
        let distance = parent.wrapping_sub(last);
        self.count += 1;
        if distance < SHORT_DISTANCES && position < SHORT_POSITIONS {
            return self
                .bytes
                .push((distance * SHORT_POSITIONS + position) as u8);
        }
        self.bytes
            .push(if parent < last { BACKWARD } else { FORWARD });
        write_number(parent.abs_diff(last), &mut self.bytes);
        write_number(position, &mut self.bytes);
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.count
    }

    #[inline]
    pub(super) fn size(&self) -> usize {
        self.bytes.len()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Link> {
        decode(&self.bytes)
    }

    pub(super) fn clear(&mut self) {
        self.bytes.clear();
        (self.count, self.last_parent) = (0, 0);
    }
}

fn decode(mut bytes: &[u8]) -> impl Iterator<Item = Link> {
    let mut parent = 0;
    std::iter::from_fn(move || {
        let first = (!bytes.is_empty()).then(|| read_byte(&mut bytes))?;
        parent = match first {
            FORWARD => parent + read_number(&mut bytes),
            BACKWARD => parent - read_number(&mut bytes),
            short => parent + u64::from(short) / SHORT_POSITIONS,
        };
        let position = match first {
            FORWARD | BACKWARD => read_number(&mut bytes),
            short => u64::from(short) % SHORT_POSITIONS,
        };
        Some(Link::new(parent, position))
    })
}

/// The links of many runs of states, in the order of the search.
#[derive(Default)]
pub(super) struct Trail {
    bytes: Vec<u8>,
    /// For each run, how many links and how many bytes come before it.
    runs: Vec<(u64, usize)>,
    count: u64,
}

impl Trail {
    pub(super) fn append(&mut self, links: &Links) {
        if links.count > 0 {
            self.runs.push((self.count, self.bytes.len()));
            self.bytes.extend_from_slice(&links.bytes);
            self.count += links.count as u64;
        }
    }

    pub(super) fn len(&self) -> u64 {
        self.count
    }

    pub(super) fn size(&self) -> usize {
        self.bytes.len() + size_of_val(self.runs.as_slice())
    }

    fn run(&self, run: usize) -> impl Iterator<Item = Link> {
        let end = self
            .runs
            .get(run + 1)
            .map_or(self.bytes.len(), |next| next.1);
        decode(&self.bytes[self.runs[run].1..end])
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Link> {
        (0..self.runs.len()).flat_map(|run| self.run(run))
    }

    pub(super) fn get(&self, index: u64) -> Link {
        let run = self.runs.partition_point(|(before, _)| *before <= index) - 1;
        let link = self.run(run).nth((index - self.runs[run].0) as usize);
        link.expect("every state has a link")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_of_every_length_come_back_as_they_went_in() {
        let parents = [0, 7, 7, 15, 3, Link::MAX_STATES - 1, 0, 1];
        let positions = [0, 30, 31, Link::MAX_SUCCESSORS as u64 - 1];
        let mut trail = Trail::default();
        let mut expected = Vec::new();
        for position in positions {
            let run = parents.map(|parent| Link::new(parent, position));
            let mut links = Links::default();
            trail.append(&links);
            run.iter().for_each(|link| links.push(*link));
            trail.append(&links);
            expected.extend(run);
        }
        assert_eq!(Vec::from_iter(trail.iter()), expected);
        let each = (0..trail.len()).map(|index| trail.get(index));
        assert_eq!(Vec::from_iter(each), expected);
    }
}
