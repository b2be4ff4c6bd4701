//! The language's own statements, spelt as Rust that syn can parse and walk.
//!
//! | Written | Spelt |
//! |---|---|
//! | `await c` | `yield c` |
//! | `with p in c;` | `'__with: for p in (c) {}` |
//! | `with p in c { .. }` | `'__with_block: for p in (c) { .. }` |
//! | `either { .. } or { .. }` | `match __either { _ => { .. } _ => { .. } }` |
//! | `'name:` | `__label("name");` |
//! | `goto 'name`, `goto done` | `__goto("name")`, `__goto()` |
//! | `call p(args)` | `__call(p(args))`, and once lowered `__call(p(args), exit)` |
//! | one turn of a labelled `while c` | `#[__turn] if c` |
//! | `value.` with no name after it | `value.__missing` |
//! | code that can't be parsed | `__damaged(the, names, in, it)` |

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::{Expr, ExprCall, ExprForLoop, ExprLit, ExprMatch, Lit, LitInt, LitStr, Stmt};

/// The markers that look like calls, which a spec mustn't forge.
pub const NAMES: [&str; 5] = ["__label", "__goto", "__call", "__join", "__damaged"];

/// The member that stands after a `.` whose own is missing.
pub const MISSING_MEMBER: &str = "__missing";

/// A label's name, without its apostrophe.
#[derive(Clone)]
pub struct Label {
    pub name: String,
    pub span: Span,
}

/// Where control goes when a segment of labelled code ends.
#[derive(Clone)]
pub enum Exit {
    Label(Label),
    Done(Span),
    Return(Span),
    /// The segment with this index runs in the same step. It holds the code after a statement
    /// that has labels within it.
    Join(usize),
}

impl Exit {
    pub fn of(expr: &Expr) -> Option<Self> {
        if let Expr::Return(exit) = expr {
            return exit
                .expr
                .is_none()
                .then_some(Self::Return(exit.return_token.span));
        }
        if let Some(call) = named_call(expr, "__join") {
            let Some(Lit::Int(index)) = literal(call) else {
                return None;
            };
            return index.base10_parse().ok().map(Self::Join);
        }
        let call = named_call(expr, "__goto")?;
        Some(label_argument(call).map_or(Self::Done(crate::tokens::start(call)), Self::Label))
    }

    pub fn expr(&self) -> Expr {
        syn::parse2(self.to_token_stream()).expect("an exit is an expression")
    }

    pub fn statement(&self) -> Stmt {
        Stmt::Expr(self.expr(), Some(Default::default()))
    }
}

impl ToTokens for Exit {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::Label(Label { name, span }) => {
                let name = LitStr::new(name, *span);
                quote_spanned!(*span=> __goto(#name))
            }
            Self::Done(span) => quote_spanned!(*span=> __goto()),
            Self::Return(span) => quote_spanned!(*span=> return),
            Self::Join(index) => {
                let index = LitInt::new(&index.to_string(), Span::call_site());
                code!(__join(#index))
            }
        });
    }
}

pub fn named_call<'a>(expr: &'a Expr, name: &str) -> Option<&'a ExprCall> {
    let Expr::Call(call) = expr else { return None };
    matches!(&*call.func, Expr::Path(function) if function.path.is_ident(name)).then_some(call)
}

fn literal(call: &ExprCall) -> Option<&Lit> {
    let Expr::Lit(ExprLit { lit, .. }) = call.args.first()? else {
        return None;
    };
    Some(lit)
}

fn label_argument(call: &ExprCall) -> Option<Label> {
    let Lit::Str(name) = literal(call)? else {
        return None;
    };
    Some(Label {
        name: name.value(),
        span: name.span(),
    })
}

/// A label, with its attributes.
pub fn label(statement: &Stmt) -> Option<(Label, &[syn::Attribute])> {
    let Stmt::Expr(expr, _) = statement else {
        return None;
    };
    let call = named_call(expr, "__label")?;
    Some((label_argument(call)?, &call.attrs))
}

/// A `call`: the procedure with its arguments, and, once lowered, where it returns to.
pub fn call(expr: &Expr) -> Option<(&ExprCall, Option<Exit>)> {
    let marker = named_call(expr, "__call")?;
    let Expr::Call(call) = marker.args.first()? else {
        return None;
    };
    Some((call, marker.args.get(1).and_then(Exit::of)))
}

/// Whether this is a `with`, and if so whether it has a block.
pub fn with(with: &ExprForLoop) -> Option<WithForm> {
    match &with.label.as_ref()?.name.ident {
        name if name == "__with" => Some(WithForm::Statement),
        name if name == "__with_block" => Some(WithForm::Block),
        _ => None,
    }
}

#[derive(PartialEq)]
pub enum WithForm {
    Statement,
    Block,
}

pub fn is_either(either: &ExprMatch) -> bool {
    matches!(&*either.expr, Expr::Path(scrutinee) if scrutinee.path.is_ident("__either"))
}

/// Stands for code that didn't parse. It keeps the names, for an editor to resolve.
pub fn damaged(code: TokenStream, span: Span) -> TokenStream {
    let is_name = |word: &syn::Ident| syn::parse2::<syn::Ident>(word.to_token_stream()).is_ok();
    let names = crate::tokens::words(code).into_iter().filter(is_name);
    quote_spanned!(span=> __damaged(#(#names),*))
}

pub fn damage(expr: &Expr) -> Option<&ExprCall> {
    named_call(expr, "__damaged")
}

/// Marks an `if` as one turn of a labelled `while`.
pub fn turn() -> syn::Attribute {
    syn::parse_quote!(#[__turn])
}

/// Removes the mark of [`turn`], and says whether there was one.
pub fn take_turn(branch: &mut syn::ExprIf) -> bool {
    let marks = branch.attrs.pop_if(|it| it.path().is_ident("__turn"));
    marks.is_some()
}
