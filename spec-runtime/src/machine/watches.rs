//! The values of a spec's watches, which only reports need.

use std::sync::Arc;

use super::{Machine, State, Trace, Variable};
use crate::control::unhurried;
use crate::guard::fault::guard;
use crate::value::datum::Datum;

impl Machine {
    /// Has each state of a trace show the watches.
    pub(crate) fn add_watches(&self, trace: &mut Trace) {
        if self.info.watches.is_empty() {
            return;
        }
        let targets = trace.transitions.iter_mut().map(|it| &mut it.target);
        for state in targets.chain([&mut trace.initial]) {
            if state.watches.is_none() {
                state.watches = Some(Arc::new(unhurried(|| self.watches(state))));
            }
        }
    }

    /// A watch that fails says so in place of its value, since it must not change a verdict.
    fn watches(&self, state: &State) -> Vec<Variable> {
        let watch = |(index, name): (usize, &&'static str)| {
            let value = guard(|| self.program.watch(index, state.value()));
            let failed = |fault| Datum::Tuple("failed", vec![Datum::Text(format!("{fault}"))]);
            Variable::new(None, Some(name), value.unwrap_or_else(failed))
        };
        self.info.watches.iter().enumerate().map(watch).collect()
    }
}
