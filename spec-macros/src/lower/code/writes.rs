//! Code that may change a variable.

use syn::{Expr, ExprAssign, ExprMethodCall, ExprReference, Member};

use super::places::container;
use super::{Lowerer, rust};
use crate::errors::Reported;
use crate::lower::context::Context;
use crate::lower::template::{Id, Template};
use crate::lower::tree::Node;
use crate::resolve::{Var, methods};
use crate::tokens::head;

impl Lowerer<'_> {
    /// The variable that a write to this expression would change, even through `get_mut` and its
    /// like.
    pub(super) fn written_variable(&self, expr: &Expr) -> Option<Var> {
        match (expr, container(expr)) {
            (_, Some(outer)) => self.written_variable(outer),
            (Expr::MethodCall(call), _) if gives_mutable_access(call) => {
                self.written_variable(&call.receiver)
            }
            _ => self.variable(expr),
        }
    }

    /// Whether `place`, which begins with this process's name, lies within one of its variables.
    fn is_in_variable(&self, place: &Expr, process: usize) -> bool {
        let outer = match place {
            Expr::MethodCall(call) => Some(&*call.receiver),
            _ => container(place),
        };
        let declared = &self.names.spec.processes[process];
        let is_instance = |expr: &Expr| match (expr, &declared.id) {
            (Expr::Index(element), Some(_)) => self.variable(&element.expr).is_some(),
            (_, id) => id.is_none() && self.variable(expr).is_some(),
        };
        match place {
            Expr::Field(field) if is_instance(&field.base) => (declared.variables.iter())
                .any(|it| matches!(&field.member, Member::Named(name) if *name == it.name)),
            _ => outer.is_some_and(|outer| self.is_in_variable(outer, process)),
        }
    }

    /// The reason why this code can't write to `place`, a part of `var`, if there is one.
    fn why_read_only(&self, place: &Expr, var: Var) -> Option<String> {
        let name = self.names.name(var);
        Some(match (var, self.context) {
            (Var::Constant(_), _) => {
                format!("`{name}` is a constant, so it can't change; declare it with `var`")
            }
            (Var::Me(_), _) => format!("`{name}` is this process's id, so it can't change"),
            (_, Context::Function) => {
                format!("a `fn` only reads, so it can't change `{name}`; use a `macro`")
            }
            (_, context) if !context.is_step() => format!(
                "{context} only reads, so it can't change `{name}`; change a copy, or do it in a step"
            ),
            (Var::Process(process), Context::Action) if self.scope.process.is_none() => {
                if self.is_in_variable(place, process) {
                    return None;
                }
                let index = if self.names.spec.has_instances(process) {
                    "[id]"
                } else {
                    ""
                };
                format!(
                    "a top-level action writes one `var` of `{name}` at a time, as in \
                     `{name}{index}.x = ..`; for its label, give the process an action with `goto`"
                )
            }
            (Var::Process(_), _) => format!(
                "the variables of `{name}` are written by its own steps, by their bare names, \
                 or by a top-level action; use a global `var` for what other processes write"
            ),
            _ => return None,
        })
    }

    /// Lowers a place that is written to.
    pub(super) fn target(&mut self, expr: &Expr) -> Id {
        let span = head(expr);
        let node = match self.written_variable(expr) {
            Some(var) => match self.why_read_only(expr, var) {
                Some(message) => invalid_place(&self.errors.at(span, message)),
                None => Node::Target(self.place(expr, var)),
            },
            None => match self.report_misspelt_target(expr) {
                Some(mistake) => invalid_place(&mistake),
                None => Node::LocalTarget(self.value(expr)),
            },
        };
        self.tree.add(node, span)
    }

    pub(super) fn assignment(&mut self, assignment: &ExprAssign) -> Node {
        let value = self.value(&assignment.right);
        let mut left = (*assignment.left).clone();
        self.assignee(&mut left);
        Node::Assign {
            left: Template::new(left),
            eq: assignment.eq_token,
            value,
            head: head(&assignment.left),
        }
    }

    /// Lowers each target on the left of `=`, which may take a tuple, array or struct apart.
    fn assignee(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. })
            | Expr::Call(syn::ExprCall { args: elems, .. }) => {
                elems.iter_mut().for_each(|part| self.assignee(part));
            }
            Expr::Struct(record) => {
                (record.fields.iter_mut()).for_each(|field| self.assignee(&mut field.expr));
            }
            _ => *expr = self.target(expr).hole(),
        }
    }

    pub(super) fn reference(&mut self, reference: &ExprReference) -> Node {
        let to = |referent: Id| {
            Expr::Reference(ExprReference {
                attrs: reference.attrs.clone(),
                expr: Box::new(referent.hole()),
                ..*reference
            })
        };
        match reference.mutability {
            Some(_) => Node::BorrowMut(Template::new(to(self.target(&reference.expr)))),
            None => rust(to(self.read(&reference.expr))),
        }
    }

    /// Lowers a method call, unless its receiver is no part of a variable.
    pub(super) fn method_call(
        &mut self,
        call: &ExprMethodCall,
        is_result_used: bool,
    ) -> Option<Node> {
        let var = self.written_variable(&call.receiver)?;
        let is_read_only = self.why_read_only(&call.receiver, var).is_some();
        let writes = match self.root(&call.receiver) {
            None => true,
            Some(_) if is_read_only => methods::surely_writes(&call.method),
            Some(_) => !self.names.methods.only_reads(&call.method),
        };
        Some(if !writes {
            Node::Read(self.method_place(call, var))
        } else if is_read_only {
            let mut call = call.clone();
            *call.receiver = self.target(&call.receiver).hole();
            for argument in &mut call.args {
                *argument = self.value(argument).hole();
            }
            rust(Expr::MethodCall(call))
        } else {
            Node::Mutate {
                place: self.method_place(call, var),
                is_result_used,
                head: head(&call.receiver),
            }
        })
    }
}

/// Whether a call gives mutable access to a part of its receiver, as `get_mut(..).unwrap()` does.
fn gives_mutable_access(call: &ExprMethodCall) -> bool {
    let has_access = matches!(&*call.receiver, Expr::MethodCall(it) if gives_mutable_access(it));
    methods::borrows_mutably(&call.method) || (has_access && methods::passes_on(&call.method))
}

/// A mistake, spelt as a dereference so that Rust accepts it as a place.
fn invalid_place(mistake: &Reported) -> Node {
    rust(Expr::Verbatim(code!((*#mistake))))
}
