//! The names that PlusCal's translator declares, which the rest of a module may use.

use std::collections::BTreeMap;

use tree_sitter::Node;

use super::Resolver;
use super::algorithm::Pending;
use super::scope::{Binding, Env};
use crate::read::{children, parts};
use crate::tree::{Declared, Op, Operator};

/// The algorithm in one of a module's comments.
pub(super) fn algorithm_in(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "pcal_algorithm" => Some(node),
        _ => node.children(&mut node.walk()).find_map(algorithm_in),
    }
}

/// The nodes of some kinds within a node, outermost first.
pub(super) fn find<'a>(node: Node<'a>, kinds: &[&str]) -> Vec<Node<'a>> {
    let own = kinds.contains(&node.kind()).then_some(node);
    own.into_iter()
        .chain(parts(node).into_iter().flat_map(|it| find(it, kinds)))
        .collect()
}

pub(super) fn labels(node: Node<'_>) -> Vec<Node<'_>> {
    let mut cursor = node.walk();
    let own = node
        .children_by_field_name("label", &mut cursor)
        .filter(|it| it.kind() == "identifier");
    let mut all = Vec::from_iter(own.chain(parts(node).into_iter().flat_map(labels)));
    all.sort_by_key(Node::start_byte);
    all
}

/// The algorithm itself if it has no processes.
pub(super) fn processes(algorithm: Node<'_>) -> Vec<Node<'_>> {
    let found = find(algorithm, &["pcal_process"]);
    if found.is_empty() {
        vec![algorithm]
    } else {
        found
    }
}

pub(super) fn code(owner: Node<'_>) -> Node<'_> {
    let body = parts(owner)
        .into_iter()
        .find(|it| it.kind() == "pcal_algorithm_body");
    body.expect("a process, a procedure and a macro each have a body")
}

/// The variables of the algorithm, a process or a procedure. Parameters come first.
pub(super) fn variables(owner: Node<'_>) -> Vec<Node<'_>> {
    let lists = parts(owner)
        .into_iter()
        .filter(|it| matches!(it.kind(), "pcal_var_decls" | "pcal_proc_decl"));
    lists
        .flat_map(|it| find(it, &["pcal_var_decl", "pcal_proc_var_decl"]))
        .collect()
}

/// The node that has the name of a process, a procedure or a macro.
pub(super) fn name_of(owner: Node<'_>) -> Node<'_> {
    owner
        .child_by_field_name("name")
        .unwrap_or_else(|| name_of(parts(owner)[0]))
}

impl<'a> Resolver<'a> {
    pub(super) fn declare_algorithm(&mut self, node: Node<'a>, env: &Env<'a>) {
        let defines = |name| {
            self.scopes[env.scope]
                .entries
                .get(name)
                .is_some_and(|it| it.file == env.source.file)
        };
        let is_translated = defines("Init") && defines("Next");
        let names = unique_names(node, env);
        let definitions = find(node, &["pcal_definitions"])
            .into_iter()
            .flat_map(parts);
        let mut generated = BTreeMap::new();
        if is_translated {
            definitions.for_each(|it| self.prefer_original(it, env));
        } else {
            definitions.for_each(|it| self.declare(it, false, env));
            self.declare_variables(node, &names, env);
            generated = self.declare_operators(node, &names, env);
        }
        self.algorithms.push(Pending {
            node,
            env: env.clone(),
            is_translated,
            names,
            generated,
        });
    }

    /// The translation has a copy of each definition, without its comments.
    fn prefer_original(&mut self, original: Node<'a>, env: &Env<'a>) {
        let entry = self.scopes[env.scope].entries.get(&env.name(original));
        let Some(Binding::Written(index)) = entry.map(|it| it.binding.clone()) else {
            return;
        };
        if is_copy(self.definitions[index].node, original, env) {
            let Binding::Written(own) = self.definition(original, env) else {
                return;
            };
            self.definitions[index] = self.definitions[own].clone();
        }
    }

    fn declare_variables(&mut self, algorithm: Node<'a>, names: &Names, env: &Env<'a>) {
        let span = env.span(algorithm);
        let declarations = find(algorithm, &["pcal_var_decl", "pcal_proc_var_decl"]);
        let mut all = Vec::from_iter(
            declarations
                .into_iter()
                .map(|it| (names[&parts(it)[0].id()].clone(), env.span(it))),
        );
        all.extend(needs_pc(algorithm, env).then(|| ("pc".to_owned(), span)));
        all.extend(
            find(algorithm, &["pcal_procedure"])
                .first()
                .map(|_| ("stack".to_owned(), span)),
        );
        for (name, span) in all {
            self.declare_parameter(
                Declared {
                    name,
                    doc: None,
                    span,
                },
                true,
                env,
            );
        }
    }

    fn declare_operators(
        &mut self,
        algorithm: Node<'a>,
        names: &Names,
        env: &Env<'a>,
    ) -> BTreeMap<String, Operator> {
        let mut all = Vec::from_iter(GENERATED.map(|it| (it.to_owned(), false)));
        let has_processes = !find(algorithm, &["pcal_process"]).is_empty();
        for owner in find(algorithm, &["pcal_procedure"])
            .into_iter()
            .chain(processes(algorithm))
        {
            let has_self = match owner.kind() {
                "pcal_process" => children(owner).iter().any(|it| it.kind() == "set_in"),
                _ => has_processes,
            };
            let own = (owner != algorithm).then(|| name_of(owner));
            all.extend(
                own.into_iter()
                    .chain(labels(code(owner)))
                    .map(|it| (names[&it.id()].clone(), has_self)),
            );
        }
        let mut generated = BTreeMap::new();
        for (name, has_self) in all {
            let parameters = Vec::from_iter(has_self.then(|| self.model.local("self")));
            let operator =
                self.model
                    .define(&name, parameters, env.span(algorithm).leaf(Op::Invalid));
            self.model[operator].instance =
                self.contexts[self.scopes[env.scope].context].name.clone();
            if self.scopes[env.scope]
                .entries
                .get(&name)
                .is_none_or(|it| it.file != env.source.file)
            {
                self.enter(name.clone(), Binding::Generated(operator), env);
            }
            generated.insert(name, operator);
        }
        generated
    }
}

/// The operators that every translation may have.
pub(super) const GENERATED: [&str; 7] = [
    "vars",
    "ProcSet",
    "Init",
    "Terminating",
    "Next",
    "Spec",
    "Termination",
];

/// For the id of each name's node, what the translation calls it.
pub(super) type Names = BTreeMap<usize, String>;

/// Where names clash, the translator adds `_` and then letters of the owner's name to all but the last.
fn unique_names(algorithm: Node<'_>, env: &Env<'_>) -> Names {
    let procedures = find(algorithm, &["pcal_procedure"]);
    let processes = processes(algorithm);
    let named = Vec::from_iter(processes.iter().copied().filter(|it| *it != algorithm));
    let variables_of = |owner| {
        variables(owner)
            .into_iter()
            .map(move |it| (parts(it)[0], owner))
    };
    let is_parameter = |name: &Node<'_>| {
        name.parent()
            .and_then(|it| it.parent())
            .is_some_and(|it| it.kind() == "pcal_proc_decl")
    };
    let mut all = Vec::from_iter(variables_of(algorithm));
    let globals = all.len();
    all.extend(
        procedures
            .iter()
            .chain(&processes)
            .flat_map(|owner| labels(code(*owner)).into_iter().map(|it| (it, *owner))),
    );
    all.extend(
        procedures
            .iter()
            .chain(&named)
            .map(|it| (name_of(*it), *it)),
    );
    all.extend(named.iter().flat_map(|it| variables_of(*it)));
    let (parameters, locals): (Vec<_>, Vec<_>) = procedures
        .iter()
        .flat_map(|it| variables_of(*it))
        .partition(|it| is_parameter(&it.0));
    all.extend(locals.into_iter().chain(parameters));
    let mut names = Vec::from_iter(all.iter().map(|(name, _)| env.text(*name).to_owned()));
    for (index, (_, owner)) in all.iter().enumerate().skip(globals) {
        let mut letters = ['_']
            .into_iter()
            .chain(env.text(name_of(*owner)).chars())
            .chain(std::iter::repeat('0'));
        while names.iter().filter(|it| **it == names[index]).count() > 1 {
            names[index].extend(letters.next());
        }
    }
    all.iter().map(|(name, _)| name.id()).zip(names).collect()
}

fn needs_pc(algorithm: Node<'_>, env: &Env<'_>) -> bool {
    let is_one_loop = |owner: &Node<'_>| {
        let statements = Vec::from_iter(
            parts(code(*owner))
                .into_iter()
                .filter(|it| it.kind() != "identifier"),
        );
        let is_endless = |it: &Node<'_>| {
            it.kind() == "pcal_while"
                && env.text(parts(*it)[0]).trim_matches(['(', ')', ' ']) == "TRUE"
        };
        matches!(&statements[..], [only] if is_endless(only) && labels(*only).is_empty() && find(*only, &["pcal_while"]).len() == 1)
    };
    !find(algorithm, &["pcal_procedure", "pcal_goto"]).is_empty()
        || !processes(algorithm).iter().all(is_one_loop)
}

fn is_copy(copy: Node<'_>, original: Node<'_>, env: &Env<'_>) -> bool {
    let (these, those) = (children(copy), children(original));
    let is_token = these.is_empty() || copy.kind() == "string";
    copy.kind() == original.kind()
        && these.len() == those.len()
        && if is_token {
            env.text(copy) == env.text(original)
        } else {
            these
                .into_iter()
                .zip(those)
                .all(|(a, b)| is_copy(a, b, env))
        }
}
