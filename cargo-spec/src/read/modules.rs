//! A module, and all those that it extends or instantiates.

use std::collections::HashMap;
use std::path::Path;

use tree_sitter::Node;

use super::source::{Source, children, parts, read_text, tokens, walk};
use crate::tree::{Problems, Span};

const MOST_FILES: usize = 300;

/// The standard and community modules whose operators are written in TLA+. A file of the same name
/// beside the spec comes first.
const LIBRARY: [(&str, &str); 11] = [
    ("Bitwise", include_str!("library/Bitwise.tla")),
    (
        "UndirectedGraphs",
        include_str!("library/UndirectedGraphs.tla"),
    ),
    ("Bags", include_str!("library/Bags.tla")),
    ("BagsExt", include_str!("library/BagsExt.tla")),
    ("FiniteSetsExt", include_str!("library/FiniteSetsExt.tla")),
    ("Folds", include_str!("library/Folds.tla")),
    ("Functions", include_str!("library/Functions.tla")),
    ("Graphs", include_str!("library/Graphs.tla")),
    ("Relation", include_str!("library/Relation.tla")),
    ("SequencesExt", include_str!("library/SequencesExt.tla")),
    ("TLC", include_str!("library/TLC.tla")),
];

/// The modules whose operators are all built in. TLC takes no file in their place.
const BUILT_IN: &str = "Naturals Integers Reals Sequences FiniteSets";

/// The modules that may be named, though none of their operators is supported.
const TOLERATED: &str = "TLAPS NaturalsInduction WellFoundedInduction FiniteSetTheorems \
    SequenceTheorems FunctionTheorems BagsTheorems FiniteSetsExtTheorems SequencesExtTheorems \
    FoldsTheorems TLCExt Toolbox Json IOUtils CSV SVG Randomization Apalache Variants \
    Combinatorics DyadicRationals VectorClocks GraphViz ShiViz Statistics RealTime";

#[derive(Default)]
pub struct Modules {
    /// The files, in the order in which TLC reads them.
    sources: Vec<Source>,
    /// For each module, its file and its position among that file's nodes.
    by_name: HashMap<String, Option<(usize, usize)>>,
    pub root: String,
}

#[derive(Clone, Copy)]
pub struct Module<'a> {
    pub source: &'a Source,
    pub node: Node<'a>,
}

impl Modules {
    pub fn read(path: &Path, problems: &mut Problems) -> Option<Self> {
        let mut modules = Self::default();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let folder = path.parent().unwrap_or(path);
        modules.root = modules.add_file(path, &stem, folder, problems)?;
        Some(modules)
    }

    /// It is `None` for a module that has no text, or that couldn't be read.
    pub fn get(&self, name: &str) -> Option<Module<'_>> {
        let (source, index) = (*self.by_name.get(name)?)?;
        let source = &self.sources[source];
        Some(Module {
            source,
            node: children(source.tree.root_node())[index],
        })
    }

    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// The names and strings, in the order in which TLC reads them.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let own = self.sources.iter().filter(|it| !it.is_library);
        own.flat_map(|source| {
            let has_translation = source.text.contains("Next ==");
            let mut algorithm = 0..0;
            walk(&source.tree, |node, _| {
                if node.kind() == "pcal_algorithm" && has_translation {
                    algorithm = node.byte_range();
                }
                algorithm.is_empty()
            });
            let read = tokens(&source.tree)
                .into_iter()
                .filter(move |it| !algorithm.contains(&it.start_byte()));
            read.map(|it| source.text_of(it).trim_matches('"'))
        })
    }

    /// Returns the name of the file's module.
    fn add_file(
        &mut self,
        path: &Path,
        name: &str,
        folder: &Path,
        problems: &mut Problems,
    ) -> Option<String> {
        let file = problems.add_file(path.display().to_string());
        let whole = Span { file, line: 0 };
        let text = read_text(path)
            .map_err(|cause| problems.error(whole, cause))
            .ok()?;
        if !text.contains("MODULE") {
            problems.error(whole, "has no line like `---- MODULE Name ----`");
            return None;
        }
        let first = self.add(Source::parse(file, &text, problems)?, folder, problems);
        if first.is_none() {
            problems.error(whole, "has no line like `---- MODULE Name ----`");
        }
        if let Some(first) = first
            .as_ref()
            .filter(|it| *it != name && self.sources.len() > 1 && file > 1)
        {
            problems.error(whole, format!("has the module `{first}`, and not `{name}`"));
        }
        first
    }

    fn add(&mut self, source: Source, folder: &Path, problems: &mut Problems) -> Option<String> {
        let mut first = None;
        for (index, node) in children(source.tree.root_node()).into_iter().enumerate() {
            if let Some(name) = node
                .child_by_field_name("name")
                .filter(|_| node.kind() == "module")
            {
                let name = source.text_of(name).to_owned();
                first.get_or_insert_with(|| name.clone());
                self.by_name.insert(name, Some((self.sources.len(), index)));
            }
        }
        let mut needed = Vec::new();
        walk(&source.tree, |node, _| {
            let count = match node.kind() {
                "extends" => usize::MAX,
                "instance" => 1,
                kind => return kind != "theorem",
            };
            let names = parts(node).into_iter().take(count);
            needed.extend(names.map(|it| (source.text_of(it).to_owned(), source.span(it))));
            true
        });
        self.sources.push(source);
        for (name, span) in needed {
            self.require(&name, span, folder, problems);
        }
        first
    }

    fn require(&mut self, name: &str, span: Span, folder: &Path, problems: &mut Problems) {
        let is_in = |list: &str| list.split(' ').any(|it| it == name);
        if self.by_name.contains_key(name) || is_in(BUILT_IN) {
            return;
        }
        self.by_name.insert(name.to_owned(), None);
        let path = folder.join(name).with_extension("tla");
        if self.sources.len() >= MOST_FILES {
            problems.error(span, format!("the spec has more than {MOST_FILES} modules"));
        } else if path.exists() && name != "TLC" && name != "TLAPS" {
            self.add_file(&path, name, folder, problems);
        } else if let Some((_, text)) = LIBRARY.iter().find(|(it, _)| *it == name) {
            let file = problems.add_file(format!("{name}.tla"));
            if let Some(source) = Source::parse(file, text, problems) {
                self.add(
                    Source {
                        is_library: true,
                        ..source
                    },
                    folder,
                    problems,
                );
            }
        } else if !is_in(TOLERATED) {
            problems.error(
                span,
                format!(
                    "the module `{name}` isn't a standard one, and there is no {}",
                    path.display()
                ),
            );
        }
    }
}
