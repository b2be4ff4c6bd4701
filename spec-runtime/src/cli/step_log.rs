//! `validate` for a spec that has no mapping.

use clap::Args;

use super::registry::Entry;
use super::usage::UsageError;
use super::validate::Validate;
use crate::validate::step_log::registered::StepValidator;
use crate::validate::step_log::stream::Arrivals;

#[derive(Args, Default)]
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

    /// Stream lines with vector clocks; two in the wrong order are at most this many events apart
    #[arg(long, value_name = "N")]
    delay: Option<usize>,

    /// How many nodes a stream has; without it, a rejection can't be proved before the end
    #[arg(long, value_name = "N", requires = "delay")]
    nodes: Option<usize>,
}

impl StepLogArguments {
    pub(super) fn new(set: &[String], hidden: &[String]) -> Self {
        Self {
            set: set.to_vec(),
            hidden: hidden.to_vec(),
            ..Self::default()
        }
    }

    /// Whether a spec's own mapping is to be used. It would ignore the other flags here.
    pub(super) fn allows_a_mapping(&self) -> Result<bool, UsageError> {
        let is_plain = self.set.is_empty() && self.hidden.is_empty() && self.only.is_empty();
        match self.steps {
            false if !is_plain || self.delay.is_some() => Err(UsageError::NeedsSteps),
            steps => Ok(!steps),
        }
    }

    pub(super) fn validate(&self, entry: &Entry, follows: bool) -> Result<Validate, UsageError> {
        let spec = entry.configured((entry.defaults)(), &self.set)?;
        let validator = StepValidator::new(entry.step_types, spec, &self.hidden, &self.only)?;
        let arrivals = Arrivals {
            nodes_and_delay: (self.delay).map(|delay| (self.nodes.unwrap_or(usize::MAX), delay)),
            is_endless: follows,
        };
        Ok(Validate::streaming(move |lines| {
            validator.run(lines, arrivals)
        }))
    }
}
