//! Tests that a spec is as symmetric as reduction assumes. Ids can be ordered and indexed, so the
//! compiler can't prove it.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::ops::ControlFlow;

use oorandom::Rand64;

use super::{Renamer, Symmetry};
use crate::control::{CheckError, Stop};
use crate::explore::Exploration;
use crate::guard::fault::{Fault, guard, raise};
use crate::machine::{Machine, Outcome, Select, State, Step};
use crate::value::symmetry::Renaming;

/// Up to this many ids, a state is audited with each of them in each place.
const FEW_IDS: usize = 5;

impl Symmetry {
    /// The encodings of some renamings of a state, which `seed` picks. It first tests that the
    /// constants and initial states are symmetric in the ids met so far.
    pub(in crate::explore) fn images(
        &mut self,
        exploration: &Exploration<'_>,
        state: &State,
        seed: u64,
    ) -> Result<Vec<Vec<u8>>, Stop> {
        let renamings = self.renamings(&exploration.machine, state, seed)?;
        let renamer = &mut self.canonicaliser.renamer;
        let mut encode = |renaming: &Renaming| {
            let mut bytes = Vec::new();
            renamer.rename(state.value(), renaming);
            renamer.store(&mut bytes);
            bytes
        };
        let own = encode(&Renaming::default());
        let mut images = Vec::from_iter(renamings.iter().map(encode));
        images.sort_unstable();
        images.dedup();
        images.retain(|image| *image != own);
        Ok(images)
    }

    /// Tests that steps and properties do the same in a state and in its [images](Self::images).
    pub(in crate::explore) fn compare(
        &mut self,
        exploration: &Exploration<'_>,
        state: &State,
        seed: u64,
    ) -> Result<(), Stop> {
        let moves = moves(&exploration.machine, state)?;
        for target in moves.iter().filter_map(|(_, target)| target.as_ref()) {
            self.canonicaliser.meet(Some(target.value()));
        }
        for renaming in self.renamings(&exploration.machine, state, seed)? {
            let renamer = &*self.canonicaliser.renamer;
            let Some(difference) = difference(exploration, renamer, state, &moves, &renaming)?
            else {
                continue;
            };
            let image = renamer.renamed_state(state, &renaming);
            return Err(asymmetry(match *state == image {
                true => format!(
                    "{difference} with the names of the ids in {state:?}, \
                     although that state doesn't tell them apart"
                ),
                false => format!("{difference} between {state:?} and its renaming {image:?}"),
            }));
        }
        Ok(())
    }

    fn renamings(
        &mut self,
        machine: &Machine,
        state: &State,
        seed: u64,
    ) -> Result<Vec<Renaming>, Stop> {
        let canonicaliser = &mut self.canonicaliser;
        if self.audited_domains.is_none() {
            canonicaliser.meet(None);
        }
        canonicaliser.meet(Some(state.value()));
        let domains = Vec::from_iter(canonicaliser.domains());
        if self.audited_domains.as_ref() != Some(&domains) {
            audit_start(machine, &*canonicaliser.renamer, &domains)?;
        }
        let domains = self.audited_domains.insert(domains);
        Ok(renamings(domains, &mut Rand64::new(seed.into())))
    }
}

fn asymmetry(cause: String) -> Stop {
    CheckError::NotSymmetric(cause).into()
}

