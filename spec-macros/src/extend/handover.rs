//! How one spec's tokens get to another.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::parse::{Parse, ParseStream};
use syn::{LitInt, Path, Result, bracketed, parenthesized};

use crate::tokens::{regroup, start};

/// One spec as it was written.
#[derive(Clone)]
pub struct Layer {
    /// What tells this spec from every other, so that a shared ancestor counts once.
    pub id: u64,
    /// The ids of all that it extends, directly or not.
    pub ancestors: Vec<u64>,
    pub module: TokenStream,
}

/// The input of `extended!`.
pub struct Handover {
    /// For each `extends` that has been answered, that spec's ancestors and then the spec itself.
    pub bases: Vec<Vec<Layer>>,
    pub own: TokenStream,
}

impl Handover {
    pub fn new(own: TokenStream) -> Self {
        let bases = Vec::new();
        Self { bases, own }
    }

    /// Each extended spec once, after all that it extends.
    pub fn layers(&self) -> Vec<&Layer> {
        let mut layers = Vec::<&Layer>::new();
        for layer in self.bases.iter().flatten() {
            if layers.iter().all(|known| known.id != layer.id) {
                layers.push(layer);
            }
        }
        layers
    }

    /// A call of the macro that the spec at `path` has left.
    pub(super) fn request(&self, path: &Path) -> TokenStream {
        // The path is written within the module, and this call stands beside it.
        let mut path = path.clone();
        if let Some(first) = path.segments.first_mut().filter(|it| it.ident == "super") {
            first.ident = Ident::new("self", first.ident.span());
        }
        let name = Ident::new("__items_of_a_spec", start(&path));
        let bases = self.bases.iter().map(|layers| quote!((#(#layers)*)));
        let own = &self.own;
        quote!(#path::#name! { $ [#(#bases)*] #own })
    }
}

/// The macro that hands on a spec and all that it extends.
pub fn export(name: &Ident, digest: u64, handover: &Handover) -> TokenStream {
    let ancestors = handover.layers();
    let own = Layer {
        id: unique_id(name.span(), digest),
        ancestors: ancestors.iter().map(|layer| layer.id).collect(),
        module: handover.own.clone(),
    };
    let exported = format_ident!("__spec_{:016x}", own.id);
    let layers = escape(quote!(#(#ancestors)* #own));
    quote!(
        #[doc(hidden)]
        #[macro_export]
        #[allow(non_local_definitions)]
        macro_rules! #exported {
            ($__dollar:tt [$($__bases:tt)*] $($__own:tt)*) => {
                ::spec_runtime::__private::extended! { [$($__bases)* (#layers)] $($__own)* }
            };
        }
        #[doc(hidden)]
        #[allow(unused_imports)]
        pub use #exported as __items_of_a_spec;
    )
}

/// An exported macro needs a name of its own, even where one file is included twice.
fn unique_id(at: Span, digest: u64) -> u64 {
    static USES: Mutex<BTreeMap<String, u64>> = Mutex::new(BTreeMap::new());
    let package = std::env::var("CARGO_CRATE_NAME").unwrap_or_default();
    let place = format!("{package} {} {} {digest}", at.file(), at.start().line);
    let mut uses = USES.lock().unwrap_or_else(PoisonError::into_inner);
    let count = uses.entry(place.clone()).or_default();
    *count += 1;
    xxhash_rust::xxh64::xxh64(place.as_bytes(), *count)
}

/// Spells tokens so that they mean the same when a `macro_rules!` gives them out in any crate.
fn escape(tokens: TokenStream) -> TokenStream {
    let mut escaped = TokenStream::new();
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        let is_in_path = matches!(tokens.peek(), Some(TokenTree::Punct(it)) if it.as_char() == ':');
        escaped.extend(match token {
            TokenTree::Group(group) => regroup(&group, escape(group.stream())).into(),
            TokenTree::Punct(sign) if sign.as_char() == '$' => quote!($__dollar),
            TokenTree::Ident(word) if word == "crate" && is_in_path => quote!($#word),
            other => other.into(),
        });
    }
    escaped
}

impl ToTokens for Layer {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self {
            id,
            ancestors,
            module,
        } = self;
        tokens.extend(quote!((#id [#(#ancestors)*] #module)));
    }
}

fn each<T>(input: ParseStream, item: fn(ParseStream) -> Result<T>) -> Result<Vec<T>> {
    std::iter::from_fn(|| (!input.is_empty()).then(|| item(input))).collect()
}

impl Parse for Layer {
    fn parse(input: ParseStream) -> Result<Self> {
        let number = |input: ParseStream| input.parse::<LitInt>()?.base10_parse();
        let (content, ancestors);
        parenthesized!(content in input);
        let id = number(&content)?;
        bracketed!(ancestors in content);
        Ok(Self {
            id,
            ancestors: each(&ancestors, number)?,
            module: content.parse()?,
        })
    }
}

impl Parse for Handover {
    fn parse(input: ParseStream) -> Result<Self> {
        let bases;
        bracketed!(bases in input);
        let layers = |input: ParseStream| {
            let content;
            parenthesized!(content in input);
            each(&content, Layer::parse)
        };
        Ok(Self {
            bases: each(&bases, layers)?,
            own: input.parse()?,
        })
    }
}
