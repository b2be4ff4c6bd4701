//! The walks themselves, over encoded states.

use std::ops::ControlFlow;

use crate::control::{CheckError, Stop, thread_count};
use crate::explore::{Exploration, Surveyor};
use crate::machine::{Coverage, Trace};
use crate::search::monitor::Monitor;
use crate::search::{Expand, Finding, fingerprint};
use crate::walk::{Offer, Walk, Walker, in_parallel};

/// A violation, and the route to it as the breadth-first search would give it.
type Found = (Finding, Vec<usize>);

/// A state, with the route to it.
#[derive(Clone)]
pub(super) struct Place {
    state: Vec<u8>,
    route: Vec<usize>,
}

/// What some walks came to.
pub(super) struct Walked {
    /// The violation of the failing walk with the lowest number, whichever thread failed first.
    pub(super) found: Option<Found>,
    /// How many walks were taken, up to and including the failing walk.
    pub(super) walks: u64,
    pub(super) states: u64,
    pub(super) depth: usize,
    /// The steps that were taken, and not those that were only on offer.
    pub(super) coverage: Coverage,
    pub(super) unreached: Vec<usize>,
}

impl Walked {
    fn new(exploration: &Exploration<'_>, unreached: &[usize]) -> Self {
        Self {
            found: None,
            walks: 0,
            states: 0,
            depth: 0,
            coverage: Coverage::new(exploration.machine.info),
            unreached: unreached.to_vec(),
        }
    }

    fn add(&mut self, later: Self) {
        self.found = later.found;
        self.walks += later.walks;
        self.states += later.states;
        self.depth = self.depth.max(later.depth);
        self.coverage.add(&later.coverage);
        self.unreached.retain(|it| later.unreached.contains(it));
    }
}

/// Takes the walks. A limit that ends them is left with the monitor.
pub(super) fn take(
    exploration: &Exploration<'_>,
    threads: usize,
    mut walker: Walker<Place>,
    prefix: Option<&Trace>,
    monitor: &Monitor<'_>,
) -> Result<Walked, Stop> {
    let new_surveyor = |_| Surveyor::new(exploration);
    let mut surveyors = Vec::from_iter((0..thread_count(threads)).map(new_surveyor));
    let mut all = Walked::new(exploration, &exploration.machine.selection.reachables);
    let mut starts = initial_places(&mut surveyors[0], &mut all, monitor)?;
    if let (Some(prefix), None) = (prefix, &all.found) {
        starts = vec![follow(&mut surveyors[0], starts, prefix, &mut all)?];
    }
    while all.found.is_none()
        && !monitor.is_stopped()
        && let Some(round) = walker.next_round()
    {
        let take_one = |surveyor: &mut Surveyor<'_>, number| {
            let mut walk = walker.walk(number);
            let mut walked = Walked::new(exploration, &all.unreached);
            let ended = go(
                surveyor,
                &mut walk,
                &starts,
                walker.depth,
                &mut walked,
                monitor,
            );
            (ended.map(|()| walked), walk.into_lessons())
        };
        let is_last = |(walked, _): &(Result<Walked, Stop>, _)| {
            !walked.as_ref().is_ok_and(|it| it.found.is_none())
        };
        for (walked, lessons) in in_parallel(&mut surveyors, round, take_one, is_last) {
            match walked {
                Ok(walked) => all.add(walked),
                Err(stop) => monitor.stop(stop),
            }
            walker.learn(lessons);
        }
    }
    Ok(all)
}

