//! Deciding linearizability without a search, for built-in objects whose values are distinct.
//!
//! The queue's, the stack's and the set's are after Lee and Mathur (2025), and take about n log n.
//! Registers are checked as transactions. A monitor judges the history as it stood at some time, so
//! a few of its runs find the first return that no order explains.
//!
//! The moment `t` is just after the call or return at time `t`. So an operation can take effect at
//! each moment from its `call` up to, but not at, its `end`.

mod cover;
mod queue;
mod set;
mod stack;
mod stays;
mod ties;

use super::allowance::Allowance;
use super::isolation::{Numbered, Outcome, Record, Serial, serial_order};
use super::search::{Hint, NEVER, Role, SetRole, Shape, Values};
use crate::Limit;
use crate::tables::NONE;
use stays::Stays;

/// An operation's call and return.
#[derive(Clone, Copy)]
struct Span {
    call: usize,
    end: usize,
}

enum Judgement {
    Order(Vec<usize>),
    /// There is no order, and probably was none already at about this time.
    Refuted(usize),
    Unknown,
}

enum Roles<'a> {
    /// Each operation's role, and how a queue or a stack is judged.
    Sequence(Vec<Role>, fn(Stays) -> Judgement),
    Set(Vec<&'a SetRole>),
    Registers(Numbered),
}

pub(super) struct Monitor<'a> {
    shapes: &'a [Shape],
    values: &'a Values,
    roles: Roles<'a>,
    /// These count only the operations' own events, after two for each initial element.
    spans: Vec<Span>,
    /// The operations that returned, in that order.
    returns: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Conclusion {
    /// An operation whose return no order explains together with all earlier ones.
    pub(super) refuted: Option<usize>,
    /// An order for all returns before that one, or else for all. It respects real time.
    pub(super) order: Option<Vec<usize>>,
    /// Whether the order lacks some of those returns, so that an earlier one may be at fault.
    pub(super) falls_short: bool,
}

