//! Runs a spec's code on a packed state, for what isn't remembered yet.

use std::ops::Range;

use super::codec::{Codec, Difference};
use super::kernel::{MarkedKernel, Observer, Which};
use super::slots::{Role, SlotSet, Variables};
use crate::explore::Exploration;
use crate::guard::branches::branch;
use crate::guard::fault::{Fault, guard};
use crate::machine::{AnyValue, Selection, Step};
use crate::model::footprint::marks::marking;
use crate::model::info::SpecInfo;
use crate::model::step::path::Arms;
use crate::model::step::stepper::Origin;
use crate::search::packed::Words;
use crate::value::stored::Stored;

/// An action or a `forall!` is split only if it has at most this many choices.
const MAX_CHOICES: usize = 32;

/// Steps that are run and remembered together. A state's successors are those of each group in turn.
#[derive(Clone)]
pub(super) struct Group {
    kinds: Range<usize>,
    instance: usize,
    /// The encoding of the action's first argument, if the group has only one value of it.
    choice: Option<Vec<u8>>,
    /// The slots that its steps can write, each with its bit in the mask of changed variables.
    writable: Vec<(u64, usize)>,
}

/// A step that changes the state.
pub(super) struct Move {
    pub(super) bits: Words,
    pub(super) origin: Origin,
    pub(super) step: Option<Step>,
    /// Whether the constraints that are evaluated with the step allow it.
    pub(super) is_admitted: bool,
}

/// What running a group gave.
#[derive(Default)]
pub(super) struct Run {
    pub(super) moves: Vec<Move>,
    /// How often each kind of step and each arm was taken, by their numbers in a `Tally`.
    pub(super) taken: Vec<(u32, u32)>,
    pub(super) touched: SlotSet,
    /// Whether a step breaks a transition property.
    pub(super) is_broken: bool,
}

impl Run {
    #[inline]
    fn count(&mut self, counter: u32) {
        let is_it = |it: &&mut (u32, u32)| it.0 == counter && it.1 < u32::MAX;
        match self.taken.iter_mut().rfind(is_it) {
            Some((_, times)) => *times += 1,
            None => self.taken.push((counter, 1)),
        }
    }
}

pub(super) struct Runner<'a> {
    info: &'static SpecInfo,
    selection: &'a Selection,
    kernel: Box<dyn MarkedKernel>,
    pub(super) codec: Codec<'a>,
    pub(super) run: Run,
}

impl<'a> Runner<'a> {
    pub(super) fn new(exploration: &'a Exploration<'a>) -> Option<Self> {
        let (info, kernel) = (
            exploration.machine.info,
            exploration.marked_kernel?(exploration),
        );
        Some(Self {
            info,
            selection: &exploration.machine.selection,
            codec: Codec::new(info, &*kernel, &exploration.journal)?,
            kernel,
            run: Run::default(),
        })
    }

    /// The constraints that are evaluated with each step, and those that are evaluated on each
    /// successor. One of the lists is empty, so that they are always evaluated in their own order.
    pub(super) fn constraints(&self) -> [&'a [usize]; 2] {
        let all = self.selection.constraints.as_slice();
        match self.selection.state_constraints < all.len() {
            true => [all, &[]],
            false => [&[], all],
        }
    }

    #[inline]
    pub(super) fn load(&mut self, state: &Words) -> &dyn AnyValue {
        self.codec.load(&mut *self.kernel, Which::Current, state);
        self.kernel.current()
    }

    pub(super) fn pack(&mut self, state: &dyn AnyValue) -> Words {
        self.codec.pack(&*self.kernel, state)
    }

    /// The conjuncts that a property is remembered by. `None` stands for all of it.
    pub(super) fn conjuncts(&mut self, property: usize) -> Vec<Option<usize>> {
        let has_conjuncts = self.info.properties[property].has_conjuncts;
        match has_conjuncts.then(|| self.evaluate(property, Some(usize::MAX), &Words::default())) {
            Some((Ok(_), count @ 2..=MAX_CHOICES)) => (0..count).map(Some).collect(),
            _ => vec![None],
        }
    }

    /// Whether a property or one of its conjuncts holds in a state, and the slots that it touched.
    pub(super) fn test(
        &mut self,
        property: usize,
        conjunct: Option<usize>,
        state: &Words,
    ) -> Result<(bool, SlotSet), Fault> {
        let (holds, _) = self.evaluate(property, conjunct, state);
        Ok((holds?, self.codec.slots.marked(0)))
    }

    /// Also gives how many conjuncts were met.
    fn evaluate(
        &mut self,
        property: usize,
        conjunct: Option<usize>,
        state: &Words,
    ) -> (Result<bool, Fault>, usize) {
        self.load(state);
        let holds = || guard(|| self.kernel.holds(property));
        marking(self.info.variables.len(), conjunct, holds)
    }

    /// Fills `self.run`.
    pub(super) fn take(&mut self, group: &Group, state: &Words) -> Result<(), Fault> {
        self.observe(group, state, None)?;
        self.run.touched = self.run.touched | self.codec.slots.marked(group.instance);
        Ok(())
    }

