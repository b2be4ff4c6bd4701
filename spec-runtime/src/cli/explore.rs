//! The `explore` command.

use std::path::{Path, PathBuf};

use clap::Args;

use super::output::{Output, Status};
use super::registry::Entry;
use super::step_log::StepLogArguments;
use super::usage::UsageError;
use super::validate::Validate;
use crate::Behaviour;
use crate::explorer::{Opened, Plan};

#[derive(Args)]
pub(super) struct ExploreArguments {
    /// The spec's name, as `list` shows it
    pub(super) spec: String,

    /// Set a constant to a JSON value, or to a bare word for a string or enum variant
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,

    /// The port to listen on, at 127.0.0.1 [default: any that is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// Begin with a saved behaviour, or with a log
    #[arg(long, value_name = "FILE")]
    open: Option<PathBuf>,

    /// Allow states that have no step
    #[arg(long)]
    no_deadlock: bool,

    /// Open a log whose lines name the spec's steps, although it has a mapping of its own
    #[arg(long, requires = "open")]
    steps: bool,

    /// In such a log, let this step happen unlogged before any line; may be repeated
    #[arg(long, value_name = "STEP", requires = "open")]
    hidden: Vec<String>,
}

/// `mapping` validates the spec's own kind of log, if it has one.
pub(super) fn run(
    entry: &Entry,
    mapping: Option<&Validate>,
    arguments: &ExploreArguments,
    output: Output,
) -> Result<Status, UsageError> {
    let spec = entry.configured((entry.defaults)(), &arguments.set)?;
    let deadlock = entry.minds_deadlock(&spec) && !arguments.no_deadlock;
    let mut plan = Plan::new(spec, entry.code);
    plan.port = arguments.port.unwrap_or(0);
    plan.deadlock = deadlock;
    if let Some(path) = &arguments.open {
        plan.opened = Some(open(entry, mapping, arguments, path)?);
    }
    let serving = plan.start()?;
    output.address(serving.address());
    serving.wait();
    Ok(Status::Passed)
}

fn open(
    entry: &Entry,
    mapping: Option<&Validate>,
    arguments: &ExploreArguments,
    path: &Path,
) -> Result<Opened, UsageError> {
    if Behaviour::is_in(path) {
        let behaviour = Behaviour::load(path)?;
        let saved = (entry.code.constants.saved)(&behaviour)?;
        return Ok(Opened::behaviour(
            entry.configured(saved, &arguments.set)?,
            &behaviour,
        )?);
    }
    let step_log = StepLogArguments::new(&arguments.set, &arguments.hidden);
    let report = match mapping.filter(|_| !arguments.steps) {
        Some(own) => step_log
            .allows_a_mapping()
            .and_then(|_| own.for_explorer(path)),
        None => step_log.validate(entry, false)?.for_explorer(path),
    };
    Ok(Opened::log(report?)?)
}
