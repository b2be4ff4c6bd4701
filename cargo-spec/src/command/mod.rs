//! The command line.

mod arguments;
mod error;
mod files;
mod run;
mod watch;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;
use spec_runtime::cli::Cli;

use arguments::{Arguments, Command, Request};
use error::{ERROR, Error};

const PROGRAM: &str = "cargo spec";

pub fn run(mut words: Vec<OsString>) -> ExitCode {
    // Cargo gives a subcommand its own name as an argument.
    let own = 1 + usize::from(words.get(1).is_some_and(|it| it == "spec"));
    words.splice(..own.min(words.len()), [PROGRAM.into()]);
    let outcome = match Arguments::parse_from(&words).command {
        Command::Linearize(_) | Command::Isolation(_) | Command::Workload(_) => {
            return Cli::new().run_from(words);
        }
        Command::New { name } => files::new(&name),
        Command::Import { file, cfg, output } => {
            files::import(&file, cfg.as_deref(), output.as_deref())
        }
        _ if words.iter().any(|it| it == "--help" || it == "-h") => {
            println!("{}", arguments::FILE_HELP);
            return Cli::new().run_from([&words[0], &words[1], &"--help".into()]);
        }
        _ => Request::of(&words[1], &words[2..]).and_then(|it| {
            if it.watches {
                watch::watch(&it)
            } else {
                run::once(&it)
            }
        }),
    };
    ExitCode::from(outcome.unwrap_or_else(|error: Error| {
        error.print();
        ERROR
    }))
}
