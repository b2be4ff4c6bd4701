//! Lowers the code of each item of a spec, in the context and scope that the item gives it.

use super::code::Lowerer;
use super::context::Context;
use super::formula;
use super::graph::{self, Graph, Routine};
use super::program::{
    ActionCode, Assumption, Available, InitialValue, ProcessCode, Program, PropertyCode,
    Restriction, RoutineCode,
};
use super::template::Id;
use super::tree::{Choice, Site, Tree};
use crate::ast::{Action, Function, Property, PropertyKind, Variable};
use crate::errors::Errors;
use crate::resolve::{Names, Scope, Var};
use crate::tokens::{head, text};

pub fn program(names: &Names<'_>, errors: &Errors) -> Program {
    let spec = names.spec;
    let mut items = Items {
        names,
        errors,
        graph: graph::graph(spec, errors),
        tree: Tree::default(),
        restrictions: Vec::new(),
    };
    Program {
        rust_items: (spec.rust_items.iter())
            .map(|item| items.lowerer(Context::Plain, None).item(item))
            .collect(),
        functions: (spec.functions.iter())
            .map(|function| items.function(function))
            .collect(),
        actions: (0..spec.actions.len())
            .map(|action| items.action(action))
            .collect(),
        routines: items.routines(),
        properties: (spec.properties.iter())
            .map(|property| items.property(property))
            .collect(),
        initially: (spec.initially.iter())
            .map(|named| items.condition(&named.value, Context::Initially))
            .collect(),
        watches: (spec.watches.iter())
            .map(|named| items.lowerer(Context::Watch, None).value(&named.value))
            .collect(),
        constants: (0..spec.constants.len())
            .map(|index| items.constant(index))
            .collect(),
        assumptions: (spec.assumptions.iter())
            .map(|condition| items.assumption(condition))
            .collect(),
        globals: (spec.globals.iter().enumerate())
            .map(|(index, variable)| items.variable(variable, Var::Global(index), None))
            .collect(),
        processes: (0..spec.processes.len())
            .map(|process| items.process(process))
            .collect(),
        graph: items.graph,
        tree: items.tree,
        restrictions: items.restrictions,
    }
}

struct Items<'a> {
    names: &'a Names<'a>,
    errors: &'a Errors,
    graph: Graph,
    tree: Tree,
    restrictions: Vec<Restriction>,
}

