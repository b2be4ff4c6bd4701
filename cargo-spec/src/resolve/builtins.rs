//! The operators of TLA+ itself, and of the standard modules that TLC implements in Java.

use tree_sitter::Node;

use super::Resolver;
use super::scope::Env;
use crate::read::parts;
use crate::tree::{Expr, Op, Span};

/// The operators that become one node, with the number of their arguments.
fn direct(name: &str) -> Option<(Op, usize)> {
    Some(match name {
        "\\lnot" => (Op::Not, 1),
        "\\land" => (Op::And, 2),
        "\\lor" => (Op::Or, 2),
        "\\implies" => (Op::Implies, 2),
        "\\eq" | "\\iff" | "\\equiv" => (Op::Equal, 2),
        "\\in" => (Op::In, 2),
        "\\subseteq" => (Op::Subset, 2),
        "\\lt" => (Op::Less, 2),
        "\\leq" => (Op::AtMost, 2),
        "\\gt" => (Op::Greater, 2),
        "\\geq" => (Op::AtLeast, 2),
        "\\plus" => (Op::Add, 2),
        "\\minus" => (Op::Subtract, 2),
        "\\mul" => (Op::Multiply, 2),
        "\\div" => (Op::Divide, 2),
        "\\mod" => (Op::Modulo, 2),
        "\\pow" => (Op::Power, 2),
        "\\negative" => (Op::Negate, 1),
        "\\dots_2" => (Op::Range, 2),
        "\\cup" => (Op::Union, 2),
        "\\cap" => (Op::Intersection, 2),
        "\\setminus" => (Op::Difference, 2),
        "\\times" => (Op::Product, 2),
        "\\union" => (Op::Flatten, 1),
        "\\powerset" => (Op::Subsets, 1),
        "\\domain" => (Op::Domain, 1),
        "\\map_to" => (Op::Pair, 2),
        "\\compose" => (Op::Merge, 2),
        "\\circ" => (Op::Concat, 2),
        "\\prime" => (Op::Prime, 1),
        "\\unchanged" => (Op::Unchanged, 1),
        "\\cdot" => (Op::Compose, 2),
        "\\always" => (Op::Always, 1),
        "\\eventually" => (Op::Eventually, 1),
        "\\leads_to" => (Op::LeadsTo, 2),
        "Nat" => (Op::Naturals, 0),
        "Int" => (Op::Integers, 0),
        "Seq" => (Op::Sequences, 1),
        "Len" => (Op::Len, 1),
        "Append" => (Op::Append, 2),
        "Head" => (Op::Head, 1),
        "Tail" => (Op::Tail, 1),
        "SubSeq" => (Op::SubSeq, 3),
        "Cardinality" => (Op::Cardinality, 1),
        "Permutations" => (Op::Permutations, 1),
        _ => return None,
    })
}

/// The number of arguments of each operator that needs more than one node.
fn derived(name: &str) -> Option<usize> {
    match name {
        "\\enabled" | "IsFiniteSet" | "PrintT" | "TLCEval" => Some(1),
        "\\neq" | "\\notin" | "SelectSeq" | "Print" | "Assert" => Some(2),
        _ => None,
    }
}

pub(super) fn is_builtin(name: &str) -> bool {
    direct(name).is_some() || derived(name).is_some()
}

impl<'a> Resolver<'a> {
    pub(super) fn builtin(
        &mut self,
        name: &str,
        args: &[Node<'a>],
        span: Span,
        env: &Env<'a>,
    ) -> Expr {
        let expected = direct(name)
            .map(|it| it.1)
            .or(derived(name))
            .unwrap_or_default();
        if args.len() != expected {
            let cause = format!(
                "`{name}` takes {expected} arguments, and is given {}",
                args.len()
            );
            return self.model.invalid(span, cause);
        }
        match name {
            "\\neq" => self.builtin("\\eq", args, span, env).under(Op::Not),
            "\\notin" => self.builtin("\\in", args, span, env).under(Op::Not),
            "\\times" => span.node(
                Op::Product,
                self.all(&[factors(args[0]), vec![args[1]]].concat(), env),
            ),
            "\\enabled" => self
                .expr(args[0], env)
                .under(Op::Enabled(self.instance_depth(env))),
            "\\negative" => {
                let operand = self.expr(args[0], env);
                match operand.op {
                    Op::Int(number @ 0..) => span.leaf(Op::Int(-number)),
                    _ => operand.under(Op::Negate),
                }
            }
            "TLCEval" => self.expr(args[0], env),
            "IsFiniteSet" => self.expr(args[0], env).under(Op::IsFinite),
            "PrintT" => self.printed(span.leaf(Op::Bool(true))),
            "Print" => {
                let value = self.expr(args[1], env);
                self.printed(value)
            }
            "Assert" => {
                let message = env.text(args[1]).trim_matches('"');
                let message = Vec::from_iter(message.split_whitespace()).join(" ");
                span.node(
                    Op::Assert(message.into()),
                    [self.expr(args[0], env), span.leaf(Op::Bool(true))],
                )
            }
            "SelectSeq" => {
                let Some(test) = self.operator(args[1], env) else {
                    return self.model.invalid(
                        span,
                        "the second argument of `SelectSeq` must be an operator",
                    );
                };
                let (item, test) = self.predicate(&test, span);
                span.node(Op::Select(item), [self.expr(args[0], env), test])
            }
            _ => match (direct(name), self.all(args, env)) {
                (Some((op, _)), args) => span.node(op, args),
                (None, _) => span.leaf(Op::Invalid),
            },
        }
    }

    pub(super) fn printed(&mut self, value: Expr) -> Expr {
        self.model.problems.note(value.span, "printing is left out");
        value
    }

    pub(super) fn instance_depth(&self, env: &Env<'a>) -> usize {
        self.contexts[self.scopes[env.scope].context].depth
    }
}

/// `A \X B \X C` is a set of triples, though the grammar nests it.
fn factors(node: Node<'_>) -> Vec<Node<'_>> {
    match parts(node)[..] {
        [left, symbol, right] if node.kind() == "bound_infix_op" && symbol.kind() == "times" => {
            [factors(left), vec![right]].concat()
        }
        _ => vec![node],
    }
}
