//! A lowered spec: for each item, where its code is in the tree.

use syn::{Ident, Stmt};

use super::context::Context;
use super::formula::Formula;
use super::graph::Graph;
use super::template::{Id, Template};
use super::tree::{Choice, Choices, Site, Statement, Tree};
use crate::resolve::Var;

/// Each list but the last two is in the order of the [`crate::ast::Spec`]'s list of that name.
pub struct Program {
    pub graph: Graph,
    pub tree: Tree,
    pub rust_items: Vec<Template<Stmt>>,
    pub constants: Vec<Id>,
    pub assumptions: Vec<Assumption>,
    pub globals: Vec<InitialValue>,
    pub processes: Vec<ProcessCode>,
    /// The statements of each `fn` and `macro`.
    pub functions: Vec<Id>,
    pub actions: Vec<ActionCode>,
    pub properties: Vec<PropertyCode>,
    pub initially: Vec<Assumption>,
    pub watches: Vec<Id>,
    pub routines: Vec<RoutineCode>,
    pub restrictions: Vec<Restriction>,
}

/// An `assume` or an `initially`.
pub struct Assumption {
    pub site: Site,
    pub condition: Id,
}

pub enum InitialValue {
    Value(Id),
    Choice(Choice),
}

impl InitialValue {
    pub fn node(&self) -> Id {
        match self {
            Self::Value(value) => *value,
            Self::Choice(choice) => choice.choices.value,
        }
    }
}

pub struct ProcessCode {
    pub ids: Option<Choices>,
    pub variables: Vec<InitialValue>,
}

/// Most tries of an action stop at one of the `await`s that it opens with. Those therefore run
/// before the action's arguments are copied.
pub struct ActionCode {
    /// The choices of each argument.
    pub arguments: Vec<Choice>,
    /// The opening `await`s, which see the arguments through references.
    pub opening: Vec<Statement>,
    /// The arguments that `rest` may use.
    pub copies: Vec<ArgumentCopy>,
    pub rest: Id,
}

impl ActionCode {
    /// The nodes of its body.
    pub fn roots(&self) -> Vec<Id> {
        let opening = self.opening.iter().flat_map(Statement::parts);
        opening.chain([self.rest]).collect()
    }
}

pub struct ArgumentCopy {
    pub name: Ident,
    pub is_used_in_opening: bool,
}

pub enum PropertyCode {
    Condition(Id),
    Temporal {
        arguments: Vec<Choices>,
        formula: Formula,
    },
}

/// A body, as one process runs it. A procedure has one for each process that calls it.
pub struct RoutineCode {
    /// This is `None` for a procedure that no process calls.
    pub caller: Option<usize>,
    /// This is `None` for the process's own body.
    pub procedure: Option<usize>,
    /// The initial values of a called procedure's variables.
    pub variables: Vec<InitialValue>,
    /// The statements of each segment. A join that nothing jumps to has none.
    pub segments: Vec<Option<Id>>,
}

/// Code that runs before some variables have values, and so may not read them.
pub struct Restriction {
    pub code: Id,
    pub context: Context,
    pub available: Available,
}

#[derive(Clone, Copy)]
pub enum Available {
    /// The constants and variables that get their values before this one.
    Before(Var),
    Constants,
}

impl Available {
    pub fn includes(self, var: Var) -> bool {
        match (self, var) {
            (Self::Constants, _) => matches!(var, Var::Constant(_)),
            (Self::Before(Var::Own(process, _)), Var::Process(other)) => other < process,
            (Self::Before(limit), _) => var < limit,
        }
    }
}