impl Items<'_> {
    /// A lowerer for code that belongs to this process, or to the top level.
    fn lowerer(&mut self, context: Context, process: Option<usize>) -> Lowerer<'_> {
        Lowerer::new(
            self.names,
            &self.graph,
            self.errors,
            &mut self.tree,
            context,
        )
        .in_scope(Scope::of(process))
    }

    fn restrict(&mut self, code: Id, context: Context, available: Available) {
        self.restrictions.push(Restriction {
            code,
            context,
            available,
        });
    }

    fn function(&mut self, function: &Function) -> Id {
        if let Some(action) = function.action {
            return self.called_action(action);
        }
        let context = match function.is_macro {
            true => Context::Macro,
            false => Context::Function,
        };
        let mut lowerer = self.lowerer(context, function.process);
        lowerer.bind_parameters(&function.signature);
        lowerer.block(&function.block.stmts)
    }

    /// The choices of each of an action's arguments.
    fn arguments(&mut self, action: &Action) -> Vec<Choice> {
        let mut lowerer = self.lowerer(Context::ActionChoices, action.process);
        let mut arguments = Vec::new();
        for parameter in &action.parameters {
            let name = &parameter.name;
            arguments.push(lowerer.choice(name, &parameter.choices, name.span()));
            lowerer.shadow(name);
        }
        arguments
    }

    fn action(&mut self, index: usize) -> ActionCode {
        let action = &self.names.spec.actions[index];
        let arguments = self.arguments(action);
        self.lowerer(Context::Action, action.process)
            .in_action(index)
            .run_by(action.process)
            .action(action, arguments)
    }

    fn called_action(&mut self, index: usize) -> Id {
        let action = &self.names.spec.actions[index];
        let arguments = self.arguments(action);
        self.lowerer(Context::Action, action.process)
            .in_action(index)
            .called_action(action, arguments)
    }

    fn routines(&mut self) -> Vec<RoutineCode> {
        let spec = self.names.spec;
        let mut routines = Vec::new();
        for process in 0..spec.processes.len() {
            let bodies = self.graph.routines(process).map(|(procedure, _)| procedure);
            for procedure in Vec::from_iter(bodies) {
                routines.push(self.routine(Some(process), procedure));
            }
        }
        for procedure in 0..spec.procedures.len() {
            if !self.graph.is_called(procedure) {
                routines.push(self.routine(None, Some(procedure)));
            }
        }
        routines
    }

    fn routine(&mut self, caller: Option<usize>, procedure: Option<usize>) -> RoutineCode {
        let declared = procedure.map(|procedure| &self.names.spec.procedures[procedure]);
        let owner = declared.map_or(caller, |declared| declared.process);
        let mut variables = Vec::new();
        if let (Some(declared), Some(_)) = (declared, caller) {
            let mut lowerer = self.lowerer(Context::InitialValue, owner);
            for (name, _) in &declared.parameters {
                lowerer.shadow(name);
            }
            for variable in &declared.variables {
                variables.push(lowerer.initial_value(variable));
                lowerer.shadow(&variable.name);
            }
        }
        let body: Option<&Routine> = match procedure {
            Some(procedure) => self.graph.procedures.get(procedure),
            None => caller.and_then(|process| self.graph.routine(process, None)),
        };
        let scope = Scope {
            process: owner,
            procedure,
        };
        let segments = body.iter().flat_map(|body| &body.segments).map(|segment| {
            let tree = &mut self.tree;
            let mut lowerer = Lowerer::new(
                self.names,
                &self.graph,
                self.errors,
                tree,
                Context::Labelled,
            )
            .in_scope(scope)
            .run_by(caller)
            .after_bindings(&segment.expired);
            (!segment.statements.is_empty()).then(|| lowerer.block(&segment.statements))
        });
        RoutineCode {
            caller,
            procedure,
            variables,
            segments: segments.collect(),
        }
    }

    fn property(&mut self, property: &Property) -> PropertyCode {
        let context = Context::Property(property.kind);
        if property.kind != PropertyKind::Temporal {
            let condition = self.lowerer(context, None).condition(&property.condition);
            return PropertyCode::Condition(condition);
        }
        let mut lowerer = self.lowerer(Context::PropertyChoices, None);
        let mut arguments = Vec::new();
        for parameter in &property.parameters {
            arguments.push(lowerer.choices(&parameter.choices));
            lowerer.shadow(&parameter.name);
        }
        for choices in &arguments {
            self.restrict(
                choices.value,
                Context::PropertyChoices,
                Available::Constants,
            );
        }
        let errors = self.errors;
        let mut lowerer = self.lowerer(context, None);
        for parameter in &property.parameters {
            lowerer.bind_name(&parameter.name);
        }
        let formula = formula::lower(&property.condition, &mut lowerer, errors);
        for choices in formula.quantified_choices() {
            self.restrict(choices, Context::PropertyChoices, Available::Constants);
        }
        PropertyCode::Temporal { arguments, formula }
    }

    fn constant(&mut self, index: usize) -> Id {
        let written = &self.names.spec.constants[index].value;
        let value = self.lowerer(Context::Constant, None).value(written);
        let available = Available::Before(Var::Constant(index));
        self.restrict(value, Context::Constant, available);
        value
    }

    fn assumption(&mut self, written: &syn::Expr) -> Assumption {
        let lowered = self.condition(written, Context::Assumption);
        self.restrict(lowered.condition, Context::Assumption, Available::Constants);
        lowered
    }

    fn condition(&mut self, written: &syn::Expr, context: Context) -> Assumption {
        let condition = self.lowerer(context, None).condition(written);
        let site = Site {
            text: text(written),
            pattern: String::new(),
            span: head(written),
        };
        Assumption { site, condition }
    }

    fn variable(&mut self, variable: &Variable, var: Var, process: Option<usize>) -> InitialValue {
        let mut lowerer = self.lowerer(Context::InitialValue, process);
        let initial = lowerer.initial_value(variable);
        let available = Available::Before(var);
        self.restrict(initial.node(), Context::InitialValue, available);
        initial
    }

    fn process(&mut self, process: usize) -> ProcessCode {
        let declared = &self.names.spec.processes[process];
        let ids = declared.id.as_ref().map(|id| {
            let ids = self.lowerer(Context::ProcessIds, None).choices(&id.choices);
            self.restrict(ids.value, Context::ProcessIds, Available::Constants);
            ids
        });
        let variables = (declared.variables.iter().enumerate())
            .map(|(index, own)| self.variable(own, Var::Own(process, index), Some(process)))
            .collect();
        ProcessCode { ids, variables }
    }
}
