//! Small programs over just the specs that are timed, built from any checkout in any profile.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::process::{self, Run};

/// Each spec's name on the command line, its file, and its path within that file.
const SPECS: [(&str, &str, &str); 6] = [
    ("commit", "commit.rs", "Spec"),
    ("filter", "filter.rs", "Spec"),
    ("cosmos", "cosmos.rs", "Spec"),
    ("raft", "raft/protocol.rs", "raft::Spec"),
    (
        "snapshot-store",
        "snapshot_store/transactions.rs",
        "snapshot_store::Spec",
    ),
    ("ewd998", "ewd998/ring.rs", "ewd998::Spec"),
];

/// A profile of cargo, and what it has in a manifest.
#[derive(Clone, Copy)]
pub struct Profile(&'static str, &'static str);

pub const RELEASE: Profile = Profile("release", "[profile.release]\nlto = \"thin\"");
pub const UNOPTIMISED: Profile = Profile("dev", "");
pub const RUNTIME_OPTIMISED: Profile =
    Profile("dev", "[profile.dev.package.spec-runtime]\nopt-level = 3");

/// A checkout, and a folder of its own to build in.
pub struct Build {
    pub checkout: PathBuf,
    scratch: PathBuf,
}

impl Build {
    pub fn new(name: &str, checkout: &Path) -> Result<Self> {
        Ok(Self {
            checkout: checkout.canonicalize()?,
            scratch: Path::new(env!("CARGO_TARGET_TMPDIR")).join(name),
        })
    }

    pub fn target(&self) -> PathBuf {
        self.scratch.join("target")
    }

    pub fn cargo(&self, folder: &Path, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO"));
        command.args(arguments.split(' ')).current_dir(folder);
        command.env("CARGO_TARGET_DIR", self.target());
        command
    }

    /// Runs cargo in a crate with these tables in its manifest and this source in `main.rs`.
    pub fn in_crate(&self, tables: &str, source: &str, arguments: &str) -> Result<Run> {
        let manifest = format!(
            "[package]\nname = \"timed\"\nedition = \"2024\"\n\
             [[bin]]\nname = \"timed\"\npath = \"main.rs\"\n[workspace]\n{tables}\n"
        );
        fs::create_dir_all(&self.scratch)?;
        let lock = self.scratch.join("Cargo.lock");
        if !lock.exists() {
            fs::copy(self.checkout.join("Cargo.lock"), lock)?;
        }
        fs::write(self.scratch.join("Cargo.toml"), manifest)?;
        fs::write(self.scratch.join("main.rs"), source)?;
        process::run(&mut self.cargo(&self.scratch, arguments))
    }

    /// The tables of a manifest that depends on the runtime with these features.
    pub fn tables(&self, Profile(_, settings): Profile, features: &[&str]) -> String {
        let runtime = self.checkout.join("spec-runtime");
        format!(
            "[dependencies]\nspec-runtime = {{ path = {runtime:?}, features = {features:?} }}\n{settings}"
        )
    }

    /// Builds a command line over the timed specs.
    pub fn checker(&self, profile: Profile) -> Result<PathBuf> {
        let mut modules = String::new();
        let mut cli = "spec_runtime::cli::Cli::new()".to_owned();
        for (name, file, spec) in SPECS {
            let path = self.checkout.join("specs/src").join(file);
            let module = name.replace('-', "_");
            modules += &format!("#[path = {path:?}] pub mod {module};\n");
            cli += &format!(".spec::<{module}::{spec}>({name:?})");
        }
        self.in_crate(
            &self.tables(profile, &["cli"]),
            &format!("{modules}fn main() -> std::process::ExitCode {{ {cli}.run() }}"),
            &format!("build --profile {}", profile.0),
        )?;
        let folder = profile.0.replace("dev", "debug");
        Ok(self.target().join(folder).join("timed"))
    }
}
