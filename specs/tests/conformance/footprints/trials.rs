//! Changes slots outside a footprint's reads, and asserts that the code does what it did before.

use std::cell::RefCell;
use std::ops::AddAssign;

use oorandom::Rand32;
use spec_runtime::__private::footprint::{Footprint, Probe, TracedPath, from_datum, record};
use spec_runtime::__private::{Datum, PropertyKind, SpecInfo};
use spec_runtime::{Matcher, Mismatch, Model};

use super::slots;

/// How many states the random walks through a spec visit.
const STATES: usize = 40;

/// How many trials were made on a state that had really been changed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub successful_paths: usize,
    pub blocked_or_failed_paths: usize,
    pub whole_steps: usize,
    pub properties: usize,
    /// The changes to an entry of a variable of which the code read another entry.
    pub entries: usize,
    /// The changes to a slot that the code then overwrote.
    pub overwritten: usize,
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.successful_paths += other.successful_paths;
        self.blocked_or_failed_paths += other.blocked_or_failed_paths;
        self.whole_steps += other.whole_steps;
        self.properties += other.properties;
        self.entries += other.entries;
        self.overwritten += other.overwritten;
    }
}

/// Makes this many rounds of trials on a spec. `case` names it, and seeds the trials.
pub fn examine<M: Model>(case: &str, spec: &M, rounds: usize) -> Tally {
    let mut trials = Trials::new(case, spec);
    for _ in 0..rounds {
        trials.try_a_step();
        trials.try_a_property();
    }
    trials.mutator.tally
}

/// A name, and a mapping that is given a key below 3 and describes what it finds.
pub type Look<M> = (
    &'static str,
    fn(&Matcher<M>, u8) -> Result<String, Mismatch>,
);

/// Makes this many trials of each mapping, and gives how many were on a changed state.
pub fn examine_mappings<M: Model>(spec: &M, rounds: usize, looks: &[Look<M>]) -> usize {
    let mut trials = Trials::new("mappings", spec);
    let all = looks.iter().cycle().take(rounds * looks.len());
    all.filter_map(|look| trials.try_a_mapping(look)).count()
}

/// The part of the trials that doesn't depend on the spec's types.
struct Mutator {
    spec: &'static SpecInfo,
    random: Rand32,
    /// The states from which a slot's new value is taken.
    donors: Vec<Datum>,
    tally: Tally,
}

impl Mutator {
    fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        let count = u32::try_from(items.len()).ok().filter(|count| *count > 0)?;
        items.get(self.random.rand_range(0..count) as usize)
    }

    fn flip(&mut self) -> bool {
        self.random.rand_range(0..2) == 0
    }

    /// The state with some of the slots changed that weren't read, unless none could be.
    fn mutate(&mut self, mut state: Datum, footprint: &Footprint) -> Option<Datum> {
        let mut is_changed = false;
        for variable in slots::variables(self.spec, &state) {
            let donor = self.random.rand_range(0..self.donors.len() as u32) as usize;
            let candidates = match footprint.reads_from(&variable) {
                true => slots::entries(&variable, [&state, &self.donors[donor]]),
                false => vec![variable],
            };
            for slot in candidates {
                if !footprint.reads_from(&slot)
                    && slots::copy(&slot, &self.donors[donor], &mut state)
                {
                    is_changed = true;
                    self.tally.entries += usize::from(slot.entry.is_some());
                    self.tally.overwritten += usize::from(footprint.writes_to(&slot));
                }
            }
        }
        is_changed.then_some(state)
    }
}

struct Trials<'a, M: Model> {
    case: &'a str,
    probe: Probe<M>,
    states: Vec<M::State>,
    mutator: Mutator,
}

impl<'a, M: Model> Trials<'a, M> {
    fn new(case: &'a str, spec: &M) -> Self {
        let seed = (case.bytes()).fold(0, |seed: u64, byte| seed.rotate_left(7) ^ u64::from(byte));
        let mut trials = Self {
            case,
            probe: Probe::new(spec),
            states: Vec::new(),
            mutator: Mutator {
                spec: M::INFO,
                random: Rand32::new(seed),
                donors: Vec::new(),
                tally: Tally::default(),
            },
        };
        trials.walk();
        trials
    }

    /// Collects states by random walks, which start again where they can't go on.
    fn walk(&mut self) {
        let initial = self.probe.initial_states(100);
        let mut next = None;
        while self.states.len() < STATES {
            let Some(state) = next.or_else(|| self.mutator.pick(&initial).cloned()) else {
                return;
            };
            let all = self.probe.paths(&state, None).unwrap_or_default();
            let successors = Vec::from_iter(all.into_iter().filter_map(|path| path.outcome.ok()));
            next = self.mutator.pick(&successors).cloned();
            self.mutator.donors.push(slots::tree(&state));
            self.states.push(state);
        }
    }

    fn mutate(&mut self, state: &M::State, footprint: &Footprint) -> Option<M::State> {
        let changed = self.mutator.mutate(slots::tree(state), footprint)?;
        Some(from_datum(&changed).expect("a state with changed slots is still a state"))
    }

