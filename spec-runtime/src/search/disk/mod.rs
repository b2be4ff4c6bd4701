//! The part of a search that is on disk, and its checkpoints.

mod blocks;
mod checkpoint;
mod filter;
mod folder;
mod runs;
mod seen;
mod verify;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::Signature;
use super::build::Build;
use super::frontier::{Chunk, Chunks};
use super::monitor::Monitor;
use super::trail::{Link, Trail};
use super::visited::Visited;
use crate::Warning;
use crate::control::{CheckError, Limit, Stop};
use crate::text::Advice;
use crate::value::codec::{read_number, write_number};
use blocks::{Reader, START, WORDS, failure};
pub(super) use checkpoint::Position;
use checkpoint::{Checkpoint, Files, Segment};
use folder::Folder;
use runs::{Candidate, Runs};
use seen::Seen;

/// The bytes that a state needs while it waits to be deduplicated, beside itself and its link.
pub(super) const BYTES_TO_DEDUPLICATE: usize = size_of::<u64>() + size_of::<Candidate>();

/// A smaller budget would make a file of every few states.
const LEAST_BUDGET: u64 = 32 << 10;

/// When to write checkpoints, other than at Ctrl-C.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Saving {
    pub(crate) every: Option<Duration>,
    pub(crate) resume: bool,
}

impl Saving {
    pub(crate) fn is_asked_for(self) -> bool {
        self.every.is_some() || self.resume
    }
}

pub(crate) struct Disk {
    budget: usize,
    seen: Seen,
    files: Files,
    signature: Signature,
    build: Build,
    /// This is `None` while no checkpoint may be written.
    saving: Option<Saving>,
    last_saved: Instant,
    resumed: Option<Position>,
    /// This field comes last, so that the files are closed before the folder deletes them.
    folder: Folder,
}

