//! Doc comments, lint levels and fairness.

use syn::parse::ParseStream;
use syn::{Attribute, Expr, ExprLit, Ident, Lit, Meta, Token, parenthesized};

use crate::ast::{Attributes, Fairness, bases_of, is_inherited_mark};
use crate::errors::Errors;

/// Which fairness attributes an item may have.
#[derive(Clone, Copy, PartialEq)]
pub enum Fair {
    No,
    Yes,
    OrUnfair,
    /// As `OrUnfair`, and also `each`.
    OfAction,
}

pub fn sort(mut all: Vec<Attribute>, fair: Fair, errors: &Errors) -> Attributes {
    let (fairness, each) = take_fairness(&mut all, fair, errors).unzip();
    let mut sorted = Attributes {
        fairness,
        each: each.unwrap_or_default(),
        bases: bases_of(&all),
        ..Attributes::default()
    };
    for attribute in all.into_iter().filter(|it| !is_inherited_mark(it)) {
        let is = |name: &str| attribute.path().is_ident(name);
        if is("doc") {
            sorted.docs.push(attribute);
        } else if ["allow", "warn", "deny", "forbid"].into_iter().any(is) {
            sorted.lints.push(attribute);
        } else {
            let message = match is("durable") {
                true => DURABLE,
                false => {
                    "this attribute has no meaning here; \
                     only doc comments, lint levels and fairness do"
                }
            };
            errors.on(&attribute, message);
        }
    }
    sorted
}

pub const DURABLE: &str = "`#[durable]` goes on a process's `var`, which a `crash;` then keeps";

/// Removes the attributes for fairness, and gives its strength and the arguments of its `each`.
pub fn take_fairness(
    all: &mut Vec<Attribute>,
    fair: Fair,
    errors: &Errors,
) -> Option<(Fairness, Vec<Ident>)> {
    let mut found = None;
    all.retain(|attribute| {
        if attribute.path().is_ident("overrides") {
            let message = "`#[overrides]` goes on a top-level item of a spec that `extends` \
                another; to change a part of a process, override the process or a `fn` that it calls";
            errors.on(attribute, message);
            return false;
        }
        let unfair = attribute.path().is_ident("unfair");
        if !unfair && !attribute.path().is_ident("fair") {
            return true;
        }
        let given = match (&attribute.meta, attribute.parse_args_with(fairness)) {
            _ if fair == Fair::No => {
                Err("fairness goes on the module, a process, a label or an action")
            }
            _ if unfair && fair == Fair::Yes => {
                Err("this is unfair already; `#[unfair]` goes on a label or an action")
            }
            _ if found.is_some() => Err("fairness is already given; keep one attribute"),
            (Meta::Path(_), _) if unfair => Ok((Fairness::Unfair, Vec::new())),
            (Meta::Path(_), _) => Ok((Fairness::Weak, Vec::new())),
            (_, Ok((_, each))) if !each.is_empty() && fair != Fair::OfAction => Err(
                "`each` names arguments of an action; a process is fair for each of its ids already",
            ),
            (_, Ok(given)) if !unfair => Ok(given),
            _ if fair == Fair::OfAction => Err(
                "expected `#[fair]`, `#[fair(strong)]`, `#[fair(each(argument, ..))]`, \
                 `#[fair(strong, each(..))]` or `#[unfair]`",
            ),
            _ => Err("expected `#[fair]`, `#[fair(strong)]` or `#[unfair]`"),
        };
        match given {
            Ok(given) => found = Some(given),
            Err(message) => drop(errors.on(attribute, message)),
        }
        false
    });
    found
}

/// `strong`, `each(a, ..)` or both.
fn fairness(input: ParseStream) -> syn::Result<(Fairness, Vec<Ident>)> {
    let (mut strength, mut each) = (Fairness::Weak, Vec::new());
    loop {
        match input.parse::<Ident>()? {
            word if word == "strong" => strength = Fairness::Strong,
            word if word == "each" => {
                let names;
                parenthesized!(names in input);
                names.fork().parse::<Ident>()?;
                each.extend(names.parse_terminated(|it| it.parse::<Ident>(), Token![,])?);
            }
            _ => return Err(input.error("expected `strong` or `each`")),
        }
        if input.parse::<Option<Token![,]>>()?.is_none() || input.is_empty() {
            return Ok((strength, each));
        }
    }
}

/// The text of the doc comments among these attributes.
pub fn doc_text(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit {
            lit: Lit::Str(text),
            ..
        }) if attribute.path().is_ident("doc") => Some(text.value().trim().to_owned()),
        _ => None,
    };
    attributes
        .iter()
        .filter_map(line)
        .collect::<Vec<_>>()
        .join("\n")
}
