//! Reading a file that is still being written.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::Duration;

use same_file::Handle;

use crate::Cancel;

const POLL: Duration = Duration::from_millis(20);

/// How many of the last bytes are read again, to see that they are still there.
const OVERLAP: usize = 256;

/// What happened to a file, so that the rest of the log can't be known.
#[derive(Debug, thiserror::Error)]
enum Break {
    #[error("it was truncated or overwritten while it was being followed")]
    Truncated,
    #[error("it was removed or replaced while it was being followed")]
    Replaced,
    #[error("it is no longer being followed")]
    Abandoned,
}

/// A file whose end is waited at, and never reached. So half a line is never taken for a line.
struct Followed {
    path: PathBuf,
    handle: Handle,
    /// The last bytes that were read, and the position after them.
    last: Vec<u8>,
    position: u64,
    done: Cancel,
}

/// Opens a file, to be followed until `done` is cancelled. A pipe is just read to its end.
pub(super) fn open(path: &Path, done: Cancel) -> io::Result<Box<dyn Read>> {
    let file = File::open(path)?;
    if !file.metadata()?.is_file() {
        return Ok(Box::new(file));
    }
    Ok(Box::new(Followed {
        path: path.to_owned(),
        handle: Handle::from_file(file)?,
        last: Vec::new(),
        position: 0,
        done,
    }))
}

impl Followed {
    /// Reads what is new. A file may be emptied and outgrow its old length between two looks, so
    /// its length alone wouldn't show that.
    fn read_new(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let file = self.handle.as_file_mut();
        file.seek(SeekFrom::Start(self.position))?;
        let count = file.read(buffer)?;
        let mut again = Vec::new();
        file.seek(SeekFrom::Start(self.position - self.last.len() as u64))?;
        file.take(self.last.len() as u64).read_to_end(&mut again)?;
        if again != self.last {
            return Err(io::Error::other(Break::Truncated));
        }
        self.position += count as u64;
        (self.last).extend_from_slice(&buffer[count.saturating_sub(OVERLAP)..count]);
        self.last.drain(..self.last.len().saturating_sub(OVERLAP));
        Ok(count)
    }

    fn is_in_place(&self) -> bool {
        // Opening a pipe that has taken the file's place would block.
        self.path.is_file() && Handle::from_path(&self.path).is_ok_and(|it| it == self.handle)
    }
}

impl Read for Followed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !self.done.is_cancelled() {
            // This is asked first, so that all that was written before the file went is read.
            let is_in_place = self.is_in_place();
            match self.read_new(buffer)? {
                0 if !is_in_place => return Err(io::Error::other(Break::Replaced)),
                0 if !buffer.is_empty() => sleep(POLL),
                count => return Ok(count),
            }
        }
        Err(io::Error::other(Break::Abandoned))
    }
}
