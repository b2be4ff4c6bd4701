//! Compiles only while the API of release 0.1 is there.

// A later compiler or release may warn of anything here, and nobody may mend it.
#![allow(warnings, clippy::all)]

#[rustfmt::skip]
mod api;

spec_runtime::spec! {
    /// Stands for any spec where the listing needs one.
    pub mod sample {
        const most: u8 = 1;
        var count: u8 = 0;
        action add { await count < most; count += 1; }
    }
}
