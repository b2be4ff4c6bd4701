//! Compact tables whose size is known.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use xxhash_rust::xxh3::xxh3_64;

pub(crate) const NONE: u32 = u32::MAX;

/// A map whose keys hash as a few words.
pub(crate) type WordMap<V, K = u64> = HashMap<K, V, BuildHasherDefault<WordHasher>>;

#[derive(Default)]
pub(crate) struct WordHasher(u64);

impl Hasher for WordHasher {
    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.write_u64(xxh3_64(bytes));
    }

    #[inline]
    fn write_u64(&mut self, word: u64) {
        self.0 = mix(self.0, word);
    }
}

#[inline]
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word ^ 0x2d35_8dcc_aa6c_78a5) * 0x9e37_79b9_7f4a_7c15;
    (product >> 64) as u64 ^ product as u64
}

pub(crate) fn vec_bytes<T>(vec: &Vec<T>) -> usize {
    vec.capacity() * size_of::<T>()
}

pub(crate) fn map_bytes<V, K>(map: &WordMap<V, K>) -> usize {
    map.capacity() * (size_of::<(K, V)>() + 1) * 8 / 7
}

/// Numbers byte strings from 0. Strings are compared whole, so a hash collision can't merge them.
#[derive(Default)]
pub(crate) struct Interner {
    bytes: Vec<u8>,
    spans: Vec<(usize, usize)>,
    ids: WordMap<u32>,
}

impl Interner {
    /// The number of these bytes, or else the free key that they would get.
    #[inline]
    fn search(&self, bytes: &[u8]) -> Result<u32, u64> {
        let mut hash = xxh3_64(bytes);
        while let Some(&id) = self.ids.get(&hash) {
            if self.get(id) == bytes {
                return Ok(id);
            }
            hash = hash.wrapping_add(1);
        }
        Err(hash)
    }

    pub(crate) fn len(&self) -> usize {
        self.spans.len()
    }

    pub(crate) fn find(&self, bytes: &[u8]) -> Option<u32> {
        self.search(bytes).ok()
    }

    pub(crate) fn intern(&mut self, bytes: &[u8]) -> u32 {
        let hash = match self.search(bytes) {
            Ok(id) => return id,
            Err(hash) => hash,
        };
        let id = self.spans.len() as u32;
        self.ids.insert(hash, id);
        self.spans
            .push((self.bytes.len(), self.bytes.len() + bytes.len()));
        self.bytes.extend_from_slice(bytes);
        id
    }

    #[inline]
    pub(crate) fn get(&self, id: u32) -> &[u8] {
        let (start, end) = self.spans[id as usize];
        &self.bytes[start..end]
    }

    pub(crate) fn bytes(&self) -> usize {
        vec_bytes(&self.bytes) + vec_bytes(&self.spans) + map_bytes(&self.ids)
    }
}

/// Items in numbered groups. Within a group they keep the order in which they came.
pub(crate) struct Groups<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Groups<T> {
    pub(crate) fn new(groups: usize, items: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0; groups + 2];
        for (group, _) in items.clone() {
            starts[group as usize + 2] += 1;
        }
        for group in 2..starts.len() {
            starts[group] += starts[group - 1];
        }
        let mut placed = vec![T::default(); starts[groups + 1] as usize];
        for (group, item) in items {
            let next = &mut starts[group as usize + 1];
            placed[*next as usize] = item;
            *next += 1;
        }
        let items = placed;
        Self { starts, items }
    }

    #[inline]
    pub(crate) fn get(&self, group: u32) -> &[T] {
        let group = group as usize;
        &self.items[self.starts[group] as usize..self.starts[group + 1] as usize]
    }
}

/// A set of numbers that allocates only for those of 64 and more.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct SmallSet {
    bits: u64,
    /// The larger members, in ascending order.
    others: Vec<u32>,
}

impl SmallSet {
    #[inline]
    pub(crate) fn of_bits(bits: u64) -> Self {
        let others = Vec::new();
        Self { bits, others }
    }

    pub(crate) fn insert(&mut self, number: usize) {
        if number < 64 {
            self.bits |= 1 << number;
        } else if let Err(position) = self.others.binary_search(&(number as u32)) {
            self.others.insert(position, number as u32);
        }
    }

    pub(crate) fn contains(&self, number: usize) -> bool {
        match number {
            ..64 => self.bits >> number & 1 == 1,
            _ => self.others.binary_search(&(number as u32)).is_ok(),
        }
    }

    /// The members, in ascending order.
    #[inline]
    pub(crate) fn iter(&self) -> impl Iterator<Item = usize> {
        let mut bits = self.bits;
        let small = std::iter::from_fn(move || {
            let lowest = (bits != 0).then_some(bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            lowest
        });
        small.chain(self.others.iter().map(|number| *number as usize))
    }
}

impl Extend<usize> for SmallSet {
    fn extend<I: IntoIterator<Item = usize>>(&mut self, numbers: I) {
        numbers.into_iter().for_each(|number| self.insert(number));
    }
}

impl FromIterator<usize> for SmallSet {
    fn from_iter<I: IntoIterator<Item = usize>>(numbers: I) -> Self {
        let mut set = Self::default();
        set.extend(numbers);
        set
    }
}
