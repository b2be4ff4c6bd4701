//! `cargo spec`: runs the specs in one file with no project, and imports TLA+ and PlusCal.
//!
//! An import goes through `read`, `resolve`, `pluscal`, `rewrite`, `design` and `write`, all of which
//! work on what `tree` defines. `runner` builds a file into a program, and `command` joins the two.

mod command;
mod design;
mod import;
mod pluscal;
mod read;
mod resolve;
mod rewrite;
mod runner;
mod tree;
mod types;
mod write;

fn main() -> std::process::ExitCode {
    command::run(std::env::args_os().collect())
}
