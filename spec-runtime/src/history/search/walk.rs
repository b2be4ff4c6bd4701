//! One search for an order, which can be paused.

use std::collections::VecDeque;

use super::plan::{Cut, Plan};
use super::states::States;
use super::visited::{Node, Visited};
use super::{Allowance, Condition, appends, fifo};
use crate::Limit;
use crate::history::Object;
use crate::tables::{NONE, vec_bytes};

#[derive(Clone, Copy)]
pub(super) enum Style<'a> {
    /// Searches depth first, which finds an order soonest.
    Deepest,
    /// Spends an indeterminate operation only after trying every order that spends fewer, so that
    /// no configuration is explored and later replaced by a better one.
    FewestIndeterminate,
    /// Lets indeterminate operations take effect any number of times. That includes every real
    /// order, so a return that this can't explain has no explanation. Success proves nothing.
    Relaxed,
    /// Tries only the orders that a guide allows. Such an order is real; failure proves nothing.
    Guided(&'a Guide),
}

pub(super) enum Guide {
    Fifo(fifo::FifoGuide),
    Appends(appends::AppendGuide),
}

/// An order, the state after it, and the operation that is then overdue.
type Reach<S> = (Vec<u32>, S, Option<u32>);

#[derive(PartialEq, Eq)]
pub(super) enum Progress {
    Paused,
    Arrived,
    Exhausted,
}

pub(super) struct Walk<'a, O: Object> {
    pub(super) plan: &'a Plan,
    pub(super) style: Style<'a>,
    states: States<'a, O>,
    visited: Visited,
    /// Nodes, each with the number of its moves that have been tried.
    stack: Vec<(u32, u32)>,
    deferred: VecDeque<(u32, u32)>,
    furthest: u32,
    cut: Cut,
    ready: Vec<u32>,
    reads: Vec<u32>,
}

impl<'a, O: Object> Walk<'a, O> {
    pub(super) fn new(plan: &'a Plan, style: Style<'a>, states: States<'a, O>) -> Self {
        Self {
            plan,
            style,
            states,
            visited: Visited::new(plan),
            stack: Vec::new(),
            deferred: VecDeque::new(),
            furthest: 0,
            cut: Cut {
                position: 0,
                words: vec![0; plan.width],
            },
            ready: Vec::new(),
            reads: Vec::new(),
        }
    }

    /// Searches until about `work` more is done, or until the walk reaches the position `goal`.
    pub(super) fn run(
        &mut self,
        work: u64,
        goal: u32,
        allowance: Allowance<'a>,
    ) -> Result<Progress, Limit> {
        if self.visited.nodes.is_empty() {
            self.states.allowance = allowance;
            self.arrive(States::<O>::INITIAL, Visited::NOTHING_SPENT, NONE, NONE)?;
        }
        let pause = self.states.work.saturating_add(work);
        let mut check = 0;
        while self.position() < goal {
            if self.states.work >= check {
                allowance.check(self.bytes())?;
                self.states.allowance = allowance.less(2 * (self.bytes() - self.states.bytes()));
                if self.states.work >= pause {
                    return Ok(Progress::Paused);
                }
                check = self.states.work + 256;
            }
            match self.stack.pop().or_else(|| self.deferred.pop_front()) {
                Some((id, tried)) => self.expand(id, tried as usize)?,
                None => return Ok(Progress::Exhausted),
            }
        }
        Ok(Progress::Arrived)
    }

    /// Makes the node's next possible move, skipping the first `tried` moves.
    fn expand(&mut self, id: u32, tried: usize) -> Result<(), Limit> {
        let plan = self.plan;
        let node = self.visited.load(id, &mut self.cut);
        plan.ready(&self.cut, &mut self.ready);
        self.states.work += 1 + (self.ready.len() + plan.width) as u64 / 4;
        if let Style::Guided(guide) = self.style {
            let now = plan.time(node.position);
            let is_read = |op| plan.shape(op).read_only;
            match guide {
                Guide::Fifo(guide) => guide.narrow(now, &mut self.ready),
                Guide::Appends(guide) => guide.narrow(now, node.via, &mut self.ready, is_read),
            }
        }
        let ready = self.ready.len();
        for choice in tried..ready + plan.indeterminate.len() {
            if choice == ready
                && matches!(self.style, Style::FewestIndeterminate)
                && (tried < ready || !self.stack.is_empty())
            {
                self.deferred.push_back((id, choice as u32));
                break;
            }
            let (op, number) = match choice.checked_sub(ready) {
                None if self.is_worth_trying(choice) => (self.ready[choice], None),
                None => continue,
                Some(list) => match self.next_indeterminate(list, node.spent) {
                    Some((op, number)) => (op, Some(number)),
                    None => continue,
                },
            };
            let targets = self.states.step(node.state, plan.shape(op).class)?;
            if targets.is_empty() {
                continue;
            }
            self.stack.push((id, choice as u32 + 1));
            let spent = match number {
                Some(number) if !matches!(self.style, Style::Relaxed) => {
                    self.visited.spending(node.spent, number)
                }
                _ => node.spent,
            };
            for target in targets.rev() {
                self.visited.load(id, &mut self.cut);
                if number.is_none() {
                    plan.take(&mut self.cut, op);
                }
                self.arrive(self.states.targets[target], spent, id, op)?;
            }
            break;
        }
        Ok(())
    }

