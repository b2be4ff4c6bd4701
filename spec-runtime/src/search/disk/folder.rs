//! The work folder: who may use it, and which of its files may be deleted, and when.
//!
//! A checkpoint is a file that lists other files. A listed file is never changed, and is deleted
//! only after a rename has put a newer list in place. So a crash always leaves a whole checkpoint.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use super::blocks::{MAGIC, Reader, Stored, Writer, failure};
use crate::control::CheckError;
use crate::text::Advice;

const CHECKPOINT: &str = "spec-checkpoint";
/// The lock file is never deleted, or two runs could each lock a different file of this name.
const LOCK: &str = "spec-lock";

pub(super) struct Folder {
    pub(super) path: PathBuf,
    /// The system releases the lock when the process ends, even in a crash.
    _lock: File,
    next_id: u64,
    /// The files that are ours and still there.
    files: BTreeSet<u64>,
    /// The files that the checkpoint lists.
    listed: BTreeSet<u64>,
    pub(super) has_checkpoint: bool,
    pub(super) bytes_written: u64,
}

impl Folder {
    pub(super) fn lock(path: &Path) -> Result<Self, CheckError> {
        let open = || -> io::Result<File> {
            if path.is_file() {
                return Err(ErrorKind::NotADirectory.into());
            }
            fs::create_dir_all(path)?;
            let mut options = File::options();
            options.write(true).create(true).truncate(false);
            options.open(path.join(LOCK))
        };
        let lock = open().map_err(|cause| failure(path, cause))?;
        let next_id = match lock.try_lock() {
            Ok(()) => 0,
            Err(TryLockError::WouldBlock) => return Err(failure(path, "another run is using it")),
            // Some network file systems have no locks. A second run could then delete our files,
            // which is an error, but it must never put its own under their names.
            Err(TryLockError::Error(_)) => {
                UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos() as u64
            }
        };
        let has_checkpoint = match path.join(CHECKPOINT).symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => false,
            found => found.map(|_| true).map_err(|cause| failure(path, cause))?,
        };
        Ok(Self {
            path: path.to_owned(),
            _lock: lock,
            next_id,
            files: BTreeSet::new(),
            listed: BTreeSet::new(),
            has_checkpoint,
            bytes_written: 0,
        })
    }

    pub(super) fn checkpoint_path(&self) -> PathBuf {
        self.path.join(CHECKPOINT)
    }

    fn path_of(&self, id: u64) -> PathBuf {
        self.path.join(format!("spec-{id:06}.data"))
    }

    /// Takes charge of the `listed` files, and deletes any others that an earlier run wrote.
    pub(super) fn adopt(&mut self, listed: BTreeSet<u64>) -> Result<(), CheckError> {
        self.next_id = self.next_id.max(listed.last().map_or(0, |id| id + 1));
        (self.files, self.listed) = (listed.clone(), listed);
        let unreadable = |cause| failure(&self.path, cause);
        for entry in fs::read_dir(&self.path).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let name = entry.file_name();
            let id = name.to_str().and_then(|name| {
                let digits = name.strip_prefix("spec-")?.strip_suffix(".data")?;
                digits.parse().ok()
            });
            let is_unlisted = |id| !self.listed.contains(&id) && self.path_of(id) == entry.path();
            let is_file = entry.file_type().is_ok_and(|kind| kind.is_file());
            if id.is_some_and(is_unlisted) && is_file && has_our_header(&entry.path()) {
                let _ = fs::remove_file(entry.path());
            }
        }
        Ok(())
    }

    /// Writes a new file, under a name that nothing has.
    pub(super) fn write(
        &mut self,
        fill: impl FnOnce(&mut Writer) -> Result<(), CheckError>,
    ) -> Result<Stored, CheckError> {
        let mut written = self.write_new(fill);
        if let (Err(CheckError::Storage { cause, .. }), true) = (&mut written, self.has_checkpoint)
        {
            *cause += &Advice("; the last checkpoint is still there to `resume`").to_string();
        }
        written
    }

    fn write_new(
        &mut self,
        fill: impl FnOnce(&mut Writer) -> Result<(), CheckError>,
    ) -> Result<Stored, CheckError> {
        let mut writer = loop {
            let id = self.next_id;
            let path = self.path_of(self.next_id);
            self.next_id += 1;
            match File::create_new(&path) {
                Ok(file) => {
                    self.files.insert(id);
                    break Writer::new(file, path, id)?;
                }
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(cause) => return Err(failure(&path, cause)),
            }
        };
        fill(&mut writer)?;
        let stored = writer.finish()?;
        self.bytes_written += stored.size;
        Ok(stored)
    }

    pub(super) fn read(&self, file: Stored) -> Result<Reader, CheckError> {
        Reader::open(self.path_of(file.id))
    }

    /// Deletes a file that the search has done with, unless the checkpoint still needs it. A
    /// failure to delete is ignored, since it costs only space.
    pub(super) fn release(&mut self, id: u64) {
        if !self.listed.contains(&id) && self.files.remove(&id) {
            let _ = fs::remove_file(self.path_of(id));
        }
    }

    /// Makes `contents`, which lists these files, the checkpoint.
    pub(super) fn commit(
        &mut self,
        contents: &[u8],
        files: BTreeSet<u64>,
    ) -> Result<(), CheckError> {
        let list = self.write(|writer| writer.block(contents))?.id;
        for id in files.difference(&self.listed).chain([&list]) {
            let path = self.path_of(*id);
            let file = File::options().write(true).open(&path);
            file.and_then(|file| file.sync_all())
                .map_err(|cause| failure(&path, cause))?;
        }
        self.sync()?;
        fs::rename(self.path_of(list), self.checkpoint_path())
            .map_err(|cause| failure(&self.checkpoint_path(), cause))?;
        self.files.remove(&list);
        self.has_checkpoint = true;
        // Until the rename is on the disk, a crash could leave either list.
        self.listed.extend(&files);
        self.sync()?;
        for id in std::mem::replace(&mut self.listed, files) {
            self.release(id);
        }
        Ok(())
    }

    /// Flushes the folder's entries to the disk. Only Unix can, and not on every file system.
    fn sync(&self) -> Result<(), CheckError> {
        if cfg!(unix)
            && let Err(cause) = File::open(&self.path).and_then(|folder| folder.sync_all())
            && !matches!(
                cause.kind(),
                ErrorKind::InvalidInput | ErrorKind::Unsupported
            )
        {
            return Err(failure(&self.path, cause));
        }
        Ok(())
    }

    pub(super) fn discard_checkpoint(&mut self) {
        if self.has_checkpoint && fs::remove_file(self.checkpoint_path()).is_ok() {
            self.has_checkpoint = false;
            self.listed.clear();
        }
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        for id in self.files.clone() {
            self.release(id);
        }
    }
}

fn has_our_header(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && start == MAGIC
}
