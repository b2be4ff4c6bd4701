//! State graphs and the trees of rejected logs, in Graphviz's DOT language.

use std::fmt::{self, Display, Formatter};

use crate::drive::{Flaw, StateGraph};
use crate::model::info::SpecInfo;
use crate::render::{Titled, validation};
use crate::text::{Counted, Excerpt, Plain};
use crate::validate::report::{BreachKind, Obstacle};
use crate::validate::tree::{Content, Tree};
use crate::value::datum::Datum;
use crate::{LogReport, LogVerdict};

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
    /// It would be too large to lay out or to read.
    #[error("the graph is too large to draw: it has more than {}", Counted(*limit as u64, counted))]
    #[non_exhaustive]
    TooLarge {
        /// The most that it may have.
        limit: usize,
        /// What it has too many of, such as `state`.
        counted: &'static str,
    },
    /// The log has this verdict, and only a rejected one has a tree.
    #[error("only a rejected log has a tree to draw, and the verdict is: {0}")]
    NotRejected(LogVerdict),
    /// The spec can't be explored, for this reason.
    #[error("{0}")]
    Unexplorable(String),
}

impl Display for StateGraph {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let title = format!(
            "{}: {}, {}",
            Excerpt(&Titled(self.spec, &self.constants).to_string()),
            Counted(self.states.len() as u64, "state"),
            Counted(self.edges.len() as u64, "transition")
        );
        open(f, &title)?;
        for (number, state) in self.states.iter().enumerate() {
            let (heading, colours) = match &state.flaw {
                Some(Flaw::Breach(kind)) => (format!("{}\n", Breach(self.spec, kind)), WRONG),
                Some(Flaw::Deadlock) => ("deadlock\n".to_owned(), STUCK),
                None => (String::new(), PLAIN),
            };
            let label = heading + &assignments(&state.variables);
            let border = if state.is_initial { START } else { PLAIN };
            node(f, number, &label, &[border, colours].concat())?;
        }
        for (from, to, step) in &self.edges {
            edge(f, (*from, *to), &Excerpt(step).to_string(), PLAIN)?;
        }
        writeln!(f, "}}")
    }
}

impl LogReport {
    /// The tree, for a report of a run that was asked for one.
    pub(crate) fn dot(&self) -> Result<String, DotError> {
        match &self.tree {
            Some(tree) => tree.as_ref().map(Tree::to_string).map_err(Clone::clone),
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
                Content::Root(variables) => (assignments(variables), START),
                Content::Changes(changes) if changes.is_empty() => ("no change".to_owned(), PLAIN),
                Content::Changes(changes) => (lines(changes), PLAIN),
                Content::DeadEnd {
                    event,
                    obstacles,
                    is_furthest,
                } => (
                    format!("{}\n{}", Excerpt(event), Obstacles(self.spec, obstacles)),
                    if *is_furthest { WRONG } else { STUCK },
                ),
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

struct Breach<'a>(&'a SpecInfo, &'a BreachKind);

impl Display for Breach<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        validation::breach(f, self.0, self.1)
    }
}

struct Obstacles<'a>(&'a SpecInfo, &'a [Obstacle]);

impl Display for Obstacles<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        validation::obstacles(f, self.0, self.1)
    }
}

fn assignments(variables: &[(String, Datum)]) -> String {
    lines((variables.iter()).map(|(name, value)| format!("{name} = {value}")))
}

fn lines(items: impl IntoIterator<Item: ToString>) -> String {
    let line = |item: String| format!("{}\n", Excerpt(&item));
    (items.into_iter().map(|item| line(item.to_string()))).collect()
}

fn open(f: &mut Formatter<'_>, title: &str) -> fmt::Result {
    let font = "fontname=monospace, fontsize=10";
    writeln!(f, "digraph spec {{")?;
    let title = Label(title);
    writeln!(f, "  graph [{font}, labelloc=t, label={title}];")?;
    let look = r#"shape=box, style="rounded,filled", fillcolor=white"#;
    writeln!(f, "  node [{font}, {look}];")?;
    writeln!(f, "  edge [{font}];")
}

fn node(f: &mut Formatter<'_>, number: usize, label: &str, style: &str) -> fmt::Result {
    writeln!(f, "  {number} [label={}{style}];", Label(label))
}

fn edge(f: &mut Formatter<'_>, ends: (usize, usize), label: &str, style: &str) -> fmt::Result {
    let (from, to) = ends;
    writeln!(f, "  {from} -> {to} [label={}{style}];", Label(label))
}

/// Lines as a quoted string, flush left, of which Graphviz takes every character for itself.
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
