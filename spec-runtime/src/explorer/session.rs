//! From an address to the spec and the path that it means.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::Plan;
use super::address::{Address, Origin, move_name};
use crate::control::{Limits, Stop};
use crate::machine::outlook::Move;
use crate::machine::{Bounds, Checks, Machine, State, Trace};
use crate::model::info::PropertyKind::{Invariant, Reachable, Transition};
use crate::saved::settings::SettingError;

/// How long a spec may take to start, or to follow a path.
const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Debug, thiserror::Error)]
pub(super) enum PathError {
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error(transparent)]
    Stop(#[from] Stop),
    #[error("the spec has no initial state of that number")]
    NoStart,
    #[error("nothing was opened that has so many steps")]
    NotOpened,
}

/// The spec with some constants.
pub(super) struct Stage {
    pub(super) machine: Arc<Machine>,
    /// The initial states in ascending order, unless a path begins in what was opened.
    pub(super) starts: Vec<State>,
}

/// A path that has been followed.
#[derive(Clone)]
pub(super) struct Path {
    pub(super) stage: Arc<Stage>,
    pub(super) address: Address,
    pub(super) trace: Trace,
    /// Why the path ends before its address did.
    pub(super) broken_off: Option<String>,
}

/// The constants, and whether they are those of what was opened.
type StageKey = (Vec<(String, String)>, bool);

/// Most requests are for nearly the same path as the last one, so that is kept.
pub(super) struct Session {
    pub(super) plan: Plan,
    stage: Mutex<Option<(StageKey, Arc<Stage>)>>,
    path: Mutex<Option<Path>>,
}

pub(super) fn within<T>(time: Duration, code: impl FnOnce() -> T) -> T {
    let limits = Limits {
        time: Some(time),
        ..Limits::default()
    };
    limits.start().enter(code)
}

/// A copy of what a mutex holds. No lock is held while spec code runs, since that may never end.
pub(super) fn copy_of<T: Clone>(kept: &Mutex<T>) -> T {
    kept.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

pub(super) fn update<T, R>(kept: &Mutex<T>, change: impl FnOnce(&mut T) -> R) -> R {
    change(&mut kept.lock().unwrap_or_else(PoisonError::into_inner))
}

impl Session {
    pub(super) fn new(plan: Plan) -> Self {
        Self {
            plan,
            stage: Mutex::default(),
            path: Mutex::default(),
        }
    }

    pub(super) fn stage(&self, address: &Address) -> Result<Arc<Stage>, PathError> {
        let is_opened = matches!(address.origin, Some(Origin::Opened(_)));
        let key = (address.settings.clone(), is_opened);
        if let Some((_, stage)) = copy_of(&self.stage).filter(|(known, _)| *known == key) {
            return Ok(stage);
        }
        let mut spec = self.plan.base().clone();
        for (name, value) in address.settings.iter().filter(|_| !is_opened) {
            spec = self.plan.code.constants.set(&spec, name, value)?;
        }
        let checks = Checks {
            kinds: &[Invariant, Transition, Reachable],
            deadlock: self.plan.deadlock,
            ..Checks::of_behaviour(None)
        };
        let stage = within(PATIENCE, || -> Result<_, Stop> {
            let machine = Arc::new(Machine::new(&spec, &checks)?);
            let starts = (!is_opened).then(|| machine.initial_states(Bounds::None));
            Ok(Arc::new(Stage {
                starts: starts.transpose()?.unwrap_or_default(),
                machine,
            }))
        })?;
        update(&self.stage, |kept| *kept = Some((key, Arc::clone(&stage))));
        Ok(stage)
    }

    /// The path from this origin, as far as its moves can be taken.
    pub(super) fn follow(&self, origin: Origin, address: &Address) -> Result<Path, PathError> {
        let stage = self.stage(address)?;
        let mut trace = match (origin, &self.plan.opened) {
            (Origin::Start(index), _) => {
                Trace::new(stage.starts.get(index).ok_or(PathError::NoStart)?.clone())
            }
            (Origin::Opened(steps), Some(opened)) => Trace {
                initial: opened.trace.initial.clone(),
                transitions: opened
                    .trace
                    .transitions
                    .get(..steps)
                    .ok_or(PathError::NotOpened)?
                    .to_vec(),
            },
            (Origin::Opened(_), None) => return Err(PathError::NotOpened),
        };
        let first = trace.transitions.len();
        let is_akin =
            |last: &Path| Arc::ptr_eq(&last.stage, &stage) && last.address.origin == Some(origin);
        if let Some(mut last) = copy_of(&self.path).filter(is_akin) {
            let pairs = last.address.moves.iter().zip(&address.moves);
            last.trace
                .transitions
                .truncate(first + pairs.take_while(|(a, b)| a == b).count());
            trace = last.trace;
        }
        let mut address = Address {
            origin: Some(origin),
            ..address.clone()
        };
        let machine = &stage.machine;
        let stuck = within(PATIENCE, || {
            let rest = &address.moves[trace.transitions.len() - first..];
            rest.iter().copied().find(|Move { kind, path }| {
                let found = machine.find_move(trace.last(), *kind, &|number, _| number == *path);
                found.map(|(_, it)| trace.transitions.push(it)).is_none()
            })
        });
        let broken_off = stuck.map(|it| {
            let name = move_name(machine.info, it);
            format!("The path ends here, since its next step, `{name}`, can't be taken.")
        });
        if stuck.is_some() {
            address = address.cut_to(trace.transitions.len());
        }
        machine.add_watches(&mut trace);
        let path = Path {
            stage,
            address,
            trace,
            broken_off,
        };
        update(&self.path, |kept| *kept = Some(path.clone()));
        Ok(path)
    }
}

impl Path {
    /// How many steps lead to the state in view.
    pub(super) fn steps(&self) -> usize {
        let all = self.trace.transitions.len();
        self.address
            .at
            .map_or(all, |number| number.saturating_sub(1).min(all))
    }

    /// The trace up to the state in view.
    pub(super) fn so_far(&self) -> Trace {
        Trace {
            initial: self.trace.initial.clone(),
            transitions: self.trace.transitions[..self.steps()].to_vec(),
        }
    }
}
