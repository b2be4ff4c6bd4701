//! A behaviour as the source of a Rust test.

use crate::drive::report::Source;
use crate::value::Repr;
use crate::value::datum::{Commas, Datum};
use crate::{Behaviour, DriveReport, LogVerdict, Model};

pub(crate) fn source<M: Model>(report: &DriveReport<M>) -> Option<String> {
    let (account, behaviour) = (report.account.as_ref()?, report.behaviour()?);
    let has_system = !matches!(report.source, Source::Replay { has_system: false });
    // Steps alone say neither where a behaviour starts nor what is wrong with how it ends.
    let needs_file = account.has_other_starts
        || behaviour.steps.is_empty()
        || behaviour.repeats_from.is_some()
        || matches!(report.property(), Some("deadlock" | "assertion"))
        || account
            .thread
            .moves
            .iter()
            .any(|one| one.taken.iter().all(|(step, _)| *step != one.asked));
    let behaviour = if needs_file {
        parsed(&behaviour)
    } else {
        listed::<M>(&report.steps())
    };
    let (module, spec) = (identifier(M::INFO.name), expression(&report.spec.datum()));
    let (name, assertion) = match (report.property(), report.verdict()) {
        _ if has_system => (
            "implementation_follows_the_spec".to_owned(),
            "assert_accepted()".to_owned(),
        ),
        (Some(property), _) => (
            format!("violates_{property}"),
            format!("assert_violates({property:?})"),
        ),
        (None, LogVerdict::Rejected) => {
            ("refuses_a_step".to_owned(), "assert_rejected()".to_owned())
        }
        (None, _) => (
            "allows_the_steps".to_owned(),
            "assert_accepted()".to_owned(),
        ),
    };
    let run = if has_system {
        "drive(new_system, apply, explain)"
    } else {
        "run()"
    };
    Some(format!(
        "#[test]\nfn {}_{name}() {{\n    use spec_runtime::{{Behaviour, Model}};\n    use {module}::*;\n\n    \
         let spec = {spec};\n    let behaviour = {behaviour};\n    \
         spec.replay(&behaviour).{run}.{assertion};\n}}\n",
        M::INFO.name,
    ))
}

fn listed<M: Model>(steps: &[M::Step]) -> String {
    let lines: String = steps
        .iter()
        .map(|step| format!("        {},\n", expression(&step.datum())))
        .collect();
    format!("Behaviour::from_steps::<Spec>([\n{lines}    ])")
}

fn parsed(behaviour: &Behaviour) -> String {
    // JSON leaves these bare, and rustc refuses some of them in a literal.
    let escaped = |c: char| match c {
        ' '..='~' | '\n' => c.to_string(),
        _ => c
            .encode_utf16(&mut [0; 2])
            .iter()
            .map(|unit| format!("\\u{unit:04x}"))
            .collect(),
    };
    let text: String = behaviour
        .to_string()
        .trim_end()
        .chars()
        .map(escaped)
        .collect();
    let longest = text.split(|c| c != '#').map(str::len).max().unwrap_or(0);
    let (hashes, text) = ("#".repeat(longest + 1), text.replace('\n', "\n    "));
    format!("r{hashes}\"{text}\"{hashes}\n    .parse::<Behaviour>()\n    .unwrap()")
}

/// Every collection converts from an array, so its type needn't be known.
fn expression(datum: &Datum) -> String {
    let all = |items: &[Datum]| Commas(&Vec::from_iter(items.iter().map(expression))).to_string();
    let path = |name: &str| {
        Vec::from_iter(name.trim_start_matches("::").split("::").map(identifier)).join("::")
    };
    match datum {
        Datum::Bool(_) | Datum::Int { .. } | Datum::Char(_) => datum.to_string(),
        Datum::Text(_) => format!("{datum}.into()"),
        Datum::Id(name, index) => format!("{name}::new({index})"),
        Datum::Tuple("", items) if items.len() == 1 => format!("({},)", all(items)),
        Datum::Tuple(name, items) if items.is_empty() && !name.is_empty() => path(name),
        Datum::Tuple(name, items) => format!("{}({})", path(name), all(items)),
        Datum::Record(name, fields) if fields.is_empty() => format!("{} {{}}", path(name)),
        Datum::Record(name, fields) => {
            let field = |(name, value): &(&str, Datum)| {
                format!("{}: {}", identifier(name), expression(value))
            };
            format!(
                "{} {{ {} }}",
                path(name),
                Commas(&Vec::from_iter(fields.iter().map(field)))
            )
        }
        Datum::Seq(items) | Datum::Set(items) | Datum::Bag(items) => {
            format!("[{}].into()", all(items))
        }
        Datum::Map(entries) => {
            let entry = |(key, value): &(Datum, Datum)| {
                format!("({}, {})", expression(key), expression(value))
            };
            format!(
                "[{}].into()",
                Commas(&Vec::from_iter(entries.iter().map(entry)))
            )
        }
    }
}

fn identifier(name: &str) -> String {
    const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
        extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
        ref return static struct trait true try type typeof unsafe unsized use virtual where while yield";
    let is_keyword = KEYWORDS.split(' ').any(|keyword| keyword == name);
    format!("{}{name}", if is_keyword { "r#" } else { "" })
}
