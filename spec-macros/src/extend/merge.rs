//! Puts the items of several specs into one module, with each override in the place of its original.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::parse_quote;

use super::Handover;
use super::items::{Item, Module};
use crate::errors::{Errors, suggestion};
use crate::tokens::{number_files, regroup};

/// The items that are Rust's own. An extending spec shares them, and doesn't repeat them.
const SHARED: [&str; 5] = ["enum", "struct", "type", "symmetric", "impl"];

/// An item, with the id of the spec that it was written in. The extending spec has none.
type Placed = (Option<u64>, Item);

/// The whole module, and the name and braces of each ancestor.
pub fn merge(
    mut own: Module,
    handover: &Handover,
    errors: &Errors,
) -> (TokenStream, Vec<(Ident, Span)>) {
    let layers = handover.layers();
    let mut placed = Vec::new();
    let mut ancestors = Vec::new();
    let mut fairness = None;
    let is_fairness = |attribute: &syn::Attribute| attribute.path().is_ident("fair");
    for layer in &layers {
        let Some(module) = Module::split(adopt(layer.module.clone(), own.name.span())) else {
            continue;
        };
        // Any mistake here was reported where that spec was compiled.
        let quiet = Errors::default();
        add(
            &mut placed,
            module.items,
            Some(layer.id),
            &layer.ancestors,
            &quiet,
        );
        fairness = module.attributes.into_iter().find(is_fairness).or(fairness);
        ancestors.push((module.name, module.braces.span()));
    }
    number_files(own.name.span(), ancestors.iter().map(|(_, braces)| *braces));
    let all = Vec::from_iter(layers.iter().map(|layer| layer.id));
    add(&mut placed, own.items, None, &all, errors);
    if !own.attributes.iter().any(is_fairness) {
        own.attributes.extend(fairness);
    }
    let items = placed.into_iter().map(|(layer, mut item)| {
        if let Some(id) = layer {
            mark_inherited(&mut item, id, handover);
        }
        item
    });
    let braces = regroup(&own.braces, quote!(#(#items)*));
    let (attributes, visibility) = (own.attributes, own.visibility);
    let (name, rest) = (own.name, own.rest);
    let module = quote!(#(#attributes)* #visibility mod #name #braces #rest);
    (module, ancestors)
}

/// Adds one spec's items. It can override only those of its own `ancestors`.
fn add(
    placed: &mut Vec<Placed>,
    items: Vec<Item>,
    layer: Option<u64>,
    ancestors: &[u64],
    errors: &Errors,
) {
    let is_inherited = |(from, _): &Placed| from.is_some_and(|from| ancestors.contains(&from));
    for item in items.into_iter().filter(|item| !item.is(&["extends"])) {
        let is_original = |other: &Placed| {
            is_inherited(other)
                && !item.is(&SHARED)
                && !item.is(&["use", "assume"])
                && (other.1.keyword(), other.1.name()) == (item.keyword(), item.name())
        };
        let position = placed.iter().position(is_original);
        match (item.overrides, position) {
            (None, Some(_)) => {
                let name = item.name().map(Ident::to_string).unwrap_or_default();
                let message = format!(
                    "an extended spec has `{name}` already; \
                     write `#[overrides]` before this to replace it, or rename it"
                );
                errors.on(&item.name(), message);
            }
            (Some(mark), None) => {
                let inherited = placed.iter().filter(|it| is_inherited(it));
                errors.at(mark, why_no_original(&item, inherited.map(|it| &it.1)));
                continue;
            }
            _ => {}
        }
        // Two extended specs may each have an item of this name.
        placed.retain(|other| !is_original(other));
        placed.insert(position.unwrap_or(placed.len()), (layer, item));
    }
}

fn why_no_original<'a>(item: &Item, inherited: impl Iterator<Item = &'a Item> + Clone) -> String {
    if item.is(&SHARED) {
        return "an extended spec's types are shared with it, so they can't be overridden".into();
    }
    let (Some(kind), Some(name), false) =
        (item.keyword(), item.name(), item.is(&["use", "assume"]))
    else {
        return "only an item with a name of its own can be overridden".to_owned();
    };
    let mut namesakes = inherited.clone().filter(|other| other.name() == Some(name));
    if let Some(other) = namesakes.find_map(Item::keyword) {
        return format!(
            "the extended spec declares `{name}` with `{other}`, and this has `{kind}`"
        );
    }
    let alike = inherited.filter(|other| other.keyword() == Some(kind));
    let known = alike.filter_map(|other| Some(other.name()?.to_string()));
    let advice = suggestion(&name.to_string(), known);
    format!("no extended spec has `{kind} {name}` at its top level; {advice}")
}

/// Notes which of the `extends` an item came through, and keeps lints from judging it again.
fn mark_inherited(item: &mut Item, layer: u64, handover: &Handover) {
    let has_it = |base: &usize| handover.bases[*base].iter().any(|it| it.id == layer);
    let bases = (0..handover.bases.len()).filter(has_it);
    if item.is(&SHARED) || item.is(&["use", "process", "procedure"]) {
        item.attributes
            .push(parse_quote!(#[__inherited(#(#bases),*)]));
    }
    if !item.is(&SHARED) {
        let allow = parse_quote!(#[allow(unused, clippy::all, clippy::pedantic)]);
        item.attributes.push(allow);
    }
}

/// Makes tokens resolve as those at `here` do, though they stay where they were written. A panic
/// in them then gives its own line, and not that of the macro call.
fn adopt(tokens: TokenStream, here: Span) -> TokenStream {
    let mut adopted = TokenStream::new();
    let mut tokens = tokens.into_iter().peekable();
    while let Some(mut token) = tokens.next() {
        let span = token.span().resolved_at(here);
        let is_in_path = matches!(tokens.peek(), Some(TokenTree::Punct(it)) if it.as_char() == ':');
        match &token {
            // This one's span is all that says which crate it means.
            TokenTree::Ident(word) if word == "$crate" => {}
            TokenTree::Ident(word) if word == "super" && is_in_path => {
                adopted.extend(quote_spanned!(span=> self::__scope));
                continue;
            }
            TokenTree::Group(group) => {
                token = regroup(group, adopt(group.stream(), here));
                token.set_span(span);
            }
            _ => token.set_span(span),
        }
        adopted.extend([token]);
    }
    adopted
}
