//! What a checkpoint holds, as JSON in the file that lists the others.
//!
//! Every later release must resume what this writes; docs/architecture.md says what that pins.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::blocks::{Reader, Stored, failure};
use super::folder::Folder;
use super::runs::Runs;
use super::verify::verify;
use crate::control::CheckError;
use crate::search::build::Build;
use crate::search::{Signature, Tally};

#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint {
    pub(super) signature: Signature,
    /// The build of the program that began the search.
    pub(super) build: Build,
    pub(super) position: Position,
    pub(super) visited: Vec<Stored>,
    pub(super) files: Files,
}

/// How far a search has come.
#[derive(Serialize, Deserialize)]
pub(in crate::search) struct Position {
    pub(in crate::search) depth: usize,
    /// The number of states up to and including this depth.
    pub(in crate::search) states: u64,
    pub(in crate::search) next_states: u64,
    pub(in crate::search) largest_initial: usize,
    pub(in crate::search) tally: Tally,
}

/// The levels and the trail.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Files {
    pub(super) current: Vec<Segment>,
    pub(super) next: Vec<Segment>,
    /// Files of links, each with the number of its first state.
    pub(super) trail: Vec<(u64, Stored)>,
}

/// A file with a chunk in each block, and the offset of the first block that is still unread.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Segment {
    pub(super) file: Stored,
    pub(super) offset: u64,
}

impl Checkpoint {
    /// Reads the folder's checkpoint and every file that it lists, and changes nothing.
    pub(super) fn load(folder: &Folder, ours: &Signature) -> Result<(Self, Runs), CheckError> {
        let load = || {
            let path = folder.checkpoint_path();
            let saved: Self = serde_json::from_slice(Reader::open(path.clone())?.only_block()?)
                .map_err(|cause| failure(&path, format!("it is damaged: {cause}")))?;
            if let Some(difference) = ours.difference(&saved.signature) {
                return Err(failure(&path, format!("it {difference}")));
            }
            verify(&saved, folder)?;
            let runs = Runs::open(folder, &saved.visited)?;
            Ok((saved, runs))
        };
        load().map_err(|error| match error {
            CheckError::Storage { path, cause } => CheckError::Checkpoint { path, cause },
            other => other,
        })
    }

    pub(super) fn save(&self, folder: &mut Folder) -> Result<(), CheckError> {
        let contents = serde_json::to_vec(self).map_err(|cause| failure(&folder.path, cause))?;
        folder.commit(&contents, self.listed())
    }

    pub(super) fn listed(&self) -> BTreeSet<u64> {
        let files = self.files.all().chain(self.visited.iter().copied());
        files.map(|file| file.id).collect()
    }
}

impl Files {
    fn all(&self) -> impl Iterator<Item = Stored> {
        let levels = self.current.iter().chain(&self.next);
        let trail = self.trail.iter().map(|(_, file)| *file);
        levels.map(|segment| segment.file).chain(trail)
    }
}
