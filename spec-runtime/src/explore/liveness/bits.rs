//! Sets of small numbers, in rows of one width.

#[derive(Clone, Debug)]
pub(super) struct Rows {
    /// The number of words in each row.
    width: usize,
    words: Vec<u64>,
}

impl Rows {
    /// Makes an empty table whose rows will have this many bits.
    pub(super) fn new(bits: usize) -> Self {
        Self {
            width: bits.div_ceil(64),
            words: Vec::new(),
        }
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    pub(super) fn size(&self) -> usize {
        size_of_val(self.words.as_slice())
    }

    #[inline]
    pub(super) fn push(&mut self) -> &mut [u64] {
        let start = self.words.len();
        self.words.resize(start + self.width, 0);
        &mut self.words[start..]
    }

    /// Adds the first `rows` of `other`.
    pub(super) fn append(&mut self, other: &Self, rows: usize) {
        self.words.extend(&other.words[..rows * other.width]);
    }

    pub(super) fn truncate(&mut self, rows: usize) {
        self.words.truncate(rows * self.width);
    }

    /// The union of all rows, as a single row.
    pub(super) fn union(&self) -> Self {
        let mut all = Self::new(self.width * 64);
        let row = all.push();
        for other in self.words.chunks(self.width.max(1)) {
            union(row, other);
        }
        all
    }

    #[inline]
    pub(super) fn row(&self, row: usize) -> &[u64] {
        &self.words[row * self.width..][..self.width]
    }

    #[inline]
    pub(super) fn get(&self, row: usize, bit: usize) -> bool {
        self.words[row * self.width + bit / 64] >> (bit % 64) & 1 == 1
    }
}

#[inline]
pub(super) fn set(row: &mut [u64], bit: usize, value: bool) {
    let word = &mut row[bit / 64];
    *word = *word & !(1 << (bit % 64)) | u64::from(value) << (bit % 64);
}

#[inline]
pub(super) fn union(row: &mut [u64], other: &[u64]) {
    row.iter_mut()
        .zip(other)
        .for_each(|(word, other)| *word |= other);
}

#[inline]
pub(super) fn intersects(row: &[u64], other: &[u64]) -> bool {
    row.iter().zip(other).any(|(word, other)| word & other != 0)
}
