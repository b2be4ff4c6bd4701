//! The first stage: tokens to [`crate::ast`].

pub mod attributes;
mod declarations;
mod keywords;
mod pluscal_hints;
mod quantifier;
mod recovery;
mod statements;
mod token_repair;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, Ident, Item, Result, Token, Visibility, braced, token};

use crate::ast::{Action, Body, Function, Named, Procedure, Process, Property, PropertyKind, Spec};
use crate::errors::{Errors, suggestion};
use attributes::Fair;
use declarations as declare;
pub use quantifier::{Quantified, quantified};
use recovery::{skip_item, unknown_item};

/// The words that begin an item of a process. `let` and `const` are listed so that an error can
/// say that they don't belong there.
const PROCESS_ITEMS: [&str; 7] = ["var", "fn", "macro", "procedure", "action", "let", "const"];
const PROCESS_SHAPE: &str =
    "expected `process name { .. }`, or `process name(me: Type in ids) { .. }` for several";

pub fn spec(input: TokenStream, errors: &Errors) -> Option<Spec> {
    let digest = crate::digest::of(input.clone());
    let tokens = keywords::rewrite(pluscal_hints::backslashes(input, errors), errors);
    let parser = |input: ParseStream| module(input, digest, errors);
    parser
        .parse2(tokens)
        .map_err(|error| errors.push(error))
        .ok()
}

fn module(input: ParseStream, digest: u64, errors: &Errors) -> Result<Spec> {
    let mut attributes = input.call(Attribute::parse_outer)?;
    let visibility = input.parse()?;
    if !input.peek(Token![mod]) {
        return Err(input.error("a spec is one module: write `spec! { pub mod name { .. } }`"));
    }
    input.parse::<Token![mod]>()?;
    let name = input.parse()?;
    if input.peek(Token![<]) {
        return Err(input.error(
            "a spec has no type parameters; declare the type with `type` or `enum`, \
             and reuse the spec with `extends`",
        ));
    }
    let content;
    let body = braced!(content in input).span.join();
    for mut inner in content.call(Attribute::parse_inner)? {
        inner.style = syn::AttrStyle::Outer;
        attributes.push(inner);
    }
    let fairness = attributes::take_fairness(&mut attributes, Fair::Yes, errors);
    let spec = Spec {
        attributes,
        fairness: fairness.map(|(strength, _)| strength),
        visibility,
        name,
        body,
        digest,
        rust_items: Vec::new(),
        ids: Vec::new(),
        constants: Vec::new(),
        assumptions: Vec::new(),
        globals: Vec::new(),
        processes: Vec::new(),
        functions: Vec::new(),
        procedures: Vec::new(),
        actions: Vec::new(),
        properties: Vec::new(),
        initially: Vec::new(),
        watches: Vec::new(),
    };
    let mut reader = Reader { spec, errors };
    while !content.is_empty() {
        reader.recovering(&content, |reader, input| reader.module_item(input))?;
    }
    if !input.is_empty() {
        errors.push(input.error("a `spec!` holds one module; start another `spec!` for this"));
        input.parse::<TokenStream>()?;
    }
    reader
        .spec
        .constants
        .sort_by_key(|constant| constant.derived);
    Ok(reader.spec)
}

struct Reader<'a> {
    spec: Spec,
    errors: &'a Errors,
}

/// The word that begins the next item, past its attributes and visibility.
fn keyword(input: ParseStream) -> Option<Ident> {
    let ahead = input.fork();
    ahead.call(Attribute::parse_outer).ok()?;
    ahead.parse::<Visibility>().ok()?;
    Some(ahead.cursor().ident()?.0)
}

