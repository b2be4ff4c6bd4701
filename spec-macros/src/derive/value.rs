//! `#[derive(Value)]`.

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Fields, Ident, Member, parse_quote};

use crate::tokens::{start, temporary};

/// What is known of a type's `Ord`.
#[derive(PartialEq)]
pub enum Order {
    /// We derived it and `PartialEq`, so ranks that follow the declaration agree with it.
    Derived,
    Unknown,
}

/// A variant, or the one shape of a struct.
pub(super) struct Shape<'a> {
    /// The enum, if it is a variant.
    owner: Option<&'a Ident>,
    name: &'a Ident,
    path: TokenStream,
    fields: &'a Fields,
}

pub(super) struct Field {
    member: Member,
    pub(super) binding: Ident,
    /// `<Type as Repr>`, spelt the same at each use so that a type that isn't one is one error.
    pub(super) repr: TokenStream,
}

impl Shape<'_> {
    pub(super) fn fields(&self) -> Vec<Field> {
        let field = |(index, (member, field)): (usize, (Member, &syn::Field))| {
            let ty = &field.ty;
            let repr = quote_spanned!(start(ty)=> <#ty as __rt::Repr>);
            Field {
                member,
                binding: temporary(&format!("__{index}"), Span::call_site()),
                repr,
            }
        };
        self.fields
            .members()
            .zip(self.fields)
            .enumerate()
            .map(field)
            .collect()
    }

    /// The shape as a pattern or an expression, with `part` for each field.
    pub(super) fn with(&self, part: impl Fn(&Field) -> TokenStream) -> TokenStream {
        let fields = self.fields();
        let path = &self.path;
        let members = fields.iter().map(|field| &field.member);
        let parts = fields.iter().map(part);
        code!(#path { #(#members: #parts),* })
    }

    pub(super) fn pattern(&self) -> TokenStream {
        self.with(|Field { binding, .. }| code!(#binding))
    }

    fn each(&self, statement: impl Fn(usize, &Field) -> TokenStream) -> TokenStream {
        self.fields()
            .iter()
            .enumerate()
            .map(|(index, field)| statement(index, field))
            .collect()
    }

    /// Reads this shape from the runtime's `parts`.
    fn read(&self) -> TokenStream {
        let names = self
            .fields
            .iter()
            .filter_map(|field| Some(field.ident.as_ref()?.unraw().to_string()));
        let count = self.fields.len();
        let parts = match self.fields {
            Fields::Named(_) => code!(parts.named(&[#(#names),*])?),
            _ => code!(parts.unnamed(#count)?),
        };
        let fields = self.fields().into_iter().enumerate();
        let fields = fields.map(
            |(index, Field { member, repr, .. })| code!(#member: #repr::from_json(parts[#index])?),
        );
        let path = &self.path;
        code!({ let parts = #parts; __rt::Ok(#path { #(#fields),* }) })
    }

    fn datum(&self) -> TokenStream {
        let name = match self.owner {
            Some(owner) => format!("{}::{}", owner.unraw(), self.name.unraw()),
            None => self.name.unraw().to_string(),
        };
        let parts = self.each(
            |_,
             Field {
                 member,
                 binding,
                 repr,
             }| match member {
                Member::Named(field) => {
                    let field = field.unraw().to_string();
                    let field = if field == "__stack" { "calls" } else { &field };
                    code!((#field, #repr::datum(#binding)),)
                }
                Member::Unnamed(_) => code!(#repr::datum(#binding),),
            },
        );
        match self.fields {
            Fields::Named(_) => code!(__rt::Datum::Record(#name, ::std::vec![#parts])),
            _ => code!(__rt::Datum::Tuple(#name, ::std::vec![#parts])),
        }
    }
}

/// Each variant of an enum, or the one shape of a struct.
pub(super) fn shapes(input: &DeriveInput) -> syn::Result<Vec<Shape<'_>>> {
    match &input.data {
        Data::Struct(data) => Ok(vec![Shape {
            owner: None,
            name: &input.ident,
            path: code!(Self),
            fields: &data.fields,
        }]),
        Data::Enum(data) => {
            let shapes = data
                .variants
                .iter()
                .map(|syn::Variant { ident, fields, .. }| Shape {
                    owner: Some(&input.ident),
                    name: ident,
                    path: code!(Self::#ident),
                    fields,
                });
            Ok(shapes.collect())
        }
        Data::Union(data) => {
            let message = "a union can't be part of a state; use an enum";
            Err(syn::Error::new_spanned(data.union_token, message))
        }
    }
}

pub fn value(input: &DeriveInput, order: Order) -> TokenStream {
    let shapes = match shapes(input) {
        Ok(shapes) => shapes,
        Err(error) => return error.into_compile_error(),
    };
    let has_discriminants = matches!(&input.data, Data::Enum(data)
        if data.variants.iter().any(|variant| variant.discriminant.is_some()));
    let mut generics = input.generics.clone();
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(__rt::Repr));
    }
    let is_ranked = order == Order::Derived && generics.params.is_empty() && !has_discriminants;
    let name = &input.ident;
    let ranks = is_ranked.then(|| super::ranks::items(name, &shapes));
    let codec = codec(&shapes);
    let reflection = reflection(name, &shapes);
    let comparison = super::comparison::items(&shapes, &order);
    let in_place = matches!(input.data, Data::Struct(_)).then(|| in_place(&shapes[0]));
    let inside = in_place.as_ref().and_then(|_| inside(&shapes[0]));
    let (parameters, arguments, bounds) = generics.split_for_impl();
    let (offsets, ranks) = ranks.unzip();
    code!(const _: () = {
        use ::spec_runtime::__private as __rt;
        #offsets
        #[automatically_derived]
        #[diagnostic::do_not_recommend]
        impl #parameters __rt::Repr for #name #arguments #bounds { #ranks #comparison #codec #in_place #inside #reflection }
    };)
}

/// A `match` on `self`, which may be of a type without values.
pub(super) fn for_each_shape(
    shapes: &[Shape<'_>],
    arm: impl Fn(usize, &Shape<'_>) -> TokenStream,
) -> TokenStream {
    let arms = shapes.iter().enumerate().map(|(index, shape)| {
        let pattern = shape.pattern();
        let body = arm(index, shape);
        code!(#pattern => { #body })
    });
    if shapes.is_empty() {
        code!(match *self {})
    } else {
        code!(match self { #(#arms)* })
    }
}

fn codec(shapes: &[Shape<'_>]) -> TokenStream {
    let is_tagged = shapes.len() > 1;
    let tag = for_each_shape(shapes, |index, _| code!(#index as u64));
    let tag = is_tagged.then(|| code!(__rt::write_number(#tag, out);));
    let writers = [code!(encode), code!(append_summary)].map(|method| {
        let fields = for_each_shape(shapes, |_, shape| {
            shape.each(|_, Field { binding, repr, .. }| code!(#repr::#method(#binding, out);))
        });
        code!(#[inline] fn #method(&self, out: &mut __rt::Vec<u8>) { #tag #fields })
    });
    let decoded = shapes
        .iter()
        .map(|shape| shape.with(|Field { repr, .. }| code!(#repr::decode(input))));
    let tags = 0..shapes.len() as u64;
    let read_tag = if is_tagged {
        code!(__rt::read_number(input))
    } else {
        code!(0)
    };
    code!(
        #(#writers)*

        #[inline]
        fn decode(input: &mut &[u8]) -> Self {
            match #read_tag { #(#tags => #decoded,)* _ => __rt::unknown_variant() }
        }
    )
}

fn in_place(shape: &Shape<'_>) -> TokenStream {
    let decode = shape
        .each(|_, Field { member, repr, .. }| code!(#repr::decode_into(&mut self.#member, input);));
    let assign = shape.each(
        |_, Field { member, repr, .. }| code!(#repr::assign(&mut self.#member, &other.#member);),
    );
    code!(
        #[inline]
        fn decode_into(&mut self, input: &mut &[u8]) { #decode }

        #[inline]
        fn assign(&mut self, other: &Self) { #assign }
    )
}

/// Describes a struct's fields, if they have names.
fn inside(shape: &Shape<'_>) -> Option<TokenStream> {
    let mut described = Vec::new();
    let mut members = Vec::new();
    for Field { member, repr, .. } in shape.fields() {
        let Member::Named(field) = &member else {
            return None;
        };
        let name = field.unraw().to_string();
        described.push(code!((#name, #repr::REFLECTED_TYPE)));
        members.push(member);
    }
    let count = members.len();
    (count > 0).then(|| {
        code!(
            #[inline]
            fn reflected_parts() -> __rt::Inside {
                __rt::Inside::Fields(const { &[#(#described),*] }, |__value, __position| {
                    let __value: &Self = __rt::downcast(__value);
                    let __fields: [&dyn ::core::any::Any; #count] = [#(&__value.#members),*];
                    __fields[__position]
                })
            }
        )
    })
}

fn from_json(name: &Ident, shapes: &[Shape<'_>]) -> TokenStream {
    if let [only @ Shape { owner: None, .. }] = shapes {
        let read = only.read();
        return code!(let parts = __rt::Parts::of_struct(json)?; #read);
    }
    let variants = shapes.iter().map(|shape| shape.name.unraw().to_string());
    let reads = shapes.iter().map(Shape::read);
    let name = name.unraw().to_string();
    code!(
        let parts = __rt::Parts::of_variant(json)?;
        match parts.variant { #(#variants => #reads)* _ => parts.unknown(#name) }
    )
}

fn reflection(name: &Ident, shapes: &[Shape<'_>]) -> TokenStream {
    let from_json = from_json(name, shapes);
    let datum = for_each_shape(shapes, |_, shape| shape.datum());
    let rename = for_each_shape(shapes, |_, shape| {
        shape.each(|_, Field { binding, repr, .. }| code!(#repr::rename(#binding, renaming);))
    });
    let outline = for_each_shape(shapes, |tag, shape| {
        let parts = shape.each(|index, Field { binding, repr, .. }| {
            let position = (tag as u64) << 32 | index as u64;
            code!(let hash = __rt::mix(hash, #repr::outline(#binding, __rt::mix(place, #position), outline));)
        });
        code!(let hash = #tag as u64; #parts hash)
    });
    code!(
        #[inline]
        fn datum(&self) -> __rt::Datum { #datum }

        #[inline]
        fn from_json(json: &__rt::Json) -> __rt::Read<Self> { #from_json }

        #[inline]
        fn rename(&mut self, renaming: &__rt::Renaming) { #rename }

        #[inline]
        fn outline(&self, place: u64, outline: &mut __rt::Outline) -> u64 { #outline }
    )
}
