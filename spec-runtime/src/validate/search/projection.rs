//! The search that proves one event impossible, without going through the orders of the whole log.
//!
//! It follows each [region](super::regions) of the state apart, through the orders of just the
//! events that use it. An event is run on every combination of the values that its regions can have
//! before it. That covers each state in which it can really happen, and usually some more. So if
//! the target fails in all of them, no behaviour explains it; and if not, nothing is shown.
//!
//! As in a [sweep](super::sweep), a pass counts only if no event used a slot that was unknown.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use super::regions::{Pasts, Regions};
use super::{Abort, Allowance, End, Frontier, Goal, MAX_PASSES, Search};
use crate::machine::{Machine, State};
use crate::matching::{Point, Session, Trail, Walker};
use crate::model::footprint::record;
use crate::validate::accesses::{Accesses, Footprints};

/// What is known of an event is dropped once the search is this many events past it.
const WINDOW: usize = 10_000;

/// Its turns are this many times as long as the others', since it is often by far the quickest.
const SHARE: u64 = 4;

pub(super) struct Projection<'a> {
    goal: Goal<'a>,
    /// An event that can't be explained so far, although all those before it can.
    target: usize,
    session: Rc<Session>,
    /// The traced machine.
    machine: Arc<Machine>,
    /// The first of them fills in the regions that an event doesn't use.
    starts: Vec<State>,
    pasts: Pasts<'a>,
    footprints: Footprints,
    allowance: Allowance,
    passes: usize,
    pass: Option<Pass>,
}

struct Pass {
    known: Footprints,
    is_outdated: bool,
    regions: Regions,
    /// Whether a region has the same value throughout, so that it needn't be followed.
    is_constant: Vec<bool>,
    /// The events that use no region that is followed, and have yet to be run.
    unbound: Vec<usize>,
    /// The places to go on from, by the first event that each has left.
    agenda: BTreeMap<usize, Vec<Place>>,
    events: BTreeMap<usize, Event>,
    furthest: usize,
}

/// How many events of each of a region's chains have happened.
type Counts = Rc<[u32]>;

struct Place {
    region: usize,
    counts: Counts,
    value: Value,
}

/// A value of one region, held in a state whose other regions are as they began.
#[derive(Clone)]
struct Value {
    fingerprint: u128,
    state: State,
}

#[derive(Default)]
struct Event {
    /// The places that have this event as the first one left.
    seen: HashSet<(usize, Counts, u128)>,
    /// One for each region that it uses.
    inputs: Vec<Input>,
}

struct Input {
    region: usize,
    is_write: bool,
    offers: Vec<Offer>,
    indices: HashMap<u128, usize>,
}

/// A value that a region can have before an event.
struct Offer {
    value: Value,
    /// Where the event then leads, and the values that it has been seen to leave.
    counts: Vec<Counts>,
    results: Vec<Value>,
}

impl Search for Projection<'_> {
    fn advance(&mut self) -> Result<Option<End>, Abort> {
        let end = self.try_advance().unwrap_or(Some(End::GaveUp));
        match Abort::check(self.walker(), Some(self.target)) {
            // The state in which the error happened may be one that no behaviour reaches.
            Err(abort) if abort.stop.limit().is_none() => Ok(Some(End::GaveUp)),
            checked => checked.map(|()| end),
        }
    }

    fn walker(&self) -> &Walker {
        &self.session.walker
    }

    fn delay(&self, _: u64) -> u64 {
        self.allowance.spent(self.walker()) / SHARE
    }

    fn furthest(&self) -> usize {
        0
    }

    fn into_frontier(self: Box<Self>) -> Frontier {
        Frontier::new(false)
    }
}

impl<'a> Projection<'a> {
    /// It is `None` if the method doesn't suit the log.
    pub(super) fn new(
        goal: Goal<'a>,
        target: usize,
        mut walker: Walker,
        starts: Vec<State>,
        allowance: Allowance,
        footprints: &Footprints,
    ) -> Option<Self> {
        // In a state that no behaviour reaches, a broken property would only cause confusion.
        walker.avoid_only_at(target);
        let causality = goal.causality.filter(|_| goal.hidden.is_none())?;
        Some(Self {
            goal,
            target,
            machine: Arc::clone(walker.traced()?),
            session: Session::new(walker, false),
            starts,
            pasts: Pasts::new(causality, goal.events)?,
            footprints: footprints.clone(),
            allowance,
            passes: 0,
            pass: None,
        })
    }

