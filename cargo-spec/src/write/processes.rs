//! An algorithm's variables, processes and procedures.
//!
//! The rest of the spec knows a process's variable as a function of the process's id, and `pc` too.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::calls::parameter_list;
use super::code::{Code, Form, Level, block, head};
use super::format::doc;
use super::items::fairness;
use super::names::{Names, camel, snake};
use super::scope::Scope;
use super::{Section, Writer};
use crate::pluscal::{Structure, Translation};
use crate::tree::{Algorithm, Body, Declaration, Expr, Ids, Op, Span, Strength, Variable};
use crate::types::{Layout, Type};

/// The names that an algorithm's parts have in the output.
#[derive(Default)]
pub(super) struct Parts {
    /// Those of its [bodies](Algorithm::bodies).
    pub bodies: Vec<String>,
    pub labels: BTreeMap<Rc<str>, String>,
    /// Each macro's process if it stands in one, its name as written, its text and its name.
    pub macros: Vec<(Option<usize>, Rc<str>, String, String)>,
    /// The `fn` that gives a process's label, once it is needed.
    pc: Option<String>,
}

pub(super) fn variable_of(declaration: &Declaration) -> Variable {
    match declaration.variable.op {
        Op::Variable(it) => it,
        _ => unreachable!("an algorithm keeps its structure only if its variables are plain"),
    }
}

