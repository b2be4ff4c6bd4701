//! Collects the mistakes in a spec, so that one compile reports them all.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Display;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::{Error, Expr, Ident, Type};

#[derive(Default)]
pub struct Errors {
    reported: RefCell<Vec<Error>>,
    /// The names in code that was skipped for a mistake. That code may have declared any of them.
    skipped: RefCell<BTreeSet<Ident>>,
}

/// A reported mistake, as tokens to put in place of the faulty code. They have Rust's error type,
/// which keeps further errors from following, and Rust drops their repeated message.
#[derive(Clone)]
pub struct Reported(TokenStream);

impl Reported {
    pub fn expr(self) -> Expr {
        Expr::Verbatim(code!((#self)))
    }

    /// A failed macro is `()` as a type, so the error is carried in by an array's length.
    pub fn ty(self) -> Type {
        Type::Verbatim(code!(<[(); #self] as ::core::ops::Deref>::Target))
    }
}

impl From<&Error> for Reported {
    fn from(error: &Error) -> Self {
        let first = error.into_iter().next().map(Error::into_compile_error);
        Self(first.unwrap_or_default())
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
        let reported = Reported::from(&error);
        self.reported.borrow_mut().push(error);
        reported
    }

    /// Reports the parser's `error`, unless a mistake on the same line is already known.
    pub fn syntax(&self, error: Error) -> Reported {
        let is_near = |known: &&Error| known.span().start().line == error.span().start().line;
        let known = self
            .reported
            .borrow()
            .iter()
            .find(is_near)
            .map(Reported::from);
        known.unwrap_or_else(|| self.push(error))
    }

    /// Stands for code that is at fault only through a mistake that is already reported.
    pub fn again(&self) -> Reported {
        let first = self.reported.borrow().first().map(Reported::from);
        first.unwrap_or_else(|| Reported(code!(::core::unreachable!())))
    }

    /// Notes that this code is left out for a mistake in it.
    pub fn skip(&self, code: TokenStream) {
        self.skipped.borrow_mut().extend(crate::tokens::words(code));
    }

    /// What stands for an unknown name, if its declaration may have been skipped.
    pub fn if_skipped(&self, name: &Ident) -> Option<Reported> {
        self.skipped.borrow().contains(name).then(|| self.again())
    }

    pub fn count(&self) -> usize {
        self.reported.borrow().len()
    }

    /// The mistakes, in the order of the source.
    pub fn into_tokens(self) -> TokenStream {
        let mut errors = self.reported.into_inner();
        errors.sort_by_key(|error| error.span().start());
        errors.into_iter().map(Error::into_compile_error).collect()
    }
}

/// The one of the `known` names that `name` is likeliest a misspelling of, if any is close.
pub fn nearest<T: Display>(name: &str, known: impl IntoIterator<Item = T>) -> Option<T> {
    let name = name.to_lowercase();
    let distance =
        |other: &T| strsim::damerau_levenshtein(&name, &other.to_string().to_lowercase());
    known
        .into_iter()
        .min_by_key(distance)
        .filter(|other| distance(other) <= name.len().div_ceil(3))
}

/// "did you mean" for the nearest of the `known` names, or else a list of them.
pub fn suggestion(name: &str, known: impl IntoIterator<Item = String>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    match (nearest(name, &known), known.as_slice()) {
        (Some(only), _) | (None, [only]) => format!("did you mean `{only}`?"),
        (None, []) => "none is declared".to_owned(),
        (None, _) => format!("expected one of `{}`", known.join("`, `")),
    }
}
