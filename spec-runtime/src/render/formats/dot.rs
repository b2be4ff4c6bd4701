//! State graphs and the trees of rejected logs, in Graphviz's DOT language.

use std::fmt::{self, Debug, Display, Formatter, Write};
use std::ops::ControlFlow;

use crate::control::{Limit, Limits, Stop};
use crate::machine::graph::{Edge, Graph};
use crate::machine::{Checks, DEADLOCK, Machine, Spec, Violation};
use crate::render::obstacles::write_obstacles;
use crate::render::{counterexample, title};
use crate::text::{Counted, Excerpt, Plain};
use crate::validate::Requests;
use crate::validate::tree::{Content, TooManyArrows, Tree};
use crate::{Log, LogReport, LogVerdict, Model, Validator};

/// A larger graph is too slow to lay out, and too much to read.
const MAX_STATES: usize = 1_000;
const MAX_TRANSITIONS: usize = 5_000;

/// A label is wrapped at this many characters, and cut off after this many lines.
const LABEL_SIZE: (usize, usize) = (100, 40);

const PLAIN: &str = "";
const START: &str = ", peripheries=2";
const WRONG: &str = r##", color="#b42318", fillcolor="#fee4e2""##;
const STUCK: &str = r##", color="#b54708", fillcolor="#fef0c7""##;
const UNLOGGED: &str = ", style=dashed";

/// Why there is no graph for Graphviz.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DotError {
    /// The graph would be too large to lay out or to read.
    #[error("the graph is too large to draw: it has more than {}", Counted(*limit as u64, counted))]
    #[non_exhaustive]
    TooLarge {
        /// The most that a graph may have.
        limit: usize,
        /// What the graph has too many of, such as `state`.
        counted: &'static str,
    },
    /// The log has this verdict, and only a rejected log has a tree.
    #[error("only a rejected log has a tree to draw, and the verdict is: {0}")]
    NotRejected(LogVerdict),
    /// The spec can't be explored, for this reason.
    #[error("{0}")]
    Unexplorable(String),
}

/// Draws every state and transition of a spec, within its constraints.
pub(crate) fn state_graph(spec: &Spec) -> Result<String, DotError> {
    let too_large = |limit, counted| DotError::TooLarge { limit, counted };
    let mut nodes = Vec::new();
    match explore(spec, &mut nodes) {
        Ok(graph) if nodes.len() <= MAX_STATES => {
            let mut dot = String::new();
            write_graph(&mut dot, spec, &graph, &nodes).expect("a `String` takes any text");
            Ok(dot)
        }
        Ok(_) | Err(Stop::Limit(Limit::InitialStates(_))) => Err(too_large(MAX_STATES, "state")),
        Err(Stop::Limit(Limit::Transitions(_))) => Err(too_large(MAX_TRANSITIONS, "transition")),
        Err(stop) => Err(DotError::Unexplorable(stop.to_string())),
    }
}

/// A state's label and colours.
type StateNode = (String, &'static str);

fn explore(spec: &Spec, nodes: &mut Vec<StateNode>) -> Result<Graph, Stop> {
    // Growth needs no limit, since the limit on transitions is reached soon enough.
    let budget = Limits {
        state_growth: usize::MAX,
        ..Limits::default()
    }
    .start();
    let checks = Checks {
        deadlock: true,
        ..Checks::of_behaviour(None)
    };
    budget.enter(|| {
        let machine = Machine::new(spec, &checks)?;
        let most = MAX_TRANSITIONS as u64;
        Graph::explore(&machine, &budget, most, &mut |state, onward| {
            let broken = machine.judge_safety(None, state)?;
            let (heading, colours) = match broken.as_ref().or(onward.err()) {
                None => (String::new(), PLAIN),
                Some(Violation::Deadlock(_)) => (format!("{DEADLOCK}\n"), STUCK),
                Some(violation) => (counterexample::summary(spec.info, violation) + "\n", WRONG),
            };
            nodes.push((heading + &lines(state.parts()), colours));
            Ok(ControlFlow::Continue(()))
        })
    })
}

fn write_graph(f: &mut dyn Write, spec: &Spec, graph: &Graph, nodes: &[StateNode]) -> fmt::Result {
    let states = Counted(nodes.len() as u64, "state");
    let transitions = Counted(graph.edges.len() as u64, "transition");
    open(
        f,
        &format!("{}: {states}, {transitions}", Excerpt(&title(spec))),
    )?;
    for (number, (label, colours)) in nodes.iter().enumerate() {
        let is_initial = number < graph.initial.len();
        let border = if is_initial { START } else { PLAIN };
        node(f, number, label, &[border, colours].concat())?;
    }
    for from in 0..nodes.len() {
        for Edge { step, target } in &graph.edges[graph.leaving(from)] {
            let label = Excerpt(&step.to_string()).to_string();
            edge(f, (from, *target), &label, PLAIN)?;
        }
    }
    writeln!(f, "}}")
}

impl<M: Model, E> Validator<'_, M, E> {
    /// Validates a log, and gives what was tried before it was rejected, in Graphviz's DOT
    /// language. It covers as many of the last 50 events as fit in 1,000 arrows.
    ///
    /// # Errors
    ///
    /// If the log isn't rejected, or the rejected event alone needs more arrows.
    pub fn to_dot(&self, log: &Log<E>) -> Result<String, DotError>
    where
        E: Debug,
    {
        let requests = Requests {
            tree: true,
            ..Requests::of_program()
        };
        self.run_with(log, &requests).dot()
    }
}

