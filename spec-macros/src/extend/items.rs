//! A module's tokens, cut into items without parsing them.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::{AttrStyle, Attribute, Token, Visibility};

/// The items that may end at a brace.
const BRACED: [&str; 8] = [
    "fn",
    "macro",
    "procedure",
    "process",
    "action",
    "enum",
    "struct",
    "impl",
];

pub struct Module {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub name: Ident,
    pub braces: Group,
    pub items: Vec<Item>,
    /// What follows the module by mistake.
    pub rest: TokenStream,
}

#[derive(Clone)]
pub struct Item {
    pub attributes: Vec<Attribute>,
    /// Where `#[overrides]` stands, if it does. It isn't among the attributes.
    pub overrides: Option<Span>,
    pub visibility: Visibility,
    /// The tokens from the keyword on.
    pub tokens: Vec<TokenTree>,
}

impl Module {
    /// Returns `None` if the tokens aren't a module, which the parser then explains.
    pub fn split(tokens: TokenStream) -> Option<Self> {
        Self::parse.parse2(tokens).ok()
    }

    fn parse(input: ParseStream) -> syn::Result<Self> {
        let mut attributes = input.call(Attribute::parse_outer)?;
        let visibility = input.parse()?;
        input.parse::<Token![mod]>()?;
        let name = input.parse()?;
        let braces: Group = input.parse()?;
        let content = |input: ParseStream| {
            for mut inner in input.call(Attribute::parse_inner)? {
                inner.style = AttrStyle::Outer;
                attributes.push(inner);
            }
            std::iter::from_fn(|| (!input.is_empty()).then(|| Item::parse(input))).collect()
        };
        Ok(Self {
            items: content.parse2(braces.stream())?,
            attributes,
            visibility,
            name,
            braces,
            rest: input.parse()?,
        })
    }

    pub fn extends(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| item.is(&["extends"]))
    }
}

impl Item {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let mut attributes = input.call(Attribute::parse_outer)?;
        let marks = attributes.extract_if(.., |it| it.path().is_ident("overrides"));
        let mut item = Self {
            overrides: marks.last().map(|it| crate::tokens::start(it.path())),
            attributes,
            visibility: input.parse()?,
            tokens: Vec::new(),
        };
        while !input.is_empty() {
            let token: TokenTree = input.parse()?;
            let is_last = match &token {
                TokenTree::Punct(sign) => sign.as_char() == ';',
                TokenTree::Group(it) => it.delimiter() == Delimiter::Brace && item.is(&BRACED),
                _ => false,
            };
            item.tokens.push(token);
            if is_last {
                break;
            }
        }
        Ok(item)
    }

    fn word(&self, position: usize) -> Option<&Ident> {
        match self.tokens.get(position)? {
            TokenTree::Ident(word) => Some(word),
            _ => None,
        }
    }

    pub fn keyword(&self) -> Option<&Ident> {
        self.word(0)
    }

    pub fn name(&self) -> Option<&Ident> {
        self.word(1)
    }

    pub fn is(&self, keywords: &[&str]) -> bool {
        (self.keyword()).is_some_and(|word| keywords.iter().any(|wanted| word == wanted))
    }

    pub fn after_keyword(&self) -> TokenStream {
        self.tokens.iter().skip(1).cloned().collect()
    }
}

impl ToTokens for Item {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.attributes.iter().for_each(|it| it.to_tokens(tokens));
        self.visibility.to_tokens(tokens);
        tokens.extend(self.tokens.iter().cloned());
    }
}