    /// It is `None`, as are the methods that it calls, once there can be no proof.
    fn try_advance(&mut self) -> Option<Option<End>> {
        let mut pass = match self.pass.take() {
            Some(pass) => pass,
            None => self.next_pass()?,
        };
        if let Some(event) = pass.unbound.pop() {
            self.run(&mut pass, event, &[])?;
            self.allowance.refund(&self.session.walker, 1);
        } else if let Some(mut first) = pass.agenda.first_entry() {
            let (event, place) = (*first.key(), first.get_mut().pop()?);
            if first.get().is_empty() {
                first.remove();
            }
            if event > pass.furthest {
                (self.allowance).refund(&self.session.walker, event - pass.furthest);
                pass.furthest = event;
                while let Some(oldest) = pass.events.first_entry()
                    && oldest.key() + WINDOW < event
                {
                    oldest.remove();
                }
            }
            self.expand(&mut pass, &place)?;
        } else {
            return Some((!pass.is_outdated).then_some(End::Exhausted));
        }
        self.pass = Some(pass);
        Some(None)
    }

    fn next_pass(&mut self) -> Option<Pass> {
        self.passes += 1;
        (self.passes <= MAX_PASSES).then_some(())?;
        let events = self.footprints.events.iter().enumerate();
        let events = events.filter(|(event, _)| !self.pasts.precedes(self.target, *event));
        let regions = Regions::new(
            events.clone(),
            &self.pasts,
            &self.machine,
            self.starts.first()?,
        )?;
        let mut pass = Pass {
            known: self.footprints.clone(),
            is_outdated: false,
            regions,
            is_constant: Vec::new(),
            unbound: Vec::new(),
            agenda: BTreeMap::new(),
            events: BTreeMap::new(),
            furthest: 0,
        };
        for index in 0..pass.regions.all.len() {
            let mut values = BTreeMap::new();
            for start in &self.starts {
                let value = self.value(&pass, index, start)?;
                values.insert(value.fingerprint, value);
            }
            let region = &pass.regions.all[index];
            let counts = Counts::from(vec![0; region.chains.len()]);
            pass.is_constant
                .push(!region.is_written && values.len() == 1);
            if !pass.is_constant[index] {
                (values.values()).try_for_each(|value| pass.reach(index, &counts, value))?;
            }
        }
        let events = events.map(|(event, _)| event);
        pass.unbound = events
            .filter(|it| pass.followed(*it).next().is_none())
            .collect();
        Some(pass)
    }

    fn value(&self, pass: &Pass, region: usize, state: &State) -> Option<Value> {
        let state = pass.regions.all[region].graft(&self.machine, &self.starts[0], state)?;
        let fingerprint = self.walker().fingerprint(&[], &state);
        self.walker()
            .spend(1)
            .then_some(Value { fingerprint, state })
    }

    /// Offers a place's value to each event that can use its region next.
    fn expand(&mut self, pass: &mut Pass, place: &Place) -> Option<()> {
        self.walker().spend(1).then_some(())?;
        let heads = Vec::from_iter(pass.heads(place.region, &place.counts));
        for &(chain, event) in &heads {
            if heads
                .iter()
                .any(|(_, other)| self.pasts.precedes(*other, event))
            {
                continue;
            }
            let after = place.counts.iter().enumerate();
            let counts: Counts = after
                .map(|(it, count)| count + u32::from(it == chain))
                .collect();
            let inputs = pass.inputs(event);
            let slot = inputs.iter().position(|it| it.region == place.region)?;
            let Input {
                offers, indices, ..
            } = &mut inputs[slot];
            let index = *indices
                .entry(place.value.fingerprint)
                .or_insert(offers.len());
            if let Some(offer) = offers.get_mut(index) {
                offer.counts.push(counts.clone());
                for result in offer.results.clone() {
                    pass.reach(place.region, &counts, &result)?;
                }
                continue;
            }
            offers.push(Offer {
                value: place.value.clone(),
                counts: vec![counts],
                results: Vec::new(),
            });
            let mut ranges = Vec::from_iter(inputs.iter().map(|it| 0..it.offers.len()));
            ranges[slot] = index..index + 1;
            let mut picks = Vec::from_iter(ranges.iter().map(|range| range.start));
            let mut has_more = ranges.iter().all(|range| !range.is_empty());
            while has_more {
                self.run(pass, event, &picks)?;
                has_more = picks.iter_mut().zip(&ranges).any(|(pick, range)| {
                    *pick = Some(*pick + 1)
                        .filter(|it| *it < range.end)
                        .unwrap_or(range.start);
                    *pick != range.start
                });
            }
        }
        Some(())
    }

