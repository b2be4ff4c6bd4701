//! Has each clause of a property, an `await` or a `fn` that gives a `bool` say how it came out, so
//! that a report can say why a condition is false.
//!
//! All of it stands under `if __T::RECORDS`, so the copies that a check runs hold none of it.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{BinOp, Expr, Ident, Pat, ReturnType, Type};

use super::Writer;
use crate::ast::Quantifier;
use crate::lower::tree::{Binary, Call, Callee, Node};
use crate::lower::{Id, Template};
use crate::patterns::bound_by_pattern;
use crate::tokens::{line, operand, temporary};

/// A clause is quoted up to this many characters.
const MAX_QUOTED: usize = 160;

/// The runtime has an enum with the same variants.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ClauseKind {
    All,
    Any,
    Comparison,
    Call,
    Quantifier,
    Case,
    Other,
}

/// The text and value of an operand or a binding, as an item of a list. `reference` points to it.
pub(super) fn shown(text: &str, reference: &impl ToTokens) -> TokenStream {
    code!((#text, (&__rt::Operand(#reference)).shown()),)
}

/// A statement that gives these items of [`shown`] to the clause that is being evaluated.
fn note_values(values: &TokenStream) -> Option<TokenStream> {
    (!values.is_empty()).then(|| code!(if __T::RECORDS { __rt::note_values(&[#values]); }))
}

impl Writer<'_> {
    /// A writer of a condition that reports may explain.
    pub fn explaining(self) -> Self {
        let is_explaining = self.is_traced;
        Self {
            is_explaining,
            ..self
        }
    }

    /// Whether reports go into this `fn`.
    pub fn is_explained(self, function: usize) -> bool {
        let declared = &self.names.spec.functions[function];
        let gives_bool = matches!(&declared.signature.output, ReturnType::Type(_, ty)
            if matches!(&**ty, Type::Path(it) if it.path.is_ident("bool")));
        gives_bool && !declared.is_macro && self.analysis.used.contains(&function)
    }

    /// A statement that forgets the clauses so far, since the path may block at what comes next.
    pub(super) fn begin_condition(self) -> Option<TokenStream> {
        (self.is_traced).then(|| {
            code!(if __T::RECORDS {
                __rt::begin_condition();
            })
        })
    }

    /// A statement that notes the names which a pattern binds, and which the code at `user` uses.
    pub fn note_bound(self, pattern: &Pat, user: Id) -> Option<TokenStream> {
        let names = bound_by_pattern(pattern).into_iter();
        let is_shown =
            |name: &Ident| !name.to_string().starts_with('_') && self.tree.uses(user, name);
        let values = names
            .filter(|name| self.is_explaining && is_shown(name))
            .map(|name| shown(&name.unraw().to_string(), &code!(&#name)));
        note_values(&values.collect())
    }

    /// The `bool` in `test` as a clause. Its node's id tells it from the spec's other clauses.
    pub(super) fn clause(self, id: Id, kind: ClauseKind, text: &str, test: &impl ToTokens) -> Expr {
        let span = self.tree.span(id);
        let (number, line) = (id.index(), line(span));
        let kind = Ident::new(&format!("{kind:?}"), Span::call_site());
        let text = match text.char_indices().nth(MAX_QUOTED) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text.to_owned(),
        };
        let clause = code!(&__rt::Clause { number: #number, kind: __rt::ClauseKind::#kind, line: #line, text: #text });
        let block = code!(at span => {
            let __clause = if __T::RECORDS { __rt::open_clause() } else { 0 };
            let __holds = #test;
            if __T::RECORDS { __rt::close_clause(__clause, #clause, __holds); }
            __holds
        });
        operand(span, block)
    }

    /// The node as a clause, if it is one.
    pub(super) fn as_clause(self, id: Id) -> Option<Expr> {
        let text = self.tree.quotation(id).map_or("", |it| &it.text);
        let whole = |kind| Some(self.clause(id, kind, text, &self.plain_expr(id)));
        match &self.tree[id] {
            // Whoever calls such a function must open the clause that gets its arguments.
            Node::Call(call) if self.is_traced && self.calls_explained(call) => {
                let name = self.tree[id].function_use()?.name.unraw().to_string();
                Some(self.clause(id, ClauseKind::Call, &name, &self.plain_expr(id)))
            }
            _ if !self.is_explaining => None,
            Node::Compare { operands, last } => Some(self.compared(id, operands, *last)),
            Node::Quantified { quantifier, .. } if *quantifier != Quantifier::First => {
                whole(ClauseKind::Quantifier)
            }
            Node::Macro(call) if call.is_named("implies") => whole(ClauseKind::Any),
            Node::Condition(inner) if !self.is_clause_within(*inner) => whole(ClauseKind::Other),
            Node::Rust(template) => {
                let kind = junction(template).filter(|_| self.can_stand_alone(id))?;
                Some(self.clause(id, kind, "", &self.chain(template)))
            }
            _ => None,
        }
    }

    fn calls_explained(self, call: &Call) -> bool {
        matches!(&call.callee, Callee::Spec(used) if self.is_explained(used.function))
    }

    /// Whether a condition is only `!` or parentheses round a clause, which can speak for itself.
    fn is_clause_within(self, id: Id) -> bool {
        match &self.tree[id] {
            Node::Rust(template) => match (template.syntax(), template.parts()) {
                (Expr::Paren(_) | Expr::Group(_) | Expr::Unary(_), [inner]) => {
                    self.is_clause_within(*inner)
                }
                _ => false,
            },
            Node::Call(call) => self.calls_explained(call),
            Node::Macro(call) => call.is_named("implies"),
            Node::Quantified { quantifier, .. } => *quantifier != Quantifier::First,
            _ => false,
        }
    }

    /// Whether a junction binds and assigns nothing that the code after it could need.
    fn can_stand_alone(self, id: Id) -> bool {
        let is_let = |id: &Id| matches!(&self.tree[*id], Node::Rust(it) if matches!(it.syntax(), Expr::Let(_)));
        let assigns = |id: &Id| matches!(self.tree[*id], Node::Assign { .. });
        !self
            .tree
            .within([id])
            .iter()
            .any(|it| is_let(it) || assigns(it))
    }

    /// `a && b && c`, without a clause for `a && b`.
    fn chain(self, template: &Template<Expr>) -> Expr {
        template.fill(|part| match &self.tree[part] {
            Node::Rust(inner) if junction(inner) == junction(template) => self.chain(inner),
            _ => self.expr(part),
        })
    }

    /// Keeps a reference to each operand that allows it, to show its value.
    fn compared(self, id: Id, operands: &Binary, last: Span) -> Expr {
        let Some(quoted) = self.tree.quotation(id) else {
            return self.comparison(operands, last);
        };
        let quiet = Self {
            is_explaining: false,
            ..self
        };
        let Binary {
            left,
            operator,
            right,
            head,
        } = *operands;
        // The right operand might change what a reference to the left one would borrow.
        let may_borrow =
            self.analysis.is_pure(&[right]) || matches!(self.tree[right], Node::Local(_));
        let is_kept = [may_borrow, may_borrow && self.needs_no_expectation(right)];
        let (mut borrows, mut names, mut values) = (Vec::new(), Vec::new(), TokenStream::new());
        let [left, right] =
            [(0, left, "__left"), (1, right, "__right")].map(|(side, part, name)| {
                let Some(text) = quoted.operands[side].as_ref().filter(|_| is_kept[side]) else {
                    return quiet.expr(part);
                };
                let span = self.tree.span(part);
                let name = temporary(name, span);
                borrows.push(quiet.operand(part));
                values.extend(shown(text, &name));
                let place = operand(span, code!(at span => *#name));
                names.push(name);
                place
            });
        let comparison = syn::ExprBinary {
            attrs: Vec::new(),
            left: Box::new(left),
            op: operator,
            right: Box::new(right),
        };
        let mut test = self
            .outcome(&code!(#comparison), head, last)
            .into_token_stream();
        if let Some(note) = note_values(&values) {
            test = code!(at head => match (#(&#borrows,)*) {
                (#(#names,)*) => { let __holds = #test; #note __holds }
            });
        }
        self.clause(id, ClauseKind::Comparison, &quoted.text, &test)
    }

    /// Whether a right operand has the same type without the left one's to guide it. In
    /// `name == Some(&string)`, it is the left one that turns `&String` into `&str`.
    fn needs_no_expectation(self, id: Id) -> bool {
        match &self.tree[id] {
            Node::Rust(template) => match (template.syntax(), template.parts()) {
                (Expr::Paren(_) | Expr::Group(_) | Expr::Reference(_), [inner]) => {
                    self.needs_no_expectation(*inner)
                }
                (syntax, _) => matches!(
                    syntax,
                    Expr::Field(_)
                        | Expr::Index(_)
                        | Expr::MethodCall(_)
                        | Expr::Unary(_)
                        | Expr::Binary(_)
                        | Expr::Cast(_)
                ),
            },
            Node::Old(inner) => self.needs_no_expectation(*inner),
            Node::Call(call) => matches!(call.callee, Callee::Spec(_)),
            node => matches!(
                node,
                Node::Local(_)
                    | Node::Read(_)
                    | Node::Copy(_)
                    | Node::Arithmetic(_)
                    | Node::Negate { .. }
            ),
        }
    }
}

fn junction(template: &Template<Expr>) -> Option<ClauseKind> {
    match template.syntax() {
        Expr::Binary(both) if matches!(both.op, BinOp::And(_)) => Some(ClauseKind::All),
        Expr::Binary(either) if matches!(either.op, BinOp::Or(_)) => Some(ClauseKind::Any),
        _ => None,
    }
}