impl LogReport {
    /// The tree in DOT. The run must have been asked to keep its tree.
    pub(crate) fn dot(&self) -> Result<String, DotError> {
        match self.tree {
            Some(Ok(ref tree)) => Ok(tree.to_string()),
            Some(Err(TooManyArrows(limit))) => Err(DotError::TooLarge {
                limit,
                counted: "arrow",
            }),
            None => Err(DotError::NotRejected(self.verdict())),
        }
    }
}

impl Display for Tree {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut title = format!("`{}` can't explain {}", self.spec.name, self.rejected);
        if self.omitted > 0 {
            let events = Counted(self.omitted as u64, "earlier event");
            title += &format!("\nnot drawn: {events}");
        }
        open(f, &title)?;
        for (number, content) in self.nodes.iter().enumerate() {
            let (label, style) = match content {
                Content::Root(variables) => (lines(variables), START),
                Content::Changes(changes) if changes.is_empty() => ("no change".to_owned(), PLAIN),
                Content::Changes(changes) => (lines(changes), PLAIN),
                Content::DeadEnd {
                    event,
                    obstacles,
                    is_furthest,
                } => {
                    let mut label = format!("{}\n", Excerpt(event));
                    write_obstacles(&mut label, self.spec, obstacles)?;
                    (label, if *is_furthest { WRONG } else { STUCK })
                }
            };
            node(f, number, &label, style)?;
        }
        for arrow in &self.arrows {
            let (mut label, style) = match &arrow.event {
                Some(place) => (format!("{place}\n"), PLAIN),
                None => (String::new(), UNLOGGED),
            };
            if arrow.earlier_steps > 0 {
                label += &format!("{}, then\n", Counted(arrow.earlier_steps, "step"));
            }
            edge(f, arrow.ends, &(label + &lines(&arrow.steps)), style)?;
        }
        writeln!(f, "}}")
    }
}

fn lines(items: impl IntoIterator<Item: ToString>) -> String {
    let line = |item: String| format!("{}\n", Excerpt(&item));
    (items.into_iter().map(|item| line(item.to_string()))).collect()
}

fn open(f: &mut dyn Write, title: &str) -> fmt::Result {
    let font = "fontname=monospace, fontsize=10";
    writeln!(f, "digraph spec {{")?;
    let title = Label(title);
    writeln!(f, "  graph [{font}, labelloc=t, label={title}];")?;
    let look = r#"shape=box, style="rounded,filled", fillcolor=white"#;
    writeln!(f, "  node [{font}, {look}];")?;
    writeln!(f, "  edge [{font}];")
}

fn node(f: &mut dyn Write, number: usize, label: &str, style: &str) -> fmt::Result {
    writeln!(f, "  {number} [label={}{style}];", Label(label))
}

fn edge(f: &mut dyn Write, ends: (usize, usize), label: &str, style: &str) -> fmt::Result {
    let (from, to) = ends;
    writeln!(f, "  {from} -> {to} [label={}{style}];", Label(label))
}

/// Displays lines as a quoted, left-aligned label, escaped so that Graphviz shows them literally.
struct Label<'a>(&'a str);

impl Display for Label<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (width, height) = LABEL_SIZE;
        let mut rows = Vec::new();
        for line in self.0.lines() {
            let characters = Vec::from_iter(Plain(line).to_string().chars());
            rows.extend(characters.chunks(width).map(String::from_iter));
        }
        if rows.len() > height {
            let more = rows.split_off(height - 1).len();
            rows.push(format!("and {more} more lines"));
        }
        f.write_str("\"")?;
        for row in rows {
            // Graphviz reads entities such as `&lt;` even in a label that isn't HTML.
            let row = row.replace('\\', r"\\").replace('&', "&amp;");
            write!(f, r"{}\l", row.replace('"', "\\\""))?;
        }
        f.write_str("\"")
    }
}