impl<'a> Writer<'a> {
    pub(super) fn algorithm(&self) -> &'a Algorithm {
        &self
            .translation
            .expect("only an algorithm has statements")
            .0
            .algorithm
    }

    /// Names the algorithm's parts, before anything else can take their names.
    pub(super) fn name_parts(&mut self, translation: &Translation, structure: &Structure) {
        let algorithm = &translation.algorithm;
        let mut shared = BTreeMap::new();
        for declaration in algorithm.declarations() {
            let name = shared
                .entry(&declaration.name)
                .or_insert_with(|| self.page.names.take(&[snake(&declaration.name)]));
            self.page.variables[variable_of(declaration).0] = name.clone();
        }
        for body in algorithm.bodies() {
            let name = self
                .page
                .names
                .take_with_variant(&[snake(&body.name), snake(&format!("{} process", body.name))]);
            ["Pc", "Vars", "CallFrame"]
                .iter()
                .for_each(|it| drop(self.page.names.take(&[camel(&name, "") + it])));
            self.page.parts.bodies.push(name);
        }
        let mut names = Names::default();
        names.take_with_variant(&["done".to_owned()]);
        for label in translation
            .steps
            .iter()
            .flatten()
            .map(|it| &it.label)
            .filter(|it| structure.labels.contains(*it))
        {
            let name = names.take_with_variant(&[snake(label)]);
            self.page
                .labels
                .insert(self.model.atom(label, true), camel(&name, ""));
            self.page.parts.labels.insert(label.clone(), name);
        }
        self.page
            .labels
            .insert(self.model.atom("Done", true), "Done".to_owned());
        let Some(Op::Variable(pc)) = algorithm.pc.as_ref().map(|it| it.op.clone()) else {
            return;
        };
        let (span, chosen) = (algorithm.span, self.model.local("label"));
        let labels = span.node(
            Op::Set,
            self.page.labels.keys().map(|it| span.leaf(Op::Atom(*it))),
        );
        let label = labels.to(Op::Choose(chosen), &span.leaf(Op::Bool(true)));
        let whole = if algorithm.has_processes() {
            self.ids(None).to(Op::Function(algorithm.me), &label)
        } else {
            label.clone()
        };
        let values = self.type_of(&whole, &Scope::default());
        self.types.assign(pc, &values, span);
        let layout = self.layout_of(&label, &Scope::default());
        let is_exact = matches!(layout, Layout::Atoms(group) if self.types.group(self.model, group).len() == self.page.labels.len());
        if algorithm.processes.len() == 1 && is_exact && !self.types.is_ordered(&layout) {
            let name = camel(&self.page.parts.bodies[algorithm.procedures.len()], "") + "Pc";
            self.page.type_names.insert(layout.clone(), name);
            self.page.generated.push(layout);
        } else if matches!(layout, Layout::Atoms(_)) {
            self.give_name(&layout, "Label");
        }
    }

    /// The ids of one body's process, or of all processes.
    fn ids(&self, body: Option<usize>) -> Expr {
        let (translation, _) = self.translation.expect("only an algorithm has processes");
        let process = body.and_then(|it| it.checked_sub(translation.algorithm.procedures.len()));
        match process.map(|it| translation.algorithm.processes[it].ids) {
            Some(Ids::Each(ids)) => self.model[ids].body.clone(),
            Some(Ids::One(id)) => self.model[id].body.under(Op::Set),
            _ => self.model[translation.operators["ProcSet"]].body.clone(),
        }
    }

    /// The type of `self` in a body.
    pub(super) fn type_of_self(&mut self, body: usize) -> Type {
        self.type_of(&self.ids(Some(body)), &Scope::default())
            .element()
    }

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

    pub(super) fn processes(&mut self, translation: &Translation, structure: &Structure) {
        let algorithm = &translation.algorithm;
        for declaration in &algorithm.globals {
            let text = self.declaration(declaration, None, &Scope::default());
            self.add(Section::Variables, Span::default(), text);
        }
        for (index, body) in algorithm.bodies().enumerate() {
            let process = index
                .checked_sub(algorithm.procedures.len())
                .map(|it| &algorithm.processes[it]);
            if translation.steps[index]
                .first()
                .is_some_and(|it| structure.labels.contains(&it.label))
            {
                let strength = process
                    .filter(|_| structure.is_fair)
                    .map_or(Strength::Unfair, |it| it.fairness);
                let text = doc(body.doc.as_deref())
                    + &fairness(strength, &[])
                    + &self.process(index, body, process.map(|it| it.ids));
                self.add(Section::Steps, Span::default(), text);
            }
        }
    }

    /// A process, or a procedure if there are no `ids`.
    fn process(&mut self, index: usize, body: &Body, ids: Option<Ids>) -> String {
        let (values, me) = (self.type_of_self(index), self.algorithm().me);
        let layout = self.layout(&values);
        let mut scope = Scope::default();
        let (code, mut parameters) = match ids {
            Some(Ids::Each(ids)) => {
                let choices = self.choices_as(&self.model[ids].body.clone(), &layout, &scope);
                (
                    Code::named("me", &layout, Form::Variable),
                    vec![format!(
                        "me: {} in {}",
                        self.type_name(&layout),
                        choices.text
                    )],
                )
            }
            Some(Ids::One(id)) => (
                self.value(&self.model[id].body.clone(), &layout, &scope),
                Vec::new(),
            ),
            None if self.needs_self(index) => (
                Code::named("me", &layout, Form::Variable),
                vec![format!("me: {}", self.type_name(&layout))],
            ),
            _ => (Code::value("", &layout, Level::Postfix), Vec::new()),
        };
        scope = scope.with(me, values, code);
        scope.owner = Some(index);
        let (given, locals) = body.variables.split_at(body.parameters);
        for declaration in given {
            let layout = self.own_layout(declaration);
            let written = self.type_name(&layout);
            parameters.push(format!(
                "{}: {written}",
                self.page.variables[variable_of(declaration).0]
            ));
        }
        let mut lines = Vec::from_iter(
            locals
                .iter()
                .map(|it| self.declaration(it, Some(index), &scope)),
        );
        let code = self.block(&self.model[body.code].body.clone(), &scope);
        let macros = self
            .page
            .parts
            .macros
            .iter()
            .filter(|it| it.0 == Some(index));
        lines.extend(macros.map(|(_, _, text, name)| {
            format!(
                "\n{}",
                text.replacen("macro (", &format!("macro {name}("), 1)
            )
        }));
        lines.extend((!lines.is_empty()).then(String::new));
        let list = if ids.is_some() && parameters.is_empty() {
            String::new()
        } else {
            format!("({})", parameters.join(", "))
        };
        format!(
            "{} {}{list} {}",
            if ids.is_some() {
                "process"
            } else {
                "procedure"
            },
            self.page.parts.bodies[index],
            block(&[lines, code].concat())
        )
    }

    /// Whether a procedure must be told which process it runs in.
    pub(super) fn needs_self(&self, procedure: usize) -> bool {
        let Some((translation, _)) = self.translation else {
            return false;
        };
        let algorithm = &translation.algorithm;
        let mut bodies = [procedure]
            .into_iter()
            .chain(translation.callees(procedure))
            .map(|it| &algorithm.procedures[it]);
        bodies.any(|body| {
            let initial = body.variables[body.parameters..]
                .iter()
                .map(|it| it.initial);
            initial
                .chain([body.code])
                .any(|it| self.mentions_self(&self.model[it].body))
        })
    }

    /// Whether code uses `self` other than to reach a variable of a process or a procedure.
    pub(super) fn mentions_self(&self, code: &Expr) -> bool {
        match (&code.op, &code.args[..]) {
            (Op::Apply, [variable, _])
                if self.home(variable).is_some_and(|it| it.1.is_indexed)
                    && variable.op == Op::Prime =>
            {
                false
            }
            (Op::Local(it), _) => *it == self.algorithm().me,
            _ => code.args.iter().any(|it| self.mentions_self(it)),
        }
    }

    fn declaration(
        &mut self,
        declaration: &Declaration,
        body: Option<usize>,
        scope: &Scope,
    ) -> String {
        let (initial, variable) = (
            self.model[declaration.initial].body.clone(),
            variable_of(declaration),
        );
        if body.is_some_and(|it| it < self.algorithm().procedures.len())
            && !self.model.effects(&initial).reads.is_empty()
        {
            self.model.problems.error(
                initial.span,
                "a procedure's variable begins with an operator that reads variables",
            );
        }
        let whole = match (declaration.is_indexed, declaration.is_choice) {
            (true, true) => self.ids(body).to(Op::Functions, &initial),
            (true, false) => self
                .ids(body)
                .to(Op::Function(self.algorithm().me), &initial),
            _ => initial.clone(),
        };
        let values = self.type_of(&whole, scope);
        self.types.assign(
            variable,
            &if declaration.is_choice {
                values.element()
            } else {
                values
            },
            initial.span,
        );
        let code = Code::named(
            self.page.variables[variable.0].clone(),
            &self.own_layout(declaration),
            Form::Variable,
        );
        doc(declaration.doc.as_deref()) + &self.var(&code, &initial, declaration.is_choice, scope)
    }
}
