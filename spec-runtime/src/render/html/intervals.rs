//! Operations as bars on a row for each client, with time running right.
//!
//! Only the order of calls and returns means anything, so the axis is stretched wherever a bar
//! needs room for its label.

use std::collections::BTreeMap;

use askama::Template;

use crate::history::report::Entry;
use crate::history::window::Turn;
use crate::text::clipped;

/// Sizes are in pixels, and match `intervals.css`.
const ROW_HEIGHT: usize = 36;
const BAR_TOP: usize = 5;
const BAR_HEIGHT: usize = 24;
const CHAR_WIDTH: usize = 8;
const PADDING: usize = 14;
/// The least distance between two instants.
const TICK: usize = 12;

const MAX_LABEL_BYTES: usize = 22;

pub(super) struct Item<'a> {
    pub(super) entry: &'a Entry,
    pub(super) turn: Option<Turn>,
    /// The index of the item's frame.
    pub(super) step: usize,
    pub(super) is_at_fault: bool,
    /// Whether an order was found that leaves this operation out.
    pub(super) is_left_out: bool,
}

#[derive(Template)]
#[template(path = "intervals.html")]
pub(super) struct Chart {
    caption: String,
    /// Each client, and the height of its rows.
    clients: Vec<(usize, usize)>,
    bars: Vec<Bar>,
    /// The linearization points, in order.
    points: Vec<Point>,
    arrows: Vec<Arrow>,
    width: usize,
    height: usize,
}

struct Arrow {
    /// An SVG path, with the arrow's head.
    path: String,
    word: &'static str,
    x: usize,
    y: usize,
}

struct Bar {
    step: usize,
    left: usize,
    top: usize,
    width: usize,
    number: Option<usize>,
    label: String,
    is_open: bool,
    is_at_fault: bool,
    is_left_out: bool,
}

struct Point {
    position: usize,
    x: usize,
    y: usize,
}

/// A time and a rank. The call or return has rank 0, and the points just after it follow in order.
type Instant = (usize, usize);

impl Item<'_> {
    fn label(&self) -> String {
        let op = clipped(&self.entry.op, MAX_LABEL_BYTES);
        match &self.entry.end {
            Some(_) if self.entry.returns_nothing() => op,
            Some((_, ret)) => format!("{op} → {}", clipped(ret, MAX_LABEL_BYTES)),
            None if self.entry.is_failed => format!("{op} → failed"),
            None => format!("{op} → ?"),
        }
    }

    fn least_width(&self) -> usize {
        let number = self.turn.map(|turn| format!("{} ", turn.position + 1));
        PADDING + CHAR_WIDTH * (self.label().chars().count() + number.map_or(0, |it| it.len()))
    }

    fn call(&self) -> Instant {
        (self.entry.call, 0)
    }

    fn end(&self) -> Option<Instant> {
        self.entry.end.as_ref().map(|(time, _)| (*time, 0))
    }

    fn point(&self) -> Option<Instant> {
        self.turn.map(|turn| (turn.time, turn.position + 1))
    }
}

