//! The nodes that each construct of the tree evaluates.

use super::template::Id;
use super::tree::{Callee, Jump, Node, Piece, Place, Projection, Statement, Steps, Test};

impl Node {
    /// The nodes directly within this one.
    pub fn parts(&self) -> Vec<Id> {
        match self {
            Self::Local(_) | Self::Misspelt { .. } | Self::Function(_) => Vec::new(),
            Self::Invalid { kept, .. } => kept.clone(),
            Self::Rust(template)
            | Self::BorrowMut(template)
            | Self::IfLet(template)
            | Self::Match(template)
            | Self::Loop { template, .. }
            | Self::Closure { template, .. } => template.parts().to_vec(),
            Self::Statements(statements) | Self::Scope(statements) => {
                statements.iter().flat_map(Statement::parts).collect()
            }
            Self::Read(place) | Self::Target(place) | Self::Mutate { place, .. } => place.parts(),
            Self::Copy(part)
            | Self::Old(part)
            | Self::LocalTarget(part)
            | Self::MatchMut(part)
            | Self::Condition(part)
            | Self::Iterate(part)
            | Self::Negate { operand: part, .. }
            | Self::PlainBody {
                statements: part, ..
            } => vec![*part],
            Self::Enabled { steps, .. } | Self::Taken(steps) => match steps {
                Steps::Kinds { instance, .. } => instance.iter().map(|one| one.id).collect(),
                Steps::One { fields, .. } => fields.iter().map(|(_, value)| *value).collect(),
            },
            Self::Assign { left, value, .. } => [left.parts(), &[*value]].concat(),
            Self::Update(operands)
            | Self::Arithmetic(operands)
            | Self::Compare { operands, .. } => {
                vec![operands.left, operands.right]
            }
            Self::Call(call) => match call.callee {
                Callee::Local(closure) => [&call.arguments[..], &[closure]].concat(),
                _ => call.arguments.clone(),
            },
            Self::Macro(call) => {
                let captures = call.captures.iter().map(|capture| capture.value);
                captures.chain(nodes_among(&call.arguments)).collect()
            }
            Self::Snapshot(choices) => vec![choices.value],
            Self::Quantified {
                binders, condition, ..
            } => {
                let choices = binders.iter().map(|binder| binder.choices.value);
                choices.chain([*condition]).collect()
            }
            Self::Either(branches) => branches.iter().map(|branch| branch.body).collect(),
            Self::Jump(Jump::Leave(value)) => Vec::from_iter(*value),
            Self::Jump(Jump::Call(call)) => call.arguments.clone(),
            Self::Jump(_) => Vec::new(),
        }
    }
}

impl Statement {
    pub fn parts(&self) -> Vec<Id> {
        match self {
            Self::Let(template) => template.parts().to_vec(),
            Self::Item(_) | Self::AwaitFalse(_) | Self::Invalid { .. } => Vec::new(),
            Self::Expr { value, .. } | Self::Exit(value) => vec![*value],
            Self::Await(conjuncts) => (conjuncts.iter())
                .flat_map(|conjunct| conjunct.test.parts())
                .collect(),
            Self::With(with) => vec![with.choice.choices.value],
        }
    }
}

impl Test {
    pub fn parts(&self) -> Vec<Id> {
        match self {
            Self::Let { value, .. } | Self::Condition(value) => vec![*value],
            Self::Compare { operands, .. } => vec![operands.left, operands.right],
            Self::Offered { choices, .. } => vec![choices.value],
        }
    }
}

impl Place {
    /// The indices and arguments on the way to the place.
    pub fn parts(&self) -> Vec<Id> {
        let operands = self.projections.iter().flat_map(|step| match step {
            Projection::Index(_, index) => std::slice::from_ref(index),
            Projection::Method { arguments, .. } => arguments,
            _ => &[],
        });
        operands.copied().collect()
    }
}

fn nodes_among(pieces: &[Piece]) -> Vec<Id> {
    let within = |piece: &Piece| match piece {
        Piece::Tokens(_) => Vec::new(),
        Piece::Node(id) => vec![*id],
        Piece::Group(_, inner) => nodes_among(inner),
    };
    pieces.iter().flat_map(within).collect()
}
