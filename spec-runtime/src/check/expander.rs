//! The typed half of the search: decodes a state, checks it, and encodes its successors.

use std::ops::ControlFlow;

use super::rules::{Broken, Rules};
use super::search::{Batch, Expand, Finding};
use crate::Model;
use crate::model::slots::{Loader, Storer};
use crate::step::fault::{Fault, guard};
use crate::step::path::Path;
use crate::step::start::initial_states;
use crate::step::stepper::{Focus, GLOBAL_BITS, Origin, Sink, Stepper, Visitor};
use crate::value::Repr;

/// What one thread has learnt beside the states themselves.
#[derive(Clone, Debug)]
pub(super) struct Tally {
    pub(super) taken: Vec<u64>,
    pub(super) unreached: Vec<usize>,
    /// Whether a constraint excluded a state or step.
    pub(super) cut_off: bool,
}

impl Tally {
    pub(super) fn new<M: Model>(rules: &Rules<M>) -> Self {
        let unreached = rules.selection.reachables.clone();
        Self {
            taken: vec![0; M::INFO.steps.len()],
            unreached,
            cut_off: false,
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.taken
            .iter_mut()
            .zip(&other.taken)
            .for_each(|(sum, count)| *sum += count);
        self.unreached
            .retain(|property| other.unreached.contains(property));
        self.cut_off |= other.cut_off;
    }
}

pub(super) struct Expander<'a, M: Model> {
    old: M::State,
    /// Equal to `old` between paths.
    scratch: M::State,
    path: Path,
    encoder: Encoder<'a, M>,
}

/// Turns successors into bytes.
struct Encoder<'a, M: Model> {
    rules: &'a Rules<M>,
    /// For each kind of step, the part that is its process, and that process's first slot.
    owners: Vec<(usize, usize)>,
    /// Where each slot of the state being expanded ends.
    ends: Vec<usize>,
    checks_steps: bool,
    tally: Tally,
}

impl<'a, M: Model> Expander<'a, M> {
    /// `example` is any state, for its process ids.
    pub(super) fn new(rules: &'a Rules<M>, example: &M::State) -> Self {
        let mut widths = Vec::new();
        M::store(
            example,
            &mut Storer {
                out: &mut Vec::new(),
                widths: Some(&mut widths),
            },
        );
        let owner = |part: usize| (part, widths[..part].iter().sum());
        let selection = &rules.selection;
        let step_checks = [
            &selection.transitions,
            &selection.constraints,
            &selection.step_constraints,
        ];
        let encoder = Encoder {
            rules,
            owners: M::INFO
                .steps
                .iter()
                .map(|step| step.part.map_or((0, 0), owner))
                .collect(),
            ends: vec![0; widths.iter().sum()],
            checks_steps: step_checks.iter().any(|properties| !properties.is_empty()),
            tally: Tally::new(rules),
        };
        Self {
            old: example.clone(),
            scratch: example.clone(),
            path: Path::default(),
            encoder,
        }
    }

    pub(super) fn tally(&self) -> &Tally {
        &self.encoder.tally
    }

    /// The bytes that the search keeps for this state.
    pub(super) fn encode(&mut self, state: &M::State) -> Vec<u8> {
        let mut out = Vec::new();
        M::store(
            state,
            &mut Storer {
                out: &mut out,
                widths: None,
            },
        );
        out
    }

    pub(super) fn decode(&mut self, bytes: &[u8]) -> &M::State {
        M::load(
            &mut self.old,
            &mut Loader::new(bytes, &mut self.encoder.ends),
        );
        &self.old
    }

    fn check_and_step(&mut self, bytes: &[u8], batch: &mut Batch) -> Option<Finding> {
        let rules = self.encoder.rules;
        self.decode(bytes);
        if let Some(broken) = rules.broken_in(&self.old) {
            return Some(Finding::here(broken));
        }
        rules.witness(&mut self.encoder.tally.unreached, &self.old);
        self.scratch.assign(&self.old);
        let mut successors = Successors {
            encoder: &mut self.encoder,
            bytes,
            batch,
            any: false,
            finding: None,
        };
        let sink = Sink::Fast(&mut successors);
        let mut stepper = Stepper::new(
            &self.old,
            &mut self.scratch,
            &mut self.path,
            Focus::all(),
            sink,
        );
        M::steps(&rules.env, &mut stepper);
        if !successors.any && rules.selection.deadlock && !M::terminated(&self.old) {
            return Some(Finding::here(Broken::Deadlock));
        }
        successors.finding
    }
}

