//! What ranges over choices: `with`, `either`, `for` and the quantifiers.

use proc_macro2::{Span, TokenStream};
use syn::{Expr, Pat};

use super::Writer;
use super::calls::unless_blocked;
use super::clauses::ClauseKind;
use crate::ast::Quantifier;
use crate::lower::tree::{Binder, Branch, Choice, Choices, Node, Projection, With};
use crate::lower::{Id, is_place};
use crate::parse;
use crate::patterns::is_binding;
use crate::resolve::Var;
use crate::tokens::{line, operand, whole};

/// The runtime's `Source` of some choices.
fn source(value: &Expr, is_place: bool, span: Span) -> TokenStream {
    let value = operand(span, code!(#value));
    let borrow = is_place.then(|| code!(at span => .lend_choices()));
    code!(at span => __rt::Source(#value #borrow))
}

impl Writer<'_> {
    /// The runtime's `Source` of these choices.
    pub fn source(self, choices: Choices) -> TokenStream {
        let span = self.tree.span(choices.value);
        source(&self.expr(choices.value), choices.is_place, span)
    }

    pub fn site_of_choice(self, choice: &Choice) -> TokenStream {
        self.site(&choice.site, &[choice.choices.value])
    }

    /// The value that the path takes from these choices.
    pub fn choose(self, choice: &Choice) -> TokenStream {
        let span = self.tree.span(choice.choices.value);
        let site = self.site_of_choice(choice);
        let source = self.source(choice.choices);
        let mut flow = code!(at span => path.choose(#site, #source.choices()));
        if !self.analysis[choice.choices.value].is_impure {
            // A later path reuses the first one's choices, unless it must record what they read.
            let traced = self.is_traced.then(|| code!(__T::RECORDS ||));
            flow = code!(at span => if #traced !path.is_replaying() { #flow } else { path.replay(#site) });
        }
        unless_blocked(&flow, span)
    }

    pub(super) fn with(self, With { pattern, choice }: &With) -> TokenStream {
        let span = choice.site.span;
        let value = self.choose(choice);
        if matches!(&**pattern, Pat::Ident(it) if is_binding(&it.ident) && it.subpat.is_none()) {
            return code!(at span => let #pattern = #value;);
        }
        let site = self.site_of_choice(choice);
        let begin = self.begin_condition();
        code!(at span =>
            #begin
            #[allow(irrefutable_let_patterns)]
            let (#pattern) = (#value) else { return __rt::Err(path.block(#site)) };
        )
    }

    pub(super) fn either(self, branches: &[Branch], span: Span) -> Expr {
        let lines = branches.iter().map(|branch| branch.line);
        let arms = branches.iter().enumerate().map(|(index, branch)| {
            let body = self.expr(branch.body);
            match index + 1 == branches.len() {
                true => code!(_ => #body),
                false => code!(#index => #body,),
            }
        });
        Expr::Verbatim(code!(at span => match path.either(&[#(#lines),*]) { #(#arms)* }))
    }

    pub(super) fn snapshot(self, choices: Choices) -> Expr {
        let span = self.tree.span(choices.value);
        let source = self.source(choices);
        let line = line(span);
        // The `let` ends the borrows in the choices before the loop's body runs.
        operand(
            span,
            code!(at span => {
                let __copies = __rt::snapshot(#line, #source.choices());
                __copies
            }),
        )
    }

    /// A writer of this property. If it is a `forall!` over constants in a fixed order, a search
    /// can ask for one choice at a time, which touches fewer slots.
    pub fn in_property(self, mut condition: Id) -> Self {
        while let Node::Condition(inner) = self.tree[condition] {
            condition = inner;
        }
        let is_fixed = |id: &Id| match &self.tree[*id] {
            Node::Read(place) => {
                let is_method = |it: &Projection| matches!(it, Projection::Method { .. });
                matches!(place.var, Var::Constant(_)) && !place.projections.iter().any(is_method)
            }
            Node::Rust(template) => matches!(
                template.syntax(),
                Expr::Lit(_) | Expr::Range(_) | Expr::Paren(_) | Expr::Array(_) | Expr::Cast(_)
            ),
            node => matches!(node, Node::Copy(_) | Node::Arithmetic(_)),
        };
        let choices = match &self.tree[condition] {
            Node::Quantified {
                quantifier: Quantifier::All,
                binders,
                ..
            } => binders.first().map(|it| it.choices.value),
            _ => None,
        };
        let conjuncts = choices.filter(|it| self.tree.within([*it]).iter().all(is_fixed));
        Self { conjuncts, ..self }
    }

    pub fn has_conjuncts(self) -> bool {
        self.conjuncts.is_some()
    }

    pub(super) fn quantified(
        self,
        quantifier: Quantifier,
        binders: &[Binder],
        condition: Id,
        text: &str,
        span: Span,
    ) -> Expr {
        let has_cases = self.is_explaining && quantifier != Quantifier::First;
        let each = binders.iter().map(|it| Loop {
            pattern: &it.pattern,
            source: self.source(it.choices),
            opening: self
                .note_bound(&it.pattern, condition)
                .filter(|_| has_cases),
        });
        let mut sources = Vec::from_iter(each);
        if let (Some(first), Some(Loop { source, .. })) = (binders.first(), sources.first_mut())
            && self.conjuncts == Some(first.choices.value)
        {
            *source = code!(at span => __rt::Source(__rt::conjuncts::<__T, _>(#source.choices())));
        }
        let condition = match (has_cases, self.operand(condition)) {
            // As the condition of an `if`, it alone is blamed if it isn't a `bool`.
            (true, test) => {
                let test = code!(at span => if #test { true } else { false });
                self.clause(condition, ClauseKind::Case, "", &test)
            }
            (false, test) => test,
        };
        let loops = quantifier_loops(quantifier, sources, &condition, text, span, line(span));
        operand(span, loops)
    }
}

/// One binder of a quantifier.
struct Loop<'a> {
    pattern: &'a Pat,
    source: TokenStream,
    /// A statement that begins each turn.
    opening: Option<TokenStream>,
}

/// Nests the loops, which all stop once the result is known.
fn quantifier_loops(
    quantifier: Quantifier,
    sources: Vec<Loop<'_>>,
    condition: &Expr,
    text: &str,
    span: Span,
    line: u32,
) -> TokenStream {
    // A label that shadows the label of an enclosing quantifier would get a warning.
    let at = span.start();
    let label = syn::Lifetime::new(&format!("'__quantifier_{}_{}", at.line, at.column), span);
    let mut inner = match quantifier {
        Quantifier::All => code!(at span => if #condition {} else { break #label false; }),
        Quantifier::Any => code!(at span => if #condition { break #label true; }),
        Quantifier::First => {
            let Loop {
                pattern, source, ..
            } = &sources[0];
            let none = quote::quote_spanned!(span=> __rt::none_to_choose(#text));
            return code!(at span => #label: {
                for __choice in __rt::in_tlc_order(#line, #source.choices()) {
                    __rt::tick(#line);
                    #[allow(irrefutable_let_patterns)]
                    if let #pattern = __choice.copy_of_variable() {
                        if #condition { break #label __choice; }
                    }
                }
                #none
            });
        }
    };
    for Loop {
        pattern,
        source,
        opening,
    } in sources.into_iter().rev()
    {
        inner = code!(at span => for __choice in #source.choices() {
            __rt::tick(#line);
            #[allow(irrefutable_let_patterns)]
            if let #pattern = __rt::value_of(__choice) { #opening #inner }
        });
    }
    let otherwise = quantifier == Quantifier::All;
    code!(at span => #label: { #inner #otherwise })
}

/// `forall!`, `exists!` or `choose!` outside a spec.
pub fn standalone_quantifier(quantifier: Quantifier, tokens: TokenStream) -> TokenStream {
    let text = crate::tokens::text(&tokens);
    let parse::Quantified { binders, condition } = match parse::quantified(quantifier, tokens) {
        Ok(written) => written,
        Err(error) => return error.into_compile_error(),
    };
    let sources = (binders.iter())
        .map(|(pattern, choices)| Loop {
            pattern,
            source: source(choices, is_place(choices), whole(choices)),
            opening: None,
        })
        .collect();
    let condition = operand(whole(&condition), code!(#condition));
    // The line is 0, since the lines in a report are those of a spec's file.
    let loops = quantifier_loops(quantifier, sources, &condition, &text, Span::call_site(), 0);
    code!({
        #[allow(unused_imports)]
        use ::spec_runtime::__private::{self as __rt, methods::*};
        #[allow(unused_parens)]
        let __verdict = #loops;
        __verdict
    })
}
