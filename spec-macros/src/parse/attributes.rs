//! Doc comments, lint levels and fairness.

use syn::{Attribute, Expr, ExprLit, Ident, Lit, Meta};

use crate::ast::{Attributes, Fairness};
use crate::errors::Errors;

/// Which fairness attributes an item may have.
#[derive(Clone, Copy, PartialEq)]
pub enum Fair {
    No,
    Yes,
    OrUnfair,
}

pub fn sort(mut all: Vec<Attribute>, fair: Fair, errors: &Errors) -> Attributes {
    let fairness = take_fairness(&mut all, fair, errors);
    let mut sorted = Attributes {
        fairness,
        ..Attributes::default()
    };
    for attribute in all {
        let is = |name: &str| attribute.path().is_ident(name);
        if is("doc") {
            sorted.docs.push(attribute);
        } else if ["allow", "warn", "deny", "forbid"].into_iter().any(is) {
            sorted.lints.push(attribute);
        } else {
            let message = "this attribute has no meaning here; \
                only doc comments, lint levels and fairness do";
            errors.on(&attribute, message);
        }
    }
    sorted
}

pub fn take_fairness(all: &mut Vec<Attribute>, fair: Fair, errors: &Errors) -> Option<Fairness> {
    let mut found = None;
    all.retain(|attribute| {
        let unfair = attribute.path().is_ident("unfair");
        if !unfair && !attribute.path().is_ident("fair") {
            return true;
        }
        let strong = attribute
            .parse_args::<Ident>()
            .is_ok_and(|word| word == "strong");
        let strength = match attribute.meta {
            _ if fair == Fair::No => {
                Err("fairness goes on the module, a process, a label or an action")
            }
            _ if unfair && fair == Fair::Yes => {
                Err("this is unfair already; `#[unfair]` goes on a label or an action")
            }
            _ if found.is_some() => Err("fairness is already given; keep one attribute"),
            Meta::Path(_) => Ok(if unfair {
                Fairness::Unfair
            } else {
                Fairness::Weak
            }),
            _ if strong && !unfair => Ok(Fairness::Strong),
            _ => Err("expected `#[fair]`, `#[fair(strong)]` or `#[unfair]`"),
        };
        match strength {
            Ok(strength) => found = Some(strength),
            Err(message) => drop(errors.on(attribute, message)),
        }
        false
    });
    found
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
