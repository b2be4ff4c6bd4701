//! Each name means one thing, whether the user declared it or we generate it.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::{Ident, Item, UseTree};

use super::type_name;
use crate::ast::Spec;
use crate::errors::Errors;
use crate::tokens::place;

/// The names in one namespace, each with what it names.
#[derive(Clone, Default)]
pub struct Declared(BTreeMap<String, Meaning>);

#[derive(Clone)]
struct Meaning {
    /// What the name is of, in the words of an error message.
    what: String,
    /// Where it is declared. A reserved name has no such place.
    place: Option<String>,
}

impl Display for Meaning {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.place {
            Some(place) => write!(f, "{} ({place})", self.what),
            None => f.write_str(&self.what),
        }
    }
}

impl Declared {
    fn reserve(&mut self, name: &str, what: &str) {
        let meaning = Meaning {
            what: what.to_owned(),
            place: None,
        };
        self.0.insert(name.to_owned(), meaning);
    }

    /// Declares a name for `what`, or reports that it is taken. Returns whether it was free.
    pub fn add(&mut self, name: &Ident, what: &str, span: Span, errors: &Errors) -> bool {
        let name = name.unraw().to_string();
        if let Some(earlier) = self.0.get(&name) {
            let message = if earlier.what == what {
                format!("`{name}` is already {earlier}; rename this one")
            } else {
                format!("`{name}` would name both {earlier} and {what}; rename this")
            };
            errors.at(span, message);
            return false;
        }
        let meaning = Meaning {
            what: what.to_owned(),
            place: Some(place(span)),
        };
        self.0.insert(name, meaning);
        true
    }

    fn declare(&mut self, name: &Ident, what: &str, errors: &Errors) {
        self.add(name, what, name.span(), errors);
    }
}

/// Reports every clash. Returns the declared names that generated code needs for itself.
pub fn check_clashes(spec: &Spec, errors: &Errors) -> Vec<Ident> {
    let mut reserved = types(spec, errors);
    values(spec, errors);
    properties(spec, errors);
    watches(spec, errors);
    public_functions(spec, errors);
    let with_bodies = spec
        .processes
        .iter()
        .filter(|process| process.body.is_some());
    let variables = with_bodies.flat_map(|process| &process.variables);
    reserved.extend(variables.map(|v| v.name.clone()).find(|name| name == "pc"));
    reserved
}

/// The types and imports that a spec declares in plain Rust.
pub fn declared_rust_names(spec: &Spec) -> Vec<&Ident> {
    fn imports<'a>(tree: &'a UseTree, names: &mut Vec<&'a Ident>) {
        match tree {
            UseTree::Path(path) => imports(&path.tree, names),
            UseTree::Name(leaf) if leaf.ident != "self" => names.push(&leaf.ident),
            UseTree::Rename(leaf) if leaf.rename != "_" => names.push(&leaf.rename),
            UseTree::Group(group) => group.items.iter().for_each(|tree| imports(tree, names)),
            _ => {}
        }
    }
    let mut names: Vec<_> = spec.ids.iter().map(|id| &id.name).collect();
    for item in &spec.rust_items {
        match item {
            Item::Enum(item) => names.push(&item.ident),
            Item::Struct(item) => names.push(&item.ident),
            Item::Type(item) => names.push(&item.ident),
            Item::Use(item) => imports(&item.tree, &mut names),
            _ => {}
        }
    }
    names
}

fn types(spec: &Spec, errors: &Errors) -> Vec<Ident> {
    let mut types = Declared::default();
    types.reserve("Spec", "the generated struct of constants");
    types.reserve("State", "the generated struct of variables");
    types.reserve("Step", "the generated enum of steps");
    for (index, process) in spec.processes.iter().enumerate() {
        let name = process.name.to_string();
        let span = process.name.span();
        // A repeated process is reported once, among the values.
        if spec.processes[..index]
            .iter()
            .all(|earlier| earlier.name != process.name)
            && types.add(
                &type_name(&[&name, "Vars"], span),
                "a process's variables",
                span,
                errors,
            )
            && process.body.is_some()
        {
            for (suffix, what) in [
                ("Pc", "a process's labels"),
                ("CallFrame", "a process's calls"),
            ] {
                types.add(&type_name(&[&name, suffix], span), what, span, errors);
            }
        }
    }
    let mut names = declared_rust_names(spec);
    let mut all = types.clone();
    names
        .iter()
        .for_each(|name| all.declare(name, "a type", errors));
    names.retain(|name| types.0.contains_key(&name.to_string()));
    names.into_iter().cloned().collect()
}

fn values(spec: &Spec, errors: &Errors) {
    let mut top = Declared::default();
    spec.constants
        .iter()
        .for_each(|constant| top.declare(&constant.name, "a constant", errors));
    spec.globals
        .iter()
        .for_each(|variable| top.declare(&variable.name, "a variable", errors));
    spec.processes
        .iter()
        .for_each(|process| top.declare(&process.name, "a process", errors));
    code_items(spec, None, &mut top, errors);
    for (index, process) in spec.processes.iter().enumerate() {
        let mut own = top.clone();
        process
            .id
            .iter()
            .for_each(|id| own.declare(&id.name, "a process's id", errors));
        if process.body.is_some() {
            own.reserve("pc", "the process's current label");
        }
        process
            .variables
            .iter()
            .for_each(|variable| own.declare(&variable.name, "a variable", errors));
        code_items(spec, Some(index), &mut own, errors);
    }
}

fn code_items(spec: &Spec, process: Option<usize>, names: &mut Declared, errors: &Errors) {
    for function in spec
        .functions
        .iter()
        .filter(|function| function.process == process)
    {
        let what = if function.is_macro { "a macro" } else { "a fn" };
        names.declare(&function.signature.ident, what, errors);
    }
    let procedures = spec
        .procedures
        .iter()
        .filter(|procedure| procedure.process == process);
    procedures
        .clone()
        .for_each(|procedure| names.declare(&procedure.name, "a procedure", errors));
    for procedure in procedures {
        let mut frame = names.clone();
        procedure
            .frame()
            .for_each(|(name, _)| frame.declare(name, "a procedure's variable", errors));
    }
}

fn properties(spec: &Spec, errors: &Errors) {
    let mut properties = Declared::default();
    for built_in in ["deadlock", "assertion", "refinement"] {
        properties.reserve(built_in, "a built-in check");
    }
    let initially = spec.initially.iter().map(|it| &it.name);
    for name in spec.properties.iter().map(|it| &it.name).chain(initially) {
        properties.declare(name, "a property", errors);
    }
}

/// A trace shows a watch among the variables.
fn watches(spec: &Spec, errors: &Errors) {
    let mut shown = Declared::default();
    let globals = spec.globals.iter().map(|it| (&it.name, "a variable"));
    let processes = spec.processes.iter().map(|it| (&it.name, "a process"));
    for (name, what) in globals.chain(processes) {
        shown.declare(name, what, &Errors::default());
    }
    for watch in &spec.watches {
        shown.declare(&watch.name, "a watch", errors);
    }
}

/// A `pub fn` is a method of `Spec`, where it would hide one of `Model`'s.
fn public_functions(spec: &Spec, errors: &Errors) {
    for function in spec.functions.iter().filter(|function| function.is_public) {
        let mut methods = Declared::default();
        for method in [
            "check",
            "checker",
            "simulator",
            "validator",
            "clone",
            "default",
        ] {
            methods.reserve(method, "a method that every `Spec` has");
        }
        methods.declare(&function.signature.ident, "a `pub fn`", errors);
    }
}
