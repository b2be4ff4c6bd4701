//! Builds one Rust file into a command line over its specs, in a crate that is kept for next time.

mod cache;
mod contents;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use cache::Cache;
pub use contents::Contents;

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error("there is no folder for caches; set CARGO_SPEC_CACHE to one")]
    NoCache,
    #[error("{}: can't be written: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("cargo can't be run: {0}")]
    Cargo(io::Error),
    #[error("{0} doesn't compile")]
    Compile(String),
}

/// A file to be built.
pub struct Job<'a> {
    pub source: &'a str,
    pub contents: &'a Contents,
    /// The files that it is made from, which tell its crate from others.
    pub inputs: &'a [&'a Path],
    /// What messages and reports call the file.
    pub shown: &'a str,
    pub shows_warnings: bool,
    pub is_release: bool,
}

pub struct Built {
    pub program: PathBuf,
    /// The copy of the source that was compiled.
    pub source: PathBuf,
}

/// The compiler's messages go to stderr.
pub fn build(job: &Job<'_>) -> Result<Built, BuildError> {
    let cache = Cache::open()?;
    let (name, folder) = cache.package(job.inputs)?;
    let source = folder.join("file.rs");
    cache::write(
        &source,
        format!("{}\n{}", job.source, job.contents.entry_point()).as_bytes(),
    )?;
    let profile = if job.is_release { "release" } else { "debug" };
    let is_first = !cache.stamp(profile).exists();
    if is_first {
        eprintln!(
            "Building the toolkit in {}. This happens once, and takes a few minutes.",
            cache.target().display()
        );
    }
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo
        .current_dir(&folder)
        .arg("rustc")
        .arg("--target-dir")
        .arg(cache.target());
    cargo
        .args((!is_first).then_some("--quiet"))
        .args(job.is_release.then_some("--release"));
    // The program runs here, whatever target the user's own projects are built for.
    cargo.env_remove("CARGO_BUILD_TARGET").stdin(Stdio::null());
    // The compiler splits this flag at its last `=`.
    cargo.args([
        "--",
        &format!(
            "--remap-path-prefix=file.rs={}",
            job.shown.replace('=', "_")
        ),
    ]);
    cargo.args((!job.shows_warnings).then_some("-Awarnings"));
    if !cargo.status().map_err(BuildError::Cargo)?.success() {
        return Err(BuildError::Compile(job.shown.to_owned()));
    }
    cache::write(&cache.stamp(profile), b"")?;
    let program = cache
        .target()
        .join(profile)
        .join(name)
        .with_extension(env::consts::EXE_EXTENSION);
    Ok(Built { program, source })
}
