//! Rewrites the language's own statements as [`crate::marker`]s, and repairs PlusCal's spellings.

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::{Expr, LitStr, Pat, Token};

use crate::errors::Errors;
use crate::marker::{self, Exit, Label};
use crate::tokens::regroup;

pub fn rewrite(tokens: TokenStream, errors: &Errors) -> TokenStream {
    rewrite_level(tokens, false, errors)
}

fn rewrite_level(tokens: TokenStream, in_braces: bool, errors: &Errors) -> TokenStream {
    let inner = |token| match token {
        TokenTree::Group(group) => {
            let in_braces = group.delimiter() == Delimiter::Brace;
            regroup(&group, rewrite_level(group.stream(), in_braces, errors))
        }
        other => other,
    };
    let tokens: Vec<_> = tokens.into_iter().map(inner).collect();
    Level {
        tokens: &tokens,
        errors,
    }
    .rewrite(in_braces)
}

pub(super) fn is_punct(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted)
}

pub(super) fn is_word(token: Option<&TokenTree>, wanted: &str) -> bool {
    matches!(token, Some(TokenTree::Ident(word)) if word == wanted)
}

pub(super) fn group(token: Option<&TokenTree>, delimiter: Delimiter) -> Option<&Group> {
    match token {
        Some(TokenTree::Group(group)) if group.delimiter() == delimiter => Some(group),
        _ => None,
    }
}

/// The tokens within one pair of delimiters, whose own groups are rewritten already.
pub(super) struct Level<'a> {
    pub(super) tokens: &'a [TokenTree],
    pub(super) errors: &'a Errors,
}

/// The replacement for some tokens, and the index of the token after them.
pub(super) type Rewritten = Option<(TokenStream, usize)>;

