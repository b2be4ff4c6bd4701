//! The one kind of file in a work folder: a header with the format's version, then blocks, each
//! after its length and checksum. A file is written once, from start to end.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::control::CheckError;

pub(super) const MAGIC: &[u8] = b"spec-search format ";
const HEADER: &[u8] = b"spec-search format 1\n";
const FRAME: u64 = 16;

/// The offset of the first block.
pub(super) const START: u64 = HEADER.len() as u64;
/// In a file of 64-bit words, every block but the last has this many words.
pub(super) const WORDS: usize = 2048;

/// A finished file.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Stored {
    pub(super) id: u64,
    pub(super) size: u64,
    /// A hash of all the blocks' checksums, so that another sound file can't pass for this file.
    digest: u64,
}

impl Stored {
    /// The number of words in a file of words.
    pub(super) fn words(self) -> u64 {
        let framed = self.size - START;
        (framed - framed.div_ceil(FRAME + 8 * WORDS as u64) * FRAME) / 8
    }
}

pub(super) fn failure(path: &Path, cause: impl ToString) -> CheckError {
    CheckError::Storage {
        path: path.to_owned(),
        cause: cause.to_string(),
    }
}

fn fold(digest: u64, checksum: u64) -> u64 {
    xxh3_64_with_seed(&checksum.to_le_bytes(), digest)
}

pub(super) struct Writer {
    file: BufWriter<File>,
    path: PathBuf,
    stored: Stored,
    words: Vec<u8>,
}

impl Writer {
    /// The header is written at once, since it is what marks the file as ours.
    pub(super) fn new(mut file: File, path: PathBuf, id: u64) -> Result<Self, CheckError> {
        file.write_all(HEADER)
            .map_err(|cause| failure(&path, cause))?;
        Ok(Self {
            file: BufWriter::with_capacity(1 << 18, file),
            path,
            stored: Stored {
                id,
                size: START,
                digest: 0,
            },
            words: Vec::new(),
        })
    }

    pub(super) fn block(&mut self, bytes: &[u8]) -> Result<(), CheckError> {
        let checksum = xxh3_64_with_seed(bytes, self.stored.size);
        let length = bytes.len() as u64;
        [&length.to_le_bytes(), &checksum.to_le_bytes(), bytes]
            .into_iter()
            .try_for_each(|part| self.file.write_all(part))
            .map_err(|cause| failure(&self.path, cause))?;
        self.stored.size += FRAME + length;
        self.stored.digest = fold(self.stored.digest, checksum);
        Ok(())
    }

    #[inline]
    pub(super) fn word(&mut self, word: u64) -> Result<(), CheckError> {
        self.words.extend_from_slice(&word.to_le_bytes());
        match self.words.len() == 8 * WORDS {
            true => self.end_words(),
            false => Ok(()),
        }
    }

    fn end_words(&mut self) -> Result<(), CheckError> {
        let mut words = std::mem::take(&mut self.words);
        self.block(&words)?;
        words.clear();
        self.words = words;
        Ok(())
    }

    pub(super) fn finish(mut self) -> Result<Stored, CheckError> {
        if !self.words.is_empty() {
            self.end_words()?;
        }
        self.file
            .flush()
            .map_err(|cause| failure(&self.path, cause))?;
        Ok(self.stored)
    }
}

pub(super) struct Reader {
    file: File,
    path: PathBuf,
    size: u64,
    checksum: u64,
    /// The block that was last read.
    pub(super) bytes: Vec<u8>,
}

impl Reader {
    pub(super) fn open(path: PathBuf) -> Result<Self, CheckError> {
        let mut header = Vec::new();
        let mut open = || -> io::Result<(u64, File)> {
            let file = File::open(&path)?;
            (&file).take(START + 8).read_to_end(&mut header)?;
            Ok((file.metadata()?.len(), file))
        };
        let (size, file) = open().map_err(|cause| failure(&path, cause))?;
        if header.starts_with(HEADER) {
            return Ok(Self {
                file,
                path,
                size,
                checksum: 0,
                bytes: Vec::new(),
            });
        }
        let rest = header.strip_prefix(MAGIC).unwrap_or_default();
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        Err(match rest.split_at(digits) {
            (version @ [_, ..], [b'\n', ..]) => {
                let version = version.escape_ascii();
                let cause = format!("it has format version {version}, and this release reads 1");
                failure(&path, cause)
            }
            _ => failure(
                &path,
                "its header is damaged, or the checker didn't write it",
            ),
        })
    }

