//! Tests that a spec is as symmetric as reduction assumes. Ids can be ordered and indexed, so the
//! compiler can't prove it.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::ops::ControlFlow;

use oorandom::Rand64;

use super::Canonicaliser;
use crate::Model;
use crate::check::report::{CheckError, Verdict};
use crate::check::rules::{Rules, verdict_of};
use crate::guard::fault::{Fault, guard, raise};
use crate::model::slots::store;
use crate::model::step::attempt::{Outcome, Select, attempt};
use crate::model::step::start::initial_states;
use crate::story::step_name;
use crate::value::Repr;
use crate::value::comparison::same;
use crate::value::symmetry::Renaming;

/// Up to this many ids, a state is audited with each of them in each place.
const FEW_IDS: usize = 5;

#[derive(Default)]
pub(in crate::check) struct Auditor {
    /// The ids with which the constants and initial states were last audited.
    domains: Option<Vec<(TypeId, usize)>>,
}

impl Auditor {
    pub(super) fn images<M: Model>(
        &mut self,
        rules: &Rules<'_, M>,
        canonicaliser: &mut Canonicaliser<M>,
        state: &M::State,
        seed: u64,
    ) -> Result<Vec<Vec<u8>>, Verdict> {
        let encode = |renaming: &Renaming| {
            let mut bytes = Vec::new();
            store::<M>(&renamed(state, renaming), &mut bytes);
            bytes
        };
        let own = encode(&Renaming::default());
        let renamings = self.renamings(rules, canonicaliser, state, seed)?;
        let mut images = Vec::from_iter(renamings.iter().map(encode));
        images.sort_unstable();
        images.dedup();
        images.retain(|image| *image != own);
        Ok(images)
    }

    pub(super) fn compare<M: Model>(
        &mut self,
        rules: &Rules<'_, M>,
        canonicaliser: &mut Canonicaliser<M>,
        state: &M::State,
        seed: u64,
    ) -> Result<(), Verdict> {
        let moves = moves::<M>(&rules.env, state).map_err(verdict_of)?;
        for target in moves.iter().filter_map(|(_, target)| target.as_ref()) {
            canonicaliser.meet(target);
        }
        for renaming in self.renamings(rules, canonicaliser, state, seed)? {
            let difference = difference(rules, state, &moves, &renaming).map_err(verdict_of)?;
            if let Some(difference) = difference {
                let (state, image) = (state.datum(), renamed(state, &renaming).datum());
                return Err(asymmetry(match state == image {
                    true => format!(
                        "{difference} with the names of the ids in {state}, \
                         although that state doesn't tell them apart"
                    ),
                    false => format!("{difference} between {state} and its renaming {image}"),
                }));
            }
        }
        Ok(())
    }

    fn renamings<M: Model>(
        &mut self,
        rules: &Rules<'_, M>,
        canonicaliser: &mut Canonicaliser<M>,
        state: &M::State,
        seed: u64,
    ) -> Result<Vec<Renaming>, Verdict> {
        if self.domains.is_none() {
            canonicaliser.meet(&rules.env);
        }
        canonicaliser.meet(state);
        let domains = Vec::from_iter(canonicaliser.domains());
        if self.domains.as_ref() != Some(&domains) {
            audit_start(rules, &domains)?;
        }
        let domains = self.domains.insert(domains);
        Ok(renamings(domains, &mut Rand64::new(seed.into())))
    }
}

