//! A TLA+ spec and its configuration, as the source of a `spec!`.

use std::path::Path;

use crate::design::{Behaviour, design};
use crate::pluscal::translate;
use crate::read::{Config, Modules};
use crate::resolve::resolve;
use crate::rewrite::rewrite;
use crate::tree::{Problems, Span, plain};
use crate::write::write;

/// Every stage recurses over expressions, which may be nested deeply. Only what is used takes memory.
const STACK_BYTES: usize = 1 << 30;

pub struct Imported {
    pub source: String,
    /// What was left out or done in another way, each with its file and line.
    pub notes: Vec<String>,
}

pub fn import(spec: &Path, config: &Path) -> Result<Imported, Problems> {
    stacker::grow(STACK_BYTES, || translate_files(spec, config))
}

fn translate_files(spec: &Path, config_path: &Path) -> Result<Imported, Problems> {
    let mut problems = Problems::default();
    let (modules, config) = (
        Modules::read(spec, &mut problems),
        Config::read(config_path, &mut problems),
    );
    let (Some(modules), Some(config), false) = (modules, config, problems.has_errors()) else {
        return Err(problems);
    };
    let (mut model, mut roots) = resolve(&modules, &config, problems);
    model.analyse();
    let algorithms = Vec::from_iter(
        std::mem::take(&mut roots.algorithms)
            .into_iter()
            .map(|it| translate(&mut model, it)),
    );
    rewrite(&mut model);
    let [spec, config_name] =
        [spec, config_path].map(|it| it.file_name().unwrap_or_default().to_string_lossy());
    let origin = format!("{spec} and {config_name}");
    let before = model.problems.clone();
    let mut source = String::new();
    for algorithms in [&algorithms[..], &[]] {
        let Some(design) = design(&mut model, &roots, &config, algorithms) else {
            break;
        };
        source = write(&mut model, &roots, &design, &origin);
        // Whatever can be imported at all can be imported from its translation.
        let (Behaviour::Algorithm(..), Some((span, cause))) =
            (&design.behaviour, model.problems.first_error())
        else {
            break;
        };
        model.problems = before.clone();
        model.problems.note(
            span,
            format!("the algorithm is imported as the actions of its translation, since {cause}"),
        );
    }
    if model.problems.has_errors() {
        return Err(model.problems);
    }
    let note =
        |(span, text): (Span, &str)| plain(&format!("{}: {text}", model.problems.place(span)));
    Ok(Imported {
        source,
        notes: model.problems.notes().map(note).collect(),
    })
}
