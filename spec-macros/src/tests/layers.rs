//! The compiler's modules form a line, in which each imports only those before it.

use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};

const MODULES: [&str; 12] = [
    "tokens", "errors", "marker", "patterns", "ast", "digest", "parse", "resolve", "lower",
    "effects", "derive", "emit",
];

/// Finds the modules that these tokens name from the crate's root, which is `depth` `super`s away.
fn imports(tokens: TokenStream, depth: usize, found: &mut Vec<String>) {
    let mut at_root = false;
    let mut supers = 0;
    for token in tokens {
        match &token {
            TokenTree::Punct(colon) if colon.as_char() == ':' => continue,
            TokenTree::Ident(word) if word == "crate" => at_root = true,
            TokenTree::Ident(word) if word == "super" => at_root = supers + 1 == depth,
            TokenTree::Group(list) if std::mem::take(&mut at_root) => {
                found.extend(list.stream().into_iter().map(|name| name.to_string()));
            }
            TokenTree::Group(group) => imports(group.stream(), depth, found),
            other => found.extend(std::mem::take(&mut at_root).then(|| other.to_string())),
        }
        let is_super = matches!(&token, TokenTree::Ident(word) if word == "super");
        supers = if is_super { supers + 1 } else { 0 };
    }
}

/// What the file or folder at `path` imports. It is a module at this depth below the root.
fn imports_within(path: &Path, depth: usize) -> Vec<String> {
    let mut found = Vec::new();
    if path.is_dir() {
        for entry in fs::read_dir(path).unwrap() {
            let inner = entry.unwrap().path();
            let is_child = !inner.ends_with("mod.rs");
            found.extend(imports_within(&inner, depth + usize::from(is_child)));
        }
    } else {
        let tokens = fs::read_to_string(path).unwrap().parse().unwrap();
        imports(tokens, depth, &mut found);
    }
    found
}

#[test]
fn no_module_imports_a_later_one() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut imports_seen = 0;
    for entry in fs::read_dir(source).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        if name == "lib" || name == "tests" {
            continue;
        }
        let rank = MODULES.iter().position(|module| *module == name);
        let later = &MODULES[rank.unwrap_or_else(|| panic!("`{name}` has no place")) + 1..];
        for import in imports_within(&path, 1) {
            assert!(!later.contains(&&*import), "`{name}` imports `{import}`");
            imports_seen += usize::from(MODULES.contains(&&*import));
        }
    }
    assert!(imports_seen > 100, "only {imports_seen} imports were found");
}

#[test]
fn every_form_of_import_is_seen() {
    let source = "use crate::a::x; use crate::{b}; use super::super::c; use super::y;
        fn f() { crate::d::g(); }";
    let mut found = Vec::new();
    imports(source.parse().unwrap(), 2, &mut found);
    assert_eq!(found, ["a", "b", "c", "d"]);
}
