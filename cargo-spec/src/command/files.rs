//! `new` and `import`, which write a Rust file.

use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use super::Error;
use crate::write::snake;

const TEMPLATE: &str = include_str!("template.rs.txt");

pub(super) fn new(name: &str) -> Result<u8, Error> {
    let name = name.strip_suffix(".rs").unwrap_or(name);
    let is_name = name.starts_with(|it: char| it.is_ascii_alphabetic())
        && name
            .chars()
            .all(|it| it.is_ascii_alphanumeric() || "_-".contains(it));
    if !is_name {
        return Err(Error::Usage(
            "a name begins with a letter, and has only letters, digits, `_` and `-`",
        ));
    }
    let path = format!("{name}.rs");
    let text = TEMPLATE
        .replace("FILE", &path)
        .replace("NAME", &snake(name));
    File::create_new(&path)
        .and_then(|mut it| it.write_all(text.as_bytes()))
        .map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => Error::Exists(path.clone().into()),
            _ => Error::at(&path)(error),
        })?;
    eprintln!("Wrote {path}. To check it: cargo spec check {path}");
    Ok(0)
}

pub(super) fn import(
    file: &Path,
    config: Option<&Path>,
    output: Option<&Path>,
) -> Result<u8, Error> {
    if output.is_some_and(|it| {
        it.extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("tla") || it.eq_ignore_ascii_case("cfg"))
    }) {
        return Err(Error::Usage(
            "the output is Rust, so it can't replace a .tla or .cfg file",
        ));
    }
    let source = imported(file, config.unwrap_or(&file.with_extension("cfg")))?;
    match output {
        Some(path) => fs::write(path, source).map_err(Error::at(path))?,
        None => match std::io::stdout().write_all(source.as_bytes()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                return Err(Error::at("standard output")(error));
            }
            _ => {}
        },
    }
    Ok(0)
}

/// The import's source. Its notes go to stderr.
pub(super) fn imported(file: &Path, config: &Path) -> Result<String, Error> {
    let imported = crate::import::import(file, config)?;
    imported.notes.iter().for_each(|it| eprintln!("note: {it}"));
    Ok(imported.source)
}
