//! What is wrong: in words, in the spec's source, and candidate by candidate.

use askama::Template;

use super::source::Snippet;
use super::text::{Prose, bounded};
use super::tree::Tree;
use crate::matching::{self, Condition};
use crate::model::info::SpecInfo;
use crate::render::obstacles;
use crate::render::reasons::Line;
use crate::render::trace::with_choices;

const MAX_OBSTACLES: usize = 40;
const MAX_LINES: usize = 400;

#[derive(Default, Template)]
#[template(path = "finding.html")]
pub(super) struct Finding {
    title: String,
    pub(super) source: Option<Snippet>,
    lines: Vec<Line>,
    /// The facts to list, each as a name and a value.
    pub(super) facts: Vec<(&'static str, String)>,
    obstacles: Vec<Obstacle>,
    more_obstacles: usize,
    pub(super) state: Option<Tree>,
}

struct Obstacle {
    condition: String,
    source: Option<Snippet>,
    candidates: Vec<Candidate>,
    more: usize,
}

struct Candidate {
    step: String,
    values: Vec<(String, String)>,
    reasons: Vec<Line>,
}

impl Finding {
    pub(super) fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..Self::default()
        }
    }

    /// A finding that shows the property's source, if the spec declares the property.
    pub(super) fn of_property(title: impl Into<String>, spec: &SpecInfo, name: &str) -> Self {
        Self {
            source: Snippet::of_property(spec, name),
            ..Self::new(title)
        }
    }

    pub(super) fn add_lines(&mut self, lines: impl IntoIterator<Item = Line>) {
        let bound = |line: Line| Line {
            text: bounded(line.text),
            ..line
        };
        self.lines
            .extend(lines.into_iter().take(MAX_LINES).map(bound));
    }

    pub(super) fn set_obstacles(&mut self, spec: &SpecInfo, all: &[matching::Obstacle]) {
        let shown = all.iter().take(MAX_OBSTACLES);
        self.obstacles = shown.map(|one| Obstacle::new(spec, one)).collect();
        self.more_obstacles = all.len() - self.obstacles.len();
    }
}

impl Obstacle {
    fn new(spec: &SpecInfo, obstacle: &matching::Obstacle) -> Self {
        let source = match obstacle.condition {
            Condition::Await(line, _)
            | Condition::NoChoice(line, _)
            | Condition::NotOffered(line, _) => Snippet::of_item(spec, line),
            _ => None,
        };
        let has_more_to_say = |it: &&matching::Candidate| {
            it.step.is_some() || !it.values.is_empty() || !it.differences.is_empty()
        };
        Self {
            condition: obstacles::condition(spec, obstacle),
            source,
            candidates: obstacle
                .examples
                .iter()
                .filter(has_more_to_say)
                .map(|candidate| Candidate::new(spec, candidate))
                .collect(),
            more: obstacle.more,
        }
    }
}

impl Candidate {
    fn new(spec: &SpecInfo, candidate: &matching::Candidate) -> Self {
        let step = candidate.step.as_deref().unwrap_or("before any step");
        let named = |(name, value): &(&str, String)| ((*name).to_owned(), bounded(value));
        let mut values = Vec::from_iter(candidate.values.iter().map(named));
        for difference in &candidate.differences {
            values.extend(obstacles::sides(difference).iter().map(|side| {
                let (side, value) = named(side);
                match difference.place.as_str() {
                    "" => (side, value),
                    place => (bounded(format!("{place}: {side}")), value),
                }
            }));
        }
        if candidate.more_differences > 0 {
            let more = candidate.more_differences.to_string();
            values.push(("more parts that differ".to_owned(), more));
        }
        Self {
            step: bounded(with_choices(step, spec, &candidate.choices)),
            values,
            reasons: obstacles::reasons_of(spec, candidate),
        }
    }
}
