//! An algorithm's variables, processes and procedures.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::code::{Code, Form, Level, block};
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
    pub pc: Option<String>,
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
    pub(super) fn ids(&self, body: Option<usize>) -> Expr {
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