impl<M: Model> Expand for Expander<'_, M> {
    fn start(
        &mut self,
        emit: &mut dyn FnMut(&[u8], &[u8]) -> ControlFlow<()>,
    ) -> Result<Option<Broken>, Fault> {
        let (rules, mut least) = (self.encoder.rules, None);
        initial_states::<M>(&rules.env, &mut |state| {
            let checked = guard(|| {
                if rules.admits(&state) {
                    let bytes = self.encode(&state);
                    return (emit(&bytes, &bytes), None);
                }
                (ControlFlow::Continue(()), self.encoder.cut_off(&state))
            });
            let (flow, broken) = match checked {
                Ok(checked) => checked,
                Err(Fault::Panic(_)) => (ControlFlow::Continue(()), Some(Broken::Assertion)),
                Err(fault) => crate::step::fault::raise(fault),
            };
            least = least.into_iter().chain(broken).min();
            flow
        })?;
        Ok(least)
    }

    fn expand(&mut self, state: &[u8], batch: &mut Batch) -> Result<Option<Finding>, Fault> {
        guard(|| self.check_and_step(state, batch)).or_else(|fault| {
            self.path.reset();
            batch.abandon();
            match fault {
                Fault::Panic(_) => Ok(Some(Finding::here(Broken::Assertion))),
                _ => Err(fault),
            }
        })
    }
}

impl<M: Model> Encoder<'_, M> {
    /// A state that a constraint excludes is checked here, since it will never be expanded.
    fn cut_off(&mut self, state: &M::State) -> Option<Broken> {
        self.tally.cut_off = true;
        let broken = self.rules.broken_in(state);
        if broken.is_none() {
            self.rules.witness(&mut self.tally.unreached, state);
        }
        broken
    }

    /// Encodes a successor by copying `old` and replacing the slots that `changed`.
    #[inline]
    fn splice(
        &self,
        old: &[u8],
        state: &M::State,
        origin: Origin,
        changed: u64,
        out: &mut Vec<u8>,
    ) {
        let mut copied = 0;
        let mut replace = |slot: usize, part: usize, instance: usize| {
            let start = if slot == 0 { 0 } else { self.ends[slot - 1] };
            out.extend_from_slice(&old[copied..start]);
            M::store_slot(state, part, instance, out);
            copied = self.ends[slot];
        };
        let mut globals = changed as u32;
        while globals != 0 {
            let first = globals.trailing_zeros() as usize;
            globals &= globals - 1;
            let end = if first == GLOBAL_BITS - 1 {
                M::INFO.globals
            } else {
                first + 1
            };
            for global in first..end {
                replace(global, global, 0);
            }
        }
        if changed >> GLOBAL_BITS != 0 {
            let ((part, first), instance) =
                (self.owners[origin.kind as usize], origin.instance as usize);
            replace(first + instance, part, instance);
        }
        out.extend_from_slice(&old[copied..]);
    }
}

/// The successors of one state.
struct Successors<'a, 'r, M: Model> {
    encoder: &'a mut Encoder<'r, M>,
    bytes: &'a [u8],
    batch: &'a mut Batch,
    any: bool,
    finding: Option<Finding>,
}

impl<M: Model> Successors<'_, '_, M> {
    /// Checks a step, and says whether its target is to be explored.
    fn check_step(&mut self, old: &M::State, state: &M::State) -> bool {
        let rules = self.encoder.rules;
        let checked = guard(|| {
            let admitted = rules.admits_step(old, state);
            let in_state = if admitted {
                None
            } else {
                self.encoder.cut_off(state)
            };
            (
                admitted,
                in_state.or_else(|| rules.broken_across(old, state)),
            )
        });
        let (admitted, broken) = match checked {
            Ok(checked) => checked,
            Err(Fault::Panic(_)) => (false, Some(Broken::Assertion)),
            Err(fault) => crate::step::fault::raise(fault),
        };
        if let Some(broken) = broken {
            self.finding = self
                .finding
                .into_iter()
                .chain([Finding::next(broken)])
                .min();
        }
        admitted
    }
}

impl<M: Model> Visitor<M> for Successors<'_, '_, M> {
    fn successor(&mut self, old: &M::State, state: &M::State, origin: Origin, changed: u64) {
        self.any = true;
        self.encoder.tally.taken[origin.kind as usize] += 1;
        if changed == 0 || (self.encoder.checks_steps && !self.check_step(old, state)) {
            return;
        }
        self.encoder
            .splice(self.bytes, state, origin, changed, &mut self.batch.bytes);
        self.batch.finish_state();
    }
}
