//! One search for an order, which can be paused.

use std::collections::VecDeque;

use super::plan::{Cut, Plan};
use super::states::States;
use super::tables::{NONE, vec_bytes};
use super::visited::{Node, Visited};
use super::{Budget, Condition, appends, fifo};
use crate::Limit;
use crate::history::Object;

#[derive(Clone, Copy)]
pub(super) enum Style<'a> {
    /// Depth first, which finds an order soonest.
    Deepest,
    /// Spends an indeterminate operation only when all that spends fewer has been tried, so that
    /// nothing is explored and later bettered.
    Thrifty,
    /// Lets indeterminate operations take effect any number of times. Every real order is among
    /// these, so a return that this can't explain has no explanation; an order proves nothing.
    Relaxed,
    /// Tries only the orders that a guide likes. An order is real; finding none proves nothing.
    Guided(&'a Guide),
}

pub(super) enum Guide {
    Fifo(fifo::Guide),
    Appends(appends::Guide),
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

    /// Searches for about this much more work, or until it has got to `goal`.
    pub(super) fn run(&mut self, work: u64, goal: u32, budget: Budget) -> Result<Progress, Limit> {
        if self.visited.nodes.is_empty() {
            self.states.budget = budget;
            self.arrive(States::<O>::INITIAL, Visited::NOTHING_SPENT, NONE, NONE)?;
        }
        let (pause, mut check) = (self.states.work.saturating_add(work), 0);
        while self.position() < goal {
            if self.states.work >= check {
                budget.check(self.bytes())?;
                self.states.budget = budget.less(2 * (self.bytes() - self.states.bytes()));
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

    /// Makes a node's next move that is possible.
    fn expand(&mut self, id: u32, tried: usize) -> Result<(), Limit> {
        let plan = self.plan;
        let node = self.visited.load(id, &mut self.cut);
        plan.ready(&self.cut, &mut self.ready);
        self.states.work += 1 + (self.ready.len() + plan.width) as u64 / 4;
        if let Style::Guided(guide) = self.style {
            let (now, is_read) = (plan.time(node.position), |op| plan.shape(op).read_only);
            match guide {
                Guide::Fifo(guide) => guide.narrow(now, &mut self.ready),
                Guide::Appends(guide) => guide.narrow(now, node.via, &mut self.ready, is_read),
            }
        }
        let ready = self.ready.len();
        for choice in tried..ready + plan.spares.len() {
            if choice == ready
                && matches!(self.style, Style::Thrifty)
                && (tried < ready || !self.stack.is_empty())
            {
                self.deferred.push_back((id, choice as u32));
                break;
            }
            let (op, spare) = match choice.checked_sub(ready) {
                None if self.is_worth_trying(choice) => (self.ready[choice], None),
                None => continue,
                Some(list) => match self.spare(list, node.spent) {
                    Some((op, spare)) => (op, Some(spare)),
                    None => continue,
                },
            };
            let targets = self.states.step(node.state, plan.shape(op).class)?;
            if targets.is_empty() {
                continue;
            }
            self.stack.push((id, choice as u32 + 1));
            let spent = match spare {
                Some(spare) if !matches!(self.style, Style::Relaxed) => {
                    self.visited.spending(node.spent, spare)
                }
                _ => node.spent,
            };
            for target in targets.rev() {
                self.visited.load(id, &mut self.cut);
                if spare.is_none() {
                    plan.take(&mut self.cut, op);
                }
                self.arrive(self.states.targets[target], spent, id, op)?;
            }
            break;
        }
        Ok(())
    }

    /// A read-only operation that is still ready isn't possible here.
    ///
    /// Of identical operations that are ready, a linearization need try only the first to return.
    /// If an order has another first, swap the two: the states are the same, both are ready now,
    /// and whatever must follow the one that moves back had to follow the other too.
    fn is_worth_trying(&self, choice: usize) -> bool {
        let plan = self.plan;
        let shape = plan.shape(self.ready[choice]);
        let is_twin = |op: &u32| plan.shape(*op).class == shape.class;
        let swappable = plan.condition == Condition::Linearizable && !plan.has_ties;
        !(shape.read_only || swappable && self.ready[..choice].iter().any(is_twin))
    }

    /// One of a list of identical indeterminate operations. Those that are available stay so, and
    /// nothing waits for them, so it matters only how many are spent: the first will do.
    fn spare(&mut self, list: usize, spent: u32) -> Option<(u32, usize)> {
        self.states.work += 1;
        let mut spares = self.plan.spares[list].iter().copied();
        spares.find(|(op, spare)| {
            !self.visited.is_spent(spent, *spare) && self.plan.is_available(&self.cut, *op)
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
    /// If an order has it later, move it here: all that must precede it is done, it changes no state
    /// in either place, and what must follow it still does.
    #[inline]
    fn take_reads(&mut self, state: u32, mut taken: impl FnMut(u32)) -> Result<(), Limit> {
        loop {
            let (position, mut any) = (self.cut.position, false);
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

    /// How far it has got.
    pub(super) fn position(&self) -> u32 {
        self.visited
            .nodes
            .get(self.furthest as usize)
            .map_or(0, |node| node.position)
    }

    /// The order that got furthest.
    pub(super) fn furthest(&mut self) -> Result<Reach<O::State>, Limit> {
        let (mut path, mut id) = (Vec::new(), self.furthest);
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
