//! A behaviour as the source of a Rust test.

use crate::control::Limits;
use crate::drive::replay::in_spec;
use crate::drive::report::{DriveSummary, Mode};
use crate::machine::{ASSERTION, Checks, DEADLOCK, Machine, Step};
use crate::saved::SavedMove;
use crate::text::Commas;
use crate::value::datum::Datum;
use crate::value::symmetry::Outline;
use crate::{Behaviour, DriveReport, LogVerdict, Model};

impl<M: Model> DriveReport<M> {
    /// The [behaviour](Self::behaviour) as the source of a test, unless the verdict is incomplete
    /// or an error. The test expects this verdict, or a pass if the implementation is at fault.
    pub fn to_test(&self) -> Option<String> {
        test_source(&self.summary)
    }
}

pub(crate) fn test_source(report: &DriveSummary) -> Option<String> {
    let behaviour = report.behaviour()?;
    let has_system = !matches!(report.mode, Mode::Replay { has_system: false });
    let accepted = "assert_accepted()".to_owned();
    let (name, assertion) = match (report.verdict(), report.property()) {
        (LogVerdict::Incomplete | LogVerdict::Error, _) => return None,
        (_, Some(property)) => (
            format!("violates_{property}"),
            format!("assert_violates({property:?})"),
        ),
        // Refusing a counterexample is right. Any other rejection of an implementation is a bug.
        (LogVerdict::Rejected, _) if !has_system || behaviour.violates.is_some() => {
            ("refuses_a_step".to_owned(), "assert_rejected()".to_owned())
        }
        _ if has_system => ("implementation_follows_the_spec".to_owned(), accepted),
        _ => ("allows_the_steps".to_owned(), accepted),
    };
    let module = identifier(report.spec.info.name);
    let plain = plain_steps(report, &behaviour, has_system).map(|steps| {
        format!(
            "    use {module}::*;\n\n    let spec = {};\n    let behaviour = {};",
            expression(&report.spec.constants.to_datum()),
            listed(&steps)
        )
    });
    let setup = plain.filter(|text| !names_a_part(text)).unwrap_or_else(|| format!(
        "\n    let behaviour = {};\n    let spec = behaviour.spec::<{module}::Spec>().unwrap();",
        parsed(&behaviour)
    ));
    let run = if has_system {
        "drive(new_system, apply, explain)"
    } else {
        "run()"
    };
    Some(format!(
        "#[test]\nfn {}_{name}() {{\n    use spec_runtime::{{Behaviour, Model}};\n{setup}\n    \
         spec.replay(&behaviour).{run}.{assertion};\n}}\n",
        report.spec.info.name,
    ))
}

/// The spec's module doesn't export the types of `parts`, and some of them have private fields.
fn names_a_part(source: &str) -> bool {
    const PARTS: [&str; 8] = [
        "DeliveryOrder",
        "Envelope",
        "FaultBudget",
        "Lapse",
        "Network",
        "NetworkKind",
        "Time",
        "Timer",
    ];
    (source.split(|c: char| !c.is_alphanumeric() && c != '_')).any(|word| PARTS.contains(&word))
}

/// The steps, if they can be written in Rust and test as much as the saved file does. Steps alone
/// don't say where a behaviour starts, which outcomes it has, or what is wrong with its end.
fn plain_steps(
    report: &DriveSummary,
    behaviour: &Behaviour,
    has_system: bool,
) -> Option<Vec<Step>> {
    let machine = Machine::new(&report.spec, &Checks::of_behaviour(None)).ok()?;
    let read = |SavedMove { step, took, .. }: &SavedMove| {
        let is_taken = took
            .as_ref()
            .is_none_or(|took| has_system && took.contains(step));
        machine.program.read_step(step).ok().filter(|_| is_taken)
    };
    let steps: Vec<_> = behaviour.steps.iter().map(read).collect::<Option<_>>()?;
    let has_same_verdict = || {
        let bare = Behaviour::of_steps(report.spec.info, &steps);
        let again = in_spec(report.spec.clone(), &bare, &Limits::default());
        (again.verdict(), again.property()) == (report.verdict(), report.property())
    };
    let is_enough = !report.has_other_starts
        && !steps.is_empty()
        && behaviour.repeats_from.is_none()
        && !matches!(behaviour.violates.as_deref(), Some(DEADLOCK | ASSERTION))
        && (has_system || has_same_verdict());
    // A value's `Datum` doesn't show where a `Box::new` would have to be written.
    let mut outline = Outline::default();
    machine.program.outline(&report.spec, &steps, &mut outline);
    (is_enough && !outline.has_box).then_some(steps)
}

fn listed(steps: &[Step]) -> String {
    let lines: String = steps
        .iter()
        .map(|step| format!("        {},\n", expression(&step.datum())))
        .collect();
    format!("Behaviour::from_steps::<Spec>([\n{lines}    ])")
}

fn parsed(behaviour: &Behaviour) -> String {
    // JSON leaves non-ASCII characters unescaped, and rustc refuses some of them in a literal.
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

/// Writes a value as Rust. Every collection converts from an array, so its type isn't needed.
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
