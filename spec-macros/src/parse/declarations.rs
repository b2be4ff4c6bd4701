//! Constants, variables, parameters and their types.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream, Parser};
use syn::visit_mut::{self, VisitMut};
use syn::{Attribute, Expr, FnArg, Ident, Item, Result, Signature, Token, Type, Visibility};
use syn::{parenthesized, token};

use super::attributes::{self, Fair};
use super::{pluscal_hints, statements};
use crate::ast::{Attributes, Constant, Initial, Parameter, Symmetric, Variable, sample};
use crate::errors::Errors;

/// An item's attributes, up to and including its keyword.
pub fn head(input: ParseStream, fair: Fair, errors: &Errors) -> Result<Attributes> {
    let mut all = input.call(Attribute::parse_outer)?;
    let is_variable = super::keyword(input).is_some_and(|word| word == "var");
    let durable = all.extract_if(.., |it| is_variable && it.path().is_ident("durable"));
    let attributes = Attributes {
        durable: durable.last().map(|it| crate::tokens::start(it.path())),
        ..attributes::sort(all, fair, errors)
    };
    let visibility: Visibility = input.parse()?;
    if !matches!(visibility, Visibility::Inherited) {
        errors.on(
            &visibility,
            "what a spec declares is public already; remove this",
        );
    }
    input.parse::<TokenTree>()?;
    Ok(attributes)
}

impl Parse for Symmetric {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let id = Self {
            attributes,
            visibility: input.parse()?,
            name: input.parse()?,
        };
        if !input.is_empty() {
            return Err(input.error("expected one name, as in `symmetric!(pub Server);`"));
        }
        Ok(id)
    }
}

pub fn constant(input: ParseStream, errors: &Errors) -> Result<Constant> {
    let derived = super::keyword(input).is_some_and(|word| word == "let");
    let attributes = head(input, Fair::No, errors)?;
    if let Some(word) = input.parse::<Option<Token![mut]>>()? {
        errors.on(
            &word,
            "a constant can't change; declare a variable with `var`",
        );
    }
    let (name, ty) = typed_name(input, errors)?;
    let value = if input.parse::<Option<Token![=]>>()?.is_some() {
        final_expression(input, errors)?
    } else {
        super::skip_item(input)?;
        errors
            .on(&name, format!("`{name}` needs a value: add `= value`"))
            .expr()
    };
    Ok(Constant {
        attributes,
        name,
        ty,
        value,
        derived,
    })
}

pub fn variable(input: ParseStream, errors: &Errors) -> Result<Variable> {
    let attributes = head(input, Fair::No, errors)?;
    if let Some(word) = input.parse::<Option<Token![mut]>>()? {
        errors.on(&word, "every `var` can change; remove `mut`");
    }
    let (name, ty) = typed_name(input, errors)?;
    let initial = if input.parse::<Option<Token![=]>>()?.is_some() {
        Initial::Value(final_expression(input, errors)?)
    } else if input.parse::<Option<Token![in]>>()?.is_some() {
        Initial::Choices(final_expression(input, errors)?)
    } else {
        super::skip_item(input)?;
        let message = format!("`{name}` needs an initial value: add `= value` or `in choices`");
        Initial::Value(errors.on(&name, message).expr())
    };
    Ok(Variable {
        attributes,
        name,
        ty,
        initial,
    })
}

fn typed_name(input: ParseStream, errors: &Errors) -> Result<(Ident, Type)> {
    let name = match input.parse::<Option<Token![self]>>()? {
        Some(word) => {
            errors.on(
                &word,
                "`self` is a keyword in Rust; name a process's id `me`",
            );
            Ident::new("me", word.span)
        }
        None => input.parse()?,
    };
    if input.parse::<Option<Token![:]>>()?.is_none() {
        let missing = errors.on(&name, format!("`{name}` needs a type, as in `{name}: u8`"));
        return Ok((name, missing.ty()));
    }
    let mut ty = input.parse().map_err(|error| {
        syn::Error::new(
            error.span(),
            format!("the type of `{name}` is missing or incomplete"),
        )
    })?;
    NonValues(errors).visit_type_mut(&mut ty);
    Ok((name, ty))
}