impl<'a> Monitor<'a> {
    /// The monitor for operations with these hints, if there is one.
    pub(super) fn new(
        shapes: &'a [Shape],
        hints: &'a [Hint<'_>],
        values: &'a Values,
    ) -> Option<Self> {
        let sequence = |judge| {
            let roles = hints.iter().map(|hint| match hint {
                Hint::Fifo(role) | Hint::Lifo(role) => Some(*role),
                _ => None,
            });
            Some(Roles::Sequence(roles.collect::<Option<_>>()?, judge))
        };
        let roles = match hints.first()? {
            Hint::Text(_) => return None,
            Hint::Fifo(_) => sequence(queue::judge)?,
            Hint::Lifo(_) => sequence(stack::judge)?,
            Hint::Set(_) => {
                let roles = hints.iter().map(|hint| match hint {
                    Hint::Set(role) => Some(role),
                    _ => None,
                });
                Roles::Set(roles.collect::<Option<_>>()?)
            }
            Hint::Registers(..) => Roles::Registers(transactions(shapes, hints)?),
        };
        let mut returns = Vec::from_iter((0..shapes.len()).filter(|op| shapes[*op].end != NEVER));
        returns.sort_by_key(|op| shapes[*op].end);
        let mut spans = vec![
            Span {
                call: 0,
                end: NEVER
            };
            shapes.len()
        ];
        let (mut called, mut ended) = (0, returns.iter().peekable());
        for time in (2 * values.initial().len()..).take(shapes.len() + returns.len()) {
            let next_call = shapes.get(called).map_or(NEVER, |shape| shape.call);
            match ended.next_if(|op| shapes[**op].end < next_call) {
                Some(op) => spans[*op].end = time,
                None => (spans[called].call, called) = (time, called + 1),
            }
        }
        Some(Self {
            shapes,
            values,
            roles,
            spans,
            returns,
        })
    }

    /// Without `may_refute`, it only looks for an order of the whole. The cost comes off `work`.
    pub(super) fn conclude(
        mut self,
        may_refute: bool,
        allowance: Allowance<'_>,
        work: &mut u64,
    ) -> Result<Conclusion, Limit> {
        let all = self.returns.len();
        let mut judge = |count: usize| {
            *work = work.saturating_sub(60 * self.spans.len() as u64);
            let judgement = self.judge(count, allowance)?;
            Ok(match judgement {
                Judgement::Order(order) => Ok(Some(order)),
                Judgement::Refuted(time) => Err(self
                    .returns
                    .partition_point(|op| self.spans[*op].end <= time)),
                Judgement::Unknown => Ok(None),
            })
        };
        let mut next = match judge(all)? {
            Err(guess) if may_refute => guess,
            judged => {
                return Ok(Conclusion {
                    order: judged.unwrap_or(None),
                    ..Conclusion::default()
                });
            }
        };
        // The first `low` returns aren't refuted, and the first `high` are.
        let (mut low, mut high, mut stride) = (0, all, 1);
        let (mut order, mut explained) = (Vec::new(), 0);
        let mut locate = || -> Result<(), Limit> {
            while low + 1 < high {
                let count = match stride * 2 > high - low {
                    true => low.midpoint(high),
                    false => next.clamp(low + 1, high - 1),
                };
                match judge(count)? {
                    Err(guess) => (high, next) = (count, guess.min(count.saturating_sub(stride))),
                    Ok(found) => {
                        (low, next) = (count, count + stride);
                        found
                            .into_iter()
                            .for_each(|found| (order, explained) = (found, count));
                    }
                }
                stride = all.min(stride * 2);
            }
            // Where the monitor doesn't know, an order for somewhat fewer returns is the next best.
            let mut fewer = (0..).map_while(|power| low.checked_sub(4_usize.pow(power)));
            while let Some(count) = fewer.next().filter(|count| *count > explained) {
                if let Ok(Some(found)) = judge(count)? {
                    (order, explained) = (found, count);
                }
            }
            Ok(())
        };
        // At a limit the verdict stands, though the return at fault may be an earlier one.
        let _ = locate();
        let refuted = high.checked_sub(1).map(|last| self.returns[last]);
        Ok(Conclusion {
            refuted,
            order: refuted.map(|_| order),
            falls_short: explained + 1 < high,
        })
    }

    /// The time of the return that follows the first `count`.
    fn horizon(&self, count: usize) -> usize {
        self.returns
            .get(count)
            .map_or(NEVER, |op| self.spans[*op].end)
    }

    /// Judges the first `count` returns. The operations that are open by then needn't take effect.
    fn judge(&mut self, count: usize, allowance: Allowance<'_>) -> Result<Judgement, Limit> {
        allowance.check(256 * self.spans.len())?;
        let horizon = self.horizon(count);
        let called = self.spans.iter().take_while(|span| span.call < horizon);
        let spans = Vec::from_iter(called.map(|span| Span {
            end: if span.end < horizon { span.end } else { NEVER },
            ..*span
        }));
        let order = match self.judge_at(&spans, allowance)? {
            Judgement::Order(order) if !self.is_in_time(&order, count) => order,
            judgement => return Ok(judgement),
        };
        Ok(
            match self.judge_at(&ties::told_apart(&spans, self.shapes, &order), allowance)? {
                Judgement::Order(order) if self.is_in_time(&order, count) => {
                    Judgement::Order(order)
                }
                _ => Judgement::Unknown,
            },
        )
    }

    /// Judges the first operations, as if they had these times.
    fn judge_at(&mut self, spans: &[Span], allowance: Allowance<'_>) -> Result<Judgement, Limit> {
        Ok(match &mut self.roles {
            Roles::Set(roles) => set::judge(spans, roles, self.values),
            Roles::Sequence(roles, judge) => stays::judge(spans, roles, self.values, *judge),
            Roles::Registers(all) => {
                for (op, txn) in all.txns.iter_mut().enumerate() {
                    (txn.call, txn.end) = (
                        self.spans[op].call,
                        spans.get(op).map_or(NEVER, |it| it.end),
                    );
                    txn.outcome = match txn.end {
                        _ if op >= spans.len() => Outcome::Aborted,
                        NEVER => Outcome::Unknown,
                        _ => Outcome::Committed,
                    };
                }
                match serial_order(all, allowance)? {
                    Serial::Order(order) => Judgement::Order(order),
                    Serial::Refuted(time) => Judgement::Refuted(time),
                    Serial::Undecided => Judgement::Unknown,
                }
            }
        })
    }

    /// Whether an order has the first `count` returns, and respects real time and each client.
    fn is_in_time(&self, order: &[usize], count: usize) -> bool {
        let (mut is_placed, mut now) = (vec![false; self.spans.len()], 0);
        let is_ordered = order.iter().all(|&op| {
            let after = self.shapes[op].after;
            now = now.max(self.spans[op].call);
            now < self.spans[op].end.min(self.horizon(count))
                && (after == NONE || is_placed[after as usize])
                && !std::mem::replace(&mut is_placed[op], true)
        });
        is_ordered && self.returns[..count].iter().all(|op| is_placed[*op])
    }
}

/// The operations on registers. Their times and outcomes are set for each judgement.
fn transactions(shapes: &[Shape], hints: &[Hint<'_>]) -> Option<Numbered> {
    let records = shapes
        .iter()
        .zip(hints)
        .filter_map(|(shape, hint)| match hint {
            Hint::Registers(steps, results) => Some(Record {
                client: shape.client,
                call: shape.call,
                end: shape.end,
                outcome: Outcome::Unknown,
                steps,
                results: results.as_deref(),
            }),
            _ => None,
        });
    let mut all = Numbered::new(records).ok()?;
    all.has_lists = false;
    (all.txns.len() == shapes.len()).then_some(all)
}
