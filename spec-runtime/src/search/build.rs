//! Which build of the program is running. Two builds may have the same specs, and still differ in
//! the code that the specs call.

use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

/// The size and modification time of the program's file, if known. A copy has another time.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Build(Option<(u64, u64)>);

impl Build {
    pub(super) fn running() -> Self {
        let describe = || {
            let file = std::env::current_exe().ok()?.metadata().ok()?;
            let time = file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
            Some((file.len(), time.as_nanos() as u64))
        };
        Self(describe())
    }

    pub(super) fn is_surely(self, other: Self) -> bool {
        self.0.is_some() && self.0 == other.0
    }

    /// Hashes the program's whole file. That is slower, but gives the same result for a copy.
    #[cfg(feature = "cluster")]
    pub(super) fn checksum() -> std::io::Result<u64> {
        let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
        std::io::copy(
            &mut std::fs::File::open(std::env::current_exe()?)?,
            &mut hasher,
        )?;
        Ok(hasher.digest())
    }
}
