//! A spec's constants get their values at run time, so they can't be lengths in a type.

use syn::visit_mut::{self, VisitMut};
use syn::{Ident, Type};

use crate::ast::Spec;
use crate::errors::Errors;
use crate::patterns::is_binding;
use crate::tokens::words;

pub const ARRAY_LENGTH: &str = "an array's length is fixed when Rust compiles, and this isn't; \
    use a `Seq`, as in `seq![0; n]`, or a `Map`";

pub fn check_lengths(spec: &mut Spec, errors: &Errors) {
    // A name in upper case may also be a Rust constant of the parent module.
    let names = spec.constants.iter().map(|constant| constant.name.clone());
    let mut lengths = Lengths {
        constants: names.filter(is_binding).collect(),
        errors,
    };
    let own = spec
        .processes
        .iter_mut()
        .flat_map(|process| &mut process.variables);
    let variables = spec
        .globals
        .iter_mut()
        .chain(own)
        .map(|variable| &mut variable.ty);
    let constants = spec.constants.iter_mut().map(|constant| &mut constant.ty);
    variables
        .chain(constants)
        .for_each(|ty| lengths.visit_type_mut(ty));
}

struct Lengths<'a> {
    constants: Vec<Ident>,
    errors: &'a Errors,
}

impl VisitMut for Lengths<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        if let Type::Array(syn::TypeArray { len, .. }) = ty
            && words(code!(#len))
                .first()
                .is_some_and(|word| self.constants.contains(word))
        {
            *ty = self.errors.on(len, ARRAY_LENGTH).ty();
        }
        visit_mut::visit_type_mut(self, ty);
    }
}
