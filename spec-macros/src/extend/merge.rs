//! Puts the items of several specs into one module, with each override in the place of its original.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Attribute, Path, parse_quote};

use super::items::{Item, Module};
use super::{Handover, Inheritance, scopes};
use crate::errors::{Errors, suggestion};
use crate::tokens::{number_files, regroup};

/// The items that are Rust's own. An extending spec shares them, and doesn't repeat them.
pub(super) const SHARED: [&str; 5] = ["enum", "struct", "type", "symmetric", "impl"];

/// An item, with the id of the spec that it was written in. The extending spec has none.
type Placed = (Option<u64>, Item);

/// One of the specs that are merged.
pub(super) struct Written {
    pub(super) name: Ident,
    id: Option<u64>,
    ancestors: Vec<u64>,
    /// The position of the first `extends` that leads to it.
    pub(super) base: usize,
    pub(super) items: Vec<Item>,
    fairness: Option<Attribute>,
}

impl Written {
    /// Whether the other spec is this one, or one that it extends.
    pub(super) fn sees(&self, other: &Self) -> bool {
        other.id == self.id || other.id.is_some_and(|id| self.ancestors.contains(&id))
    }
}

fn take_fairness(attributes: &mut Vec<Attribute>) -> Option<Attribute> {
    let position = attributes
        .iter()
        .position(|it| it.path().is_ident("fair"))?;
    Some(attributes.remove(position))
}

/// The whole module, and what it has from the specs at these paths.
pub fn merge(
    mut own: Module,
    bases: Vec<Path>,
    handover: &Handover,
    errors: &Errors,
) -> (TokenStream, Inheritance) {
    let layers = handover.layers();
    let mut specs = Vec::new();
    let mut ancestors = Vec::new();
    for layer in &layers {
        let Some(mut module) = Module::split(adopt(layer.module.clone(), own.name.span())) else {
            continue;
        };
        ancestors.push((module.name.clone(), module.braces.span()));
        specs.push(Written {
            fairness: take_fairness(&mut module.attributes),
            name: module.name,
            id: Some(layer.id),
            ancestors: layer.ancestors.clone(),
            base: bases_with(layer.id, handover).next().unwrap_or(0),
            items: module.items,
        });
    }
    number_files(own.name.span(), ancestors.iter().map(|(_, braces)| *braces));
    specs.push(Written {
        name: own.name.clone(),
        id: None,
        ancestors: layers.iter().map(|layer| layer.id).collect(),
        base: 0,
        items: own.items,
        fairness: take_fairness(&mut own.attributes),
    });
    let scopes = scopes::check(&specs, errors);
    let mut placed = Vec::new();
    specs.iter().for_each(|spec| add(&mut placed, spec, errors));
    drop_rivals(&mut placed, &specs, &bases, errors);
    own.attributes.extend(fairness(&specs, &bases, errors));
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
    (
        module,
        Inheritance {
            bases,
            ancestors,
            scopes,
        },
    )
}

/// The `#[fair]` of the spec that has one and that no other with one extends.
fn fairness(specs: &[Written], bases: &[Path], errors: &Errors) -> Option<Attribute> {
    let fair = || specs.iter().filter(|spec| spec.fairness.is_some());
    let mut latest =
        fair().filter(|spec| fair().all(|other| other.id == spec.id || !other.sees(spec)));
    let first = latest.next()?;
    let text = |spec: &Written| spec.fairness.to_token_stream().to_string();
    if let Some(other) = latest.find(|other| text(other) != text(first)) {
        let (one, another) = (&first.name, &other.name);
        let message = format!(
            "`{one}` and `{another}` are fair in different ways; give this spec a `#[fair]` of its own"
        );
        errors.on(&bases[other.base], message);
    }
    first.fairness.clone()
}

fn are_namesakes(item: &Item, other: &Item) -> bool {
    !item.is(&SHARED)
        && !item.is(&["use", "assume"])
        && (other.keyword(), other.name()) == (item.keyword(), item.name())
}

/// Reports each item that two extended specs have and that nothing overrides, and keeps the first.
fn drop_rivals(placed: &mut Vec<Placed>, specs: &[Written], bases: &[Path], errors: &Errors) {
    let spec = |id: Option<u64>| specs.iter().find(|spec| spec.id == id);
    for (layer, item) in std::mem::take(placed) {
        let rival = placed
            .iter()
            .find(|(from, other)| *from != layer && are_namesakes(&item, other));
        match (
            rival.and_then(|it| spec(it.0)),
            spec(layer),
            item.keyword().zip(item.name()),
        ) {
            (Some(first), Some(second), Some((kind, name))) => {
                let (one, another) = (&first.name, &second.name);
                errors.on(&bases[second.base], format!(
                    "`{one}` and `{another}` each have their own `{kind} {name}`; replace both with `#[overrides]` in this spec"
                ));
            }
            _ => placed.push((layer, item)),
        }
    }
}

/// Adds one spec's items. It can override only those of its own ancestors.
fn add(placed: &mut Vec<Placed>, spec: &Written, errors: &Errors) {
    let layer = spec.id;
    let is_inherited = |(from, _): &Placed| from.is_some_and(|from| spec.ancestors.contains(&from));
    for item in spec
        .items
        .iter()
        .filter(|item| !item.is(&["extends"]))
        .cloned()
    {
        let is_original = |other: &Placed| is_inherited(other) && are_namesakes(&item, &other.1);
        let position = placed.iter().position(is_original);
        match (item.overrides, position) {
            // An extended spec's mistakes were reported where it was compiled. If its original is
            // gone, a rival has overridden that too.
            _ if layer.is_some() => {}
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

/// The positions of the `extends` that lead to a spec.
fn bases_with(layer: u64, handover: &Handover) -> impl Iterator<Item = usize> {
    (0..handover.bases.len())
        .filter(move |base| handover.bases[*base].iter().any(|it| it.id == layer))
}

/// Notes which of the `extends` an item came through, and keeps lints from judging it again.
fn mark_inherited(item: &mut Item, layer: u64, handover: &Handover) {
    let bases = bases_with(layer, handover);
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
