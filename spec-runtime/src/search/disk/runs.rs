//! The visited set on disk: sorted runs of fingerprints, each less than half as long as the last.

use super::blocks::{Reader, Stored, WORDS};
use super::folder::Folder;
use crate::control::CheckError;

/// A fingerprint, and the place of its state among the arrivals.
pub(super) type Candidate = (u64, usize);

#[derive(Default)]
pub(super) struct Runs(Vec<Run>);

struct Run {
    file: Stored,
    reader: Reader,
    /// Each block's first fingerprint, so that looking up a few candidates reads only a few blocks.
    firsts: Vec<u64>,
}

impl Runs {
    /// Opens a checkpoint's runs, and verifies them.
    pub(super) fn open(folder: &Folder, files: &[Stored]) -> Result<Self, CheckError> {
        let open = |&file: &Stored| {
            let mut reader = folder.read(file)?;
            let mut firsts = Vec::new();
            let mut last = 0;
            reader.verify_words(file, |index, word| {
                if index % WORDS as u64 == 0 {
                    firsts.push(word);
                }
                std::mem::replace(&mut last, word) <= word
            })?;
            Ok(Run {
                file,
                reader,
                firsts,
            })
        };
        files.iter().map(open).collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn files(&self) -> Vec<Stored> {
        self.0.iter().map(|run| run.file).collect()
    }

    pub(super) fn for_each(&mut self, mut visit: impl FnMut(u64)) -> Result<(), CheckError> {
        for Run { reader, firsts, .. } in &mut self.0 {
            for block in 0..firsts.len() {
                reader.block_of_words(block)?;
                (0..).map_while(|at| reader.word(at)).for_each(&mut visit);
            }
        }
        Ok(())
    }

    /// Adds sorted fingerprints that no run has. Runs of about their size are merged with them.
    pub(super) fn add(&mut self, folder: &mut Folder, new: Vec<u64>) -> Result<(), CheckError> {
        if new.is_empty() {
            return Ok(());
        }
        let mut count = new.len() as u64;
        let mut merged = Vec::new();
        while let Some(run) = self.0.pop_if(|run| run.file.words() <= 2 * count) {
            count += run.file.words();
            merged.push(Cursor::new(run)?);
        }
        let mut new = new.into_iter().peekable();
        let mut firsts = Vec::new();
        let file = folder.write(|writer| {
            for index in 0..count {
                let least = merged.iter_mut().min_by_key(|cursor| cursor.rank());
                let word = match least.filter(|cursor| cursor.is_before(new.peek())) {
                    Some(cursor) => cursor.take()?,
                    None => new.next(),
                };
                let word = word.expect("the runs were counted");
                if index % WORDS as u64 == 0 {
                    firsts.push(word);
                }
                writer.word(word)?;
            }
            Ok(())
        })?;
        for Cursor { run, .. } in merged {
            drop(run.reader);
            folder.release(run.file.id);
        }
        let reader = folder.read(file)?;
        self.0.push(Run {
            file,
            reader,
            firsts,
        });
        Ok(())
    }

    /// Removes from the sorted candidates every fingerprint that some run has.
    pub(super) fn subtract_from(&mut self, sorted: &mut Vec<Candidate>) -> Result<(), CheckError> {
        let mut runs = self.0.iter_mut().rev();
        runs.try_for_each(|run| run.subtract_from(sorted))
    }
}

impl Run {
    fn subtract_from(&mut self, sorted: &mut Vec<Candidate>) -> Result<(), CheckError> {
        let (mut kept, mut next) = (0, 0);
        while let Some((least, _)) = sorted.get(next) {
            let after = self.firsts.partition_point(|first| first <= least).max(1);
            self.reader.block_of_words(after - 1)?;
            let end = self.firsts.get(after);
            let mut at = 0;
            while let Some(&(wanted, place)) = sorted.get(next)
                && end.is_none_or(|end| wanted < *end)
            {
                while self.reader.word(at).is_some_and(|word| word < wanted) {
                    at += 1;
                }
                sorted[kept] = (wanted, place);
                kept += usize::from(self.reader.word(at) != Some(wanted));
                next += 1;
            }
        }
        sorted.truncate(kept);
        Ok(())
    }
}

/// Reads a run in order.
struct Cursor {
    run: Run,
    index: usize,
    head: Option<u64>,
}

impl Cursor {
    fn new(mut run: Run) -> Result<Self, CheckError> {
        run.reader.block_of_words(0)?;
        let head = run.reader.word(0);
        Ok(Self {
            run,
            index: 0,
            head,
        })
    }

    /// The sort key of the cursor. A cursor that has ended sorts last.
    fn rank(&self) -> u128 {
        self.head.map_or(u128::MAX, u128::from)
    }

    fn is_before(&self, other: Option<&u64>) -> bool {
        self.head
            .is_some_and(|head| other.is_none_or(|other| head < *other))
    }

    fn take(&mut self) -> Result<Option<u64>, CheckError> {
        self.index += 1;
        let (block, at) = (self.index / WORDS, self.index % WORDS);
        let is_in_run = block < self.run.firsts.len();
        if at == 0 && is_in_run {
            self.run.reader.block_of_words(block)?;
        }
        let next = self.run.reader.word(at).filter(|_| is_in_run);
        Ok(std::mem::replace(&mut self.head, next))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn runs_know_just_what_a_set_knows() {
        let path = tempfile::tempdir().unwrap();
        let mut folder = Folder::lock(path.path()).unwrap();
        let mut runs = Runs::default();
        let mut known = BTreeSet::new();
        let mut random = oorandom::Rand64::new(11);
        // The first sizes end a run just at, before and after the end of a block.
        for size in [
            WORDS,
            1,
            WORDS - 2,
            2,
            4 * WORDS,
            3,
            700,
            5000,
            40,
            9000,
            1,
            300,
        ] {
            let mut offered = BTreeSet::from([u64::MAX, 1]);
            let is_new = |word: &&u64| !known.contains(*word);
            let mut missing = size.saturating_sub(offered.iter().filter(is_new).count());
            while missing > 0 {
                let word = random.rand_range(1..60_000) << 40;
                missing -= usize::from(offered.insert(word) && !known.contains(&word));
            }
            let mut sorted = offered.iter().map(|word| (*word, 0)).collect();
            runs.subtract_from(&mut sorted).unwrap();
            let new: Vec<u64> = sorted.iter().map(|(word, _)| *word).collect();
            assert_eq!(new, Vec::from_iter(offered.difference(&known).copied()));
            known.extend(&new);
            runs.add(&mut folder, new).unwrap();
            if size % 2 == 1 {
                runs = Runs::open(&folder, &runs.files()).unwrap();
            }
        }
        let sizes: Vec<u64> = runs.files().iter().map(|file| file.words()).collect();
        assert_eq!(sizes.iter().sum::<u64>(), known.len() as u64);
        assert!(sizes.windows(2).all(|pair| pair[0] > 2 * pair[1]));
    }
}
