//! The commands, and the flags that are this program's own. The rest go to the program that it builds.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};

use super::Error;

pub(super) const FILE_HELP: &str = "\
In place of <SPEC>, give FILE.rs or FILE.tla. If the file has several specs, name one after it.

      --cfg <FILE>  TLC's configuration for FILE.tla [default: FILE.cfg]
      --watch       Run again each time that a file is saved
      --release     Optimise fully, which pays for a check of some minutes
";

/// Runs the specs in one file with no project, and imports TLA+ and PlusCal.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 holds or accepted, 1 violated or rejected, 2 bad usage or unreadable input, 3 incomplete."
)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Write NAME.rs, with a small spec and its test
    New {
        /// The spec's name
        name: String,
    },
    /// Write a TLA+ or PlusCal spec as a spec!
    Import {
        /// The module that TLC would be given
        file: PathBuf,
        /// TLC's configuration [default: the .cfg of the same name]
        #[arg(long, value_name = "FILE")]
        cfg: Option<PathBuf>,
        /// Where to write it [default: standard output]
        #[arg(short, long, value_name = "OUT.rs")]
        output: Option<PathBuf>,
    },
    /// List a file's specs, with their constants and properties
    List(Rest),
    /// Explore every state of a file's spec
    Check(Rest),
    /// Take random walks through a file's spec
    Simulate(Rest),
    /// Step through a file's spec in a browser
    Explore(Rest),
    /// Take the steps of a saved behaviour again
    Replay(Rest),
    /// Decide whether logs are behaviours of a file's spec
    Validate(Rest),
    /// Decide whether histories of calls and returns are linearizable
    Linearize(Rest),
    /// Decide which isolation levels histories of transactions fit
    Isolation(Rest),
    /// Check histories of Jepsen's set, counter, unique-ids, bank or total-queue tests
    Workload(Rest),
}

/// The arguments that another parser reads.
#[derive(Args)]
#[command(disable_help_flag = true)]
pub(super) struct Rest {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<OsString>,
}

/// A command on a file.
pub(super) struct Request {
    pub command: OsString,
    pub file: PathBuf,
    /// TLC's configuration, if the file is in TLA+.
    pub config: Option<PathBuf>,
    pub watches: bool,
    pub is_release: bool,
    /// The other arguments, in their order.
    pub rest: Vec<OsString>,
}

impl Request {
    pub fn of(command: &OsStr, words: &[OsString]) -> Result<Self, Error> {
        let (mut file, mut config, mut rest) = (None, None, Vec::new());
        let (mut watches, mut is_release) = (false, false);
        let mut words = words.iter();
        while let Some(word) = words.next() {
            match word.to_str() {
                Some("--watch") => watches = true,
                Some("--release") => is_release = true,
                Some("--cfg") => {
                    config = Some(
                        words
                            .next()
                            .ok_or(Error::Usage("`--cfg` needs a file"))?
                            .into(),
                    )
                }
                Some(flag) if flag.starts_with("--cfg=") => {
                    config = flag.strip_prefix("--cfg=").map(PathBuf::from)
                }
                _ if file.is_none()
                    && (has_extension(word, "rs") || has_extension(word, "tla")) =>
                {
                    file = Some(PathBuf::from(word))
                }
                _ => rest.push(word.clone()),
            }
        }
        let file = file.ok_or(Error::Usage("give a file whose name ends in .rs or .tla"))?;
        if has_extension(&file, "tla") {
            config.get_or_insert_with(|| file.with_extension("cfg"));
        } else if config.is_some() {
            return Err(Error::Usage(
                "`--cfg` goes with a .tla file; to change a constant, use `--set`",
            ));
        }
        Ok(Self {
            command: command.to_owned(),
            file,
            config,
            watches,
            is_release,
            rest,
        })
    }
}

fn has_extension(path: impl AsRef<Path>, extension: &str) -> bool {
    path.as_ref()
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case(extension))
}
