//! Tests that a spec is as symmetric as reduction assumes. Ids can be ordered and indexed, so the
//! compiler can't prove it.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::ops::ControlFlow;

use oorandom::Rand64;

use super::Canonicaliser;
use crate::Model;
use crate::check::report::CheckError;
use crate::check::rules::{Broken, Rules};
use crate::step::attempt::{Outcome, Select, attempt};
use crate::step::fault::{Fault, guard};
use crate::step::start::initial_states;
use crate::story::step_name;
use crate::value::Repr;
use crate::value::comparison::same;
use crate::value::symmetry::Renaming;

/// Each thread audits this many states, and after them one in [`LATER_ONE_IN`].
const FIRST_STATES: usize = 5_000;
const LATER_ONE_IN: u64 = 64;
/// Up to this many ids, a state is audited with each of them in each place.
const FEW_IDS: usize = 5;

#[derive(Default)]
pub(in crate::check) struct Auditor {
    audited: usize,
    /// The ids with which the constants and initial states were last audited.
    domains: Option<Vec<(TypeId, usize)>>,
}

impl Auditor {
    /// Audits the state that is about to be expanded, if it is in the sample.
    pub(in crate::check) fn audit<M: Model>(
        &mut self,
        rules: &Rules<'_, M>,
        canonicaliser: &mut Canonicaliser<M>,
        state: &M::State,
        fingerprint: u64,
    ) -> Result<(), CheckError> {
        if self.domains.is_none() {
            canonicaliser.meet(&rules.env);
            canonicaliser.meet(state);
        }
        let is_sampled = self.audited < FIRST_STATES || fingerprint.is_multiple_of(LATER_ONE_IN);
        let moves = is_sampled.then(|| moves::<M>(&rules.env, state));
        for (_, target) in moves.iter().flatten() {
            target.iter().for_each(|target| canonicaliser.meet(target));
        }
        if self
            .domains
            .as_ref()
            .is_none_or(|known| !known.iter().copied().eq(canonicaliser.domains()))
        {
            audit_start(
                rules,
                self.domains.insert(canonicaliser.domains().collect()),
            )?;
        }
        let (Some(moves), Some(domains)) = (moves, &self.domains) else {
            return Ok(());
        };
        self.audited += 1;
        for renaming in renamings(domains, &mut Rand64::new(fingerprint.into())) {
            if let Some(difference) = difference(rules, state, &moves, &renaming) {
                let (state, image) = (state.datum(), renamed(state, &renaming).datum());
                return Err(CheckError::NotSymmetric(format!(
                    "{difference} between {state} and its renaming {image}"
                )));
            }
        }
        Ok(())
    }
}

fn renamed<T: Repr>(value: &T, renaming: &Renaming) -> T {
    let mut value = value.clone();
    value.rename(renaming);
    value
}

/// Rotates the first `size` ids of one type.
fn rotation(id_type: TypeId, size: usize, by: usize) -> Renaming {
    Renaming {
        types: vec![(
            id_type,
            (0..size)
                .map(|index| ((index + by) % size) as u32)
                .collect(),
        )],
    }
}

/// Some rotations of each type, and one shuffle of them all.
fn renamings(domains: &[(TypeId, usize)], random: &mut Rand64) -> Vec<Renaming> {
    let mut renamings = Vec::new();
    let mut shuffle = Renaming::default();
    for &(id_type, size) in domains {
        if size <= FEW_IDS {
            renamings.extend((1..size).map(|by| rotation(id_type, size, by)));
        } else {
            renamings.push(rotation(
                id_type,
                size,
                random.rand_range(1..size as u64) as usize,
            ));
        }
        let mut to: Vec<_> = (0..size as u32).collect();
        for index in 1..size {
            to.swap(index, random.rand_range(0..index as u64 + 1) as usize);
        }
        shuffle.types.push((id_type, to));
    }
    renamings.push(shuffle);
    renamings
}

/// The constants and the set of initial states must survive a swap and a rotation of each type,
/// which generate every renaming.
fn audit_start<M: Model>(
    rules: &Rules<'_, M>,
    domains: &[(TypeId, usize)],
) -> Result<(), CheckError> {
    let mut initial = BTreeSet::new();
    let mut collect = |state| {
        initial.insert(state);
        ControlFlow::Continue(())
    };
    initial_states::<M>(&rules.env, &mut collect).map_err(|_| CheckError::Nondeterministic)?;
    let sizes = domains
        .iter()
        .flat_map(|&(id_type, size)| [(id_type, size.min(2)), (id_type, size)]);
    for renaming in sizes.map(|(id_type, size)| rotation(id_type, size, 1)) {
        let (env, image) = (rules.env.datum(), renamed(&rules.env, &renaming).datum());
        let mut constants = env.fields().iter().zip(image.fields());
        if let Some(((name, value), _)) = constants.find(|(constant, image)| constant != image) {
            return Err(CheckError::NotSymmetric(format!(
                "the constant {name} = {value} singles out an id"
            )));
        }
        if let Some(state) = initial
            .iter()
            .find(|state| !initial.contains(&renamed(*state, &renaming)))
        {
            let (state, image) = (state.datum(), renamed(state, &renaming).datum());
            return Err(CheckError::NotSymmetric(format!(
                "{state} is an initial state, but its renaming {image} isn't"
            )));
        }
    }
    Ok(())
}

/// Each step with its target, or without one if it fails.
type Moves<M> = BTreeSet<(<M as Model>::Step, Option<<M as Model>::State>)>;

fn moves<M: Model>(env: &M::Env, state: &M::State) -> Moves<M> {
    let mut moves = BTreeSet::new();
    // A fault in an action's choices cuts the moves short, which shows if it isn't symmetric.
    let _ = attempt::<M>(env, state, Select::All, false, &mut |tried| {
        let target = match tried.outcome {
            Outcome::Reached(target) => Some(target),
            _ => None,
        };
        moves.insert((tried.step, target));
        ControlFlow::Continue(())
    });
    moves
}

/// What the spec does differently in a state and in its renaming.
fn difference<M: Model>(
    rules: &Rules<'_, M>,
    state: &M::State,
    own: &Moves<M>,
    renaming: &Renaming,
) -> Option<String> {
    let image = renamed(state, renaming);
    let selection = &rules.selection;
    for property in selection
        .invariants
        .iter()
        .chain(&selection.reachables)
        .chain(&selection.constraints)
    {
        let test = |state| guard(|| M::test(&rules.env, *property, state, state)).ok();
        if test(state) != test(&image) {
            return Some(format!("{} differs", M::INFO.properties[*property].name));
        }
    }
    let expected: Moves<M> = own.iter().map(|found| renamed(found, renaming)).collect();
    let actual = moves::<M>(&rules.env, &image);
    if let Some((step, _)) = expected.symmetric_difference(&actual).next() {
        return Some(format!("the step {} differs", step_name::<M>(step)));
    }
    let judge = |old, new: &M::State| -> Result<(bool, Option<Broken>), Fault> {
        guard(|| {
            (
                rules.admits_step(old, new),
                rules
                    .broken_across(old, new)
                    .or_else(|| rules.broken_in(new)),
            )
        })
    };
    let mut targets = own
        .iter()
        .filter_map(|(step, target)| Some((step, target.as_ref()?)));
    let (step, target) = targets.find(|(_, target)| {
        !same(*target, state)
            && judge(state, target).ok() != judge(&image, &renamed(*target, renaming)).ok()
    })?;
    Some(format!(
        "what holds after the step {}, in {target:?} and in its renaming {:?}, differs",
        step_name::<M>(step),
        renamed(target, renaming),
    ))
}
