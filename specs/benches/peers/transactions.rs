//! Transactions, and collections of distinct values, from the generators in `../shared`.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value as Json;

use crate::process::{Run, median, run_expecting};

const TRANSACTIONS: [&str; 5] = [
    "--txns 100000",
    "--txns 100000 --fault g-single",
    "--txns 100000 --fault g-single --format ndjson",
    "--txns 100000 --level read-committed",
    "--txns 1000000",
];

pub fn run() -> Result<()> {
    let tools = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/tools");
    if !tools.exists() {
        println!("nothing was measured: ../shared has no generators");
        return Ok(());
    }
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("history");
    let generate = |tool: &str, arguments: &str| {
        let mut command = Command::new(tools.join(tool));
        command
            .args(arguments.split_whitespace())
            .stdout(File::create(&file)?);
        ensure!(command.status()?.success(), "{command:?} failed");
        Ok(())
    };
    let check = |words: [&str; 2], flags: &[&str], is_valid: bool| -> Result<Run> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_specs"));
        command.args(words).args(flags).arg(&file);
        median(3, || run_expecting(&mut command, i32::from(!is_valid)))
    };

    println!("| Transactions | Processor time | Peak memory |\n|---|---|---|");
    for arguments in TRANSACTIONS {
        generate("transactions", &format!("--crash-rate 0.01 {arguments}"))?;
        let is_valid = !arguments.contains("--fault") && !arguments.contains("--level");
        let run = check(["isolation", "list-append"], &[], is_valid)?;
        println!(
            "| `{arguments}` | {:.2} s | {} MB |",
            run.cpu_seconds,
            run.peak_bytes >> 20
        );
    }

    println!(
        "\n| 100,000 operations | Checking against reading, at worst | With the explanation |\n|---|---|---|"
    );
    for object in ["set", "queue", "stack", "register"] {
        let (mut checking, mut explaining) = (0.0_f64, 0.0_f64);
        for shape in 0..8 {
            let flags = ["--fault", "--fill", "--crashes=0.05"]
                .into_iter()
                .enumerate();
            let flags = Vec::from_iter(
                flags
                    .filter(|(bit, _)| shape >> bit & 1 == 1)
                    .map(|it| it.1),
            );
            generate(
                "collection-history",
                &format!("{object} --ops 100000 {}", flags.join(" ")),
            )?;
            let is_valid = !flags.contains(&"--fault");
            let run = check(["linearize", object], &["--json"], is_valid)?;
            let seconds = serde_json::from_str::<Json>(&run.output)?["seconds"].as_f64();
            let reading = run.seconds - seconds.context("the report has no time")?;
            checking = checking.max(run.seconds / reading - 1.0);
            explaining = explaining
                .max(check(["linearize", object], &[], is_valid)?.seconds / reading - 1.0);
        }
        println!("| `{object}` | {checking:.1}× | {explaining:.1}× |");
    }
    Ok(())
}
