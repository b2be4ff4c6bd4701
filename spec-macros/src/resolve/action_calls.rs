//! An action that some step calls gets a copy, which is compiled as a macro is.

use syn::visit::{self, Visit};
use syn::{Block, Expr, ExprCall, Stmt, parse_quote};

use super::Scope;
use crate::ast::{Function, Spec};

/// The action that a call names, if the call has the right shape for one. A function from outside
/// the spec may have the same name, and only Rust can tell.
pub fn called_action(spec: &Spec, call: &ExprCall, scope: Scope) -> Option<Result<usize, String>> {
    let Expr::Path(path) = &*call.func else {
        return None;
    };
    let name = path.path.get_ident()?;
    let namesakes = || (spec.actions.iter().enumerate()).filter(|(_, it)| it.name == *name);
    let own = namesakes().find(|(_, it)| it.process == scope.process);
    let visible = own.or_else(|| namesakes().find(|(_, it)| it.process.is_none()));
    let Some((index, action)) = visible else {
        let owner = &spec.processes[namesakes().next()?.1.process?].name;
        return Some(Err(format!(
            "`{name}` is an action of `{owner}`, and only that process's own steps can call it"
        )));
    };
    let (expected, given) = (action.parameters.len(), call.args.len());
    let is_no_value = |it: &Expr| matches!(it, Expr::Reference(_) | Expr::Closure(_));
    Some(if given != expected {
        Err(wrong_arity(name, expected, given))
    } else if call.args.iter().any(is_no_value) {
        Err(format!("`{name}` is an action, whose arguments are values"))
    } else {
        Ok(index)
    })
}

pub fn wrong_arity(name: &syn::Ident, expected: usize, given: usize) -> String {
    let plural = if expected == 1 { "" } else { "s" };
    format!("`{name}` takes {expected} argument{plural}, but this gives it {given}")
}

pub fn add_called_actions(spec: &mut Spec) {
    let mut calls = Calls {
        spec,
        scope: Scope::default(),
        caller: None,
        found: Vec::new(),
    };
    for (index, action) in spec.actions.iter().enumerate() {
        calls.search(&action.statements, action.process, Some(index));
    }
    for function in spec.functions.iter().filter(|it| it.is_macro) {
        calls.search(&function.block.stmts, function.process, None);
    }
    for procedure in &spec.procedures {
        calls.search(&procedure.body.statements, procedure.process, None);
    }
    for (index, process) in spec.processes.iter().enumerate() {
        let statements = process.body.as_ref().map_or(&[][..], |it| &it.statements);
        calls.search(statements, Some(index), None);
    }
    for index in calls.found {
        let action = &spec.actions[index];
        let name = &action.name;
        let mut signature: syn::Signature = parse_quote!(fn #name());
        for parameter in &action.parameters {
            let name = &parameter.name;
            let mut typed: syn::PatType = parse_quote!(#name: ());
            *typed.ty = parameter.ty.clone();
            signature.inputs.push(syn::FnArg::Typed(typed));
        }
        let mut attributes = action.attributes.lints.clone();
        // The action itself gets the warnings.
        attributes.push(parse_quote!(#[allow(unused)]));
        spec.functions.push(Function {
            action: Some(index),
            attributes,
            process: action.process,
            is_macro: true,
            is_public: false,
            signature,
            block: Block {
                brace_token: Default::default(),
                stmts: action.statements.clone(),
            },
        });
    }
}

struct Calls<'a> {
    spec: &'a Spec,
    scope: Scope,
    caller: Option<usize>,
    found: Vec<usize>,
}

impl Calls<'_> {
    fn search(&mut self, statements: &[Stmt], process: Option<usize>, caller: Option<usize>) {
        (self.scope, self.caller) = (Scope::of(process), caller);
        statements.iter().for_each(|it| self.visit_stmt(it));
    }

    fn note(&mut self, expr: &Expr) {
        if let Expr::Call(call) = expr
            && let Some(Ok(action)) = called_action(self.spec, call, self.scope)
            && Some(action) != self.caller
            && !self.found.contains(&action)
        {
            let name = &self.spec.actions[action].name;
            let mut functions = self.spec.functions.iter();
            let is_hidden =
                functions.any(|it| it.signature.ident == *name && self.scope.sees(it.process));
            self.found.extend((!is_hidden).then_some(action));
        }
    }
}

impl Visit<'_> for Calls<'_> {
    fn visit_stmt(&mut self, statement: &Stmt) {
        if let Stmt::Expr(expr, _) = statement {
            self.note(expr);
        }
        visit::visit_stmt(self, statement);
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        self.note(&arm.body);
        visit::visit_arm(self, arm);
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}