impl Chart {
    /// `items` are in the order of their calls.
    pub(super) fn new(caption: String, items: &[Item<'_>], has_points: bool) -> Self {
        let axis = axis(items, has_points);
        let reach = items.iter().map(|it| axis[&it.call()] + it.least_width());
        let right = axis.values().copied().chain(reach).max().unwrap_or(0) + TICK;
        let mut chart = Self {
            caption,
            clients: Vec::new(),
            bars: Vec::new(),
            points: Vec::new(),
            arrows: Vec::new(),
            width: right + TICK,
            height: 0,
        };
        let mut by_client = BTreeMap::<_, Vec<_>>::new();
        for item in items {
            by_client.entry(item.entry.client).or_default().push(item);
        }
        for (client, items) in by_client {
            // An operation that never returned overlaps its client's later ones.
            let mut row_ends = Vec::new();
            for item in items {
                let (left, end) = (axis[&item.call()], item.end().map_or(right, |it| axis[&it]));
                let row = row_ends.iter().position(|end| *end < left);
                let row = row.unwrap_or(row_ends.len());
                row_ends.resize(row_ends.len().max(row + 1), 0);
                row_ends[row] = end;
                let top = chart.height + row * ROW_HEIGHT + BAR_TOP;
                chart
                    .bars
                    .push(Bar::new(item, left, top, end.saturating_sub(left)));
                let point = item.point().filter(|_| has_points);
                chart.points.extend(point.map(|point| Point {
                    position: point.1,
                    x: axis[&point],
                    y: top + BAR_HEIGHT,
                }));
            }
            chart.clients.push((client, row_ends.len() * ROW_HEIGHT));
            chart.height += row_ends.len() * ROW_HEIGHT;
        }
        chart.points.sort_by_key(|point| point.position);
        chart
    }

    /// Adds arrows between the bars of these frames, each with a word beside it.
    pub(super) fn with_arrows(
        mut self,
        arrows: impl Iterator<Item = (usize, usize, &'static str)>,
    ) -> Self {
        // The rows are moved apart to make room.
        self.height *= 2;
        self.clients.iter_mut().for_each(|(_, height)| *height *= 2);
        (self.bars.iter_mut()).for_each(|bar| bar.top = 2 * bar.top - BAR_TOP + ROW_HEIGHT / 2);
        let bar = |step| self.bars.iter().find(|bar| bar.step == step);
        let arrow = |(from, to, word)| Some(Arrow::new(bar(from)?, bar(to)?, word));
        self.arrows = arrows.filter_map(arrow).collect();
        self
    }

    /// An SVG path through the points, with a gap wherever a point of the order isn't shown.
    fn thread(&self) -> String {
        let mut previous = None;
        let segment = |Point { position, x, y }: &Point| {
            let is_next = previous.replace(*position) == Some(position - 1);
            format!("{}{x} {y}", if is_next { 'L' } else { 'M' })
        };
        self.points.iter().map(segment).collect()
    }
}

impl Arrow {
    fn new(from: &Bar, to: &Bar, word: &'static str) -> Self {
        // Those that go down and those that go up keep to different thirds, so they don't overlap.
        let is_down = (from.top, from.left) < (to.top, to.left);
        let x = |bar: &Bar| (bar.left + bar.width * if is_down { 2 } else { 1 } / 3) as f64;
        let y = |bar: &Bar, is_bottom| (bar.top + if is_bottom { BAR_HEIGHT } else { 0 }) as f64;
        let (x1, y1) = (x(from), y(from, is_down));
        let (x2, y2) = (x(to), y(to, is_down == (from.top == to.top)));
        let angle = (y1 - y2).atan2(x1 - x2);
        let [left, right] = [angle - 0.45, angle + 0.45]
            .map(|barb| format!("{:.0} {:.0}", x2 + 8.0 * barb.cos(), y2 + 8.0 * barb.sin()));
        Self {
            path: format!("M{x1} {y1}L{x2} {y2}M{left}L{x2} {y2}L{right}"),
            word,
            x: x1.midpoint(x2) as usize + 14,
            y: y1.midpoint(y2) as usize + 4,
        }
    }
}

impl Bar {
    fn new(item: &Item<'_>, left: usize, top: usize, width: usize) -> Self {
        Self {
            step: item.step,
            left,
            top,
            width,
            number: item.turn.map(|turn| turn.position + 1),
            label: item.label(),
            is_open: item.entry.end.is_none(),
            is_at_fault: item.is_at_fault,
            is_left_out: item.is_left_out && !item.is_at_fault,
        }
    }
}

/// Where each instant is: as far left as its order and the bars' labels allow.
fn axis(items: &[Item<'_>], has_points: bool) -> BTreeMap<Instant, usize> {
    // Each instant, with the item that ends at it.
    let mut instants = BTreeMap::new();
    for item in items {
        instants.insert(item.call(), None);
        instants.extend(item.end().map(|end| (end, Some(item))));
        instants.extend(item.point().filter(|_| has_points).map(|at| (at, None)));
    }
    let (mut axis, mut x) = (BTreeMap::new(), 0);
    for (instant, ending) in instants {
        let needed = ending.and_then(|item| Some(axis.get(&item.call())? + item.least_width()));
        x = needed.unwrap_or(0).max(x + TICK);
        axis.insert(instant, x);
    }
    axis
}
