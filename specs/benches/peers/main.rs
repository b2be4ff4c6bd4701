//! Our speed beside that of other checkers, in one run: `cargo bench`, or `cargo bench -- SECTION..`.
//!
//! docs/performance.md describes the method.

mod baselines;
mod builds;
mod checkers;
mod histories;
mod imports;
mod large;
mod logs;
mod orders;
mod packed;
mod process;
mod remembering;
mod resources;
mod scaling;
mod stateright;
mod streams;
mod transactions;
mod unoptimised;
mod versions;
mod walks;

use anyhow::{Result, bail};

type Section = (&'static str, fn() -> Result<()>);

const SECTIONS: &[Section] = &[
    ("baselines", baselines::run),
    ("large", large::run),
    ("scaling", scaling::run),
    ("remembering", remembering::run),
    ("resources", resources::run_all),
    ("logs", logs::run),
    ("streams", streams::run),
    ("orders", orders::run),
    ("histories", histories::run),
    ("transactions", transactions::run),
    ("profiles", unoptimised::profiles),
    ("edit", unoptimised::edit),
    ("versions", versions::checking),
    ("compiling", versions::compiling),
    ("walks", walks::run),
    ("conformance", imports::conformance),
    ("examples", imports::examples),
    ("largest", imports::largest),
];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match Vec::from_iter(arguments.iter().map(String::as_str)).as_slice() {
        // Each peer runs in a process of its own, as we do.
        ["--count", "stateright", model, size] => {
            println!("{} states", stateright::count(model, size.parse()?)?)
        }
        ["--count", "packed", "commit", size] => {
            println!("{} states", packed::count(size.parse()?))
        }
        ["--stream", "parse", log] => println!("{}", streams::parse(log)?),
        ["--stream", "watch", log] => println!("{}", streams::watch(log)?),
        [chosen @ .., "--bench"] => run_sections(chosen)?,
        // `cargo test --all-targets` starts benchmarks too, unoptimised.
        _ => eprintln!("nothing was measured: use `cargo bench`"),
    }
    Ok(())
}

fn run_sections(chosen: &[&str]) -> Result<()> {
    let known: Vec<_> = SECTIONS.iter().map(|(name, _)| *name).collect();
    if let Some(unknown) = chosen.iter().find(|name| !known.contains(name)) {
        bail!(
            "no section is named {unknown}; expected one of {}",
            known.join(", ")
        );
    }
    for (name, run) in SECTIONS {
        if chosen.is_empty() || chosen.contains(name) {
            println!("\n## {name}\n");
            run()?;
        }
    }
    Ok(())
}
