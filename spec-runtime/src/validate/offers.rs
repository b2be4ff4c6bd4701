//! The choices that an action has for an argument, to show beside one that it refused.

use crate::guard::fault::guard;
use crate::guard::limits::{StepLimits, with_limits};
use crate::model::info::Site;
use crate::model::step::instances::Instances;
use crate::model::step::path::{Flow, Path};
use crate::model::step::stepper::{Origin, Stepper};
use crate::text::Commas;
use crate::value::Repr;
use crate::value::datum::Datum;
use crate::{Map, Model};

const MAX_SHOWN: u64 = 8;

/// The values that `site` offers, where the action's earlier arguments are those of `step`.
pub(super) fn on_offer<M: Model>(
    env: &M::Env,
    state: &M::State,
    step: &M::Step,
    site: &'static Site,
) -> String {
    // The list is cut short by unwinding.
    if cfg!(panic = "abort") {
        return "unknown".to_owned();
    }
    let mut lister = Lister::<M> {
        state,
        step,
        site,
        open: None,
        values: Vec::new(),
    };
    let limits = StepLimits {
        paths: MAX_SHOWN,
        ..StepLimits::DEFAULT
    };
    // The first pass learns which argument the site is, and the second leaves that one open.
    let passes = || {
        M::steps(env, &mut lister);
        M::steps(env, &mut lister);
    };
    let is_all = with_limits(limits, || guard(passes)).is_ok();
    match (lister.values.as_slice(), is_all) {
        ([], true) => "nothing".to_owned(),
        (values, true) => format!("{{{}}}", Commas(values)),
        ([], false) => "unknown".to_owned(),
        (values, false) => format!("{{{}, ..}}", Commas(values)),
    }
}

/// A stepper that runs no step.
struct Lister<'a, M: Model> {
    state: &'a M::State,
    step: &'a M::Step,
    site: &'static Site,
    /// The position of the site's argument.
    open: Option<usize>,
    values: Vec<Datum>,
}

impl<'a, M: Model> Stepper<'a, M> for Lister<'a, M> {
    fn old(&self) -> &'a M::State {
        self.state
    }

    fn given(&self, position: usize) -> Option<&'a M::Step> {
        (self.open != Some(position)).then_some(self.step)
    }

    fn wants(&self, start: usize, end: usize) -> bool {
        (start..end).contains(&M::locate(self.step).0)
    }

    fn wants_label(&mut self, _: usize, _: usize, _: usize, _: &impl Repr) -> bool {
        false
    }

    fn instances<K: Repr, V: Repr>(&mut self, all: &'a Map<K, V>) -> Instances<'a, K, V> {
        let me = M::locate(self.step).1.and_then(|me| me.downcast_ref());
        Instances::at_most(me.and_then(|me: &K| all.position(me)))
    }

    fn admits(&mut self, site: &'static Site, position: usize, _: &impl Repr, _: bool) -> bool {
        if site == self.site {
            self.open = Some(position);
        }
        site != self.site
    }

    fn run(
        &mut self,
        _: Origin,
        step: impl FnOnce() -> M::Step,
        _: impl Fn(&mut M::State, &Path) -> Flow<()>,
    ) {
        let ids = usize::from(M::locate(self.step).1.is_some());
        if let (Some(open), Datum::Record(_, fields)) = (self.open, step().datum())
            && let Some((_, value)) = fields.into_iter().nth(ids + open)
            && !self.values.contains(&value)
        {
            self.values.push(value);
        }
    }
}
