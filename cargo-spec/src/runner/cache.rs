//! The folder that holds the toolkit's sources, a crate for each file, and what cargo builds.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use xxhash_rust::xxh3::Xxh3;

use super::BuildError;

/// Each file of the runtime and the macros, by its path.
const TOOLKIT: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/toolkit.rs"));

/// The user's file is a module, so that it may have a `main` and inner attributes of its own.
const MAIN: &str = "#![allow(dead_code)]
mod file;
#[allow(unused_imports)]
use file::*;

fn main() -> std::process::ExitCode {
    let arguments = std::env::args_os().skip(1);
    file::cargo_spec_cli().run_from(std::iter::once(\"cargo spec\".into()).chain(arguments))
}
";

/// Level 1 checks nearly as fast as level 3, and compiles in a fraction of the time.
const SETTINGS: &str = r#"
[dependencies]
serde = { version = "1", features = ["derive"] }
serde_json = "1"
spec-runtime = { path = "../../toolkit/spec-runtime", features = ["cli"] }

[profile.dev]
opt-level = 1
debug = false
debug-assertions = false
overflow-checks = true

# The toolkit is never edited.
[profile.dev.package."*"]
incremental = false

[profile.release]
lto = "thin"

[workspace]
"#;

/// A packaged runtime asks a registry for its macros.
const PATCH: &str = "\n[patch.crates-io]\nspec-macros = { path = \"../../toolkit/spec-macros\" }\n";

pub(super) struct Cache {
    root: PathBuf,
    /// The folder for this version of the toolkit.
    folder: PathBuf,
}

impl Cache {
    pub fn open() -> Result<Self, BuildError> {
        let chosen = env::var_os("CARGO_SPEC_CACHE")
            .filter(|it| !it.is_empty())
            .and_then(|it| std::path::absolute(it).ok());
        let root = chosen
            .or_else(|| Some(dirs::cache_dir()?.join("cargo-spec")))
            .ok_or(BuildError::NoCache)?;
        let folder = root.join(digest(
            TOOLKIT
                .iter()
                .flat_map(|(name, bytes)| [name.as_bytes(), bytes]),
        ));
        for (name, bytes) in TOOLKIT {
            write(&folder.join("toolkit").join(name), bytes)?;
        }
        Ok(Self { root, folder })
    }

    /// All versions share it, so that an upgrade doesn't build the toolkit's dependencies again.
    pub fn target(&self) -> PathBuf {
        self.root.join("target")
    }

    /// This file exists once the toolkit has been built in the profile.
    pub fn stamp(&self, profile: &str) -> PathBuf {
        self.target()
            .join(profile)
            .join(self.folder.file_name().unwrap_or_default())
    }

    /// The name and folder of the crate for these files. It has all that it needs but `file.rs`.
    pub fn package(&self, inputs: &[&Path]) -> Result<(String, PathBuf), BuildError> {
        let inputs = Vec::from_iter(
            inputs
                .iter()
                .map(|it| it.canonicalize().unwrap_or_else(|_| it.into())),
        );
        let name = format!(
            "spec-{}",
            digest(
                inputs
                    .iter()
                    .chain([&self.folder])
                    .map(|it| it.as_os_str().as_encoded_bytes())
            )
        );
        let folder = self.folder.join("files").join(&name);
        let file = |name: &str| TOOLKIT.iter().find(|it| it.0 == name).map(|it| it.1);
        let patch = if file("Cargo.toml").is_some() {
            ""
        } else {
            PATCH
        };
        let package = format!(
            "[package]\nname = \"{name}\"\nedition = \"2024\"\n\n[[bin]]\nname = \"{name}\"\npath = \"main.rs\"\n"
        );
        write(
            &folder.join("Cargo.toml"),
            [&package, SETTINGS, patch].concat().as_bytes(),
        )?;
        write(&folder.join("main.rs"), MAIN.as_bytes())?;
        // Cargo cuts the lock file down to what this crate uses, and keeps those versions.
        if let Some(lock) = file("Cargo.lock").filter(|_| !folder.join("Cargo.lock").exists()) {
            write(&folder.join("Cargo.lock"), lock)?;
        }
        Ok((name, folder))
    }
}

fn digest<'a>(parts: impl Iterator<Item = &'a [u8]>) -> String {
    let mut hasher = Xxh3::new();
    for part in parts {
        hasher.update(&part.len().to_le_bytes());
        hasher.update(part);
    }
    format!("{:016x}", hasher.digest())
}

/// A file that already has these bytes is left alone, since cargo goes by when it was written.
/// Another run may be reading it, so it appears all at once.
pub(super) fn write(path: &Path, bytes: &[u8]) -> Result<(), BuildError> {
    let replace = || -> io::Result<()> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let draft = path.with_extension(format!("{}.draft", std::process::id()));
        fs::write(&draft, bytes)?;
        fs::rename(draft, path)
    };
    match fs::read(path) {
        Ok(known) if known == bytes => Ok(()),
        _ => replace().map_err(|source| BuildError::Write {
            path: path.to_owned(),
            source,
        }),
    }
}
