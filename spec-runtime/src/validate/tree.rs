//! The states that a rejected log was tried in, and the dead ends among them, as a reader wants
//! them. Ways that lead to one state, with the same events explained, share a node.

use std::collections::{BTreeMap, BTreeSet};

use super::cut::Cut;
use super::journal::{Entry, Journal, MAX_ATTEMPTS};
use super::judge::Judge;
use crate::log::Place;
use crate::machine::{Change, State, Step, Variable, changes};
use crate::matching::{Obstacle, Point};
use crate::model::info::SpecInfo;

#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub(crate) spec: &'static SpecInfo,
    pub(crate) rejected: Place,
    /// How many events come before the roots.
    pub(crate) omitted: usize,
    pub(crate) nodes: Vec<Content>,
    pub(crate) arrows: Vec<Arrow>,
}

/// The rejected event alone needs more arrows than this.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TooManyArrows(pub(crate) usize);

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Root(Vec<Variable>),
    /// A state, shown as its changes from the state that it was first reached from.
    Changes(Vec<Change>),
    DeadEnd {
        event: String,
        obstacles: Vec<Obstacle>,
        /// Whether this is the event that the log is rejected at.
        is_furthest: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Arrow {
    pub(crate) ends: (usize, usize),
    /// The event that the arrow explains, or `None` for a hidden step.
    pub(crate) event: Option<Place>,
    /// The arrow's last few steps, and how many came before them.
    pub(crate) steps: Vec<Step>,
    pub(crate) earlier_steps: u64,
}

impl Judge<'_> {
    pub(super) fn tree(&self, journal: &Journal, rejected: usize) -> Result<Tree, TooManyArrows> {
        if journal.floor > rejected {
            return Err(TooManyArrows(MAX_ATTEMPTS));
        }
        let mut nodes = Nodes {
            numbers: BTreeMap::new(),
            contents: Vec::new(),
        };
        let mut arrows = Vec::new();
        let mut settled = BTreeSet::new();
        // Successes come first, since they tell whether a failure is a dead end.
        for Entry { from, event, to } in journal.attempts() {
            let Some(to) = to else { continue };
            let ends = (nodes.number(from, None), nodes.number(to, Some(&from.1)));
            settled.insert((ends.0, *event));
            let (steps, earlier_steps) = steps_between(&from.1, &to.1);
            let arrow = Arrow {
                ends,
                event: event.map(|event| self.log.place(event)),
                steps,
                earlier_steps,
            };
            if !arrows.contains(&arrow) {
                arrows.push(arrow);
            }
        }
        for Entry { from, event, .. } in journal.attempts() {
            let start = nodes.number(from, None);
            if let Some(event) = event.filter(|_| settled.insert((start, *event))) {
                arrows.push(Arrow {
                    ends: (start, nodes.contents.len()),
                    event: Some(self.log.place(event)),
                    steps: Vec::new(),
                    earlier_steps: 0,
                });
                nodes.contents.push(Content::DeadEnd {
                    event: format!("{:?}", self.log.event(event)),
                    obstacles: self.obstacles_at(&from.1, event),
                    is_furthest: event == rejected && from.0.first == rejected,
                });
            }
        }
        Ok(Tree {
            spec: self.machine.info,
            rejected: self.log.place(rejected),
            omitted: journal.floor,
            nodes: nodes.contents,
            arrows,
        })
    }

    /// Unlike the search, diagnosis goes on past a broken property, where a mapping may panic. The
    /// verdict doesn't depend on that panic, so such a dead end just has no reasons.
    fn obstacles_at(&self, point: &Point, event: usize) -> Vec<Obstacle> {
        let diagnosed = self.diagnose(event, std::slice::from_ref(point));
        diagnosed.unwrap_or_default().0.obstacles
    }
}

struct Nodes {
    numbers: BTreeMap<(Vec<usize>, State), usize>,
    contents: Vec<Content>,
}

impl Nodes {
    fn number(&mut self, (cut, point): &(Cut, Point), parent: Option<&Point>) -> usize {
        let key = (cut.key().to_vec(), point.state().clone());
        *self.numbers.entry(key).or_insert_with(|| {
            self.contents.push(match parent {
                Some(parent) => Content::Changes(changes(parent.state(), point.state())),
                None => Content::Root(point.state().parts()),
            });
            self.contents.len() - 1
        })
    }
}

fn steps_between(from: &Point, to: &Point) -> (Vec<Step>, u64) {
    let [before, after] = [from, to].map(|point| point.coverage().total());
    let latest = to
        .recent()
        .0
        .transitions
        .into_iter()
        .rev()
        .zip(before..after);
    let mut steps = Vec::from_iter(latest.map(|(transition, _)| transition.step));
    steps.reverse();
    let earlier = after - before - steps.len() as u64;
    (steps, earlier)
}