    fn observe(
        &mut self,
        group: &Group,
        state: &Words,
        choices: Option<&mut Vec<Vec<u8>>>,
    ) -> Result<(), Fault> {
        self.load(state);
        self.codec.load(&mut *self.kernel, Which::Scratch, state);
        let [constraints, _] = self.constraints();
        let run = &mut self.run;
        run.moves.clear();
        run.taken.clear();
        (run.touched, run.is_broken) = (SlotSet::default(), false);
        let mut observer = Collector {
            group,
            kinds: self.info.steps.len(),
            constraints,
            transitions: &self.selection.transitions,
            codec: &mut self.codec,
            run,
            step: None,
            choice: Vec::new(),
            choices,
        };
        let steps =
            || guard(|| (self.kernel).steps(group.kinds.clone(), group.instance, &mut observer));
        let (taken, _) = marking(self.info.variables.len(), None, steps);
        taken.inspect_err(|_| self.kernel.recover())
    }

    /// A group for each instance of a process, and for each top-level action. An action that takes
    /// something like an id has one for each.
    pub(super) fn groups(&mut self) -> Vec<Group> {
        let mut groups = Vec::new();
        let mut first = 0;
        for steps in (self.info.steps).chunk_by(|a, b| a.part.is_some() && a.part == b.part) {
            let part = steps[0].part;
            for instance in 0..part.map_or(1, |part| self.codec.slots.instances[part]) {
                let group = Group {
                    kinds: first..first + steps.len(),
                    instance,
                    choice: None,
                    writable: self.writable(part, instance),
                };
                let is_split = part.is_none() && steps[0].has_constant_choices;
                match is_split.then(|| self.choices(&group)).flatten() {
                    Some(choices) => groups.extend(choices.into_iter().map(|it| Group {
                        choice: Some(it),
                        ..group.clone()
                    })),
                    None => groups.push(group),
                }
            }
            first += steps.len();
        }
        groups
    }

    /// The choices of an action's first argument, if they are few and distinct.
    fn choices(&mut self, group: &Group) -> Option<Vec<Vec<u8>>> {
        let mut choices = Vec::new();
        self.observe(group, &Words::default(), Some(&mut choices))
            .ok()?;
        let is_distinct =
            (1..choices.len()).all(|index| !choices[..index].contains(&choices[index]));
        (is_distinct && (1..=MAX_CHOICES).contains(&choices.len())).then_some(choices)
    }

    fn writable(&self, owner: Option<usize>, instance: usize) -> Vec<(u64, usize)> {
        let slots = &self.codec.slots;
        let mut writable = Vec::new();
        for (variable, within) in self.info.variables.iter().zip(&slots.within) {
            let is_writable = |index: &usize| match slots.all[*index] {
                slot if matches!(slot.role, Role::Entry { .. }) => false,
                slot if variable.is_member => {
                    owner == Some(variable.part) && slot.instance == instance
                }
                _ => variable.part < self.info.globals || owner.is_none(),
            };
            writable.extend(
                within
                    .clone()
                    .filter(is_writable)
                    .map(|slot| (variable.mask, slot)),
            );
        }
        writable
    }
}

struct Collector<'r, 'a> {
    group: &'r Group,
    /// How many kinds of step the spec has.
    kinds: usize,
    constraints: &'r [usize],
    transitions: &'r [usize],
    codec: &'r mut Codec<'a>,
    run: &'r mut Run,
    step: Option<Step>,
    choice: Vec<u8>,
    /// If the choices of the first argument are only to be listed, they go here.
    choices: Option<&'r mut Vec<Vec<u8>>>,
}

impl Observer for Collector<'_, '_> {
    fn wants_choice(&mut self, value: &dyn Stored) -> bool {
        if self.group.choice.is_none() && self.choices.is_none() {
            return true;
        }
        self.choice.clear();
        value.write_to(&mut self.choice);
        if let Some(choices) = self.choices.as_mut().filter(|it| it.len() <= MAX_CHOICES) {
            choices.push(self.choice.clone());
        }
        self.group.choice.as_ref() == Some(&self.choice)
    }

    fn taken(&mut self, Origin { kind, .. }: Origin, arms: Arms<'_>) {
        branch(kind as usize);
        self.run.count(kind);
        if !arms.is_empty() {
            (arms.to_set().iter()).for_each(|arm| self.run.count((self.kinds + arm) as u32));
        }
    }

    fn name(&mut self, step: Step) {
        self.step = Some(step);
    }

    fn successor(
        &mut self,
        state: &Variables<'_>,
        origin: Origin,
        changed: u64,
        holds: &dyn Fn(usize) -> bool,
    ) {
        let mut difference = Difference::default();
        for (mask, slot) in &self.group.writable {
            if changed & mask != 0 {
                self.codec.compare(*slot, state, &mut difference);
            }
        }
        self.run.touched = self.run.touched | difference.slots;
        self.run.moves.push(Move {
            bits: difference.bits,
            origin,
            step: self.step.take(),
            is_admitted: self.constraints.iter().all(|it| holds(*it)),
        });
        self.run.is_broken |= !self.transitions.iter().all(|it| holds(*it));
    }
}
