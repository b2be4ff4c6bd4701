//! The fingerprints of every state so far, of which the table in memory may hold only some.
//!
//! Duplicates are detected late, as in Stern and Dill's disk-based Murphi. Once the table has been
//! cleared, a state that is new to it may still have been seen. Such states wait, and are checked
//! against the disk together, in the order of their fingerprints.

use super::blocks::Stored;
use super::filter::Filter;
use super::folder::Folder;
use super::runs::{Candidate, Runs};
use crate::control::CheckError;
use crate::search::visited::Visited;

pub(super) struct Seen {
    runs: Runs,
    /// The fingerprints that no run has yet. `deduplicate` relies on the table to have them all.
    recent: Vec<u64>,
    /// A filter over the runs. It is built once they have a fingerprint that the table lacks.
    filter: Option<Filter>,
    filter_size: usize,
}

impl Seen {
    pub(super) fn new(runs: Runs, filter_size: usize) -> Self {
        Self {
            runs,
            recent: Vec::new(),
            filter: None,
            filter_size,
        }
    }

    pub(super) fn held(&self) -> usize {
        size_of_val(self.recent.as_slice())
    }

    pub(super) fn files(&self) -> Vec<Stored> {
        self.runs.files()
    }

    /// Puts a checkpoint's fingerprints into the empty table, if they fit.
    pub(super) fn restore(&mut self, table: &mut Visited) -> Result<(), CheckError> {
        let count = self.files().iter().map(|file| file.words()).sum();
        match table.restorer(count) {
            Some(insert) => self.runs.for_each(insert),
            None => self.build_filter(),
        }
    }

    fn build_filter(&mut self) -> Result<(), CheckError> {
        if self.filter.is_some() {
            return Ok(());
        }
        let filter = self.filter.insert(Filter::of_size(self.filter_size));
        self.runs.for_each(|fingerprint| filter.insert(fingerprint))
    }

    /// Records states that were new to the table. Returns which are truly new (`None` if all).
    pub(super) fn deduplicate(
        &mut self,
        folder: &mut Folder,
        fingerprints: Vec<u64>,
        table: &Visited,
    ) -> Result<Option<Vec<bool>>, CheckError> {
        // A table that was cleared lacks the recent fingerprints, and some of these.
        let has_forgotten = table.take_forgotten();
        if has_forgotten {
            self.build_filter()?;
            self.write_recent(folder)?;
        }
        let Some(filter) = &self.filter else {
            self.recent.extend(fingerprints);
            return Ok(None);
        };
        let mut is_new = vec![false; fingerprints.len()];
        let mut candidates: Vec<Candidate> = fingerprints.into_iter().zip(0..).collect();
        candidates.sort_unstable_by_key(|(fingerprint, _)| *fingerprint);
        // A cleared table may let a state through twice. A view needs the first copy to be kept.
        candidates.dedup_by(|later, kept| {
            let is_same = later.0 == kept.0;
            if is_same {
                kept.1 = kept.1.min(later.1);
            }
            is_same
        });
        let mut accept = |&(fingerprint, place): &Candidate| {
            is_new[place] = true;
            self.recent.push(fingerprint);
        };
        let surely_new = candidates.extract_if(.., |each| !filter.may_have(each.0));
        surely_new.for_each(|each| accept(&each));
        self.runs.subtract_from(&mut candidates)?;
        candidates.iter().for_each(accept);
        if has_forgotten {
            self.write_recent(folder)?;
        }
        Ok(Some(is_new))
    }

    pub(super) fn write_recent(&mut self, folder: &mut Folder) -> Result<(), CheckError> {
        let mut recent = std::mem::take(&mut self.recent);
        recent.sort_unstable();
        if let Some(filter) = &mut self.filter {
            recent
                .iter()
                .for_each(|fingerprint| filter.insert(*fingerprint));
        }
        self.runs.add(folder, recent)
    }
}