/// An expression, and the `;` that ends its item.
pub fn final_expression(input: ParseStream, errors: &Errors) -> Result<Expr> {
    let first = input.cursor().token_tree().map(|(first, _)| first);
    if pluscal_hints::is_set(first.as_ref()) && input.peek2(Token![;]) {
        super::skip_item(input)?;
        return Ok(errors.on(&first, pluscal_hints::SETS).expr());
    }
    if input.fork().parse::<Expr>().is_err() {
        let mut tokens = TokenStream::new();
        while !input.is_empty() && !input.peek(Token![;]) {
            tokens.extend([input.parse::<TokenTree>()?]);
        }
        let end: Option<Token![;]> = input.parse()?;
        return Ok(statements::expression(
            tokens,
            end.map_or(input.span(), |end| end.span),
            errors,
        ));
    }
    let expr: Expr = input.parse()?;
    if input.parse::<Option<Token![;]>>()?.is_none() {
        let last = expr.to_token_stream().into_iter().last();
        let last = last.map_or_else(Span::call_site, |token| token.span());
        if input.is_empty() || input.span().start().line > last.end().line {
            errors.at(last, statements::MISSING_SEMICOLON);
        } else {
            let error = input.error("expected `;` or an operator");
            let mut tokens = expr.into_token_stream();
            tokens.extend(super::skip_item(input)?);
            return Ok(statements::unparsable(tokens, error, errors));
        }
    }
    Ok(expr)
}

/// A list in parentheses, which may be left out if it is empty.
fn list<T>(input: ParseStream, item: impl Fn(ParseStream) -> Result<T>) -> Result<Vec<T>> {
    let mut items = Vec::new();
    if input.peek(token::Paren) {
        let content;
        parenthesized!(content in input);
        while !content.is_empty() {
            items.push(item(&content)?);
            if !content.is_empty() {
                content.parse::<Token![,]>()?;
            }
        }
    }
    Ok(items)
}

pub fn typed_names(input: ParseStream, errors: &Errors) -> Result<Vec<(Ident, Type)>> {
    list(input, |input| typed_name(input, errors))
}

pub fn parameters(input: ParseStream, may_sample: bool, errors: &Errors) -> Result<Vec<Parameter>> {
    list(input, |input| {
        let (name, ty) = typed_name(input, errors)?;
        let mut choices = match input.parse::<Option<Token![in]>>()? {
            Some(_) => input.parse()?,
            None => {
                let message = format!("`{name}` needs choices: add `in choices` after its type");
                errors.on(&name, message).expr()
            }
        };
        let mut sampled = false;
        if let Some((_, inner)) = sample(&choices).filter(|_| may_sample) {
            sampled = true;
            choices = inner.clone();
        }
        Ok(Parameter {
            name,
            ty,
            choices,
            sampled,
        })
    })
}

/// The signature of a `fn` or `macro`, whose parameters may lack types by mistake.
pub fn signature(tokens: TokenStream, errors: &Errors) -> Result<Signature> {
    let untyped = |input: ParseStream| {
        let word: Token![fn] = input.parse()?;
        let name: Ident = input.parse()?;
        let quiet = Errors::default();
        if !input.peek(token::Paren) || typed_names(&input.fork(), &quiet).is_err() {
            return Err(input.error("expected parameters in parentheses, as in `(to: u8)` or `()`"));
        }
        let (names, types): (Vec<_>, Vec<_>) = typed_names(input, errors)?.into_iter().unzip();
        let rest: TokenStream = input.parse()?;
        syn::parse2(code!(#word #name(#(#names: #types),*) #rest))
    };
    let mut signature: Signature = match syn::parse2(tokens.clone()) {
        Ok(signature) => signature,
        Err(_) => untyped.parse2(tokens)?,
    };
    if let Some(FnArg::Receiver(receiver)) = signature.inputs.first() {
        errors.on(
            receiver,
            "a spec's `fn` reads variables by name; remove `self`",
        );
        signature.inputs = signature.inputs.into_iter().skip(1).collect();
    }
    Ok(signature)
}

pub fn check_fields(item: &mut Item, errors: &Errors) {
    if matches!(item, Item::Enum(_) | Item::Struct(_)) {
        NonValues(errors).visit_item_mut(item);
    }
}

/// Reports the well-known types that can't be in a state. Rust would report each of them again
/// for every derived trait.
struct NonValues<'a>(&'a Errors);

impl VisitMut for NonValues<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        let name = match ty {
            Type::Path(path) => path.path.segments.last().map(|last| last.ident.to_string()),
            Type::Reference(_) => Some("&".to_owned()),
            Type::FnPtr(_) | Type::TraitObject(_) => Some("fn".to_owned()),
            _ => None,
        };
        let message = match name.as_deref() {
            Some("f32" | "f64") => {
                "a float can't be part of a state, since it has no one canonical form; \
                 use an integer, such as a count of milliseconds"
            }
            Some("HashMap") => {
                "a `HashMap` has no fixed order, so it can't be in a state; use `Map`"
            }
            Some("HashSet") => {
                "a `HashSet` has no fixed order, so it can't be in a state; use `Set`"
            }
            Some("&") => {
                "a reference can't be part of a state; use an owned type, such as `String` or an enum"
            }
            Some("fn") => {
                "code can't be a value, since it can't be compared or saved; use an enum that a `fn` \
                 matches on, or declare a `fn` that an extending spec `#[overrides]`"
            }
            _ => return visit_mut::visit_type_mut(self, ty),
        };
        *ty = self.0.on(ty, message).ty();
    }
}