impl Level<'_> {
    fn rewrite(&self, in_braces: bool) -> TokenStream {
        let mut output = TokenStream::new();
        let mut at = 0;
        let mut starts_statement = in_braces;
        while let Some(token) = self.tokens.get(at) {
            let starts_arm = at >= 2 && self.punct(at - 2, '=') && self.punct(at - 1, '>');
            if in_braces && !starts_statement && self.lacks_semicolon(at) {
                output.extend(quote_spanned!(self.tokens[at - 1].span()=> ;));
                starts_statement = true;
            }
            if starts_statement && let Some(next) = self.begin(at) {
                at = next;
                continue;
            }
            if starts_statement && let Some((label, next)) = self.label(at) {
                output.extend(label);
                at = next;
                continue;
            }
            let rewritten = match token {
                _ if at > 0 && self.punct(at - 1, '.') => None,
                TokenTree::Ident(word) => self.keyword(word, at, starts_statement || starts_arm),
                _ if starts_arm && self.label(at).is_some() => self.labelled_arm(at),
                _ => self.repair_operator(at),
            };
            let (tokens, next) = rewritten.unwrap_or_else(|| (token.to_token_stream(), at + 1));
            output.extend(tokens);
            let last = self.tokens.get(next - 1);
            let in_attribute = is_punct(last, '#') || (at > 0 && self.punct(at - 1, '#'));
            let ends_statement = is_punct(last, ';') || group(last, Delimiter::Brace).is_some();
            starts_statement = in_braces && (ends_statement || (starts_statement && in_attribute));
            at = next;
        }
        output
    }

    pub(super) fn punct(&self, at: usize, wanted: char) -> bool {
        is_punct(self.tokens.get(at), wanted)
    }

    pub(super) fn word(&self, at: usize) -> Option<&Ident> {
        let Some(TokenTree::Ident(word)) = self.tokens.get(at) else {
            return None;
        };
        Some(word)
    }

    /// The index of the next `wanted`, or of the end.
    pub(super) fn find(&self, from: usize, wanted: char) -> usize {
        (from..self.tokens.len())
            .find(|at| self.punct(*at, wanted))
            .unwrap_or(self.tokens.len())
    }

    fn lifetime(&self, at: usize) -> Option<Label> {
        let name = self.word(at + 1).filter(|_| self.punct(at, '\''))?;
        Some(Label {
            name: name.to_string(),
            span: name.span(),
        })
    }

    fn label(&self, at: usize) -> Rewritten {
        let Label { name, span } = self.lifetime(at).filter(|_| self.punct(at + 2, ':'))?;
        let mut next = at + 3;
        if matches!(&self.tokens[at + 2], TokenTree::Punct(colon) if colon.spacing() == Spacing::Joint)
            && let Some(sign) = ['+', '-'].into_iter().find(|sign| self.punct(next, *sign))
        {
            let attribute = if sign == '+' {
                "#[fair(strong)]"
            } else {
                "#[unfair]"
            };
            let message = format!("write `{attribute}` before the label, in place of `:{sign}`");
            self.errors.on(&self.tokens[next], message);
            next += 1;
        }
        let name = LitStr::new(&name, span);
        Some((quote_spanned!(span=> __label(#name);), next))
    }

    /// `pattern => 'label: statement,` gets the braces that a label needs.
    fn labelled_arm(&self, at: usize) -> Rewritten {
        let is_block = group(self.tokens.get(at + 3), Delimiter::Brace).is_some();
        let end = if is_block { at + 4 } else { self.find(at, ',') };
        let arm = Level {
            tokens: &self.tokens[at..end],
            errors: self.errors,
        }
        .rewrite(true);
        Some((quote_spanned!(self.tokens[at].span()=> { #arm }), end))
    }

    fn keyword(&self, word: &Ident, at: usize, starts_statement: bool) -> Rewritten {
        let span = word.span();
        let before_word = self
            .word(at + 1)
            .is_some_and(|next| next != "as" && next != "in");
        match word.to_string().as_str() {
            "await" => Some((quote_spanned!(span=> yield), at + 1)),
            "when" if starts_statement && before_word => {
                self.errors.at(span, "write `await` in place of `when`");
                Some((quote_spanned!(span=> yield), at + 1))
            }
            "elsif" if at > 0 && group(self.tokens.get(at - 1), Delimiter::Brace).is_some() => {
                self.errors.at(span, "write `else if` in place of `elsif`");
                Some((quote_spanned!(span=> else if), at + 1))
            }
            name if marker::NAMES.contains(&name) => {
                self.errors.at(
                    span,
                    format!("`{name}` is reserved for generated code; rename this"),
                );
                self.errors.skip(quote_spanned!(span=> __reserved));
                Some((quote_spanned!(span=> __reserved), at + 1))
            }
            "goto" => self.goto(at, before_word),
            "call" if before_word => self.call(span, at),
            "either" => self.either(span, at, starts_statement),
            "with" if starts_statement => self.with(span, at, before_word),
            _ => None,
        }
    }

    fn goto(&self, at: usize, before_word: bool) -> Rewritten {
        if let Some(label) = self.lifetime(at + 1) {
            return Some((Exit::Label(label).into_token_stream(), at + 3));
        }
        let target = self.word(at + 1).filter(|_| before_word)?;
        let name = target.to_string();
        let span = target.span();
        if name == "Done" {
            self.errors.at(span, "write `goto done;`");
        }
        let exit = if name == "done" || name == "Done" {
            Exit::Done(span)
        } else {
            let name = heck::AsSnakeCase(name).to_string();
            self.errors.at(
                span,
                format!("a label begins with an apostrophe: write `goto '{name};`"),
            );
            Exit::Label(Label { name, span })
        };
        Some((exit.into_token_stream(), at + 2))
    }

    fn call(&self, span: Span, at: usize) -> Rewritten {
        let name = self.word(at + 1)?;
        match group(self.tokens.get(at + 2), Delimiter::Parenthesis) {
            Some(arguments) => Some((quote_spanned!(span=> __call(#name #arguments)), at + 3)),
            None => {
                self.errors
                    .on(name, format!("expected arguments: write `call {name}();`"));
                Some((quote_spanned!(span=> __call(#name())), at + 2))
            }
        }
    }

    fn either(&self, span: Span, at: usize, starts_statement: bool) -> Rewritten {
        let mut branches = vec![group(self.tokens.get(at + 1), Delimiter::Brace)?];
        let mut next = at + 2;
        while let Some(branch) = self.next_branch(next, starts_statement) {
            branches.extend(group(self.tokens.get(branch), Delimiter::Brace));
            next = branch + 1;
        }
        if branches.len() == 1 {
            if !starts_statement {
                return None;
            }
            self.errors.at(
                span,
                "`either` needs a second branch: `either { .. } or { .. }`",
            );
        }
        Some((
            quote_spanned!(span=> match __either { #(_ => #branches)* }),
            next,
        ))
    }

    fn unparsable(&self, tokens: std::ops::Range<usize>, span: Span) -> TokenStream {
        let code = TokenStream::from_iter(self.tokens[tokens].to_vec());
        self.errors.skip(code.clone());
        marker::damaged(code, span)
    }

    fn with(&self, span: Span, at: usize, before_word: bool) -> Rewritten {
        let end = self.find(at, ';');
        let tokens = &self.tokens[at + 1..end];
        let is_name = ['.', '=', ':', ',', '!']
            .into_iter()
            .any(|next| self.punct(at + 1, next));
        let is_pluscal = group(tokens.first(), Delimiter::Parenthesis).is_some()
            && group(tokens.get(1), Delimiter::Brace).is_some();
        if is_name || !(before_word || is_pluscal || tokens.iter().any(|t| is_word(Some(t), "in")))
        {
            return None;
        }
        let mut head = tokens.to_vec();
        if !tokens
            .iter()
            .any(|token| group(Some(token), Delimiter::Brace).is_some())
            && let Some((repaired, _)) = self.missing_member(end - 1)
        {
            head.splice(head.len() - 1.., repaired);
        }
        match with_head.parse2(TokenStream::from_iter(head)) {
            Ok(WithHead {
                pattern,
                choices,
                tokens_left,
            }) => {
                let next = end - tokens_left;
                let choices = quote_spanned!(span=> for #pattern in (#choices));
                if let Some(block) = group(self.tokens.get(next), Delimiter::Brace) {
                    return Some((
                        quote_spanned!(span=> '__with_block: #choices #block),
                        next + 1,
                    ));
                }
                if tokens_left > 0 {
                    let message = if self.punct(next, ',') {
                        "write a `with` of its own for each binding"
                    } else {
                        "expected `;` or a block after the choices"
                    };
                    self.errors.on(&self.tokens[next], message);
                    let rest = self.unparsable(next..end, span);
                    return Some((quote_spanned!(span=> '__with: #choices {} #rest), end));
                }
                Some((quote_spanned!(span=> '__with: #choices {}), next))
            }
            Err(error) => {
                let at_end = error.span().start() == Span::call_site().start();
                let has = |wanted| {
                    (at..end)
                        .find(|at| self.punct(*at, wanted))
                        .is_some_and(|at| self.tokens[at].span().start() == error.span().start())
                };
                let message = if is_pluscal {
                    "write `with name in choices { .. }`, without parentheses"
                } else if has('=') {
                    "`with` chooses, as in `with name in choices;`; for one value, use `let`"
                } else if has(':') {
                    "a `with` takes its type from its choices; give it there, as in `0..3u8`"
                } else {
                    "expected `with PATTERN in choices;`"
                };
                self.errors
                    .at(if at_end { span } else { error.span() }, message);
                // A block ends the statement, and labels may follow it.
                let end = if is_pluscal { at + 3 } else { end };
                let skipped = self.unparsable(at + 1..end, span);
                let semicolon = is_pluscal.then(|| quote_spanned!(span=> ;));
                Some((quote_spanned!(span=> #skipped #semicolon), end))
            }
        }
    }
}

/// `PATTERN in choices`.
struct WithHead {
    pattern: Pat,
    choices: Expr,
    /// How many tokens follow the choices.
    tokens_left: usize,
}

fn with_head(input: ParseStream) -> syn::Result<WithHead> {
    let pattern = Pat::parse_multi_with_leading_vert(input)?;
    input.parse::<Token![in]>()?;
    Ok(WithHead {
        pattern,
        choices: Expr::parse_without_eager_brace(input)?,
        tokens_left: input.parse::<TokenStream>()?.into_iter().count(),
    })
}
