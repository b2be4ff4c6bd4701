//! Which build of the program is running. Two may have the same specs, and differ in code that
//! those call.

use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};

/// The size and time of the program's file, if they can be had. A copy has another time.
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

    /// Of the program's whole file, which is slower, and the same for a copy.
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
