//! Reading a process's variables and its label.
//!
//! The rest of the spec knows a process's variable as a function of the process's id, and `pc` too.

use super::calls::parameter_list;
use super::code::{Code, Form, block, head};
use super::format::doc;
use super::names::camel;
use super::processes::variable_of;
use super::scope::Scope;
use super::{Section, Writer};
use crate::tree::{Declaration, Expr, Ids, Op, Variable};
use crate::types::{Layout, Type};

impl<'a> Writer<'a> {
    /// The body that declares the variable, and its declaration.
    pub(super) fn home(&self, variable: &Expr) -> Option<(usize, &'a Declaration)> {
        let variable = if variable.op == Op::Prime {
            &variable.args[0]
        } else {
            variable
        };
        let mut bodies = self.translation?.0.algorithm.bodies().enumerate();
        bodies.find_map(|(index, body)| {
            Some((
                index,
                body.variables.iter().find(|it| it.variable == *variable)?,
            ))
        })
    }

    /// Whether this is a process's variable, or `pc`, and the set is that of its ids.
    pub(super) fn is_for_each(&self, variable: &Expr, set: &Expr) -> bool {
        let is_pc = self.translation.is_some_and(|it| {
            it.0.algorithm.has_processes() && it.0.algorithm.pc.as_ref() == Some(variable)
        });
        let body = self
            .home(variable)
            .filter(|it| it.1.is_indexed)
            .map(|it| it.0);
        (is_pc || body.is_some())
            && self.model.fingerprint(&self.ids(body), &[]) == self.model.fingerprint(set, &[])
    }

    /// Whether this is one of the running body's variables, with `self` as its key if it needs one.
    pub(super) fn is_own(&self, variable: &Expr, key: Option<&Expr>, scope: &Scope) -> bool {
        self.home(variable).is_some_and(|(body, declaration)| {
            let is_self = key.is_some_and(|it| it.op == Op::Local(self.algorithm().me));
            scope.owner == Some(body)
                && if declaration.is_indexed {
                    is_self
                } else {
                    key.is_none()
                }
        })
    }

    /// What the variable of one process or call has.
    pub(super) fn own_layout(&mut self, declaration: &Declaration) -> Layout {
        let values = self.types.of_variable(variable_of(declaration));
        self.layout(&if declaration.is_indexed {
            values.items()
        } else {
            values
        })
    }

    /// A variable that isn't global, or with `key` one process's part of it. It is `None` for any other.
    pub(super) fn of_process(
        &mut self,
        written: &Expr,
        key: Option<&Expr>,
        scope: &Scope,
    ) -> Option<Code> {
        let algorithm = &self.translation?.0.algorithm;
        let whole = if written.op == Op::Prime {
            &written.args[0]
        } else {
            written
        };
        let Op::Variable(variable) = whole.op else {
            return None;
        };
        let (span, is_pc, home) = (
            whole.span,
            algorithm.pc.as_ref() == Some(whole),
            self.home(whole),
        );
        let is_copied =
            written.op != Op::Prime && (scope.is_transition || scope.olds.contains_key(&variable));
        let is_indexed = if is_pc {
            algorithm.has_processes()
        } else {
            home.is_some_and(|it| it.1.is_indexed)
        };
        let is_hidden = home.is_some_and(|it| it.0 < algorithm.procedures.len())
            && !self.is_own(whole, key.filter(|_| is_indexed), scope);
        let is_foreign = home.is_some_and(|it| {
            scope
                .owner
                .is_some_and(|own| own != it.0 && own < algorithm.procedures.len())
        });
        if algorithm.stack.as_ref() == Some(whole) || is_hidden || is_foreign {
            return Some(self.refuse(
                span,
                &format!(
                    "`{}` is used outside its own process or procedure",
                    self.model[variable].name
                ),
                &Layout::Never,
            ));
        } else if !is_pc && home.is_none() || key.is_some() && (is_copied || !is_indexed) {
            return None;
        } else if is_indexed && key.is_none() {
            let id = self.model.local("id");
            let function = self
                .ids(home.map(|it| it.0))
                .to(Op::Function(id), &whole.to(Op::Apply, &span.local(id)));
            let layout = self.layout(&self.types.of_variable(variable));
            return Some(self.value(&function, &layout, &scope.current()));
        }
        let Some((body, declaration)) = home else {
            return Some(self.pc(variable, key, scope));
        };
        let (name, layout) = (
            self.page.variables[variable.0].clone(),
            self.own_layout(declaration),
        );
        Some(match self.is_own(whole, key, scope) {
            true => Code::named(name, &layout, Form::Variable),
            false => self
                .instance(body, key, scope)
                .part(&format!(".{name}"), &layout),
        })
    }

