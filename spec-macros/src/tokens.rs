//! Making tokens, and reading the user's back as text.

use std::cell::RefCell;

use proc_macro2::{Delimiter, Group, LineColumn, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Expr, Ident};

/// Generated code, whose bindings the user's code can't see. `at span =>` says where the compiler
/// should point if it is at fault.
macro_rules! code {
    (at $span:expr => $($tokens:tt)*) => {
        quote::quote_spanned!($crate::tokens::generated($span)=> $($tokens)*)
    };
    ($($tokens:tt)*) => {
        quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($tokens)*)
    };
}

/// A span for generated code that stands at `span`. Lints pass over it.
pub fn generated(span: Span) -> Span {
    Span::mixed_site().located_at(span)
}

/// A generated binding that stands at `span`.
pub fn temporary(name: &str, span: Span) -> Ident {
    Ident::new(name, generated(span))
}

/// Generated code as one operand. The parentheses carry the user's own span, since a panic within
/// a generated span is reported at the first line of the macro.
pub fn operand(span: Span, tokens: TokenStream) -> Expr {
    let mut group = Group::new(Delimiter::Parenthesis, tokens);
    group.set_span(span);
    Expr::Verbatim(group.into_token_stream())
}

/// A group with the delimiters and span of `group`, and this content.
pub fn regroup(group: &Group, content: TokenStream) -> TokenTree {
    let mut new = Group::new(group.delimiter(), content);
    new.set_span(group.span());
    new.into()
}

/// The span of a node's first token.
pub fn start(node: &impl ToTokens) -> Span {
    let first = node.to_token_stream().into_iter().next();
    first.map_or_else(Span::call_site, |token| token.span())
}

/// The span of a node's last token.
pub fn end(node: &impl ToTokens) -> Span {
    let last = node.to_token_stream().into_iter().last();
    last.map_or_else(Span::call_site, |token| token.span())
}

thread_local! {
    /// The other files in which the spec that is being compiled has items.
    static OTHER_FILES: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

/// Numbers the files of these spans from 1, for [`line`], except for the spec's `own` file.
pub fn number_files(own: Span, others: impl Iterator<Item = Span>) {
    let mut files = Vec::new();
    for file in others.map(|span| span.file()) {
        if file != own.file() && !files.contains(&file) {
            files.push(file);
        }
    }
    OTHER_FILES.set(files);
}

/// The number that [`number_files`] gave to a span's file, unless that is the spec's own.
pub fn other_file(span: Span) -> Option<u32> {
    let position = OTHER_FILES.with_borrow(|files| files.iter().position(|it| *it == span.file()));
    position.map(|position| position as u32 + 1)
}

/// A span's line as the runtime takes it: the top byte has the number of its file.
pub fn line(span: Span) -> u32 {
    u32::try_from(span.start().line).unwrap_or(0) | other_file(span).unwrap_or(0) << 24
}

/// A span's line as a message gives it, with the file if that is an extended spec's.
pub fn place(span: Span) -> String {
    match other_file(span) {
        Some(_) => format!("{}:{}", span.file(), span.start().line),
        None => format!("line {}", span.start().line),
    }
}

/// A node as the user wrote it, on one line and without comments.
pub fn text(node: &impl ToTokens) -> String {
    let mut printer = Printer::default();
    printer.print(node.to_token_stream());
    printer.text
}

#[derive(Default)]
struct Printer {
    text: String,
    /// Where the previous token ends.
    end: Option<LineColumn>,
}

impl Printer {
    fn print(&mut self, tokens: TokenStream) {
        for token in tokens {
            let TokenTree::Group(group) = token else {
                self.word(&token.to_string(), token.span());
                continue;
            };
            let (open, close) = match group.delimiter() {
                Delimiter::Parenthesis => ("(", ")"),
                Delimiter::Bracket => ("[", "]"),
                Delimiter::Brace => ("{", "}"),
                Delimiter::None => ("", ""),
            };
            self.word(open, group.span_open());
            self.print(group.stream());
            self.word(close, group.span_close());
        }
    }

    fn word(&mut self, word: &str, span: Span) {
        let is_apart = self
            .end
            .is_some_and(|end| end != span.start() && end != span.end());
        if is_apart && !matches!(word, "" | "." | ")" | "]") && !self.text.ends_with(['(', '[']) {
            self.text.push(' ');
        }
        self.text += word;
        self.end = Some(span.end());
    }
}

/// The identifiers among the tokens, at any depth.
pub fn words(tokens: TokenStream) -> Vec<Ident> {
    let within = |token| match token {
        TokenTree::Ident(word) => vec![word],
        TokenTree::Group(group) => words(group.stream()),
        _ => Vec::new(),
    };
    tokens.into_iter().flat_map(within).collect()
}

pub fn mentions(tokens: TokenStream, name: &Ident) -> bool {
    words(tokens).contains(name)
}

/// As [`mentions`], but also true where the name may be within a format string.
pub fn may_use(tokens: &TokenStream, name: &Ident) -> bool {
    let name = syn::ext::IdentExt::unraw(name).to_string();
    tokens.to_string().contains(&name)
}

/// A span near the start of an expression, found without printing the whole of it.
pub fn head(expr: &Expr) -> Span {
    match expr {
        Expr::Binary(binary) => head(&binary.left),
        Expr::MethodCall(call) => head(&call.receiver),
        Expr::Call(call) => head(&call.func),
        Expr::Assign(assignment) => head(&assignment.left),
        Expr::Field(field) => head(&field.base),
        Expr::Index(element) => head(&element.expr),
        Expr::If(branch) => branch.if_token.span,
        Expr::Match(choice) => choice.match_token.span,
        Expr::Block(block) => block.block.brace_token.span.open(),
        Expr::ForLoop(each) => each.for_token.span,
        Expr::While(repeat) => repeat.while_token.span,
        _ => start(expr),
    }
}

/// The span to blame an expression at. It is [`whole`], except that an expression with blocks
/// isn't printed to find it, which would take quadratic time as blocks nest.
pub fn extent(expr: &Expr) -> Span {
    match expr {
        Expr::Block(block) if block.label.is_none() => block.block.brace_token.span.join(),
        Expr::If(_) | Expr::Match(_) | Expr::ForLoop(_) | Expr::While(_) => head(expr),
        _ => whole(expr),
    }
}

/// The span of a whole node, where the compiler can give one, and else of its first token.
pub fn whole(node: &impl ToTokens) -> Span {
    syn::spanned::Spanned::span(node)
}
