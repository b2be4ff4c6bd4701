//! Reports and repairs common mistakes among the tokens, so that the parser can read past them.

use proc_macro2::{Delimiter, Ident, Spacing, TokenStream, TokenTree};
use quote::{ToTokens, quote_spanned};

use super::keywords::{Level, Rewritten, group, is_word};
use super::statements::{MISSING_MEMBER, MISSING_SEMICOLON};

const ITEMS: &str =
    "var macro procedure process action invariant reachable transition property constraint";

impl Level<'_> {
    /// Whether an operator of two characters starts here.
    fn pair(&self, at: usize, [first, second]: [char; 2]) -> bool {
        matches!(self.tokens.get(at), Some(TokenTree::Punct(punct)) if punct.spacing() == Spacing::Joint)
            && self.punct(at, first)
            && self.punct(at + 1, second)
    }

    fn report_pair(&self, at: usize, message: &str) {
        self.errors.on(
            &TokenStream::from_iter(self.tokens[at..at + 2].to_vec()),
            message,
        );
    }

    pub(super) fn repair_operator(&self, at: usize) -> Rewritten {
        let span = self.tokens[at].span();
        if self.pair(at, [':', '=']) {
            self.report_pair(at, "assign with `=`, not `:=`");
            return Some((self.tokens[at + 1].to_token_stream(), at + 2));
        }
        if self.pair(at, ['|', '|'])
            && (at..self.find(at, ';')).any(|later| self.pair(later, [':', '=']))
        {
            self.report_pair(
                at,
                "assign several variables at once with `(x, y) = (y, x);`",
            );
            return Some((quote_spanned!(span=> ;), at + 2));
        }
        self.missing_member(at)
    }

    /// Supplies the name after a `.`, since an editor asks for completions while it is missing.
    pub(super) fn missing_member(&self, at: usize) -> Rewritten {
        let span = self.tokens[at].span();
        let ends = at + 1 == self.tokens.len()
            || self.punct(at + 1, ';')
            || self.punct(at + 1, ',')
            || self.starts_label(at + 1)
            || self.starts_item(at + 1);
        if ends && at > 0 && self.punct(at, '.') && !self.punct(at - 1, '.') {
            self.errors.at(span, MISSING_MEMBER);
            return Some((quote_spanned!(span=> .__missing), at + 1));
        }
        None
    }

    fn starts_label(&self, at: usize) -> bool {
        self.punct(at, '\'') && self.punct(at + 2, ':')
    }

    /// Whether an item starts here, with a keyword and a name that no expression has in a row.
    fn starts_item(&self, mut at: usize) -> bool {
        while self.punct(at, '#') {
            at += 2;
        }
        let is_name = |word: &Ident| syn::parse2::<syn::Ident>(word.to_token_stream()).is_ok();
        self.word(at)
            .is_some_and(|word| ITEMS.split(' ').any(|item| word == item))
            && self.word(at + 1).is_some_and(is_name)
    }

    /// Whether a label or an item cuts off the code before it, which is then reported.
    pub(super) fn lacks_semicolon(&self, at: usize) -> bool {
        let Some(last) = at.checked_sub(1).map(|last| &self.tokens[last]) else {
            return false;
        };
        let follows = |words: &str| words.split(' ').any(|word| is_word(Some(last), word));
        let is_operator = matches!(last, TokenTree::Punct(_));
        let is_cut_off = if self.starts_label(at) {
            // An operand may be one of Rust's labelled loops or blocks.
            self.punct(at - 1, '.')
                || !(is_operator || follows("await break if in match return while"))
        } else {
            let starts_line = self.tokens[at].span().start().line > last.span().end().line;
            starts_line && self.starts_item(at) && !follows("pub")
        };
        // After an operator, the parser's own error is the better one.
        if is_cut_off && !is_operator {
            self.errors.on(last, MISSING_SEMICOLON);
        }
        is_cut_off
    }

    /// Reports a `begin` before a label, and gives the index after it.
    pub(super) fn begin(&self, at: usize) -> Option<usize> {
        let word = self.word(at).filter(|word| *word == "begin")?;
        if !self.punct(at + 1, '\'') && self.word(at + 1).is_none_or(|next| next == "as") {
            return None;
        }
        self.errors
            .on(word, "a body starts at its first label; remove `begin`");
        Some(at + 1)
    }

    /// The index of the next branch of an `either`, past the `or` that should be at `at`.
    pub(super) fn next_branch(&self, at: usize, starts_statement: bool) -> Option<usize> {
        let has_semicolon = self.punct(at, ';');
        let word = at + usize::from(has_semicolon);
        group(self.tokens.get(word + 1), Delimiter::Brace)?;
        match self.word(word)?.to_string().as_str() {
            "or" if has_semicolon => drop(
                self.errors
                    .on(&self.tokens[at], "remove this `;` between the branches"),
            ),
            "or" => {}
            "else" if starts_statement => drop(
                self.errors
                    .on(&self.tokens[word], "write `or` in place of `else`"),
            ),
            _ => return None,
        }
        Some(word + 1)
    }
}
