//! Calls of functions, and of the spec's `fn`s and `macro`s.

use syn::punctuated::Punctuated;
use syn::{Expr, ExprCall, Ident};

use super::Lowerer;
use super::places::plain_name;
use crate::errors::Reported;
use crate::lower::context::Context;
use crate::lower::tree::{Call, Callee, FunctionUse, Node};

impl Lowerer<'_> {
    /// The `fn` or `macro` of this name, if this code can see one.
    pub(super) fn function(&self, name: &Ident) -> Option<usize> {
        let found = self.names.function(name, self.scope);
        found.filter(|_| self.context != Context::Plain)
    }

    /// Lowers a call, unless its callee is more than a path.
    pub(super) fn call(&mut self, call: &ExprCall) -> Option<Node> {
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
            None => self.rust_callee(&call.func),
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
        let plural = if expected == 1 { "" } else { "s" };
        let message =
            format!("`{name}` takes {expected} argument{plural}, but this gives it {given}");
        Err(self.errors.on(call, message))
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