    fn try_a_step(&mut self) -> Option<()> {
        let state = self.mutator.pick(&self.states)?.clone();
        let all = self.probe.paths(&state, None).ok()?;
        // Most paths of most specs block, so half of the trials look for one that doesn't.
        let may_block = self.mutator.flip();
        let wanted = Vec::from_iter(all.iter().filter(|it| may_block || it.outcome.is_ok()));
        let path = *self.mutator.pick(&wanted)?;
        if self.mutator.flip() {
            return self.try_path(&state, path, None);
        }
        let (given, footprint) = record(|| self.probe.paths(&state, Some(&path.step)));
        let given = given.unwrap();
        let one = self
            .mutator
            .pick(&given)
            .expect("an offered step has a path");
        self.try_path(&state, one, Some(&path.step));

        let changed = self.mutate(&state, &footprint)?;
        let again = self.probe.paths(&changed, Some(&path.step)).unwrap();
        assert_eq!(given.len(), again.len(), "{}: {:?}", self.case, path.step);
        for (before, after) in given.iter().zip(&again) {
            self.assert_same_effect(&state, before, &changed, Some(after));
        }
        self.mutator.tally.whole_steps += 1;
        Some(())
    }

    /// `given` is the step, if the path was found by asking for that step alone.
    fn try_path(
        &mut self,
        state: &M::State,
        path: &TracedPath<M>,
        given: Option<&M::Step>,
    ) -> Option<()> {
        self.assert_writes_explain(state, path, path);
        let changed = self.mutate(state, &path.footprint)?;
        // The choices of some other action may panic in a state that isn't reachable.
        let again = self.probe.paths(&changed, given).ok()?;
        let mut namesakes =
            (again.iter()).filter(|other| other.step == path.step && other.choices == path.choices);
        let found = namesakes.find(|other| other.footprint == path.footprint);
        self.assert_same_effect(state, path, &changed, found);
        match path.outcome {
            Ok(_) => self.mutator.tally.successful_paths += 1,
            Err(_) => self.mutator.tally.blocked_or_failed_paths += 1,
        }
        Some(())
    }

    fn assert_same_effect(
        &self,
        state: &M::State,
        before: &TracedPath<M>,
        changed: &M::State,
        after: Option<&TracedPath<M>>,
    ) {
        let is_alike = |after: &&TracedPath<M>| {
            after.choices == before.choices
                && after.footprint == before.footprint
                && after.outcome.as_ref().err() == before.outcome.as_ref().err()
        };
        match after.filter(is_alike) {
            Some(after) => self.assert_writes_explain(changed, after, before),
            None => panic!(
                "{}: {before:?}\nfrom {state:?}\nbecame {after:?}\nfrom {changed:?}",
                self.case
            ),
        }
    }

    /// Asserts that `path` leads from `state` to just what the writes of `model` make of `state`.
    fn assert_writes_explain(&self, state: &M::State, path: &TracedPath<M>, model: &TracedPath<M>) {
        let (Ok(successor), Ok(written)) = (&path.outcome, &model.outcome) else {
            return;
        };
        let written = slots::tree(written);
        let mut expected = slots::tree(state);
        for slot in &model.footprint.writes {
            slots::copy(slot, &written, &mut expected);
        }
        let expected: Option<M::State> = from_datum(&expected);
        assert_eq!(
            Some(successor),
            expected.as_ref(),
            "{}: {model:?}\nfrom {state:?}",
            self.case
        );
    }

    fn try_a_mapping(&mut self, (name, look): &Look<M>) -> Option<()> {
        let state = self.mutator.pick(&self.states)?.clone();
        let key = *self.mutator.pick(&[0, 1, 2])?;
        let runs = |probe: &Probe<M>, state| {
            let found = RefCell::new(Vec::new());
            let runs = probe.mapping(state, &|m| {
                found.borrow_mut().push(look(m, key).ok());
                Ok(())
            });
            let footprints = runs.into_iter().map(|(_, footprint)| footprint);
            Vec::from_iter(found.into_inner().into_iter().zip(footprints))
        };
        let before = runs(&self.probe, &state);
        let run = self.mutator.pick(&before)?;
        let changed = self.mutate(&state, &run.1)?;
        let after = runs(&self.probe, &changed);
        assert!(
            after.contains(run),
            "{name} with {key}: {run:?}\nin {state:?}\nbecame {after:?}\nin {changed:?}"
        );
        Some(())
    }

    fn try_a_property(&mut self) -> Option<()> {
        let all = M::INFO.properties.iter().enumerate();
        let testable = Vec::from_iter(all.filter(|(_, it)| it.kind != PropertyKind::Temporal));
        let (index, info) = *self.mutator.pick(&testable)?;
        let old = self.mutator.pick(&self.states)?.clone();
        let state = self.mutator.pick(&self.states)?.clone();
        let before = self.probe.property(index, &old, &state);
        let footprint = &before.1;
        assert!(footprint.writes.is_empty(), "{}: {before:?}", self.case);
        let changed = self.mutate(&state, footprint)?;
        let changed_old = self.mutate(&old, footprint).unwrap_or(old);
        let after = self.probe.property(index, &changed_old, &changed);
        assert_eq!(
            before, after,
            "{}: {} in {state:?}\nand in {changed:?}",
            self.case, info.name
        );
        self.mutator.tally.properties += 1;
        Some(())
    }
}