    /// Whether to try a ready operation. A read-only operation that is still ready is impossible.
    ///
    /// Of identical ready operations, a linearization need try only the first to return. If an
    /// order has another first, swap the two: the states are the same, both are ready now, and
    /// whatever must follow the operation that moves back had to follow the other too.
    fn is_worth_trying(&self, choice: usize) -> bool {
        let plan = self.plan;
        let shape = plan.shape(self.ready[choice]);
        let is_twin = |op: &u32| plan.shape(*op).class == shape.class;
        let swappable = plan.condition == Condition::Linearizable && !plan.has_ties;
        !(shape.read_only || swappable && self.ready[..choice].iter().any(is_twin))
    }

    /// Picks from a list of identical indeterminate operations. Available operations stay available
    /// and nothing waits for them, so only the number spent matters: the first will do.
    fn next_indeterminate(&mut self, list: usize, spent: u32) -> Option<(u32, usize)> {
        self.states.work += 1;
        let mut indeterminate = self.plan.indeterminate[list].iter().copied();
        indeterminate.find(|(op, number)| {
            !self.visited.is_spent(spent, *number) && self.plan.is_available(&self.cut, *op)
        })
    }

    fn arrive(&mut self, state: u32, spent: u32, parent: u32, via: u32) -> Result<(), Limit> {
        self.take_reads(state, |_| {})?;
        let position = self.cut.position;
        let node = Node {
            position,
            state,
            spent,
            parent,
            via,
        };
        if let Some(id) = self
            .visited
            .add(self.plan, &self.cut, node, &mut self.states.work)
        {
            self.stack.push((id, 0));
            if position > self.position() {
                self.furthest = id;
            }
        }
        Ok(())
    }

    /// Takes every read-only operation that is ready and possible, without branching.
    ///
    /// If an order has such a read later, it can move here: all that must precede it is done, it
    /// changes no state in either place, and what must follow it still does.
    #[inline]
    fn take_reads(&mut self, state: u32, mut taken: impl FnMut(u32)) -> Result<(), Limit> {
        loop {
            let position = self.cut.position;
            let mut any = false;
            self.plan.ready(&self.cut, &mut self.reads);
            for &op in &self.reads {
                let shape = self.plan.shape(op);
                if shape.read_only && !self.states.step(state, shape.class)?.is_empty() {
                    self.plan.take(&mut self.cut, op);
                    taken(op);
                    any = true;
                }
            }
            if position == self.cut.position && !(any && self.plan.has_ties) {
                return Ok(());
            }
        }
    }

    /// The furthest position that the walk has reached.
    pub(super) fn position(&self) -> u32 {
        self.visited
            .nodes
            .get(self.furthest as usize)
            .map_or(0, |node| node.position)
    }

    /// The order that got furthest.
    pub(super) fn furthest(&mut self) -> Result<Reach<O::State>, Limit> {
        let mut path = Vec::new();
        let mut id = self.furthest;
        while let Some(node) = self.visited.nodes.get(id as usize) {
            path.push((node.via, node.state));
            id = node.parent;
        }
        self.cut.position = 0;
        self.cut.words.fill(0);
        let mut order = Vec::new();
        for &(op, state) in path.iter().rev() {
            if op != NONE {
                order.push(op);
                if self.plan.shape(op).end != super::NEVER {
                    self.plan.take(&mut self.cut, op);
                }
            }
            self.take_reads(state, |op| order.push(op))?;
        }
        self.plan.ready(&self.cut, &mut self.ready);
        let overdue = match self.plan.condition {
            Condition::Linearizable => self.plan.returns.get(self.cut.position as usize),
            Condition::Sequential => self.ready.first(),
        };
        let state = path
            .first()
            .map_or(States::<O>::INITIAL, |(_, state)| *state);
        Ok((order, self.states.get(state), overdue.copied()))
    }

    pub(super) fn work(&self) -> u64 {
        self.states.work
    }

    pub(super) fn bytes(&self) -> usize {
        self.states.bytes()
            + self.visited.bytes()
            + vec_bytes(&self.stack)
            + 8 * self.deferred.capacity()
    }
}
