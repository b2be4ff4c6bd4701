//! A log's events on a line for each node, with time running down and arrows for messages.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use askama::Template;

use super::lanes::Lanes;
use crate::log::window::{Event, Window};
use crate::text::clipped;

/// Sizes are in pixels. The drawing lies over the rows, so `rows.css` is given them too.
const ROW_HEIGHT: usize = 26;
const MIN_LANE_WIDTH: usize = 32;
/// Lanes widen to fit their titles until together they are this wide.
const ALL_LANES_WIDTH: usize = 300;
const CHAR_WIDTH: usize = 8;

/// How far short of an event's centre an arrow stops.
const ARROW_GAP: f64 = 7.0;

const MAX_ROW_BYTES: usize = 240;
const MAX_NAME_BYTES: usize = 60;

#[derive(Template)]
#[template(path = "space_time.html")]
pub(super) struct Diagram {
    lanes: Vec<String>,
    lane_width: usize,
    rows: Vec<Row>,
    arrows: Vec<Arrow>,
    /// The label on the event at fault.
    mark: &'static str,
}

struct Row {
    line: usize,
    lane: usize,
    text: String,
    is_at_fault: bool,
    is_after_fault: bool,
}

struct Arrow {
    /// The rows of the arrow's ends. A sender before the window has no row.
    from: Option<usize>,
    to: usize,
    /// The sender's lane, which gives the arrow its colour.
    lane: usize,
    /// The `d` of an SVG path.
    path: String,
}

impl Diagram {
    pub(super) fn new(window: &Window, mark: &'static str) -> Self {
        let focus = window.focus.map(|focus| focus - window.start);
        let mut nearest: Vec<_> = window.events.iter().enumerate().collect();
        nearest.sort_by_key(|(row, _)| row.abs_diff(focus.unwrap_or(0)));
        let names = node_names(window);
        let lanes = Lanes::new(nearest.iter().flat_map(|(_, it)| it.nodes()));
        let row = |(row, event): (usize, &Event)| Row {
            line: event.place.line.unwrap_or_default(),
            lane: lanes.of(&event.node),
            text: clipped(&event.text, MAX_ROW_BYTES),
            is_at_fault: focus == Some(row),
            is_after_fault: focus.is_some_and(|focus| row > focus),
        };
        let titles = lanes.names(|node| names[node].clone());
        let longest = titles
            .iter()
            .map(|it| it.chars().count())
            .max()
            .unwrap_or(0);
        let wanted = (CHAR_WIDTH * (longest + 1)).min(ALL_LANES_WIDTH / titles.len().max(1));
        let mut diagram = Self {
            lanes: titles,
            lane_width: wanted.max(MIN_LANE_WIDTH),
            rows: window.events.iter().enumerate().map(row).collect(),
            arrows: Vec::new(),
            mark,
        };
        for (to, event) in window.events.iter().enumerate() {
            for sender in &event.senders {
                let from = sender.index.checked_sub(window.start);
                let arrow = diagram.arrow(from, lanes.of(&sender.node), to);
                diagram.arrows.push(arrow);
            }
        }
        diagram
    }

    fn arrow(&self, from: Option<usize>, lane: usize, to: usize) -> Arrow {
        let [x1, y1] = [self.x(lane), from.map_or(0, Self::y)].map(|it| it as f64);
        let [x2, y2] = [self.x(self.rows[to].lane), Self::y(to)].map(|it| it as f64);
        // A long straight arrow would run along a lane, so it bends beside the receiver's lane.
        let bend = (y2 - y1 > 4.0 * ROW_HEIGHT as f64).then(|| {
            let side = (x1 - x2).signum() * self.lane_width as f64 * 0.4;
            (x2 + side, y1 + ROW_HEIGHT as f64, y2 - ROW_HEIGHT as f64)
        });
        let (x, y) = bend.map_or((x1, y1), |(x, _, bottom)| (x, bottom));
        let short = ARROW_GAP / (x2 - x).hypot(y2 - y);
        let (x2, y2) = (x2 - (x2 - x) * short, y2 - (y2 - y) * short);
        let via = |(x, top, bottom): (f64, f64, f64)| format!("L{x:.0} {top} V{bottom} ");
        let via = bend.map_or_else(String::new, via);
        let path = format!("M{x1} {y1} {via}L{x2:.1} {y2:.1}");
        Arrow {
            from,
            to,
            lane,
            path,
        }
    }

    fn x(&self, lane: usize) -> usize {
        lane * self.lane_width + self.lane_width / 2
    }

    fn y(row: usize) -> usize {
        row * ROW_HEIGHT + ROW_HEIGHT / 2
    }
}

/// The title of each node's lane, or without clocks, of each file's.
fn node_names(window: &Window) -> BTreeMap<usize, String> {
    if let Some(names) = &window.names {
        let title = |name: &String| match name.strip_prefix('"').and_then(|it| it.strip_suffix('"'))
        {
            Some(unquoted) => unquoted.to_owned(),
            None if names.len() <= 6 && name.parse::<i128>().is_ok() => format!("node {name}"),
            None => name.clone(),
        };
        return names.iter().map(|(node, it)| (*node, title(it))).collect();
    }
    let stem = |event: &Event| {
        let stem = Path::new(event.place.file.as_deref()?).file_stem()?;
        Some(clipped(stem.display(), MAX_NAME_BYTES))
    };
    let stems = BTreeMap::from_iter(window.events.iter().map(|it| (it.node, stem(it))));
    let are_distinct = BTreeSet::from_iter(stems.values().flatten()).len() == stems.len();
    let title = |(&file, stem): (&usize, &Option<String>)| match stem {
        _ if stems.len() == 1 => (file, String::new()),
        Some(stem) if are_distinct => (file, stem.clone()),
        _ => (file, format!("log {}", file + 1)),
    };
    stems.iter().map(title).collect()
}
