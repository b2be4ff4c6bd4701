//! The fourth stage: what each piece of lowered code may read and change.
//!
//! Emission needs this to pass a function just the variables that it uses, to evaluate operands
//! before a write, and to trace the slots that a step touches.

mod accesses;
mod availability;
mod inference;
mod members;
mod mentions;
mod steps;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;

use crate::errors::{Errors, Reported};
use crate::lower::tree::{Statement, Test};
use crate::lower::{Id, Program};
use crate::patterns::bound_by_pattern;
use crate::resolve::{Names, Var};
pub use accesses::{Access, Lookup, Operation, StateVariable, access};

/// What evaluating some code may do, itself or through the functions that it calls.
#[derive(Clone, Default, PartialEq)]
pub struct Effects {
    /// The constants and variables that it uses, those in `writes` included.
    pub reads: BTreeSet<Var>,
    pub writes: BTreeSet<Var>,
    /// The `fn`s and `macro`s that it calls.
    pub calls: BTreeSet<usize>,
    /// Whether it may change a variable or a binding, block, choose or jump.
    pub is_impure: bool,
    /// Whether Rust's own control flow, such as `continue`, may leave it before its end.
    pub may_leave: bool,
    pub uses_old: bool,
    /// Whether it is step code with `enabled!`, which needs the state before the step.
    pub asks_enabled: bool,
    pub uses_taken: bool,
}

impl Effects {
    pub fn reads_state(&self) -> bool {
        self.reads.iter().any(|var| var.varies())
    }

    /// Whether it matters if the code is evaluated before or after a write.
    pub fn depends_on_order(&self) -> bool {
        self.is_impure || self.reads_state()
    }

    /// Adds the variables and functions that `other` uses.
    fn add_uses(&mut self, other: &Self) {
        self.reads.extend(&other.reads);
        self.writes.extend(&other.writes);
        self.calls.extend(&other.calls);
        self.asks_enabled |= other.asks_enabled;
    }

    fn add(&mut self, other: &Self) {
        self.add_uses(other);
        self.is_impure |= other.is_impure;
        self.may_leave |= other.may_leave;
        self.uses_old |= other.uses_old;
        self.uses_taken |= other.uses_taken;
    }
}

/// The result of this stage. Indexing it by a node gives that node's effects.
pub struct Analysis {
    nodes: Vec<Effects>,
    /// The variables and functions that each `fn` and `macro` uses.
    pub functions: Vec<Effects>,
    /// The nodes whose effects aren't allowed, such as a read of something that has no value yet.
    pub forbidden: BTreeMap<Id, Reported>,
    /// The names that some code uses as a variable or a field.
    pub mentioned: BTreeSet<String>,
    /// The functions that some step, property or initial value calls, directly or not.
    pub used: BTreeSet<usize>,
    /// The reads of a whole process that look at only some of its variables, with those variables.
    pub members_read: BTreeMap<Id, Vec<StateVariable>>,
}

pub fn analyse(names: &Names<'_>, program: &Program, errors: &Errors) -> Analysis {
    let functions = inference::of_functions(names.spec, program);
    let mut forbidden = availability::check(names, program, &functions, errors);
    forbidden.extend(steps::check(names.spec, program, &functions, errors));
    Analysis {
        nodes: inference::of_nodes(names.spec, &program.tree, &functions),
        forbidden,
        members_read: members::members_read(names.spec, &program.tree),
        used: mentions::used_functions(program, &functions),
        mentioned: mentions::names(names, &program.tree),
        functions,
    }
}

impl Index<Id> for Analysis {
    type Output = Effects;

    fn index(&self, id: Id) -> &Effects {
        &self.nodes[id.index()]
    }
}

impl Analysis {
    pub fn is_pure(&self, nodes: &[Id]) -> bool {
        nodes.iter().all(|id| !self[*id].is_impure)
    }

    /// Whether a statement is an `await` that neither binds nor changes anything.
    pub fn only_tests(&self, statement: &Statement) -> bool {
        let Statement::Await(conjuncts) = statement else {
            return false;
        };
        let binds = conjuncts.iter().any(|conjunct| match &conjunct.test {
            Test::Let { pattern, .. } => !bound_by_pattern(pattern).is_empty(),
            _ => false,
        });
        !binds && self.is_pure(&statement.parts())
    }
}

#[cfg(test)]
mod tests;
