//! Lists the sources of the runtime and the macros, so that the program can carry them.
//!
//! A file's specs must be built with the very toolkit that this was installed with. No registry need
//! have that, and the checkout that it came from may be gone.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut files = Vec::new();
    let mut runtime = PathBuf::new();
    for (name, key) in [
        ("spec-macros", "SPEC_MACROS"),
        ("spec-runtime", "SPEC_RUNTIME"),
    ] {
        let root = env::vars_os().find(|(it, _)| {
            it.to_str()
                .is_some_and(|it| it.starts_with(&format!("DEP_{key}")) && it.ends_with("_ROOT"))
        });
        runtime = root
            .ok_or_else(|| io::Error::other(format!("{name} didn't say where it is")))?
            .1
            .into();
        for part in ["Cargo.toml", "askama.toml", "build.rs", "src"] {
            add(&runtime.join(part), &format!("{name}/{part}"), &mut files)?;
        }
    }
    // Outside a package, a manifest takes its settings from the workspace's.
    let is_packaged = runtime.join("Cargo.toml.orig").exists();
    let (own, workspace) = (
        PathBuf::from(env!("CARGO_MANIFEST_DIR")),
        runtime.join(".."),
    );
    if !is_packaged {
        add(&workspace.join("Cargo.toml"), "Cargo.toml", &mut files)?;
    }
    add(
        &if is_packaged { own } else { workspace }.join("Cargo.lock"),
        "Cargo.lock",
        &mut files,
    )?;
    let mut list = String::new();
    for (name, path) in files {
        writeln!(list, "({name:?}, include_bytes!({path:?})),").map_err(io::Error::other)?;
    }
    let out = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("cargo gave no OUT_DIR"))?;
    fs::write(Path::new(&out).join("toolkit.rs"), format!("&[{list}]"))
}

fn add(path: &Path, name: &str, files: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    if path.is_file() {
        files.push((name.to_owned(), path.to_owned()));
    } else if path.is_dir() {
        let mut entries = fs::read_dir(path)?
            .map(|it| Ok(it?.file_name()))
            .collect::<io::Result<Vec<_>>>()?;
        entries.sort();
        for entry in entries {
            add(
                &path.join(&entry),
                &format!("{name}/{}", entry.display()),
                files,
            )?;
        }
    } else {
        return Ok(());
    }
    println!("cargo::rerun-if-changed={}", path.display());
    Ok(())
}