    /// Runs an event in every way, on one offer of each of its inputs.
    fn run(&mut self, pass: &mut Pass, event: usize, picks: &[usize]) -> Option<()> {
        let mut state = self.starts[0].clone();
        for (slot, pick) in picks.iter().enumerate() {
            let input = &pass.events.get(&event)?.inputs[slot];
            let from = &input.offers[*pick].value.state;
            state = pass.regions.all[input.region].graft(&self.machine, &state, from)?;
        }
        let (session, from, mut trail) = (
            Rc::clone(&self.session),
            Point::start(state),
            Trail::default(),
        );
        session.walker.event.set(event);
        loop {
            session.walker.spend(1).then_some(())?;
            let mapping = |session: &_| (self.goal.mapping)(event, session);
            let (reached, footprint) = record(|| session.run(from.clone(), &mut trail, &mapping));
            let mut notes = session.walker.notes.borrow_mut();
            // If the target may panic, the log may be violated instead.
            let is_possible = notes.panic.take().is_some() || reached.is_some();
            (notes.limit.is_none()).then_some(())?;
            drop(notes);
            let accesses = Accesses::of(&footprint, reached.is_some());
            if !pass.known.of(Some(event)).covers(&accesses) {
                pass.is_outdated = true;
                self.footprints.learn(Some(event), &accesses);
            } else if is_possible && event == self.target {
                return None;
            }
            if let Some(point) = reached {
                self.pass_on(pass, event, picks, point.state())?;
            }
            if !trail.advance() {
                return Some(());
            }
        }
    }

    /// Lets each of an event's regions go on with the value that it has in `state`.
    fn pass_on(&self, pass: &mut Pass, event: usize, picks: &[usize], state: &State) -> Option<()> {
        for (slot, &pick) in picks.iter().enumerate() {
            let input = &pass.events.get(&event)?.inputs[slot];
            let region = input.region;
            let result = match input.is_write {
                true => self.value(pass, region, state)?,
                false => input.offers[pick].value.clone(),
            };
            let offer = &mut pass.inputs(event)[slot].offers[pick];
            if offer
                .results
                .iter()
                .all(|it| it.fingerprint != result.fingerprint)
            {
                offer.results.push(result.clone());
                for counts in offer.counts.clone() {
                    pass.reach(region, &counts, &result)?;
                }
            }
        }
        Some(())
    }
}

impl Pass {
    /// The next event of each of a region's chains that has one.
    fn heads(&self, region: usize, counts: &[u32]) -> impl Iterator<Item = (usize, usize)> {
        let chains = self.regions.all[region]
            .chains
            .iter()
            .zip(counts)
            .enumerate();
        chains.filter_map(|(index, (chain, count))| Some((index, *chain.get(*count as usize)?)))
    }

    fn followed(&self, event: usize) -> impl Iterator<Item = (usize, bool)> {
        let used = self.regions.used_by(&self.known.events[event]).into_iter();
        used.filter(|(region, _)| !self.is_constant[*region])
    }

    fn inputs(&mut self, event: usize) -> &mut [Input] {
        let input = |(region, is_write)| Input {
            region,
            is_write,
            offers: Vec::new(),
            indices: HashMap::new(),
        };
        if self
            .events
            .get(&event)
            .is_none_or(|it| it.inputs.is_empty())
        {
            let inputs = self.followed(event).map(input).collect();
            self.events.entry(event).or_default().inputs = inputs;
        }
        &mut self.events.entry(event).or_default().inputs
    }

    /// Puts a place on the agenda if it is new. It is `None` if the place is too far back to tell.
    fn reach(&mut self, region: usize, counts: &Counts, value: &Value) -> Option<()> {
        let Some(first) = self.heads(region, counts).map(|(_, event)| event).min() else {
            return Some(());
        };
        (first + WINDOW >= self.furthest).then_some(())?;
        let seen = &mut self.events.entry(first).or_default().seen;
        if seen.insert((region, Rc::clone(counts), value.fingerprint)) {
            self.agenda.entry(first).or_default().push(Place {
                region,
                counts: Rc::clone(counts),
                value: value.clone(),
            });
        }
        Some(())
    }
}
