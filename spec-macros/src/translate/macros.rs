//! Macro calls in the user's code: ours, and Rust's whose arguments are expressions.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::{Expr, ExprLit, ExprMacro, Ident, Lit, LitStr, Member, Pat, Token};

use super::{Kind, Quantifier, Storage, Translator};
use crate::errors::{Reported, suggestion};
use crate::tokens::{operand, text, words};

impl Translator<'_> {
    pub(super) fn rust_macro(&mut self, call: &mut ExprMacro) -> Expr {
        let Some(last) = call.mac.path.segments.last_mut() else {
            return Expr::Macro(call.clone());
        };
        let (span, tokens) = (last.ident.span(), call.mac.tokens.clone());
        // A check in a spec holds in every build profile.
        if let Some(checked) = last.ident.to_string().strip_prefix("debug_assert") {
            last.ident = Ident::new(&format!("assert{checked}"), span);
        }
        let name = last.ident.to_string();
        let in_spec = self.kind != Kind::Plain;
        let arguments = match name.as_str() {
            "forall" => return self.quantifier(Quantifier::All, tokens, span),
            "exists" => return self.quantifier(Quantifier::Any, tokens, span),
            "old" | "enabled" if in_spec => {
                let translated = syn::parse2(tokens).map_err(|error| self.errors.push(error));
                let translated = translated.and_then(|argument| match name.as_str() {
                    "old" => self.old(&argument, span),
                    _ => self.enabled(&argument, span),
                });
                return translated.unwrap_or_else(Reported::expr);
            }
            "cfg" | "concat" | "env" | "include_str" | "option_env" | "stringify" => tokens,
            _ if in_spec
                && self
                    .names
                    .function(&last.ident, self.scope)
                    .is_some_and(|f| self.names.spec.functions[f].is_macro) =>
            {
                let message = format!("a spec's macro is called without `!`: write `{name}(..)`");
                return self.errors.on(&call.mac.bang_token, message).expr();
            }
            "matches" => self.matches(tokens),
            _ => self.macro_arguments(&name, tokens, span),
        };
        self.with_captures(&name, call, arguments, span)
    }

    fn matches(&mut self, tokens: TokenStream) -> TokenStream {
        let parts = |input: ParseStream| {
            let value: Expr = input.parse()?;
            input.parse::<Token![,]>()?;
            let pattern = Pat::parse_multi_with_leading_vert(input)?;
            let guard = input
                .parse::<Option<Token![if]>>()?
                .map(|_| input.parse::<Expr>())
                .transpose()?;
            input.parse::<Option<Token![,]>>()?;
            Ok((value, pattern, guard))
        };
        let Ok((value, pattern, guard)) = parts.parse2(tokens.clone()) else {
            return tokens;
        };
        let value = self.matched(&value, &[&pattern]);
        let guard = self.scoped(|this| {
            this.bind(&pattern, false);
            guard
                .map(|guard| this.value(&guard))
                .map(|guard| code!(if #guard))
        });
        code!(#value, #pattern #guard)
    }

    fn macro_arguments(&mut self, name: &str, tokens: TokenStream, span: Span) -> TokenStream {
        let Ok(arguments) = separated_expressions.parse2(tokens.clone()) else {
            self.effects += 1;
            return self.substitute(tokens);
        };
        let takes_values = ["vec", "seq", "set", "bag", "map", "dbg"].contains(&name);
        let mut output = TokenStream::new();
        let mut after_format = false;
        for (argument, separator) in &arguments {
            let translated = match argument {
                Expr::Assign(named) if after_format => Expr::Assign(syn::ExprAssign {
                    right: Box::new(self.read(&named.right)),
                    ..named.clone()
                }),
                _ if name == "implies" || (name == "assert" && output.is_empty()) => {
                    self.condition(argument)
                }
                _ if matches!(name, "write" | "writeln")
                    && output.is_empty()
                    && self.target(argument).is_some() =>
                {
                    let lent = self.value(&syn::parse_quote!(&mut #argument));
                    operand(span, code!(#lent))
                }
                _ if takes_values => self.value(argument),
                // Not a copy, so that a macro which writes to its argument fails to compile.
                _ => self.read(argument),
            };
            after_format |= matches!(
                argument,
                Expr::Lit(ExprLit {
                    lit: Lit::Str(_),
                    ..
                })
            );
            output.extend(code!(#translated #separator));
        }
        if let ("assert", [(condition, separator)]) = (name, arguments.as_slice()) {
            let comma = separator.is_empty().then(|| code!(,));
            let message = LitStr::new(&format!("assertion failed: {}", text(condition)), span);
            output.extend(code!(#comma "{}", #message));
        }
        output
    }

    /// Replaces whatever looks like a variable among tokens that have no known syntax.
    fn substitute(&mut self, tokens: TokenStream) -> TokenStream {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let is = |at: usize, marks: &str| matches!(tokens.get(at), Some(TokenTree::Punct(p)) if marks.contains(p.as_char()));
        let replace = |(at, token): (usize, &TokenTree)| match token {
            TokenTree::Group(group) => {
                crate::parse::regroup(group, self.substitute(group.stream())).into()
            }
            TokenTree::Ident(name) if !(is(at + 1, ":") || at > 0 && is(at - 1, ".'")) => {
                match self.named(name) {
                    Some(var) => self.read_variable(var, name.span()).into_token_stream(),
                    None => token.to_token_stream(),
                }
            }
            _ => token.to_token_stream(),
        };
        tokens.iter().enumerate().map(replace).collect()
    }

    fn old(&mut self, expr: &Expr, span: Span) -> Result<Expr, Reported> {
        if !matches!(self.kind, Kind::StepProperty(_)) || self.storage != Storage::Fields("state") {
            let message = "`old!` stands only in a `transition` or `constraint`, \
                and not within another `old!` or a `move` closure";
            return Err(self.errors.at(span, message));
        }
        self.storage = Storage::Fields("old");
        self.uses_old = true;
        let value = self.value(expr);
        self.storage = Storage::Fields("state");
        Ok(operand(span, code!(#value)))
    }

    /// `enabled!` of `process`, `process[id]`, either with `.step`, or a top-level action.
    fn enabled(&mut self, subject: &Expr, span: Span) -> Result<Expr, Reported> {
        let fail = |node: &dyn ToTokens, message: &str| self.errors.on(&node, message);
        let (Kind::StateProperty(_), Some(graph)) = (self.kind, self.graph) else {
            let message =
                "`enabled!` stands only directly in an `invariant`, `reachable` or `property`";
            return Err(self.errors.at(span, message));
        };
        let (owner, member) = match subject {
            Expr::Field(syn::ExprField {
                base,
                member: Member::Named(name),
                ..
            }) => (&**base, Some(name)),
            _ => (subject, None),
        };
        let (owner, id) = match owner {
            Expr::Index(element) => (&*element.expr, Some(&*element.index)),
            _ => (owner, None),
        };
        let (spec, owner_name) = (self.names.spec, text(owner));
        let process = spec
            .processes
            .iter()
            .position(|process| process.name == owner_name);
        let step = if process.is_some() {
            member.map(Ident::to_string)
        } else {
            Some(text(subject))
        };
        let kinds = graph.kinds(|s| {
            s.process == process && step.as_ref().is_none_or(|step| s.label.name == *step)
        });
        if let Some(step) = step.filter(|_| kinds.is_empty()) {
            if let Some(mistake) = words(subject.to_token_stream())
                .last()
                .and_then(|name| self.errors.excuse(name))
            {
                return Err(mistake);
            }
            let own = graph
                .steps
                .iter()
                .filter(|s| s.process == process)
                .map(|s| s.label.name.clone());
            let processes = spec
                .processes
                .iter()
                .filter(|_| process.is_none())
                .map(|p| p.name.to_string());
            let advice = suggestion(
                if process.is_some() {
                    &step
                } else {
                    &owner_name
                },
                own.chain(processes),
            );
            return Err(fail(
                subject,
                &format!("this names no process, label or action; {advice}"),
            ));
        }
        let me = match (
            id,
            process.and_then(|process| spec.processes[process].id.as_ref()),
        ) {
            (None, _) => code!(__rt::None),
            (Some(id), None) => {
                return Err(fail(
                    id,
                    &format!("`{owner_name}` has no ids; remove the index"),
                ));
            }
            (Some(id), Some(declared)) => {
                let (id, ty, field) = (
                    self.value(id),
                    &declared.ty,
                    &spec.processes[process.unwrap_or(0)].name,
                );
                let all = code!(&state.#field);
                let id = quote_spanned!(span=> __rt::instance_id::<#ty, _>(#all, #id));
                code!(__rt::Some(#id))
            }
        };
        let (start, end) = (kinds.start, kinds.end);
        Ok(operand(
            span,
            code!(at span => __rt::enabled::<Spec>(env, state, #start..#end, #me)),
        ))
    }
}

/// Expressions, each with the `,`, `;` or `=>` after it.
pub(super) fn separated_expressions(input: ParseStream) -> syn::Result<Vec<(Expr, TokenStream)>> {
    let mut arguments = Vec::new();
    while !input.is_empty() {
        let argument = input.parse()?;
        let separator = if input.is_empty() {
            TokenStream::new()
        } else if input.peek(Token![=>]) {
            input.parse::<Token![=>]>()?.into_token_stream()
        } else if input.peek(Token![;]) {
            input.parse::<Token![;]>()?.into_token_stream()
        } else {
            input.parse::<Token![,]>()?.into_token_stream()
        };
        arguments.push((argument, separator));
    }
    Ok(arguments)
}
