//! Explains an item that can't be read, and gets past it.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::{Ident, Item, Result};

use super::attributes::Fair;
use super::keywords::{group, is_punct};
use super::{declare, keyword};
use crate::errors::{Errors, suggestion};

const MODULE_ITEMS: [&str; 22] = [
    "extends",
    "const",
    "let",
    "assume",
    "var",
    "initially",
    "fn",
    "macro",
    "procedure",
    "process",
    "action",
    "invariant",
    "reachable",
    "transition",
    "property",
    "constraint",
    "watch",
    "enum",
    "struct",
    "type",
    "use",
    "impl",
];

pub fn unknown_item(word: &str) -> String {
    let advice = match word {
        "variable" | "variables" => "write `var name: Type = value;` for each variable".to_owned(),
        "CONSTANT" | "CONSTANTS" | "constant" | "constants" => {
            "write `const name: Type = default;` for each constant".to_owned()
        }
        "__label" => return "a label goes in the body of a `process` or `procedure`".to_owned(),
        "EXTENDS" => "write `extends path;` for each spec".to_owned(),
        "define" => "write a `fn` for each definition".to_owned(),
        "fair" => "write `#[fair]` before the process".to_owned(),
        "trait" | "static" | "mod" | "macro_rules" => {
            "declare it beside the spec, which sees its parent module's items".to_owned()
        }
        _ => suggestion(word, MODULE_ITEMS.map(String::from)),
    };
    format!("`{word}` doesn't begin an item of a spec; {advice}")
}

/// Skips past the next `;`, or the next `{ .. }` that another item follows, and gives what it
/// skipped.
pub fn skip_item(input: ParseStream) -> Result<TokenStream> {
    let mut skipped = TokenStream::new();
    // A label's marker ends in a `;` of its own.
    let mut in_label = keyword(input).is_some_and(|word| word == "__label");
    while !input.is_empty() {
        let token: TokenTree = input.parse()?;
        let is_last = match group(Some(&token), Delimiter::Brace) {
            Some(_) => keyword(input).is_some_and(|word| word != "else"),
            None => is_punct(Some(&token), ';') && !std::mem::take(&mut in_label),
        };
        skipped.extend([token]);
        if is_last {
            break;
        }
    }
    Ok(skipped)
}

/// A stand-in for the type that a skipped item declares, if it declares one.
pub fn skipped_type(item: &TokenStream, errors: &Errors) -> Option<Item> {
    let name = |input: ParseStream| {
        let is_type =
            keyword(input).is_some_and(|word| word == "enum" || word == "struct" || word == "type");
        declare::head(input, Fair::No, &Errors::default())?;
        let name: Ident = input.parse()?;
        input.parse::<TokenStream>()?;
        Ok(is_type.then_some(name))
    };
    let name = name.parse2(item.clone()).ok()??;
    let ty = errors.again().ty();
    Some(syn::parse_quote!(type #name = #ty;))
}
