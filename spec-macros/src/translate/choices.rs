//! What ranges over choices: `with`, `either`, loops and the quantifiers.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::visit_mut::VisitMut;
use syn::{Expr, ExprForLoop, ExprMatch, Pat, Token, UnOp};

use super::calls::unblocked;
use super::{Kind, Translator};
use crate::resolve::methods;
use crate::tokens::{head, line, operand, text, whole};

/// The runtime's `Source` of the choices `written`, which translates to `value`.
fn source(written: &Expr, value: &Expr) -> TokenStream {
    fn is_place(expr: &Expr) -> bool {
        match expr {
            Expr::Path(path) => path.path.get_ident().is_some_and(|name| name != "None"),
            Expr::Field(_) | Expr::Index(_) => true,
            Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)),
            Expr::Paren(inner) => is_place(&inner.expr),
            Expr::Group(inner) => is_place(&inner.expr),
            _ => false,
        }
    }
    let span = whole(written);
    let value = operand(span, code!(#value));
    let lend = is_place(written).then(|| code!(at span => .lend_choices()));
    code!(at span => __rt::Source(#value #lend))
}

/// The choices of a `with`, without the parentheses that the marker adds.
fn with_choices(with: &ExprForLoop) -> &Expr {
    match &*with.expr {
        Expr::Paren(inner) => &inner.expr,
        other => other,
    }
}

impl Translator<'_> {
    /// The runtime's `Source` of these choices.
    pub fn source(&mut self, choices: &Expr) -> TokenStream {
        if let Some((word, inner)) = crate::ast::sample(choices) {
            self.errors.on(
                word,
                "only an action's argument can be sampled; remove `sample`",
            );
            return self.source(inner);
        }
        source(choices, &self.read(choices))
    }

    /// The value that the path takes from these choices for `subject`, and its site.
    pub fn choose(
        &mut self,
        subject: &impl ToTokens,
        choices: &Expr,
        span: Span,
    ) -> (TokenStream, TokenStream) {
        let effects = self.effects;
        let description = format!("{} in {}", text(subject), text(choices));
        let (source, site) = self.with_site(&description, span, |this| this.source(choices));
        let at = whole(choices);
        let mut flow = code!(at at => path.choose(#site, #source.choices()));
        if self.effects == effects {
            flow = code!(at at => if !path.is_replaying() { #flow } else { path.replay(#site) });
        }
        (unblocked(&flow, at), site)
    }

    /// `with`, as a statement that binds its pattern.
    pub(super) fn with(&mut self, with: &ExprForLoop) -> TokenStream {
        let (pattern, span) = (&with.pat, with.for_token.span);
        let (value, site) = match self.permits("`with`", span) {
            Ok(()) => self.choose(pattern, with_choices(with), span),
            Err(mistake) => {
                self.bind(pattern, false);
                return code!(let (#pattern) = (#mistake););
            }
        };
        self.effects += 1;
        self.reads += 1;
        self.bind(pattern, false);
        if matches!(&**pattern, Pat::Ident(name) if super::bound_names::is_binding(&name.ident) && name.subpat.is_none())
        {
            return code!(at span => let #pattern = #value;);
        }
        code!(at span =>
            #[allow(irrefutable_let_patterns)]
            let (#pattern) = (#value) else { return __rt::Err(path.block(#site)) };
        )
    }

    pub(super) fn with_block(&mut self, with: &mut ExprForLoop) -> Expr {
        self.scoped(|this| {
            let (binding, span) = (this.with(with), with.for_token.span);
            this.visit_block_mut(&mut with.body);
            let body = &with.body.stmts;
            Expr::Verbatim(code!(at span => { #binding #(#body)* }))
        })
    }

    pub(super) fn either(&mut self, either: &mut ExprMatch) -> Expr {
        let span = either.match_token.span;
        if let Err(mistake) = self.permits("`either`", span) {
            return mistake.expr();
        }
        self.effects += 1;
        self.reads += 1;
        let lines: Vec<_> = either
            .arms
            .iter()
            .map(|arm| line(head(&arm.body)))
            .collect();
        let arms = either.arms.iter().enumerate().map(|(index, arm)| {
            let branch = self.value(&arm.body);
            if index + 1 == lines.len() {
                code!(_ => #branch)
            } else {
                code!(#index => #branch,)
            }
        });
        let arms: TokenStream = arms.collect();
        Expr::Verbatim(code!(at span => match path.either(&[#(#lines),*]) { #arms }))
    }

    /// A loop within one step. Loops within it share its count of turns.
    pub(super) fn rust_loop(&mut self, expr: &mut Expr) -> Expr {
        let (span, was_in_loop) = (head(expr), std::mem::replace(&mut self.in_loop, true));
        let line = line(span);
        self.scoped(|this| {
            let (label, body) = match expr {
                Expr::ForLoop(each) => {
                    this.for_head(each);
                    (&each.label, &mut each.body)
                }
                Expr::While(repeat) => {
                    *repeat.cond = this.condition(&repeat.cond);
                    (&repeat.label, &mut repeat.body)
                }
                Expr::Loop(forever) => (&forever.label, &mut forever.body),
                _ => return,
            };
            if let Some(label) = label
                .as_ref()
                .filter(|_| this.kind.is_step() && this.enclosure.is_none())
            {
                this.errors.on(
                    label,
                    "a label goes before a whole statement, not within one",
                );
            }
            this.visit_block_mut(body);
            let turn = Expr::Verbatim(code!(at span => __turns.turn(#line)));
            body.stmts
                .insert(0, syn::Stmt::Expr(turn, Some(Default::default())));
        });
        self.in_loop = was_in_loop;
        let counter = (!was_in_loop).then(|| code!(at span => let __turns = __rt::Turns::new();));
        Expr::Verbatim(code!(at span => { #counter #expr }))
    }

    /// In a step, `for` runs over copies, unless it is there to change the elements. Code that only
    /// reads gets the same choices, without copying them.
    fn for_head(&mut self, each: &mut ExprForLoop) {
        fn lends_elements(expr: &Expr) -> bool {
            match expr {
                Expr::Reference(reference) => reference.mutability.is_some(),
                Expr::MethodCall(call) => {
                    methods::lends(&call.method) || lends_elements(&call.receiver)
                }
                _ => false,
            }
        }
        let is_plain = matches!(*each.expr, Expr::Range(_)) || lends_elements(&each.expr);
        let effects = self.effects;
        if is_plain || self.kind == Kind::Plain {
            self.visit_expr_mut(&mut each.expr);
        } else if !self.kind.is_step() {
            let (span, value) = (whole(&each.expr), self.value(&each.expr));
            *each.expr = operand(span, code!(at span => __rt::Source(#value).choices()));
        } else {
            let (span, source) = (whole(&each.expr), self.source(&each.expr));
            let line = line(span);
            // The `let` ends the borrows in the choices before the body runs.
            *each.expr = operand(
                span,
                code!(at span => {
                    let __copies = __rt::snapshot(#line, #source.choices());
                    __copies
                }),
            );
        }
        self.bind(&each.pat, self.effects > effects);
    }

    pub(super) fn quantifier(
        &mut self,
        quantifier: Quantifier,
        tokens: TokenStream,
        span: Span,
    ) -> Expr {
        let (binders, body) = match quantifier_parts.parse2(tokens) {
            Ok(parts) => parts,
            Err(error) => return self.errors.push(error).expr(),
        };
        self.enclosed("a quantifier", |this| {
            let mut sources = Vec::new();
            for (pattern, choices) in binders {
                sources.push((this.source(&choices), pattern.clone()));
                this.bind(&pattern, false);
            }
            operand(
                span,
                quantifier.loops(sources, &this.condition(&body), span, line(span)),
            )
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Quantifier {
    All,
    Any,
}

impl Quantifier {
    /// `line` is 0 outside a spec, since a report's lines are those of the spec's file.
    fn loops(
        self,
        sources: Vec<(TokenStream, Pat)>,
        body: &Expr,
        span: Span,
        line: u32,
    ) -> TokenStream {
        let (body, empty) = (operand(whole(body), code!(#body)), self == Self::All);
        // A label that shadows that of an enclosing quantifier would get a warning.
        let at = span.start();
        let label = syn::Lifetime::new(&format!("'__quantifier_{}_{}", at.line, at.column), span);
        let mut inner = match self {
            Self::All => code!(at span => if #body {} else { break #label false; }),
            Self::Any => code!(at span => if #body { break #label true; }),
        };
        for (source, pattern) in sources.into_iter().rev() {
            inner = code!(at span => for __choice in #source.choices() {
                __rt::tick(#line);
                #[allow(irrefutable_let_patterns)]
                if let #pattern = __rt::value_of(__choice) { #inner }
            });
        }
        code!(at span => #label: { #inner #empty })
    }
}

/// `PATTERN in choices, .. => condition`.
fn quantifier_parts(input: ParseStream) -> syn::Result<(Vec<(Pat, Expr)>, Expr)> {
    const SHAPE: &str = "expected `name in choices, .. => condition`";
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
    let body = input.parse()?;
    input.parse::<Option<Token![,]>>()?;
    Ok((binders, body))
}

/// `forall!` or `exists!` outside a spec.
pub fn standalone_quantifier(quantifier: Quantifier, tokens: TokenStream) -> TokenStream {
    let (binders, body) = match quantifier_parts.parse2(tokens) {
        Ok(parts) => parts,
        Err(error) => return error.into_compile_error(),
    };
    let sources = binders
        .into_iter()
        .map(|(pattern, choices)| (source(&choices, &choices), pattern));
    let loops = quantifier.loops(sources.collect(), &body, Span::call_site(), 0);
    code!({
        #[allow(unused_imports)]
        use ::spec_runtime::__private::{self as __rt, methods::*};
        #[allow(unused_parens)]
        let __verdict = #loops;
        __verdict
    })
}
