//! The arguments of `forall!`, `exists!` and `choose!`.

use proc_macro2::TokenStream;
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Pat, Result, Token};

use crate::ast::Quantifier;

const SHAPE: &str = "expected `name in choices, .. => condition`";

/// `PATTERN in choices, .. => condition`.
pub struct Quantified {
    pub binders: Vec<(Pat, Expr)>,
    pub condition: Expr,
}

pub fn quantified(quantifier: Quantifier, tokens: TokenStream) -> Result<Quantified> {
    let written = arguments.parse2(tokens)?;
    match written.binders.get(1) {
        Some((second, _)) if quantifier == Quantifier::First => Err(syn::Error::new_spanned(
            second,
            "`choose!` gives one value; choose from a collection of tuples to get several",
        )),
        _ => Ok(written),
    }
}

fn arguments(input: ParseStream) -> Result<Quantified> {
    let mut binders = Vec::new();
    loop {
        let pattern = Pat::parse_multi_with_leading_vert(input)?;
        input
            .parse::<Token![in]>()
            .map_err(|_| input.error(SHAPE))?;
        binders.push((pattern, input.parse()?));
        if input.parse::<Option<Token![,]>>()?.is_none() || input.peek(Token![=>]) {
            break;
        }
    }
    input
        .parse::<Token![=>]>()
        .map_err(|_| input.error(SHAPE))?;
    let condition = input.parse()?;
    input.parse::<Option<Token![,]>>()?;
    Ok(Quantified { binders, condition })
}
