//! The arguments of `forall!` and `exists!`.

use proc_macro2::TokenStream;
use syn::parse::{ParseStream, Parser};
use syn::{Expr, Pat, Result, Token};

const SHAPE: &str = "expected `name in choices, .. => condition`";

/// `PATTERN in choices, .. => condition`.
pub struct Quantified {
    pub binders: Vec<(Pat, Expr)>,
    pub condition: Expr,
}

pub fn quantified(tokens: TokenStream) -> Result<Quantified> {
    arguments.parse2(tokens)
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
