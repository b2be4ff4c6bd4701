//! The states that a rejected log was tried in, and the dead ends among them, as a reader wants
//! them. Ways that lead to one state, with the same events explained, share a node.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use super::Matcher;
use super::agenda::Cut;
use super::explain::{Explainer, failures, obstacles};
use super::journal::{Attempt, Journal, MAX_ATTEMPTS};
use super::point::Point;
use super::report::Obstacle;
use crate::log::Place;
use crate::model::info::SpecInfo;
use crate::story::{Change, changes, step_name, variables};
use crate::value::datum::Datum;
use crate::{DotError, Model};

#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub(crate) spec: &'static SpecInfo,
    pub(crate) rejected: Place,
    /// How many events come before the roots.
    pub(crate) omitted: usize,
    pub(crate) nodes: Vec<Content>,
    pub(crate) arrows: Vec<Arrow>,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Root(Vec<(String, Datum)>),
    /// A state, by how it differs from the one that it was first reached from.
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
    /// `None` for a hidden step.
    pub(crate) event: Option<Place>,
    /// The names of its last few steps, and how many came before them.
    pub(crate) steps: Vec<String>,
    pub(crate) earlier_steps: u64,
}

impl<M: Model, E: Debug> Explainer<'_, M, E> {
    pub(super) fn tree(&self, journal: &Journal<M>, rejected: usize) -> Result<Tree, DotError> {
        if journal.floor > rejected {
            return Err(DotError::TooLarge {
                limit: MAX_ATTEMPTS,
                counted: "arrow",
            });
        }
        let mut nodes = Nodes::<M> {
            numbers: BTreeMap::new(),
            contents: Vec::new(),
        };
        let (mut arrows, mut settled) = (Vec::new(), BTreeSet::new());
        // Successes come first, since they tell whether a failure is a dead end.
        for Attempt { from, event, to } in journal.attempts() {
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
        for Attempt { from, event, .. } in journal.attempts() {
            let start = nodes.number(from, None);
            if let Some(event) = event.filter(|_| settled.insert((start, *event))) {
                arrows.push(Arrow {
                    ends: (start, nodes.contents.len()),
                    event: Some(self.log.place(event)),
                    steps: Vec::new(),
                    earlier_steps: 0,
                });
                nodes.contents.push(Content::DeadEnd {
                    event: format!("{:?}", self.log[event]),
                    obstacles: self.obstacles_at(&from.1, event),
                    is_furthest: event == rejected && from.0.first == rejected,
                });
            }
        }
        Ok(Tree {
            spec: M::INFO,
            rejected: self.log.place(rejected),
            omitted: journal.floor,
            nodes: nodes.contents,
            arrows,
        })
    }

    /// Explaining goes on past a broken property, as the search may not have, and a mapping may
    /// panic there. That is no concern of the verdict, so such a dead end just has no reasons.
    fn obstacles_at(&self, point: &Point<M>, event: usize) -> Vec<Obstacle> {
        let mapping = |m: &Matcher<M>| (self.mapping)(&self.log[event], m);
        let failures = failures(self.env, self.left_out, event, &[point], &mapping);
        obstacles::<M>(self.env, &failures.unwrap_or_default(), event)
    }
}

struct Nodes<M: Model> {
    numbers: BTreeMap<(Vec<usize>, M::State), usize>,
    contents: Vec<Content>,
}

impl<M: Model> Nodes<M> {
    fn number(&mut self, (cut, point): &(Cut, Point<M>), parent: Option<&Point<M>>) -> usize {
        let key = (cut.key().to_vec(), point.state().clone());
        *self.numbers.entry(key).or_insert_with(|| {
            self.contents.push(match parent {
                Some(parent) => Content::Changes(changes::<M>(parent.state(), point.state())),
                None => Content::Root(variables::<M>(point.state())),
            });
            self.contents.len() - 1
        })
    }
}

fn steps_between<M: Model>(from: &Point<M>, to: &Point<M>) -> (Vec<String>, u64) {
    let [before, after] = [from, to].map(|point| point.taken().iter().sum::<u64>());
    let latest = to.recent().zip(before..after);
    let mut steps = Vec::from_iter(latest.map(|(stride, _)| step_name::<M>(stride.step)));
    steps.reverse();
    let earlier = after - before - steps.len() as u64;
    (steps, earlier)
}
