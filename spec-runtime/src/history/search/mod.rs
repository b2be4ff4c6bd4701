//! Deciding whether some of a history's operations have a valid order.
//!
//! No one search is best for both verdicts, so several take turns. Each may conclude only what its
//! [`Style`] can prove.

mod appends;
mod fifo;
mod hint;
mod pieces;
mod plan;
mod race;
mod states;
mod visited;
mod walk;

use std::collections::HashMap;

pub(super) use super::allowance::Allowance;
pub use appends::TextRole;
pub use hint::{Hint, Role, SetRole, Values};
pub(super) use plan::{NEVER, Shape};

use super::monitors::{Conclusion, Monitor};
use super::{History, Object, Replayed};
use crate::Limit;
use crate::tables::{Interner, NONE};
use crate::value::Repr;
use fifo::Fifo;
use plan::Plan;
use race::Race;
use states::States;
use walk::{Guide, Style, Walk};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Condition {
    Linearizable,
    Sequential,
}

/// A search is quicker than a monitor on fewer operations than this.
const MONITORED_FROM: usize = 8;

/// With more operations than this, no search is made just to improve on a monitor's explanation.
const SEARCHED_UP_TO: usize = 2_000;

/// A call with its result.
type Class<'a, O> = Replayed<'a, <O as Object>::Op, <O as Object>::Ret>;

/// The result of a search. An operation is identified by its index in the history.
pub(super) enum Decision<S> {
    Accepted(Vec<usize>),
    Rejected(Stuck<S>),
    /// It has the first return that no order had explained by then, if the search had begun.
    Stopped(Limit, Option<usize>),
    /// The search used up its work without reaching a verdict.
    Undecided,
}

pub(super) struct Stuck<S> {
    pub(super) culprit: usize,
    pub(super) order: Vec<usize>,
    pub(super) state: S,
    /// Whether it is proved that no order gets further.
    pub(super) is_longest: bool,
}

/// Which strategies take part. Tests run each strategy alone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strategies {
    pub(super) monitor: bool,
    pub(super) deepest: bool,
    pub(super) relaxed: bool,
    pub(super) fewest_indeterminate: bool,
}

impl Strategies {
    pub(super) const ALL: Self = Self {
        monitor: true,
        deepest: true,
        relaxed: true,
        fewest_indeterminate: true,
    };
}

pub(super) struct Search<'a, O: Object> {
    pub(super) history: &'a History<O::Op, O::Ret>,
    pub(super) object: &'a O,
    pub(super) condition: Condition,
    pub(super) strategies: Strategies,
}

impl<'a, O: Object> Search<'a, O> {
    /// The operations that didn't fail.
    pub(super) fn everything(&self) -> Vec<usize> {
        let operations = &self.history.operations;
        (0..operations.len())
            .filter(|op| !operations[*op].failed)
            .collect()
    }

    /// Decides on `ops`, which are in ascending order, and subtracts the cost from `work`.
    pub(super) fn decide(
        &self,
        ops: &[usize],
        allowance: Allowance<'_>,
        work: &mut u64,
    ) -> Decision<O::State> {
        self.try_to_decide(ops, allowance, work)
            .unwrap_or_else(|limit| Decision::Stopped(limit, None))
    }