/// Whether the next thing in a process or procedure is one of these items, and not a statement.
fn starts_item(input: ParseStream, items: &[&str]) -> bool {
    keyword(input).is_some_and(|word| items.iter().any(|item| word == item))
        && (input.peek(Token![#]) || input.peek(Token![pub]) || input.peek2(Ident))
}

/// `keyword name: value;`, where `what` is the word for that value.
fn named(input: ParseStream, what: &str, errors: &Errors) -> Result<Named> {
    let attributes = declare::head(input, Fair::No, errors)?;
    if !input.peek(Ident) || !input.peek2(Token![:]) || input.peek2(Token![::]) {
        return Err(input.error(format!(
            "expected a name before the {what}, as in `name: {what};`"
        )));
    }
    let name = input.parse()?;
    input.parse::<Token![:]>()?;
    Ok(Named {
        attributes,
        name,
        value: declare::final_expression(input, errors)?,
    })
}

impl Reader<'_> {
    /// Reads one item. If the item can't be parsed, this reports why and skips it.
    fn recovering(
        &mut self,
        input: ParseStream,
        item: impl FnOnce(&mut Self, ParseStream) -> Result<()>,
    ) -> Result<()> {
        let ahead = input.fork();
        match item(self, &ahead) {
            Ok(()) => {
                // Unlike `advance_to`, this doesn't inherit errors from groups that were left unread.
                while input.cursor() < ahead.cursor() {
                    input.parse::<TokenTree>()?;
                }
            }
            Err(error) => {
                self.errors.syntax(error);
                let skipped = skip_item(input)?;
                self.spec
                    .rust_items
                    .extend(recovery::skipped_type(&skipped, self.errors));
                self.errors.skip(skipped);
            }
        }
        Ok(())
    }

    fn module_item(&mut self, input: ParseStream) -> Result<()> {
        let errors = self.errors;
        if input.peek(Token![;]) {
            return Err(input.error("remove this `;`"));
        }
        let Some(word) = keyword(input) else {
            return Err(input.error("expected an item, such as `var`, `process` or `invariant`"));
        };
        match word.to_string().as_str() {
            "enum" | "struct" | "type" | "use" | "impl" => {
                let mut item: Item = input.parse()?;
                declare::check_fields(&mut item, errors);
                self.spec.rust_items.push(item);
            }
            "symmetric" => {
                let mut item: syn::ItemMacro = input.parse()?;
                let mut id: crate::ast::Symmetric = item.mac.parse_body()?;
                id.attributes.append(&mut item.attrs);
                id.visibility = syn::parse_quote!(pub);
                self.spec.ids.push(id);
            }
            "const" | "let" => self.spec.constants.push(declare::constant(input, errors)?),
            "var" => self.spec.globals.push(declare::variable(input, errors)?),
            "assume" => {
                declare::head(input, Fair::No, errors)?;
                self.spec
                    .assumptions
                    .push(declare::final_expression(input, errors)?);
            }
            "process" => self.process(input)?,
            "fn" | "macro" | "procedure" | "action" => self.code_item(input, &word, None)?,
            "invariant" => self.property(input, PropertyKind::Invariant)?,
            "reachable" => self.property(input, PropertyKind::Reachable)?,
            "transition" => self.property(input, PropertyKind::Transition)?,
            "property" => self.property(input, PropertyKind::Temporal)?,
            "constraint" => self.property(input, PropertyKind::Constraint)?,
            "initially" => self.spec.initially.push(named(input, "condition", errors)?),
            "watch" => self.spec.watches.push(named(input, "value", errors)?),
            other => return Err(syn::Error::new(word.span(), unknown_item(other))),
        }
        Ok(())
    }

    fn process(&mut self, input: ParseStream) -> Result<()> {
        let errors = self.errors;
        let attributes = declare::head(input, Fair::Yes, errors)?;
        let name: Ident = input.parse().map_err(|_| input.error(PROCESS_SHAPE))?;
        let mut ids = declare::parameters(input, false, errors)?.into_iter();
        if !input.peek(token::Brace) {
            return Err(input.error(PROCESS_SHAPE));
        }
        let id = ids.next();
        for second in ids {
            errors.skip(second.name.to_token_stream());
            errors.on(
                &second.name,
                "a process has one id; use a tuple to combine several",
            );
        }
        let content;
        braced!(content in input);
        let index = self.spec.processes.len();
        let mut variables = Vec::new();
        while starts_item(&content, &PROCESS_ITEMS) {
            self.recovering(&content, |reader, input| match keyword(input) {
                Some(word) if word == "let" || word == "const" => {
                    let message = "a process declares its variables with `var`; constants go at the top level, and statements after a label";
                    Err(syn::Error::new(word.span(), message))
                }
                Some(word) if word != "var" => reader.code_item(input, &word, Some(index)),
                _ => declare::variable(input, errors).map(|variable| variables.push(variable)),
            })?;
        }
        let rest: TokenStream = content.parse()?;
        let body = (!rest.is_empty()).then(|| self.body(rest));
        self.spec.processes.push(Process {
            attributes,
            name,
            id,
            variables,
            body,
        });
        Ok(())
    }

    fn body(&self, tokens: TokenStream) -> Body {
        let before = self.errors.count();
        let statements = statements::parse(tokens, self.errors);
        Body {
            statements,
            damaged: self.errors.count() > before,
        }
    }

    fn code_item(
        &mut self,
        input: ParseStream,
        word: &Ident,
        process: Option<usize>,
    ) -> Result<()> {
        match word.to_string().as_str() {
            "action" => self.action(input, process),
            "procedure" => self.procedure(input, process),
            _ => self.function(input, process),
        }
    }

    fn function(&mut self, input: ParseStream, process: Option<usize>) -> Result<()> {
        let mut attributes = input.call(Attribute::parse_outer)?;
        attributes::take_fairness(&mut attributes, Fair::No, self.errors);
        let visibility: Visibility = input.parse()?;
        let word: TokenTree = input.parse()?;
        let is_macro = word.to_string() == "macro";
        let is_public = !matches!(visibility, Visibility::Inherited);
        if is_public && (is_macro || process.is_some()) {
            let message = "only a `fn` at the top level of a spec can be `pub`; remove this";
            self.errors.on(&visibility, message);
        }
        let mut head = quote::quote_spanned!(word.span()=> fn);
        while !input.is_empty() && !input.peek(token::Brace) {
            head.extend([input.parse::<TokenTree>()?]);
        }
        let signature = declare::signature(head, self.errors)?;
        let content;
        let brace_token = braced!(content in input);
        let stmts = statements::parse(content.parse()?, self.errors);
        self.spec.functions.push(Function {
            action: None,
            attributes,
            process,
            is_macro,
            is_public: is_public && !is_macro && process.is_none(),
            signature,
            block: syn::Block { brace_token, stmts },
        });
        Ok(())
    }

    fn procedure(&mut self, input: ParseStream, process: Option<usize>) -> Result<()> {
        let errors = self.errors;
        let attributes = declare::head(input, Fair::No, errors)?;
        let name = input.parse()?;
        let parameters = declare::typed_names(input, errors)?;
        let content;
        braced!(content in input);
        let mut variables = Vec::new();
        while starts_item(&content, &["var"]) {
            self.recovering(&content, |_, input| {
                declare::variable(input, errors).map(|variable| variables.push(variable))
            })?;
        }
        let body = self.body(content.parse()?);
        let procedure = Procedure {
            attributes,
            process,
            name,
            parameters,
            variables,
            body,
        };
        self.spec.procedures.push(procedure);
        Ok(())
    }

    fn action(&mut self, input: ParseStream, process: Option<usize>) -> Result<()> {
        let attributes = declare::head(input, Fair::OfAction, self.errors)?;
        let name = input.parse()?;
        let parameters = declare::parameters(input, true, self.errors)?;
        let known = Vec::from_iter(parameters.iter().map(|it| it.name.to_string()));
        for each in attributes
            .each
            .iter()
            .filter(|it| !known.contains(&it.to_string()))
        {
            let advice = suggestion(&each.to_string(), known.clone());
            let message = format!("`{name}` has no argument named `{each}`; {advice}");
            self.errors.on(each, message);
        }
        let content;
        braced!(content in input);
        let statements = statements::parse(content.parse()?, self.errors);
        self.spec.actions.push(Action {
            attributes,
            process,
            name,
            parameters,
            statements,
        });
        Ok(())
    }

    fn property(&mut self, input: ParseStream, kind: PropertyKind) -> Result<()> {
        let attributes = declare::head(input, Fair::No, self.errors)?;
        if !input.peek(Ident) || !(input.peek2(Token![:]) || input.peek2(token::Paren)) {
            return Err(
                input.error("expected a name before the condition, as in `name: condition;`")
            );
        }
        let name = input.parse()?;
        if kind != PropertyKind::Temporal && input.peek(token::Paren) {
            return Err(input.error("only a `property` has parameters; use `forall!` here"));
        }
        let parameters = declare::parameters(input, false, self.errors)?;
        input.parse::<Token![:]>()?;
        let condition = declare::final_expression(input, self.errors)?;
        self.spec.properties.push(Property {
            attributes,
            kind,
            name,
            parameters,
            condition,
        });
        Ok(())
    }
}
