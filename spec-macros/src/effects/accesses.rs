//! Which slot of the state a place lies in, as far as its syntax shows.
//!
//! A macro sees no types, so a [`Lookup`] is only a candidate. The runtime decides by the
//! variable's type whether it touches one entry or the whole variable.

use syn::{Ident, Member};

use crate::ast::Spec;
use crate::lower::tree::{Instance, Node, Place, Projection};
use crate::lower::{Id, Tree};
use crate::resolve::Var;
use crate::resolve::types::is_named;

/// A part of the state that a footprint can name. Indices are as in [`Var`].
#[derive(Clone, Copy)]
pub enum StateVariable {
    Global(usize),
    /// All the variables of a process.
    Process(usize),
    Own(usize, usize),
    Pc(usize),
    Stack(usize),
}

pub struct Access {
    pub variable: StateVariable,
    /// The instance, if the place begins with `process[id]`.
    pub instance: Option<Instance>,
    pub lookup: Option<Lookup>,
}

/// An index or method call that is applied directly to the variable.
#[derive(Clone, Copy)]
pub struct Lookup {
    pub operation: Operation,
    pub key: Id,
    /// How many of the place's projections lead up to it, itself included.
    pub depth: usize,
}

/// What may reach one entry of a collection by its key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Index,
    Get,
    GetMut,
    Contains,
    ContainsKey,
    Count,
    Insert,
    Remove,
    Entry,
    /// One of a network's methods, whose key is the receiver of a message.
    Message,
}

impl Operation {
    fn of_method(name: &Ident) -> Option<Self> {
        Some(match name.to_string().as_str() {
            "get" => Self::Get,
            "get_mut" => Self::GetMut,
            "contains" => Self::Contains,
            "contains_key" => Self::ContainsKey,
            "count" => Self::Count,
            "insert" => Self::Insert,
            "remove" => Self::Remove,
            "entry" => Self::Entry,
            _ => return None,
        })
    }
}

/// The slot that a place lies in. A constant or id has none. Neither has a procedure's variable,
/// since every step of a procedure reads and writes the whole call stack.
pub fn access(spec: &Spec, tree: &Tree, place: &Place) -> Option<Access> {
    let whole = |variable, instance| Access {
        variable,
        instance,
        lookup: None,
    };
    let mut rest = place.projections.as_slice();
    let mut access = match place.var {
        Var::Constant(_) | Var::Me(_) | Var::Frame(..) => return None,
        Var::Global(index) => whole(StateVariable::Global(index), None),
        Var::Own(process, index) => whole(StateVariable::Own(process, index), None),
        Var::Process(process) => {
            let mut instance = None;
            if spec.has_instances(process) {
                let [Projection::Index(_, id), after @ ..] = rest else {
                    return Some(whole(StateVariable::Process(process), None));
                };
                instance = Some(Instance { process, id: *id });
                rest = after;
            }
            let selected = match rest.first() {
                Some(Projection::Field(_, field)) => member(spec, process, field),
                _ => None,
            };
            let Some(variable) = selected else {
                return Some(whole(StateVariable::Process(process), instance));
            };
            rest = &rest[1..];
            whole(variable, instance)
        }
    };
    let depth = place.projections.len() - rest.len() + 1;
    let declared = match access.variable {
        StateVariable::Global(index) => spec.globals.get(index),
        StateVariable::Own(process, index) => spec.processes[process].variables.get(index),
        _ => None,
    };
    let is_network = declared.is_some_and(|it| is_named(&it.ty, "Network"));
    access.lookup = (rest.first()).and_then(|next| lookup(tree, next, depth, is_network));
    Some(access)
}

/// The variable of a process that a field is.
pub(super) fn member(spec: &Spec, process: usize, field: &Member) -> Option<StateVariable> {
    let Member::Named(name) = field else {
        return None;
    };
    let declared = &spec.processes[process];
    match declared.variables.iter().position(|it| it.name == *name) {
        Some(index) => Some(StateVariable::Own(process, index)),
        None if name == "__stack" => Some(StateVariable::Stack(process)),
        None => (name == "pc" && declared.body.is_some()).then_some(StateVariable::Pc(process)),
    }
}

fn lookup(tree: &Tree, projection: &Projection, depth: usize, is_network: bool) -> Option<Lookup> {
    let (operation, key) = match projection {
        Projection::Index(_, key) => (Operation::Index, *key),
        Projection::Method { syntax, arguments } => match syntax.method.to_string().as_str() {
            "deliverable_to" | "receive" | "lose" if is_network => {
                (Operation::Message, *arguments.first()?)
            }
            "send" | "has_room" if is_network => (Operation::Message, *arguments.get(1)?),
            _ => (Operation::of_method(&syntax.method)?, *arguments.first()?),
        },
        _ => return None,
    };
    // A closure is no key, and would lose its parameters' types if it were bound to a name.
    (!matches!(tree[key], Node::Closure { .. })).then_some(Lookup {
        operation,
        key,
        depth,
    })
}