fn asymmetry(cause: String) -> Verdict {
    Verdict::Error(CheckError::NotSymmetric(cause))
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

/// Some rotations of each type and its reversal, which between them change every tie-break and the
/// direction of a ring; and one shuffle of all the types.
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
        let mut to: Vec<_> = (0..size as u32).rev().collect();
        renamings.push(Renaming {
            types: vec![(id_type, to.clone())],
        });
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
fn audit_start<M: Model>(rules: &Rules<'_, M>, domains: &[(TypeId, usize)]) -> Result<(), Verdict> {
    let mut initial = BTreeSet::new();
    let mut collect = |state| {
        initial.insert(state);
        ControlFlow::Continue(())
    };
    initial_states::<M>(&rules.env, &mut collect).map_err(verdict_of)?;
    let sizes = domains
        .iter()
        .flat_map(|&(id_type, size)| [(id_type, size.min(2)), (id_type, size)]);
    for renaming in sizes.map(|(id_type, size)| rotation(id_type, size, 1)) {
        let (env, image) = (rules.env.datum(), renamed(&rules.env, &renaming).datum());
        let mut constants = env.fields().iter().zip(image.fields());
        if let Some(((name, value), _)) = constants.find(|(constant, image)| constant != image) {
            return Err(asymmetry(format!(
                "the constant {name} = {value} singles out an id"
            )));
        }
        if let Some(state) = initial
            .iter()
            .find(|state| !initial.contains(&renamed(*state, &renaming)))
        {
            let (state, image) = (state.datum(), renamed(state, &renaming).datum());
            return Err(asymmetry(format!(
                "{state} is an initial state, but its renaming {image} isn't"
            )));
        }
    }
    Ok(())
}

/// Each step with its target, or without one if it fails.
type Moves<M> = BTreeSet<(<M as Model>::Step, Option<<M as Model>::State>)>;

fn moves<M: Model>(env: &M::Env, state: &M::State) -> Result<Moves<M>, Fault> {
    let mut moves = BTreeSet::new();
    let tried = attempt::<M>(env, state, Select::All, false, &mut |tried| {
        let target = match tried.outcome {
            Outcome::Reached(target) => Some(target),
            Outcome::Failed(Fault::Panic(_)) | Outcome::Refused(..) => None,
            Outcome::Failed(fault) => raise(fault),
        };
        moves.insert((tried.step, target));
        ControlFlow::Continue(())
    });
    // A panic in an action's choices cuts the moves short, which shows if it isn't symmetric.
    unless_panic(tried).map(|_| moves)
}

/// A panic is an outcome like any other, while the other faults leave nothing to compare.
fn unless_panic<T>(result: Result<T, Fault>) -> Result<Option<T>, Fault> {
    match result {
        Err(Fault::Panic(_)) => Ok(None),
        other => other.map(Some),
    }
}

/// What the spec does differently in a state and in its renaming.
fn difference<M: Model>(
    rules: &Rules<'_, M>,
    state: &M::State,
    own: &Moves<M>,
    renaming: &Renaming,
) -> Result<Option<String>, Fault> {
    let image = renamed(state, renaming);
    let selection = &rules.selection;
    let conditions = [
        &selection.invariants,
        &selection.reachables,
        &selection.constraints,
    ];
    let differing = |state: &M::State, image: &M::State| {
        for property in conditions.into_iter().flatten() {
            let test = |state| unless_panic(guard(|| M::test(&rules.env, *property, state, state)));
            if test(state)? != test(image)? {
                return Ok(Some(M::INFO.properties[*property].name));
            }
        }
        Ok(None)
    };
    if let Some(name) = differing(state, &image)? {
        return Ok(Some(format!("{name} differs")));
    }
    let expected: Moves<M> = own.iter().map(|found| renamed(found, renaming)).collect();
    let actual = moves::<M>(&rules.env, &image)?;
    if let Some((step, _)) = expected.symmetric_difference(&actual).next() {
        return Ok(Some(format!("the step {} differs", step_name::<M>(step))));
    }
    let judge = |old, new: &M::State| {
        unless_panic(guard(|| {
            (rules.admits_step(old, new), rules.broken_across(old, new))
        }))
    };
    for (step, target) in own {
        let Some(target) = target.as_ref().filter(|target| !same(*target, state)) else {
            continue;
        };
        let other = renamed(target, renaming);
        let across = (judge(state, target)? != judge(&image, &other)?).then_some("what holds");
        if let Some(name) = differing(target, &other)?.or(across) {
            let step = step_name::<M>(step);
            return Ok(Some(format!("{name} after the step {step} differs")));
        }
    }
    Ok(None)
}
