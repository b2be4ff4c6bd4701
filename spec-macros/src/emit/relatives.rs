//! What ties a spec to those that it extends, and to those that may extend it.

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::ext::IdentExt;
use syn::{Attribute, Ident};

use super::Emitter;
use crate::ast::bases_of;
use crate::extend::{Inheritance, SharedName};
use crate::tokens::line;

pub struct Relatives {
    pub inheritance: Inheritance,
    /// The macro that hands the spec's tokens to an extending spec.
    pub export: TokenStream,
}

fn base_name(base: usize) -> Ident {
    format_ident!("__base{base}")
}

/// Imports a type from the extended spec at this position.
pub(super) fn share(base: usize, name: &Ident) -> TokenStream {
    let base = base_name(base);
    code!(#[allow(unused_imports)] pub use self::#base::#name;)
}

/// What stands for a declaration, if it is inherited. An `impl` has no name, and needs nothing.
pub(super) fn shared(attributes: &[Attribute], name: Option<&Ident>) -> Option<TokenStream> {
    let base = *bases_of(attributes).first()?;
    let conditions = attributes.iter().filter(|it| it.path().is_ident("cfg"));
    let import = name.map(|name| share(base, name));
    Some(import.map_or_else(TokenStream::new, |import| code!(#(#conditions)* #import)))
}

/// Fails to compile if a name isn't there for the extended spec to pass on or, where it is imported,
/// if the two differ.
fn check_meaning((index, shared): (usize, &SharedName)) -> TokenStream {
    let (name, base) = (&shared.name, base_name(shared.base));
    let module = format_ident!("__meaning{index}");
    let imported = shared.is_imported.then(|| {
        code!(
            mod __imported { pub(super) use super::super::#name; }
            use self::__imported::*;
        )
    });
    code!(
        #[allow(unused_imports, clippy::all, clippy::pedantic)]
        mod #module { #imported use super::#base::__scope::*; use #name as _; }
    )
}

impl Emitter<'_> {
    /// `__scope` has what the spec and its ancestors see of their parent modules.
    pub(super) fn relatives(self) -> TokenStream {
        let Relatives {
            inheritance,
            export,
        } = self.relatives;
        let paths = &inheritance.bases;
        let bases = Vec::from_iter((0..paths.len()).map(base_name));
        if paths.is_empty() {
            return code!(
                #export
                #[allow(unused_imports)]
                use super::*;
                #[doc(hidden)]
                #[allow(unused_imports)]
                pub mod __scope { pub(crate) use super::super::*; }
            );
        }
        let hidden = &inheritance.scopes.hidden;
        let checks = inheritance
            .scopes
            .shared
            .iter()
            .enumerate()
            .map(check_meaning);
        code!(
            #export
            #(use #paths as #bases;)*
            #[allow(unused_imports)]
            use self::{__around::*, __scope::*};
            // A private item keeps a glob from passing on anything of its name.
            #[allow(unused, non_snake_case, non_camel_case_types, hidden_glob_reexports, clippy::all, clippy::pedantic)]
            mod __around {
                pub(crate) use super::super::*;
                #(fn #hidden() {} enum #hidden {})*
            }
            #[doc(hidden)]
            #[allow(unused_imports)]
            pub mod __scope {
                pub(crate) use super::__around::*;
                #(pub(crate) use super::#bases::__scope::*;)*
            }
            #(#checks)*
        )
    }

    /// Rust only warns of some names that two globs give, and picks either.
    pub(super) fn strict_globs(self) -> Option<TokenStream> {
        let has_bases = !self.relatives.inheritance.bases.is_empty();
        has_bases.then(|| code!(#![deny(ambiguous_glob_imports)]))
    }

    /// The extended spec whose types for this process are the same, if there is one.
    pub(super) fn base_of_process(self, process: usize) -> Option<usize> {
        let procedures = self.graph.called[process].iter();
        let has_all = |base: &usize| {
            (procedures.clone()).all(|it| self.spec.procedures[*it].attributes.bases.contains(base))
        };
        let bases = &self.spec.processes[process].attributes.bases;
        bases.iter().copied().find(has_all)
    }

    /// The runtime's description of each extended spec.
    pub(super) fn extended_sources(self) -> impl Iterator<Item = TokenStream> {
        self.relatives
            .inheritance
            .ancestors
            .iter()
            .map(|(name, braces)| {
                let name = name.unraw().to_string();
                let (file, line) = (braces.file(), line(*braces));
                let text = braces.source_text().filter(|text| text.starts_with('{'));
                let text = text.unwrap_or_default();
                code!(__rt::SourceInfo { name: #name, file: #file, text: #text, line: #line })
            })
    }
}
