//! Collects the mistakes in a spec, so that one compile reports them all.

use std::cell::RefCell;
use std::fmt::Display;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::{Error, Expr, Type};

#[derive(Default)]
pub struct Errors(RefCell<Vec<Error>>);

/// A reported mistake. Put in place of the faulty code, it has the compiler's error type, which
/// keeps further errors from following; the compiler drops the repeated message.
pub struct Reported(TokenStream);

impl Reported {
    /// Stands for code that is at fault only through a mistake that has its own message.
    pub fn elsewhere() -> Self {
        Self(code!(::core::unreachable!()))
    }

    pub fn expr(self) -> Expr {
        Expr::Verbatim(code!((#self)))
    }

    pub fn ty(self) -> Type {
        Type::Verbatim(self.0)
    }
}

impl ToTokens for Reported {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.0.to_tokens(tokens);
    }
}

impl Errors {
    pub fn at(&self, span: Span, message: impl Display) -> Reported {
        self.push(Error::new(span, message))
    }

    pub fn on(&self, node: &impl ToTokens, message: impl Display) -> Reported {
        self.push(Error::new_spanned(node, message))
    }

    pub fn push(&self, error: Error) -> Reported {
        let first = error
            .clone()
            .into_iter()
            .next()
            .map(Error::into_compile_error);
        self.0.borrow_mut().push(error);
        Reported(first.unwrap_or_default())
    }

    pub fn count(&self) -> usize {
        self.0.borrow().len()
    }

    /// The mistakes, in the order of the source.
    pub fn into_tokens(self) -> TokenStream {
        let mut errors = self.0.into_inner();
        errors.sort_by_key(|error| error.span().start());
        errors.into_iter().map(Error::into_compile_error).collect()
    }
}

/// "did you mean" for the nearest of the `known` names, or else a list of them.
pub fn suggestion(name: &str, known: impl IntoIterator<Item = String>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    let distance = |other: &str| strsim::damerau_levenshtein(&name.to_lowercase(), other);
    match known.iter().min_by_key(|other| distance(other)) {
        Some(nearest) if distance(nearest) <= name.len().div_ceil(3) => {
            format!("did you mean `{nearest}`?")
        }
        Some(_) => format!("expected one of `{}`", known.join("`, `")),
        None => "none is declared".to_owned(),
    }
}