impl Disk {
    /// Without `saving` there are no checkpoints at all.
    pub(crate) fn open(
        path: &Path,
        monitor: &Monitor<'_>,
        signature: Signature,
        saving: Option<Saving>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self, CheckError> {
        let budget = monitor.budget.memory_limit(0);
        let budget = budget.clamp(LEAST_BUDGET, usize::MAX as u64 / 4) as usize;
        let mut disk = Self {
            budget,
            seen: Seen::new(Runs::default(), budget / 6),
            files: Files::default(),
            signature,
            build: Build::running(),
            saving,
            last_saved: Instant::now(),
            resumed: None,
            folder: Folder::lock(path)?,
        };
        let resume = saving.is_some_and(|saving| saving.resume);
        match (disk.folder.has_checkpoint, resume) {
            (false, _) => {
                disk.folder.adopt(Default::default())?;
                warnings.extend(resume.then_some(Warning::NothingToResume));
            }
            (true, false) => {
                Reader::open(disk.folder.checkpoint_path())?;
                let cause = "it is an earlier run's checkpoint; \
                             go on from it with `resume`, or delete it to start again";
                return Err(failure(&disk.folder.checkpoint_path(), Advice(cause)));
            }
            (true, true) => {
                let (saved, runs) = Checkpoint::load(&disk.folder, &disk.signature)?;
                disk.folder.adopt(saved.listed())?;
                warnings
                    .extend((!saved.build.is_surely(disk.build)).then_some(Warning::OtherBuild));
                (disk.seen, disk.files) = (Seen::new(runs, budget / 6), saved.files);
                (disk.build, disk.resumed) = (saved.build, Some(saved.position));
                disk.last_saved = Instant::now();
            }
        }
        Ok(disk)
    }

    pub(super) fn take_resumed(&mut self) -> Option<Position> {
        self.resumed.take()
    }

    /// Makes a table of up to a third of the budget, with a checkpoint's states if they fit.
    /// Another sixth of the budget is for the table to grow in, and later for the filter.
    pub(super) fn table(&mut self) -> Result<Visited, CheckError> {
        let mut table = Visited::within(self.budget / 3);
        self.seen.restore(&mut table)?;
        Ok(table)
    }

    /// The memory for the levels and the trail. The last sixth is for what the allocator keeps.
    pub(super) fn room(&self) -> usize {
        self.budget / 3
    }

    pub(super) fn held(&self) -> usize {
        self.seen.held()
    }

    pub(super) fn bytes_written(&self) -> u64 {
        self.folder.bytes_written
    }

    /// How many states have their link on the disk.
    pub(super) fn states(&self) -> u64 {
        let last = self.files.trail.last();
        last.map_or(0, |(first, file)| first + file.words())
    }

    pub(super) fn deduplicate(
        &mut self,
        fingerprints: Vec<u64>,
        table: &Visited,
    ) -> Result<Option<Vec<bool>>, CheckError> {
        self.seen.deduplicate(&mut self.folder, fingerprints, table)
    }

    /// Writes out all that a search holds in memory. The states must have been deduplicated.
    pub(super) fn write(
        &mut self,
        current: Chunks,
        next: Chunks,
        trail: Trail,
    ) -> Result<(), CheckError> {
        let (current, next) = (self.write_level(current)?, self.write_level(next)?);
        self.files.current.extend(current);
        self.files.next.extend(next);
        if trail.len() > 0 {
            let mut links = trail.iter();
            let folder = &mut self.folder;
            let file = folder.write(|writer| links.try_for_each(|link| writer.word(link.0)))?;
            self.files.trail.push((self.states(), file));
        }
        self.seen.write_recent(&mut self.folder)
    }

    fn write_level(&mut self, mut chunks: Chunks) -> Result<Option<Segment>, CheckError> {
        if chunks.is_empty() {
            return Ok(None);
        }
        let mut block = Vec::new();
        let file = self.folder.write(|writer| {
            std::iter::from_fn(|| chunks.pop()).try_for_each(|chunk| {
                block.clear();
                write_number(chunk.first, &mut block);
                block.extend_from_slice(&chunk.bytes);
                writer.block(&block)
            })
        })?;
        let offset = START;
        Ok(Some(Segment { file, offset }))
    }

    /// Reads some of the current level: little enough to leave room for its successors.
    pub(super) fn read_level(&mut self, chunks: &mut Chunks) -> Result<(), CheckError> {
        let mut room = self.room() / 8;
        while let Some(segment) = self.files.current.last_mut().filter(|_| room > 0) {
            let mut reader = self.folder.read(segment.file)?;
            while segment.offset < segment.file.size && room > 0 {
                segment.offset = reader.block(segment.offset)?;
                let mut block = reader.bytes.as_slice();
                chunks.push(Chunk::numbered(read_number(&mut block), block.to_vec()));
                room = room.saturating_sub(block.len());
            }
            drop(reader);
            if segment.offset == segment.file.size {
                self.folder.release(segment.file.id);
                self.files.current.pop();
            }
        }
        Ok(())
    }

    pub(super) fn is_level_read(&self) -> bool {
        self.files.current.is_empty()
    }

    pub(super) fn advance(&mut self) {
        self.files.current = std::mem::take(&mut self.files.next);
    }

    pub(super) fn link(&self, index: u64) -> Result<Link, CheckError> {
        let trail = &self.files.trail;
        let (first, file) = trail[trail.partition_point(|(first, _)| *first <= index) - 1];
        let mut reader = self.folder.read(file)?;
        let index = (index - first) as usize;
        reader.block_of_words(index / WORDS)?;
        let link = reader.word(index % WORDS).map(Link);
        link.ok_or_else(|| failure(&self.folder.path, "one of its files has been replaced"))
    }

    /// When the next checkpoint is to be written.
    pub(super) fn due(&self) -> Option<Instant> {
        self.last_saved.checked_add(self.saving?.every?)
    }

    /// Whether to leave a checkpoint on stopping for this reason.
    pub(super) fn saves_on(&self, stop: &Stop) -> bool {
        self.saving
            .is_some_and(|saving| saving.is_asked_for() || *stop == Stop::Limit(Limit::Interrupted))
    }

    pub(super) fn stop_saving(&mut self) {
        self.saving = None;
    }

    /// Writes a checkpoint. Everything must have been [written](Self::write).
    pub(super) fn save(&mut self, position: Position) -> Result<(), CheckError> {
        let checkpoint = Checkpoint {
            signature: self.signature.clone(),
            build: self.build,
            position,
            visited: self.seen.files(),
            files: self.files.clone(),
        };
        checkpoint.save(&mut self.folder)?;
        self.last_saved = Instant::now();
        Ok(())
    }

    /// Deletes the search's files. If undecided, keeps any checkpoint and returns its folder.
    pub(crate) fn close(mut self, is_decided: bool) -> Option<PathBuf> {
        if is_decided {
            self.folder.discard_checkpoint();
        }
        let is_left = self.folder.has_checkpoint && !is_decided;
        is_left.then(|| self.folder.path.clone())
    }
}
