//! Shortens a failing walk. The result depends only on the walk.

use std::collections::BTreeMap;

use crate::control::{Cuts, Limits, Stop, unhurried};
use crate::explore::retrace::{conclude, retrace};
use crate::explore::{Expander, Exploration};
use crate::guard::fault::guard;
use crate::machine::{Refutation, Select, State, Trace, Transition};
use crate::search::monitor::Monitor;
use crate::search::{Batch, Broken, End, Expand, Finding, Resources, search};

/// How many states each of the two ways of shortening may look at.
const SEARCH_STATES: u64 = 20_000;
const DELETION_STATES: usize = 200_000;

pub(super) fn counterexample(
    exploration: &Exploration<'_>,
    finding: Finding,
    route: &[usize],
) -> Result<Refutation, Stop> {
    let walk = retrace(exploration, finding, route)?;
    if route.len() < 2 {
        return Ok(walk);
    }
    let mut expander = Expander::new(exploration);
    if let Some((finding, route)) = nearby(&mut expander, finding.broken, route.len()) {
        return retrace(exploration, finding, &route);
    }
    let Trace {
        initial,
        mut transitions,
    } = walk.trace;
    transitions.truncate(route.len() - 1);
    let mut shortener = Shortener {
        expander,
        initial: &initial,
        finding,
        states_left: DELETION_STATES,
    };
    let transitions = shortener.without_needless_steps(transitions);
    let finding = shortener.finding;
    unhurried(|| {
        conclude(
            exploration,
            Trace {
                initial,
                transitions,
            },
            finding,
        )
    })
}

/// A shortest route to the same violation, if a small breadth-first search finds it.
fn nearby(
    expander: &mut Expander<'_>,
    broken: Broken,
    depth: usize,
) -> Option<(Finding, Vec<usize>)> {
    let limits = Limits {
        states: SEARCH_STATES,
        depth,
        ..Limits::default()
    };
    let budget = limits.start();
    let identities = &expander.exploration().identities;
    let searched = search(
        vec![expander],
        identities,
        &Monitor::new(&budget),
        Resources::default(),
    );
    match searched.ok()?.end {
        End::Found { finding, route } if finding.broken == broken => Some((finding, route)),
        _ => None,
    }
}

struct Shortener<'a> {
    expander: Expander<'a>,
    initial: &'a State,
    /// The violation at the end of the shortest walk so far.
    finding: Finding,
    states_left: usize,
}

impl Shortener<'_> {
    /// Drops ever smaller runs of steps, for as long as the rest still leads to the violation.
    fn without_needless_steps(&mut self, steps: Vec<Transition>) -> Vec<Transition> {
        let mut steps = self.without_loops(&steps);
        let mut cuts = Cuts::overlapping(steps.len());
        while let Some(cut) = cuts.next(steps.len()).filter(|_| self.states_left > 0) {
            if let Some(shorter) = self.retake(&steps[..cut.start], &steps[cut.end..]) {
                steps = self.without_loops(&shorter);
            }
        }
        steps
    }

    fn without_loops(&self, steps: &[Transition]) -> Vec<Transition> {
        let states = std::iter::once(self.initial).chain(steps.iter().map(|it| &it.target));
        let last_visits: BTreeMap<_, _> = states.zip(0..).collect();
        let first = steps.get(last_visits[self.initial]);
        let kept = std::iter::successors(first, |it| steps.get(last_visits[&it.target]));
        kept.cloned().collect()
    }

    /// After `kept`, takes each step of `wanted` that is still enabled, until the violation shows.
    fn retake(&mut self, kept: &[Transition], wanted: &[Transition]) -> Option<Vec<Transition>> {
        let mut added = Vec::<Transition>::new();
        let mut wanted = wanted.iter();
        let mut batch = Batch::default();
        loop {
            let state = (added.last().or(kept.last())).map_or(self.initial, |last| &last.target);
            self.states_left = self.states_left.checked_sub(1)?;
            batch.clear();
            let bytes = self.expander.encode(state);
            if let Some(finding) = self.expander.expand(&bytes, &mut batch).ok()? {
                (finding.broken == self.finding.broken).then_some(())?;
                self.finding = finding;
                return Some(kept.iter().cloned().chain(added).collect());
            }
            let next = wanted.find_map(|wanted| self.take(state, wanted))?;
            added.push(next);
        }
    }

    /// Takes the same step from another state, with the same choices if possible.
    fn take(&self, state: &State, wanted: &Transition) -> Option<Transition> {
        let machine = &self.expander.exploration().machine;
        // `Select::Given` could accept an argument that no walk could have picked from a sample.
        let select = Select::Where(&|step| step.is_same(wanted.step.value()));
        let mut other = None;
        let same = machine.find_transition(state, select, &mut |_, found| {
            let admits = || machine.admits(Some(state.value()), found.target.value());
            let is_usable = found.target != *state && guard(admits) == Ok(true);
            if is_usable && other.is_none() {
                other = Some(found.clone());
            }
            is_usable && found.choices == wanted.choices
        });
        same.ok()?.or(other)
    }
}
