//! Writing a file so that a failure, such as a full disk, leaves its path as it was.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;

/// As [`fs::write`], but a failure removes a new file and restores an older one.
///
/// It writes in place. Renaming a draft would break hard links and open handles, and needs a folder
/// that can be written.
pub(crate) fn overwrite(path: &Path, text: &str) -> io::Result<()> {
    let is_new = !path.try_exists()?;
    if !is_new && !path.is_file() {
        // A write to a pipe or a device can't be undone.
        return fs::write(path, text);
    }
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    let mut file = options.open(path)?;
    let (old_length, length) = (file.metadata()?.len(), text.len() as u64);
    let mut covered = Vec::new();
    (&file).take(length).read_to_end(&mut covered)?;

    let written = write_from_start(&mut file, text.as_bytes()).and_then(|()| file.set_len(length));
    if written.is_err() && is_new {
        drop(file);
        // The path may be a symbolic link to the new file.
        let _ = path.canonicalize().and_then(fs::remove_file);
    } else if written.is_err() {
        // Restoring the old bytes needs no new space on the disk.
        let _ = file.set_len(old_length);
        let _ = write_from_start(&mut file, &covered);
    }
    written
}

fn write_from_start(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(bytes)
}
