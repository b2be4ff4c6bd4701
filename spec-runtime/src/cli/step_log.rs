//! `validate` for a spec that has no mapping.

use clap::Args;

use super::registry::Entry;
use super::usage::UsageError;
use super::validate::{Reach, Validate};
use crate::Log;
use crate::validate::step_log::Written;
use crate::validate::step_log::registered::StepValidator;

#[derive(Args)]
#[command(next_help_heading = "Step logs")]
pub(super) struct StepLogArguments {
    /// Read lines that name the spec's steps, although it has a mapping of its own
    #[arg(long)]
    steps: bool,

    /// Set a constant to JSON, or to a bare word for a string or variant
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,

    /// Let this step happen unlogged before any line; may be repeated
    #[arg(long, value_name = "STEP")]
    hidden: Vec<String>,

    /// Check this property and not the others; may be repeated
    #[arg(long, value_name = "PROPERTY")]
    only: Vec<String>,
}

impl StepLogArguments {
    /// Whether a spec's own mapping is to be used. It would ignore the other flags here.
    pub(super) fn allows_a_mapping(&self) -> Result<bool, UsageError> {
        let is_plain = self.set.is_empty() && self.hidden.is_empty() && self.only.is_empty();
        match self.steps {
            false if !is_plain => Err(UsageError::NeedsSteps),
            steps => Ok(!steps),
        }
    }

    pub(super) fn validate(&self, entry: &Entry) -> Result<Validate, UsageError> {
        let spec = entry.configured((entry.defaults)(), &self.set)?;
        let validator = StepValidator::new(entry.step_types, spec, &self.hidden, &self.only)?;
        Ok(Validate::new(
            Reach::Argument,
            move |log: Log<Written>, flags| validator.run(log, &flags.0),
        ))
    }
}