/// Rotates the first `size` ids of one type.
fn rotation(id_type: TypeId, size: usize, by: usize) -> Renaming {
    let to = (0..size).map(|index| ((index + by) % size) as u32);
    let types = vec![(id_type, to.collect())];
    Renaming { types }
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
            let by = random.rand_range(1..size as u64) as usize;
            renamings.push(rotation(id_type, size, by));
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
fn audit_start(
    machine: &Machine,
    renamer: &dyn Renamer,
    domains: &[(TypeId, usize)],
) -> Result<(), Stop> {
    let mut initial = BTreeSet::new();
    machine.each_initial(&mut |state| {
        initial.insert(state);
        ControlFlow::Continue(())
    })?;
    let env = machine.program.env().to_datum();
    let sizes =
        (domains.iter()).flat_map(|&(id_type, size)| [(id_type, size.min(2)), (id_type, size)]);
    for renaming in sizes.map(|(id_type, size)| rotation(id_type, size, 1)) {
        let image = renamer.renamed_constants(&renaming);
        let mut constants = env.fields().iter().zip(image.fields());
        if let Some(((name, value), _)) = constants.find(|(constant, image)| constant != image) {
            return Err(asymmetry(format!(
                "the constant {name} = {value} singles out an id"
            )));
        }
        for state in &initial {
            let image = renamer.renamed_state(state, &renaming);
            if !initial.contains(&image) {
                return Err(asymmetry(format!(
                    "{state:?} is an initial state, but its renaming {image:?} isn't"
                )));
            }
        }
    }
    Ok(())
}

/// Each step with its target, or without one if it panics.
type Moves = BTreeSet<(Step, Option<State>)>;

/// Lists a state's moves. Unlike the machine, this goes on after a panic, which is an outcome here.
fn moves(machine: &Machine, state: &State) -> Result<Moves, Fault> {
    let mut moves = BTreeSet::new();
    let tried = machine
        .program
        .attempt(state, Select::All, false, &mut |tried| {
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

/// Turns a panic into `None`. Any other fault leaves nothing to compare, and is passed on.
fn unless_panic<T>(result: Result<T, Fault>) -> Result<Option<T>, Fault> {
    match result {
        Err(Fault::Panic(_)) => Ok(None),
        other => other.map(Some),
    }
}

/// What the spec does differently in a state and in its renaming.
fn difference(
    exploration: &Exploration<'_>,
    renamer: &dyn Renamer,
    state: &State,
    own: &Moves,
    renaming: &Renaming,
) -> Result<Option<String>, Fault> {
    let machine = &exploration.machine;
    let renamed = |state: &State| renamer.renamed_state(state, renaming);
    let image = renamed(state);
    if let Some(name) = differing_condition(machine, state, &image)? {
        return Ok(Some(format!("{name} differs")));
    }
    let expected = own.iter().map(|(step, target)| {
        (
            renamer.renamed_step(step, renaming),
            target.as_ref().map(renamed),
        )
    });
    let (expected, actual) = (Moves::from_iter(expected), moves(machine, &image)?);
    if let Some((step, _)) = expected.symmetric_difference(&actual).next() {
        return Ok(Some(format!("the step {step} differs")));
    }
    let judge = |old: &State, new: &State| {
        let (old, new) = (Some(old.value()), new.value());
        unless_panic(guard(|| {
            (
                machine.admits(old, new),
                exploration.broken_on_entering(old, new),
            )
        }))
    };
    for (step, target) in own {
        let Some(target) = target.as_ref().filter(|target| *target != state) else {
            continue;
        };
        let other = renamed(target);
        let across = (judge(state, target)? != judge(&image, &other)?).then_some("what holds");
        if let Some(name) = differing_condition(machine, target, &other)?.or(across) {
            return Ok(Some(format!("{name} after the step {step} differs")));
        }
    }
    Ok(None)
}

/// The name of a state condition that tells `state` from `image`.
fn differing_condition(
    machine: &Machine,
    state: &State,
    image: &State,
) -> Result<Option<&'static str>, Fault> {
    let selection = &machine.selection;
    let conditions = [
        &selection.invariants,
        &selection.reachables,
        &selection.constraints,
    ];
    let conditions = conditions.into_iter().flatten();
    for &property in conditions.filter(|it| machine.applies(**it, None, state)) {
        let test = |state: &State| {
            unless_panic(guard(|| {
                machine.first_false(&[property], None, state.value())
            }))
        };
        if test(state)? != test(image)? {
            return Ok(Some(machine.info.properties[property].name));
        }
    }
    Ok(None)
}