    fn damaged(&self, how: impl std::fmt::Display) -> CheckError {
        failure(&self.path, format!("it is damaged: {how}"))
    }

    /// Reads the block at this offset, and returns the offset of the next block.
    pub(super) fn block(&mut self, offset: u64) -> Result<u64, CheckError> {
        let cut_short = || format!("the block at byte {offset} runs past the end");
        let Some(left) = self.size.checked_sub(offset + FRAME) else {
            return Err(self.damaged(cut_short()));
        };
        let mut frame = [[0; 8]; 2];
        self.file
            .seek(SeekFrom::Start(offset))
            .and_then(|_| self.file.read_exact(frame.as_flattened_mut()))
            .map_err(|cause| failure(&self.path, cause))?;
        let [length, checksum] = frame.map(u64::from_le_bytes);
        if length > left {
            return Err(self.damaged(cut_short()));
        }
        self.bytes.resize(length as usize, 0);
        self.file
            .read_exact(&mut self.bytes)
            .map_err(|cause| failure(&self.path, cause))?;
        if xxh3_64_with_seed(&self.bytes, offset) != checksum {
            return Err(self.damaged(format_args!(
                "the block at byte {offset} fails its checksum"
            )));
        }
        self.checksum = checksum;
        Ok(offset + FRAME + length)
    }

    /// Reads the `index`th block of a file of words.
    pub(super) fn block_of_words(&mut self, index: usize) -> Result<(), CheckError> {
        self.block(START + index as u64 * (FRAME + 8 * WORDS as u64))
            .map(drop)
    }

    /// A word of the block that was last read.
    #[inline]
    pub(super) fn word(&self, index: usize) -> Option<u64> {
        let word = self.bytes.as_chunks().0.get(index)?;
        Some(u64::from_le_bytes(*word))
    }

    /// Reads a file that is one block.
    pub(super) fn only_block(&mut self) -> Result<&[u8], CheckError> {
        if self.block(START)? != self.size {
            return Err(self.damaged("there is more after its end"));
        }
        Ok(&self.bytes)
    }

    /// Makes sure that this is the file that was `stored`, and that each block `fits`, given its
    /// offset.
    pub(super) fn verify(
        &mut self,
        stored: Stored,
        mut fits: impl FnMut(u64, &[u8]) -> bool,
    ) -> Result<(), CheckError> {
        if self.size != stored.size {
            let (size, expected) = (self.size, stored.size);
            return Err(self.damaged(format_args!("it has {size} bytes, not {expected}")));
        }
        let mut offset = START;
        let mut digest = 0;
        let mut misfit = None;
        while offset < self.size {
            let next = self.block(offset)?;
            digest = fold(digest, self.checksum);
            misfit = misfit.or((!fits(offset, &self.bytes)).then_some(offset));
            offset = next;
        }
        if digest != stored.digest {
            return Err(failure(&self.path, "it belongs to another checkpoint"));
        }
        match misfit {
            None if self.size == START => Err(self.damaged("it has no blocks")),
            None => Ok(()),
            Some(offset) => Err(self.damaged(format_args!(
                "the block at byte {offset} doesn't fit the rest of the checkpoint"
            ))),
        }
    }

    /// As [`verify`](Self::verify) for a file of words, each of which `fits`, given its index.
    pub(super) fn verify_words(
        &mut self,
        stored: Stored,
        mut fits: impl FnMut(u64, u64) -> bool,
    ) -> Result<(), CheckError> {
        let mut indices = 0..;
        self.verify(stored, |offset, block| {
            let (words, rest) = block.as_chunks();
            let is_last = offset + FRAME + block.len() as u64 == stored.size;
            let least = if is_last { 1 } else { WORDS };
            let mut indexed = words.iter().zip(&mut indices);
            rest.is_empty()
                && (least..=WORDS).contains(&words.len())
                && indexed.all(|(word, index)| fits(index, u64::from_le_bytes(*word)))
        })
    }
}
