//! The part of symmetry that needs a spec's types. It is compiled only for the specs that ask.

use crate::Model;
use crate::explore::Exploration;
use crate::machine::{AnyValue, State, Step};
use crate::model::slots::{Loaded, store};
use crate::value::Repr;
use crate::value::datum::Datum;
use crate::value::symmetry::{Outline, Renaming};

pub(crate) trait Renamer: Send {
    /// Walks a state, or else the constants.
    fn outline(&self, state: Option<&dyn AnyValue>, outline: &mut Outline);

    /// Sets the scratch state to a renaming of `state`.
    fn rename(&mut self, state: &dyn AnyValue, renaming: &Renaming);

    /// Sets the scratch state to the one that these bytes encode.
    fn load(&mut self, bytes: &[u8]);

    fn scratch(&self) -> &dyn AnyValue;

    /// Appends the scratch state's encoding.
    fn store(&self, out: &mut Vec<u8>);

    fn renamed_state(&self, state: &State, renaming: &Renaming) -> State;

    fn renamed_step(&self, step: &Step, renaming: &Renaming) -> Step;

    fn renamed_constants(&self, renaming: &Renaming) -> Datum;
}

pub(crate) type NewRenamer = fn(&Exploration<'_>) -> Box<dyn Renamer>;

pub(crate) fn new_renamer<M: Model>(exploration: &Exploration<'_>) -> Box<dyn Renamer> {
    let example = exploration.example.value().typed();
    Box::new(Typed::<M> {
        env: exploration.machine.program.env().typed::<M::Env>().clone(),
        decoded: Loaded::new(example),
        scratch: M::State::clone(example),
    })
}

struct Typed<M: Model> {
    env: M::Env,
    decoded: Loaded<M>,
    scratch: M::State,
}

fn renamed<T: Repr>(mut value: T, renaming: &Renaming) -> T {
    value.rename(renaming);
    value
}

impl<M: Model> Renamer for Typed<M> {
    fn outline(&self, state: Option<&dyn AnyValue>, outline: &mut Outline) {
        match state {
            Some(state) => state.typed::<M::State>().outline(0, outline),
            None => self.env.outline(0, outline),
        };
    }

    fn rename(&mut self, state: &dyn AnyValue, renaming: &Renaming) {
        self.scratch.assign(state.typed());
        self.scratch.rename(renaming);
    }

    fn load(&mut self, bytes: &[u8]) {
        self.scratch.assign(self.decoded.load(bytes));
    }

    fn scratch(&self) -> &dyn AnyValue {
        &self.scratch
    }

    fn store(&self, out: &mut Vec<u8>) {
        store::<M>(&self.scratch, out);
    }

    fn renamed_state(&self, state: &State, renaming: &Renaming) -> State {
        State::new::<M>(renamed(state.typed(), renaming))
    }

    fn renamed_step(&self, step: &Step, renaming: &Renaming) -> Step {
        Step::new::<M>(renamed(step.typed(), renaming))
    }

    fn renamed_constants(&self, renaming: &Renaming) -> Datum {
        renamed(self.env.clone(), renaming).datum()
    }
}
