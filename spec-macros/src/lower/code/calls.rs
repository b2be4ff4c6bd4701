//! Calls of functions, and of the spec's `fn`s and `macro`s.

use syn::punctuated::Punctuated;
use syn::{Expr, ExprCall, Ident};

use super::Lowerer;
use super::places::plain_name;
use crate::errors::Reported;
use crate::lower::context::Context;
use crate::lower::tree::{Call, Callee, FunctionUse, Node};
use crate::resolve::{called_action, declared_rust_names, wrong_arity};

pub fn recursive_call(action: &Ident) -> String {
    format!("the action `{action}` would call itself; use a loop, or a `macro`")
}

impl Lowerer<'_> {
    /// The `fn` or `macro` of this name, if this code can see one.
    pub(super) fn function(&self, name: &Ident) -> Option<usize> {
        let found = self.names.function(name, self.scope);
        found.filter(|_| self.context != Context::Plain)
    }

    /// Lowers a call, unless its callee is more than a path. Only a whole statement, or a whole arm
    /// of a `match`, may call an action.
    pub(super) fn call(&mut self, call: &ExprCall, is_statement: bool) -> Option<Node> {
        let Expr::Path(path) = &*call.func else {
            return None;
        };
        let segments = &path.path.segments;
        let name = segments.first().map(|first| &first.ident).filter(|name| {
            segments.len() == 1 && !self.is_bound(name) && self.context != Context::Plain
        });
        let function = name.and_then(|name| self.function(name));
        if let (Some(name), None) = (name, function) {
            let mistake = self.report_misused_callee(name, call);
            if mistake.or_else(|| self.errors.if_skipped(name)).is_some() {
                return Some(self.salvage(&call.args));
            }
        }
        let arguments = call.args.iter().map(|it| self.value(it)).collect();
        let callee = match name.zip(function) {
            Some((name, function)) => match self.spec_callee(call, name, function) {
                Ok(callee) => callee,
                Err(mistake) => return Some(mistake.into()),
            },
            None => (name.and_then(|name| self.action_callee(call, name, is_statement)))
                .unwrap_or_else(|| self.rust_callee(&call.func)),
        };
        let syntax = Box::new(ExprCall {
            attrs: call.attrs.clone(),
            func: call.func.clone(),
            paren_token: call.paren_token,
            args: Punctuated::new(),
        });
        Some(Node::Call(Call {
            syntax,
            callee,
            arguments,
        }))
    }

    fn action_callee(&self, call: &ExprCall, name: &Ident, is_statement: bool) -> Option<Callee> {
        let spec = self.names.spec;
        let action = called_action(spec, call, self.scope)?;
        if declared_rust_names(spec).contains(&name) || self.expired.contains(name) {
            return None;
        }
        let copy = |action| (spec.functions.iter()).position(|it| it.action == Some(action));
        let mistake = match action.map(|action| (action, copy(action))) {
            Err(mistake) => mistake,
            Ok((action, _)) if Some(action) == self.action => recursive_call(name),
            Ok((_, Some(function))) if is_statement && self.is_in_step() => {
                let name = name.clone();
                return Some(Callee::Action(FunctionUse { function, name }));
            }
            Ok(_) => format!(
                "`{name}` is an action, which only a statement of a step can call; \
                 to ask whether it could be taken, write `enabled!({name}(..))`"
            ),
        };
        Some(Callee::RustOr(mistake))
    }

    fn rust_callee(&mut self, callee: &Expr) -> Callee {
        if self.local(callee).is_some() {
            return Callee::Local(self.value(callee));
        }
        if let Some(name) = plain_name(callee) {
            self.report_expired(name);
        }
        Callee::Rust
    }

    fn spec_callee(
        &self,
        call: &ExprCall,
        name: &Ident,
        function: usize,
    ) -> Result<Callee, Reported> {
        let declared = &self.names.spec.functions[function];
        self.require_arity(call, name, declared.signature.inputs.len())?;
        if declared.is_macro {
            self.require_step(&format!("the macro `{name}`"), name.span())?;
        }
        let name = name.clone();
        Ok(Callee::Spec(FunctionUse { function, name }))
    }

    pub(super) fn require_arity(
        &self,
        call: &ExprCall,
        name: &Ident,
        expected: usize,
    ) -> Result<(), Reported> {
        let given = call.args.len();
        if given == expected {
            return Ok(());
        }
        Err(self.errors.on(call, wrong_arity(name, expected, given)))
    }

    pub(super) fn function_as_value(&self, name: &Ident, function: usize) -> Node {
        if self.names.spec.functions[function].is_macro {
            let message = format!("a macro must be called: write `{name}(..)`");
            return self.errors.on(name, message).into();
        }
        let name = name.clone();
        Node::Function(FunctionUse { function, name })
    }
}
