//! The text of a mapping's requirement, read from its source file if that is at hand.

use std::panic::Location;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::text::{items, one_line};

/// The condition of the `require` or `require_eq` that is called at this location.
pub(super) fn requirement(at: &Location<'_>) -> Option<String> {
    let condition = candidates(at.file()).find_map(|path| {
        let source = read_if_unchanged(&path)?;
        condition_at(&source, at.line() as usize, at.column() as usize)
    });
    condition.filter(|text| text != "false")
}

/// Cargo names a file from the root of its workspace, which is above the program or its folder.
fn candidates(file: &str) -> impl Iterator<Item = PathBuf> {
    let package = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    let starts = [env::current_exe().ok(), package, env::current_dir().ok()];
    let above =
        move |start: PathBuf| Vec::from_iter(start.ancestors().map(|folder| folder.join(file)));
    starts.into_iter().flatten().flat_map(above)
}

/// A file that was edited after the program was built may show a condition that never ran.
fn read_if_unchanged(path: &Path) -> Option<String> {
    let modified = |path: &Path| {
        let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
        metadata.modified().ok()
    };
    let is_unchanged = modified(path)? <= modified(&env::current_exe().ok()?)?;
    is_unchanged.then(|| fs::read_to_string(path).ok())?
}

fn condition_at(source: &str, line: usize, column: usize) -> Option<String> {
    let mut lines = source.split_inclusive('\n');
    let start: usize = (lines.by_ref().take(line.checked_sub(1)?).map(str::len)).sum();
    let text = lines.next()?;
    let calls = Vec::from_iter(text.match_indices(".require").map(|(dot, _)| dot + 1));
    // The compiler counts columns as a terminal does, which is simple only for ASCII.
    let is_called = |&name: &usize| match &text[..name] {
        before if before.is_ascii() => before.replace('\t', "    ").len() + 1 == column,
        _ => calls.len() == 1,
    };
    let call = &source[start + calls.iter().copied().find(is_called)?..];
    let (name, rest) = call.split_once('(')?;
    let mut arguments = Vec::from_iter(items(rest)?.0.into_iter().map(one_line));
    arguments.retain(|argument| !argument.is_empty());
    // A comma between generic arguments or a closure's parameters isn't within brackets.
    match (name, &arguments[..]) {
        ("require", _) => Some(arguments.join(", ")),
        ("require_eq", [spec, logged]) => Some(format!("{spec} == {logged}")),
        ("require_eq", _) => Some(format!("{name}({})", arguments.join(", "))),
        _ => None,
    }
}
