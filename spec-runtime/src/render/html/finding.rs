//! What is wrong: in words, in the spec's source, and candidate by candidate.

use askama::Template;

use super::source::Snippet;
use super::text::{Prose, bounded};
use super::tree::Tree;
use crate::model::info::SpecInfo;
use crate::render::validation;
use crate::text::Commas;
use crate::validate::report::{self, Condition};

const MAX_OBSTACLES: usize = 40;

#[derive(Default, Template)]
#[template(path = "finding.html")]
pub(super) struct Finding {
    title: String,
    pub(super) source: Option<Snippet>,
    /// As the text report writes them: the indented ones are items of a list.
    pub(super) lines: Vec<String>,
    /// Each with its name.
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
    values: Vec<(&'static str, String)>,
}

impl Finding {
    pub(super) fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..Self::default()
        }
    }

    /// With the property's source, if the spec declares it.
    pub(super) fn of_property(title: impl Into<String>, spec: &SpecInfo, name: &str) -> Self {
        Self {
            source: Snippet::of_property(spec, name),
            ..Self::new(title)
        }
    }

    pub(super) fn set_obstacles(&mut self, spec: &SpecInfo, all: &[report::Obstacle]) {
        let shown = all.iter().take(MAX_OBSTACLES);
        self.obstacles = shown.map(|one| Obstacle::new(spec, one)).collect();
        self.more_obstacles = all.len() - self.obstacles.len();
    }
}

impl Obstacle {
    fn new(spec: &SpecInfo, obstacle: &report::Obstacle) -> Self {
        let source = match obstacle.condition {
            Condition::Await(line, _)
            | Condition::NoChoice(line, _)
            | Condition::NotOffered(line, _) => Snippet::of_item(spec, line),
            _ => None,
        };
        let has_more_to_say = |it: &&report::Candidate| it.step.is_some() || !it.values.is_empty();
        Self {
            condition: validation::condition(spec, &obstacle.condition),
            source,
            candidates: obstacle
                .examples
                .iter()
                .filter(has_more_to_say)
                .map(Candidate::new)
                .collect(),
            more: obstacle.more,
        }
    }
}

impl Candidate {
    fn new(candidate: &report::Candidate) -> Self {
        let step = candidate.step.as_deref().unwrap_or("before any step");
        let values = candidate.values.iter();
        Self {
            step: match candidate.choices.as_slice() {
                [] => bounded(step),
                choices => bounded(format_args!("{step} [{}]", Commas(choices))),
            },
            values: values.map(|(name, it)| (*name, bounded(it))).collect(),
        }
    }
}