    fn try_to_decide(
        &self,
        ops: &[usize],
        allowance: Allowance<'_>,
        work: &mut u64,
    ) -> Result<Decision<O::State>, Limit> {
        /// This estimate covers the tables that have an entry for each operation.
        const BYTES_PER_OPERATION: usize = 64;
        allowance.check(ops.len() * BYTES_PER_OPERATION)?;
        let allowance = allowance.less(ops.len() * BYTES_PER_OPERATION);
        *work = work.saturating_sub(16 + 8 * ops.len() as u64);
        let (shapes, classes) = self.describe(ops, allowance)?;
        let strategies = self.strategies;
        let is_linear = self.condition == Condition::Linearizable;

        let initial = self.object.initial();
        let mut values = Values::default();
        let hint = |shape: &Shape| {
            let (op, ret) = classes[shape.class as usize];
            self.object.hint(&initial, op, ret, &mut values)
        };
        let hints = strategies
            .monitor
            .then(|| shapes.iter().map(hint).collect::<Option<Vec<_>>>());
        let hints = hints.flatten().unwrap_or_default();
        let monitor = (ops.len() >= MONITORED_FROM || !strategies.deepest)
            .then(|| Monitor::new(&shapes, &hints, &values));
        let Conclusion {
            refuted,
            order,
            falls_short,
        } = match monitor.flatten() {
            Some(monitor) => match monitor.conclude(is_linear, allowance, work) {
                // A search may need less.
                Err(Limit::Memory(_)) => Conclusion::default(),
                concluded => concluded?,
            },
            None => Conclusion::default(),
        };
        // Only the object itself can say that an order is legal.
        let replayed = order.and_then(|order| {
            let calls = order.iter().map(|op| classes[shapes[*op].class as usize]);
            let state = self
                .object
                .replay(initial.clone(), &Vec::from_iter(calls))?;
            Some((order.into_iter().map(|op| ops[op]).collect(), state))
        });
        match (replayed, refuted) {
            (Some((order, _)), None) => return Ok(Decision::Accepted(order)),
            (Some((order, state)), Some(op)) if !falls_short || ops.len() > SEARCHED_UP_TO => {
                return Ok(Decision::Rejected(Stuck {
                    culprit: ops[op],
                    order,
                    state,
                    is_longest: !falls_short,
                }));
            }
            _ => {}
        }

        let guided = if hints.is_empty() {
            None
        } else if let Some(roles) = hints.iter().map(Hint::fifo).collect::<Option<Vec<_>>>() {
            let (guide, shapes) = Fifo::new(&shapes, &roles).guide(refuted);
            Some((Guide::Fifo(guide), shapes))
        } else {
            let roles = hints
                .into_iter()
                .map(Hint::text)
                .collect::<Option<Vec<_>>>();
            let guide = roles.and_then(|roles| appends::AppendGuide::new(&shapes, &roles));
            guide.map(|(guide, shapes)| (Guide::Appends(guide), shapes))
        };
        // A linearization keeps each client's order too, and is much easier to find.
        let (guide, shortcut) = match guided {
            Some((guide, shapes)) => (Some(guide), Some(shapes)),
            None => (
                None,
                (!is_linear && strategies.monitor).then(|| shapes.clone()),
            ),
        };
        let shortcut = shortcut
            .map(|shapes| Plan::new(shapes, Condition::Linearizable, allowance))
            .transpose()?;
        let allowance = allowance.less(shortcut.as_ref().map_or(0, Plan::bytes));
        let plan = Plan::new(shapes, self.condition, allowance)?;
        let allowance = allowance.less(plan.bytes());

        let has_indeterminate = !plan.indeterminate.is_empty();
        let walks = [
            shortcut
                .as_ref()
                .map(|plan| (plan, guide.as_ref().map_or(Style::Deepest, Style::Guided))),
            strategies.deepest.then_some((&plan, Style::Deepest)),
            (strategies.relaxed && has_indeterminate && is_linear)
                .then_some((&plan, Style::Relaxed)),
            (strategies.fewest_indeterminate && (has_indeterminate || !strategies.deepest))
                .then_some((&plan, Style::FewestIndeterminate)),
        ];
        let start =
            |(plan, style)| Walk::new(plan, style, States::new(self.object, &classes, allowance));
        let race = Race {
            plan: &plan,
            ops,
            walks: walks.into_iter().flatten().map(start).collect(),
            refuted: refuted.map(|op| op as u32),
            best: (0, Vec::new(), initial),
        };
        race.run(allowance, work)
    }

    fn describe(
        &self,
        ops: &[usize],
        allowance: Allowance<'_>,
    ) -> Result<(Vec<Shape>, Vec<Class<'a, O>>), Limit> {
        let (mut shapes, mut classes) = (Vec::with_capacity(ops.len()), Vec::new());
        let mut interner = Interner::default();
        let mut bytes = Vec::new();
        let mut latest = HashMap::new();
        for (index, op) in (0..).zip(ops) {
            if index % 256 == 255 {
                allowance.check(interner.bytes())?;
            }
            let operation = &self.history.operations[*op];
            let (op, ret) = (&operation.op, operation.ret());
            bytes.clear();
            op.encode(&mut bytes);
            if let Some(ret) = ret {
                bytes.push(1);
                ret.encode(&mut bytes);
            }
            let class = interner.intern(&bytes);
            if class as usize == classes.len() {
                classes.push((op, ret));
            }
            let after = match ret {
                Some(_) => latest.insert(operation.client, index),
                None => latest.get(&operation.client).copied(),
            };
            shapes.push(Shape {
                client: operation.client,
                call: operation.call,
                end: operation.end_time(),
                class,
                read_only: self.object.is_read_only(op, ret),
                after: after.unwrap_or(NONE),
            });
        }
        Ok((shapes, classes))
    }
}
