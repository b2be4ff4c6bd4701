//! What can be told of a type from its spelling.

use quote::ToTokens;
use syn::{Ident, Item, Type};

use crate::ast::Spec;
use crate::tokens::words;

const STANDARD: &str = "bool char u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize String \
    Option Result Box Vec VecDeque BTreeSet BTreeMap Map Set Seq Bag";

/// Whether this is one of the state values that every spec has at hand.
pub fn is_standard(name: &Ident) -> bool {
    STANDARD.split(' ').any(|known| name == known)
}

/// Whether a type is spelt as a path that ends in this name.
pub fn is_named(ty: &Type, name: &str) -> bool {
    matches!(ty, Type::Path(it) if it.path.segments.last().is_some_and(|last| last.ident == name))
}

/// Whether using a value of this type surely changes nothing else. An unknown type may hide a
/// `&mut`.
pub fn is_inert(spec: &Spec, ty: &Type) -> bool {
    let mut pending = words(ty.to_token_stream());
    let mut seen = Vec::new();
    while let Some(word) = pending.pop() {
        if seen.contains(&word) || is_standard(&word) || spec.ids.iter().any(|id| id.name == word) {
            continue;
        }
        let is_own = spec.rust_items.iter().any(|item| match item {
            Item::Enum(own) => own.ident == word,
            Item::Struct(own) => own.ident == word,
            Item::Type(alias) if alias.ident == word => {
                pending.extend(words(alias.ty.to_token_stream()));
                true
            }
            _ => false,
        });
        if !is_own {
            return false;
        }
        seen.push(word);
    }
    true
}
