//! A state as a tree, with what a step changed marked and unfolded.

use askama::Template;

use crate::machine::Variable;
use crate::machine::parts::{self, Key, Part};
use crate::text::{Count, clipped};
use crate::value::datum::Datum;

/// A value that is no longer than this needs no unfolding to be read.
const SHORT_BYTES: usize = 48;
const MAX_PREVIEW_BYTES: usize = 120;
const MAX_LEAF_BYTES: usize = 400;

const MAX_VARIABLES: usize = 100;
const MAX_CHILDREN: usize = 40;
const MAX_DEPTH: usize = 12;

/// Among more children than this a change would be lost, so only its neighbours are shown with it.
const CROWD: usize = 16;
const NEIGHBOURS: usize = 2;

#[derive(Template)]
#[template(path = "tree.html")]
pub(super) struct Tree {
    items: Vec<Item>,
}

enum Item {
    Node(Node),
    /// Says how many parts are left out here.
    Gap(String),
}

struct Node {
    key: String,
    mark: Mark,
    /// The previous value, if the value changed as a whole.
    old: Option<String>,
    value: String,
    children: Option<Tree>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Same,
    Changed,
    Added,
    Removed,
    /// Some of the node's children are marked.
    Within,
}

impl Tree {
    /// Below the variables, the tree has about `nodes` changed nodes at most, and as many others.
    pub(super) fn new(old: Option<&[Variable]>, new: &[Variable], nodes: usize) -> Self {
        let variables = parts::of_variables(old.unwrap_or(new), new);
        Room([nodes; 2]).tree(&variables, MAX_VARIABLES, 0)
    }

    /// The tree of a state that stands alone on its page.
    pub(super) fn alone(variables: &[Variable]) -> Option<Self> {
        (!variables.is_empty()).then(|| Self::new(None, variables, 2_000))
    }
}

/// How many more unchanged nodes, and changed nodes, a tree may have. They are counted apart so
/// that a large variable can't crowd out a change after it.
struct Room([usize; 2]);

impl Room {
    /// Builds a tree of at most `limit` parts, preferring the parts that changed.
    fn tree(&mut self, parts: &[Part<'_>], limit: usize, depth: usize) -> Tree {
        let changed = parts.iter().filter(|part| part.is_changed).count();
        let is_crowded = depth > 0 && changed > 0 && parts.len() > CROWD;
        let is_wanted = |index: usize| {
            let around = index.saturating_sub(NEIGHBOURS)..parts.len().min(index + 1 + NEIGHBOURS);
            !is_crowded || parts[around].iter().any(|part| part.is_changed)
        };
        let mut room = [limit - changed.min(limit), changed.min(limit)];
        room[0] = room[0].min((0..parts.len()).filter(|index| is_wanted(*index)).count() - changed);
        if depth > 0 {
            for (room, left) in room.iter_mut().zip(&mut self.0) {
                *room = (*room).min(*left);
                *left -= *room;
            }
        }
        let (mut items, mut skipped) = (Vec::new(), [0; 2]);
        let is_large = |part: &Part<'_>| depth == 0 && is_long(part.value);
        let mut large = parts.iter().filter(|part| is_large(part)).count();
        for (index, part) in parts.iter().enumerate() {
            large -= usize::from(is_large(part));
            let kind = usize::from(part.is_changed);
            if room[kind] == 0 || !is_wanted(index) {
                skipped[kind] += 1;
                continue;
            }
            room[kind] -= 1;
            items.extend(gap(std::mem::take(&mut skipped)));
            // The large variables still to come keep their shares, so that the last unfolds too.
            let kept = self.0[0] * large / (large + 1);
            self.0[0] -= kept;
            items.push(Item::Node(self.node(part, depth)));
            self.0[0] += kept;
        }
        items.extend(gap(skipped));
        Tree { items }
    }

    fn node(&mut self, part: &Part<'_>, depth: usize) -> Node {
        let &Part { old, value, .. } = part;
        let is_edited = part.is_changed && old.is_some();
        let is_worth_unfolding = match value {
            Datum::Tuple(..) => is_long(value),
            _ => is_long(value) || is_edited,
        };
        let is_affordable = depth < MAX_DEPTH && self.0[usize::from(is_edited)] > 0;
        let children = (is_worth_unfolding && is_affordable)
            .then(|| parts::of_value(old.unwrap_or(value), value))
            .flatten()
            .map(|parts| self.tree(&parts, MAX_CHILDREN, depth + 1));
        let mark = match old {
            _ if !part.is_changed => Mark::Same,
            None if part.is_removed => Mark::Removed,
            None => Mark::Added,
            Some(_) if children.is_some() => Mark::Within,
            Some(_) => Mark::Changed,
        };
        let is_preview = children.is_some() && matches!(mark, Mark::Same | Mark::Within);
        let bytes = match is_preview {
            true => MAX_PREVIEW_BYTES,
            false => MAX_LEAF_BYTES,
        };
        let old = old.filter(|_| mark == Mark::Changed);
        Node {
            key: match part.key {
                Key::Variable(path) => clipped(path, MAX_PREVIEW_BYTES),
                Key::Name(name) => clipped(name, MAX_PREVIEW_BYTES),
                Key::Index(index) => format!("[{index}]"),
                Key::Entry(key) => format!("[{}]", clipped(key, MAX_PREVIEW_BYTES)),
                Key::Element => String::new(),
            },
            mark,
            old: old.map(|old| clipped(old, bytes)),
            value: clipped(value, bytes),
            children,
        }
    }
}

fn is_long(value: &Datum) -> bool {
    clipped(value, SHORT_BYTES).len() > SHORT_BYTES
}

fn gap([same, changed]: [u64; 2]) -> Option<Item> {
    let all = Count(same + changed);
    match (same, changed) {
        (0, 0) => None,
        (_, 0) => Some(format!("{all} more not shown")),
        _ => Some(format!("{all} more not shown, {} changed", Count(changed))),
    }
    .map(Item::Gap)
}

impl Mark {
    fn class(self) -> &'static str {
        match self {
            Self::Same => "same",
            Self::Changed => "changed",
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Within => "within",
        }
    }
}
