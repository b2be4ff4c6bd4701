//! Keeps inherited code meaning what it meant in its own spec.
//!
//! Its tokens are compiled again in the extending module, where a name that it took from outside
//! its spec might find something else. Each such case must be an error, and never another verdict.

use std::collections::BTreeSet;

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};

use super::items::Item;
use super::merge::{SHARED, Written};
use crate::errors::Errors;

/// The words that stand before a name where it is declared.
const DECLARING: [&str; 12] = [
    "fn",
    "macro",
    "action",
    "procedure",
    "process",
    "const",
    "static",
    "var",
    "let",
    "mut",
    "with",
    "for",
];

/// The language's own words that may look like a function.
const LANGUAGE: [&str; 7] = [
    "pc",
    "always",
    "eventually",
    "leads_to",
    "sample",
    "with",
    "assume",
];

/// What the generated module must do about names.
#[derive(Default)]
pub struct Scopes {
    /// The names that it must not take from the module round it.
    pub hidden: Vec<Ident>,
    /// The names that inherited code takes from outside, and that another spec uses too.
    pub shared: Vec<SharedName>,
}

pub struct SharedName {
    pub name: Ident,
    /// The position of the `extends` that the inherited code came through.
    pub base: usize,
    /// Whether the other spec imports it.
    pub is_imported: bool,
}

/// How one spec's tokens use names, as far as that shows without parsing them.
#[derive(Default)]
struct Names {
    all: BTreeSet<Ident>,
    /// Those that look like a function or a Rust constant.
    used: BTreeSet<Ident>,
    bound: BTreeSet<Ident>,
    actions: BTreeSet<Ident>,
    imported: BTreeSet<Ident>,
    has_glob: bool,
}

impl Names {
    fn of(items: &[Item]) -> Self {
        let mut names = Self::default();
        for item in items {
            if item.is(&SHARED) || item.is(&["extends"]) {
                // These aren't compiled again, and may declare a type that looks like a constant.
                let mut within = Self::default();
                within.scan(&item.tokens, false, false);
                let declared = within.all.iter().filter(|_| !item.is(&["extends", "impl"]));
                names.bound.extend(declared.cloned());
                names.all.append(&mut within.all);
            } else {
                names.scan(&item.tokens, false, false);
            }
        }
        names
    }

    fn scan(&mut self, tokens: &[TokenTree], mut is_import: bool, is_method_argument: bool) {
        let sign = |index: Option<usize>| match index.and_then(|index| tokens.get(index)) {
            Some(TokenTree::Punct(sign)) => sign.as_char(),
            _ => ' ',
        };
        for (index, token) in tokens.iter().enumerate() {
            let before = [2, 1].map(|back| sign(index.checked_sub(back)));
            let after = [1, 2].map(|ahead| sign(Some(index + ahead)));
            match token {
                TokenTree::Group(_) if before[1] == '#' => {}
                TokenTree::Group(group) => {
                    let within = Vec::from_iter(group.stream());
                    self.scan(
                        &within,
                        is_import,
                        before == ['.', ' '] && within.len() == 1,
                    );
                }
                TokenTree::Punct(sign) => {
                    self.has_glob |= is_import && sign.as_char() == '*';
                    is_import &= sign.as_char() != ';';
                }
                TokenTree::Ident(name) if !is_name(name) => is_import |= name == "use",
                TokenTree::Ident(name) => {
                    self.all.insert(name.clone());
                    let previous = index
                        .checked_sub(1)
                        .map(|it| tokens[it].to_string())
                        .unwrap_or_default();
                    let is_call = matches!(tokens.get(index + 1), Some(TokenTree::Group(it)) if it.delimiter() == Delimiter::Parenthesis);
                    let text = name.to_string();
                    let is_constant = text.len() > 1 && !text.contains(char::is_lowercase);
                    let is_function =
                        !text.starts_with(char::is_uppercase) && (is_call || is_method_argument);
                    let is_member = matches!(before, [':', ':'] | [_, '\''])
                        || (before[1] == '.' && before[0] != '.');
                    if previous == "action" {
                        self.actions.insert(name.clone());
                    }
                    let kind = if is_import {
                        &mut self.imported
                    } else if is_member || after == [':', ':'] {
                        continue;
                    } else if DECLARING.contains(&previous.as_str()) || after[0] == ':' {
                        &mut self.bound
                    } else if is_function || is_constant {
                        &mut self.used
                    } else {
                        // It may be in a pattern.
                        &mut self.bound
                    };
                    kind.insert(name.clone());
                }
                TokenTree::Literal(_) => {}
            }
        }
    }
}

fn is_name(word: &Ident) -> bool {
    let token = TokenStream::from(TokenTree::from(word.clone()));
    word != "$crate"
        && word != "gen"
        && !LANGUAGE.iter().any(|it| word == it)
        && syn::parse2::<Ident>(token).is_ok()
}

/// `specs` ends with the extending spec.
pub(super) fn check(specs: &[Written], errors: &Errors) -> Scopes {
    let names = Vec::from_iter(specs.iter().map(|spec| Names::of(&spec.items)));
    let mut scopes = Scopes::default();
    let Some((own, inherited)) = names.split_last() else {
        return scopes;
    };
    let unmentioned = inherited.iter().flat_map(|it| it.all.difference(&own.all));
    let actions = inherited.iter().flat_map(|it| &it.actions);
    scopes.hidden = BTreeSet::from_iter(unmentioned.chain(actions))
        .into_iter()
        .cloned()
        .collect();
    for (spec, used) in specs.iter().zip(inherited.iter().map(|it| &it.used)) {
        let (seen, others): (Vec<_>, Vec<_>) = specs
            .iter()
            .zip(&names)
            .partition(|(other, _)| spec.sees(other));
        let is_outside = |name: &&Ident| {
            let declares = |(other, names): &(&Written, &Names)| {
                names.bound.contains(name)
                    || names.imported.contains(name)
                    || other.declaration(name).is_some()
            };
            !seen.iter().any(declares)
        };
        for name in used.iter().filter(is_outside) {
            if let Some(declared) = others.iter().find_map(|(other, _)| other.declaration(name)) {
                let base = &spec.name;
                errors.on(declared, format!(
                    "`{base}` uses a `{name}` from outside its spec, and this one would take its place; rename it"
                ));
            } else if others.iter().any(|(_, it)| it.all.contains(name))
                && !seen.iter().any(|(_, it)| it.has_glob)
            {
                scopes.shared.push(SharedName {
                    name: name.clone(),
                    base: spec.base,
                    is_imported: others
                        .iter()
                        .any(|(other, it)| it.imported.contains(name) && other.imports(name)),
                });
            }
        }
    }
    scopes
}

impl Written {
    /// The name of its top-level item with this name.
    fn declaration(&self, name: &Ident) -> Option<&Ident> {
        let mut declared = self
            .items
            .iter()
            .filter(|item| item.is(&DECLARING))
            .filter_map(Item::name);
        declared.find(|it| *it == name)
    }

    fn imports(&self, name: &Ident) -> bool {
        let imports = Vec::from_iter(self.items.iter().filter(|item| item.is(&["use"])).cloned());
        Names::of(&imports).imported.contains(name)
    }
}
