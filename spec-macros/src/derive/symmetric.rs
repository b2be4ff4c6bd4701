//! `symmetric!`.

use proc_macro2::TokenStream;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Ident, Visibility};

pub struct Symmetric {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub name: Ident,
}

impl Parse for Symmetric {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let attributes = input.call(Attribute::parse_outer)?;
        let id = Self {
            attributes,
            visibility: input.parse()?,
            name: input.parse()?,
        };
        if !input.is_empty() {
            return Err(input.error("expected one name, as in `symmetric!(pub Server);`"));
        }
        Ok(id)
    }
}

pub fn symmetric(
    Symmetric {
        attributes,
        visibility,
        name,
    }: &Symmetric,
) -> TokenStream {
    let is_documented = attributes
        .iter()
        .any(|attribute| attribute.path().is_ident("doc"));
    let doc = (!is_documented).then(|| code!(#[doc = "An id whose values are interchangeable."]));
    code!(::spec_runtime::__symmetric_id! { #doc #(#attributes)* #visibility #name })
}
