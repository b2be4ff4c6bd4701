//! Steps or events as rows, with a lane for each process and arrows for messages.
//!
//! A row is as high as its text needs, so the page's script gives the arrows their shapes.

use askama::Template;

/// The titles of more lanes than this are turned on their side.
const MAX_WIDE_LANES: usize = 3;

#[derive(Default, Template)]
#[template(path = "timeline.html")]
pub(super) struct Timeline {
    /// The titles of the first column and the last.
    pub(super) headings: [&'static str; 2],
    pub(super) lanes: Vec<String>,
    pub(super) rows: Vec<Row>,
    pub(super) arrows: Vec<Arrow>,
    /// The text below the last row.
    pub(super) closing: Option<String>,
}

#[derive(Default)]
pub(super) struct Row {
    pub(super) number: usize,
    pub(super) lane: Option<usize>,
    /// What is said of a row that is at fault.
    pub(super) mark: Option<&'static str>,
    pub(super) steps: Vec<Step>,
    /// A log's event, or else what stands in place of a step.
    pub(super) note: String,
    pub(super) standing: Standing,
    /// The texts of the bands above the row, for omitted steps and for the start of a cycle.
    pub(super) gap: Option<String>,
    pub(super) cycle: Option<String>,
}

pub(super) struct Step {
    pub(super) label: &'static str,
    /// Its arguments and choices.
    pub(super) given: String,
    pub(super) changes: String,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Standing {
    #[default]
    Plain,
    InCycle,
    AtFault,
    AfterFault,
}

/// A message. An end has no row if it lies before the rows, or is yet to come.
pub(super) struct Arrow {
    pub(super) from: Option<usize>,
    pub(super) to: Option<usize>,
    /// The lanes of the sender and of the receiver.
    pub(super) lanes: [usize; 2],
    pub(super) is_lost: bool,
}

impl Standing {
    fn class(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::InCycle => "cycle",
            Self::AtFault => "fault",
            Self::AfterFault => "after",
        }
    }
}