    fn instance(&mut self, body: usize, id: Option<&Expr>, scope: &Scope) -> Code {
        let name = self.page.parts.bodies[body].clone();
        let process = &self.algorithm().processes[body - self.algorithm().procedures.len()];
        match id.filter(|_| matches!(process.ids, Ids::Each(_))) {
            Some(id) => {
                let ids = self.type_of_self(body);
                let layout = Layout::Map(self.layout(&ids).into(), Layout::Never.into());
                self.item(&Code::named(name, &layout, Form::Variable), id, scope)
            }
            None => Code::named(name, &Layout::Never, Form::Variable),
        }
    }

    fn pc(&mut self, variable: Variable, id: Option<&Expr>, scope: &Scope) -> Code {
        let (algorithm, whole) = (self.algorithm(), self.types.of_variable(variable));
        let layout = self.layout(&if algorithm.has_processes() {
            whole.items()
        } else {
            whole
        });
        if self.page.generated.contains(&layout) {
            return self
                .instance(algorithm.procedures.len(), id, scope)
                .part(".pc", &layout);
        }
        let ids = self.type_of(&self.ids(None), &Scope::default()).element();
        let name = self
            .page
            .parts
            .pc
            .clone()
            .unwrap_or_else(|| self.define_pc(&ids, &layout));
        let key = self.layout(&ids);
        let id = id.map(|it| self.value(it, &key, scope));
        let id = id.map(|it| {
            if self.is_copy(&key) {
                it.operand().text
            } else {
                it.borrowed()
            }
        });
        Code::simple(format!("{name}({})", id.unwrap_or_default()), &layout)
    }

    /// Each process has its own enum of labels, and this `fn` gives any of them as one enum.
    fn define_pc(&mut self, ids: &Type, layout: &Layout) -> String {
        let (translation, _) = self.translation.expect("only an algorithm has a pc");
        let (algorithm, name) = (
            &translation.algorithm,
            self.page.names.take(&["pc".to_owned()]),
        );
        self.page.parts.pc = Some(name.clone());
        let (span, id, mut scope) = (algorithm.span, self.model.local("id"), Scope::default());
        let parameters = Vec::from_iter(
            algorithm
                .has_processes()
                .then(|| self.parameter(id, ids.clone(), false, &mut scope)),
        );
        let mut branches = Vec::new();
        for body in algorithm.procedures.len()..translation.steps.len() {
            let own = [body]
                .into_iter()
                .chain(translation.callees(body))
                .flat_map(|it| &translation.steps[it]);
            let labels = own
                .map(|it| &*it.label)
                .filter(|it| self.page.parts.labels.contains_key(*it));
            let mut arms = Vec::new();
            for atom in labels
                .chain(["Done"])
                .collect::<Vec<_>>()
                .into_iter()
                .map(|it| self.model.atom(it, true))
                .collect::<Vec<_>>()
            {
                let own = format!(
                    "{}Pc::{}",
                    camel(&self.page.parts.bodies[body], ""),
                    self.page.labels[&atom]
                );
                arms.push(format!("{own} => {},", self.atom(atom, layout, span).text));
            }
            let matched = format!(
                "match {}.pc {}",
                self.instance(body, Some(&span.local(id)), &scope).text,
                block(&arms)
            );
            branches.push(match algorithm.processes.len() {
                1 => matched,
                _ => format!(
                    "if {} {}",
                    head(
                        &self
                            .condition(&span.local(id).to(Op::In, &self.ids(Some(body))), &scope)
                            .text
                    ),
                    block(&[matched])
                ),
            });
        }
        branches.extend(
            (branches.len() > 1).then(|| block(&["panic!(\"no process has this id\")".to_owned()])),
        );
        let body = block(&[branches.join(" else ")]);
        let text = format!(
            "fn {name}({}) -> {} {body}",
            parameter_list(&parameters, &body),
            self.type_name(layout)
        );
        self.add(
            Section::Functions,
            span,
            doc(Some("The label that a process is at.")) + &text,
        );
        name
    }
}