fn initial_places(
    surveyor: &mut Surveyor<'_>,
    walked: &mut Walked,
    monitor: &Monitor<'_>,
) -> Result<Vec<Place>, Stop> {
    let mut places = Vec::new();
    let excluded = surveyor.expander.start(&mut |state, _| {
        let (state, route) = (state.to_vec(), vec![places.len()]);
        let has_room = monitor.allocate(state.len() + 100);
        places.push(Place { state, route });
        match has_room {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    })?;
    walked.found = excluded.map(|broken| (Finding::here(broken), Vec::new()));
    surveyor.unreached().clone_into(&mut walked.unreached);
    match places.is_empty() && excluded.is_none() {
        true => Err(CheckError::NoInitialState.into()),
        false => Ok(places),
    }
}

/// Checks the states of the user's prefix, and gives the place where it ends or first fails.
fn follow(
    surveyor: &mut Surveyor<'_>,
    initial: Vec<Place>,
    prefix: &Trace,
    walked: &mut Walked,
) -> Result<Place, Stop> {
    let cut_off = || CheckError::Options("the `prefix` goes outside the spec's constraints");
    let first = surveyor.expander.encode(&prefix.initial);
    let mut place = (initial.into_iter().find(|it| it.state == first)).ok_or_else(cut_off)?;
    surveyor.begin(&walked.unreached);
    for row in prefix.rows().into_iter().filter(|row| row.old != row.new) {
        let survey = surveyor.survey(&place.state)?;
        walked.states += 1;
        if let Some(finding) = survey.finding {
            walked.found = Some((finding, place.route.clone()));
            break;
        }
        place.state = surveyor.expander.encode(row.new);
        let is_it = |position: &usize| {
            survey.moves[*position].0 == row.step.kind()
                && surveyor.successors.state(*position) == Some(&place.state)
        };
        let position = (0..survey.moves.len()).find(is_it).ok_or_else(cut_off)?;
        let (kind, arms) = &survey.moves[position];
        walked.coverage.count(*kind, arms);
        place.route.push(position);
    }
    surveyor.unreached().clone_into(&mut walked.unreached);
    walked.depth = place.route.len();
    Ok(place)
}

/// Takes one walk, whose behaviours have at most `depth` states after one of the `starts`.
fn go(
    surveyor: &mut Surveyor<'_>,
    walk: &mut Walk<'_, Place>,
    starts: &[Place],
    depth: usize,
    walked: &mut Walked,
    monitor: &Monitor<'_>,
) -> Result<(), Stop> {
    surveyor.begin(&walked.unreached);
    let begin = |walk: &mut Walk<'_, Place>| {
        (walk.begin()).unwrap_or_else(|| starts[walk.below(starts.len())].clone())
    };
    let mut place = begin(walk);
    for left in (0..walk.allowance()).rev() {
        monitor.stopped().map_or(Ok(()), Err)?;
        let survey = surveyor.survey(&place.state)?;
        walked.states += 1;
        walked.depth = walked.depth.max(place.route.len());
        if let Some(finding) = survey.finding {
            walked.found = Some((finding, place.route));
            break;
        }
        for (kind, arms) in survey.others.iter().filter(|it| walk.permits(it.0)) {
            walked.coverage.count(*kind, arms);
        }
        let steps = place.route.len() - starts[0].route.len();
        let offers = Vec::from_iter(
            survey
                .moves
                .iter()
                .map(|(kind, arms)| Offer::new(*kind, arms)),
        );
        let bytes = place.state.len() + size_of_val(&place.route[..]);
        walk.visit(steps, &survey.branches, &offers, || (place.clone(), bytes));

        let successor = |position| surveyor.successors.state(position).unwrap_or_default();
        let hash = |position: Option<usize>| match position {
            Some(position) => fingerprint(successor(position)),
            None => fingerprint(&place.state),
        };
        let goes_on = left > 0 && steps + 1 < depth && !walk.is_stale();
        match goes_on.then(|| walk.pick(&offers, hash)).flatten() {
            Some(position) => {
                let (kind, arms) = &survey.moves[position];
                walked.coverage.count(*kind, arms);
                successor(position).clone_into(&mut place.state);
                place.route.push(position);
            }
            None if walk.is_straight() => break,
            None => place = begin(walk),
        }
    }
    walked.walks = 1;
    surveyor.unreached().clone_into(&mut walked.unreached);
    monitor.walked(walked.states, walked.depth);
    Ok(())
}
