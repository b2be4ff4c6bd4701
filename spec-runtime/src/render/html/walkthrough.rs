//! A picture whose items can be stepped through, with a frame of detail for each.

use askama::Template;

use super::finding::Finding;
use super::intervals::Chart;
use super::source::Snippet;
use super::timeline::Timeline;
use super::tree::Tree;

#[derive(Template)]
#[template(path = "walkthrough.html")]
pub(super) struct Walkthrough {
    pub(super) title: String,
    /// Notes on what the picture leaves out, and on how to read it.
    pub(super) remarks: Vec<String>,
    pub(super) picture: Picture,
    /// What is wrong after the last item.
    pub(super) ending: Option<Finding>,
    /// An item of the picture names its frame by the index here, in `data-step`.
    pub(super) frames: Vec<Frame>,
    /// The frame that the page opens on.
    pub(super) opening: usize,
    /// Whether that frame is where something went wrong.
    pub(super) has_fault: bool,
    /// The frame that comes after the last, in a cycle.
    pub(super) again: Option<usize>,
}

pub(super) enum Picture {
    Timeline(Timeline),
    Intervals(Vec<Chart>),
    /// The operations of an anomaly, which are in no order.
    Example(Vec<Chart>),
}

#[derive(Default, Template)]
#[template(path = "frame.html")]
pub(super) struct Frame {
    /// What the page's address calls the frame, such as `state-4`.
    pub(super) name: String,
    /// The frame's short name, such as `State 4`.
    pub(super) label: String,
    pub(super) title: String,
    /// The facts to list, each as a name and a value.
    pub(super) facts: Vec<(&'static str, String)>,
    pub(super) source: Option<Snippet>,
    pub(super) finding: Option<Finding>,
    pub(super) state: Option<Tree>,
}
