//! A log's report as text.

use std::fmt::{self, Display, Formatter};

use super::story;
use crate::guard::fault::Fault;
use crate::log::Place;
use crate::model::info::SpecInfo;
use crate::text::{Commas, Excerpt, Plain};
use crate::validate::report::{
    BreachKind, Candidate, Conclusion, Condition, Limit, Obstacle, Problem, Rejection, Setting,
    Violation,
};
use crate::value::datum::Datum;
use crate::{LogReport, LogVerdict};

const MAX_OBSTACLES: usize = 8;
const MAX_VARIABLES: usize = 24;
/// No further variable is shown once this many bytes of them have been.
const MAX_STATE_BYTES: usize = 2_000;

impl Display for LogVerdict {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Accepted => "accepted",
            Self::Violated => "violated",
            Self::Rejected => "rejected",
            Self::Incomplete => "incomplete",
            Self::Error => "error",
        })
    }
}

impl Display for LogReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.verdict(), Body(self))?;
        self.caveats(f)
    }
}

/// A report without the verdict that it begins with, or the caveats that it ends with.
pub(crate) struct Body<'a>(pub(crate) &'a LogReport);

impl Display for Body<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.conclusion(f, &self.0.conclusion)
    }
}

impl LogReport {
    pub(super) fn conclusion(&self, f: &mut Formatter<'_>, conclusion: &Conclusion) -> fmt::Result {
        let Self {
            spec, log, events, ..
        } = self;
        match conclusion {
            Conclusion::Accepted(_) => {
                let plural = if *events == 1 { "" } else { "s" };
                writeln!(
                    f,
                    "{log} is a behaviour of `{}` ({events} event{plural})",
                    spec.name
                )
            }
            Conclusion::Violated(Violation { setting, kind }) => {
                write!(f, "{}: ", setting.place)?;
                breach(f, spec, kind)?;
                writeln!(
                    f,
                    "{}",
                    if setting.event.is_none() {
                        " in the initial state"
                    } else {
                        ""
                    }
                )?;
                event_and_steps(f, spec, setting)?;
                variables(f, &setting.variables)
            }
            Conclusion::Rejected(rejection) => self.rejection(f, rejection),
            Conclusion::Incomplete(limit, so_far) => {
                match **so_far {
                    Conclusion::Error(..) => return self.conclusion(f, so_far),
                    Conclusion::Accepted(_) => return writeln!(f, "{log}: {limit}"),
                    _ => {}
                }
                write!(f, "{log}: {limit}\nAs far as the search went: ")?;
                self.conclusion(f, so_far)
            }
            Conclusion::Error(cause, place) => {
                write!(f, "{place}: ")?;
                problem(f, spec, cause)
            }
        }
    }

    fn rejection(&self, f: &mut Formatter<'_>, rejection: &Rejection) -> fmt::Result {
        let Rejection {
            setting,
            explained,
            tries: (tries, shown),
            obstacles,
            earlier,
        } = rejection;
        let Self { spec, events, .. } = self;
        write!(
            f,
            "{}: `{}` can't explain this event",
            setting.place, spec.name
        )?;
        writeln!(f, " ({explained} of {events} explained before it)")?;
        event_and_steps(f, spec, setting)?;
        match tries {
            _ if obstacles.is_empty() => {}
            1 => writeln!(f, "\n  What failed:")?,
            _ if tries == shown => writeln!(f, "\n  What failed, in {tries} possible states:")?,
            _ => writeln!(
                f,
                "\n  What failed, in the first {shown} of {tries} possible states:"
            )?,
        }
        self::obstacles(f, spec, obstacles)?;
        variables(f, &setting.variables)?;
        if let Some((place, kind)) = earlier {
            write!(f, "\n  On the way here, at {place}, ")?;
            breach(f, spec, kind)?;
            writeln!(f)?;
        }
        Ok(())
    }
}

fn event_and_steps(f: &mut Formatter<'_>, spec: &SpecInfo, setting: &Setting) -> fmt::Result {
    if let Some(event) = &setting.event {
        writeln!(f, "    {}", Excerpt(event))?;
    }
    if !setting.steps.is_empty() {
        writeln!(
            f,
            "\n  Last steps, by line of the log (the spec is {}):",
            Plain(spec.file)
        )?;
    }
    let columns = story::Columns::fitting(setting.steps.iter().map(|(_, scene)| scene));
    let mut file = &setting.place.file;
    for (place, scene) in &setting.steps {
        if std::mem::replace(&mut file, &place.file) != &place.file {
            writeln!(
                f,
                "  in {}:",
                Place {
                    file: file.clone(),
                    line: None
                }
            )?;
        }
        f.write_str("   ")?;
        columns.write(f, &place.line.unwrap_or_default(), scene)?;
    }
    Ok(())
}

pub(super) fn variables(f: &mut Formatter<'_>, variables: &[(String, Datum)]) -> fmt::Result {
    if !variables.is_empty() {
        writeln!(f, "\n  State:")?;
    }
    let mut bytes = 0;
    for (shown, (name, value)) in variables.iter().enumerate() {
        if shown == MAX_VARIABLES || bytes >= MAX_STATE_BYTES {
            return writeln!(f, "    and {} more", variables.len() - shown);
        }
        let line = format!("{name} = {}", Excerpt(&value.to_string()));
        bytes += line.len();
        writeln!(f, "    {line}")?;
    }
    Ok(())
}

pub(super) fn obstacles(f: &mut Formatter<'_>, spec: &SpecInfo, all: &[Obstacle]) -> fmt::Result {
    for one in all.iter().take(MAX_OBSTACLES) {
        obstacle(f, spec, one)?;
    }
    match all.len().saturating_sub(MAX_OBSTACLES) {
        0 => Ok(()),
        more => writeln!(f, "    and {more} more conditions"),
    }
}

pub(super) fn condition(spec: &SpecInfo, condition: &Condition) -> String {
    let in_spec = |line, text, what| format!("`{}` {what} ({}:{line})", Excerpt(text), spec.file);
    let in_mapping =
        |at: &std::panic::Location<'_>, what| format!("{what} ({}:{})", at.file(), at.line());
    match *condition {
        Condition::Await(line, text) => in_spec(line, text, "doesn't hold"),
        Condition::NoChoice(line, text) => in_spec(line, text, "has nothing to choose from"),
        Condition::NotOffered(line, text) => {
            in_spec(line, text, "doesn't offer the value that is needed")
        }
        Condition::Elsewhere => "the process is at another label".to_owned(),
        Condition::NoInstance => "the process has no instance with that id".to_owned(),
        Condition::Require(at) => in_mapping(at, "the mapping's requirement isn't met"),
        Condition::NoStep(at) => {
            in_mapping(at, "the spec offers no step that the mapping asks for")
        }
        Condition::NoValue(at) => in_mapping(at, "the mapping has nothing to choose from"),
    }
}

fn obstacle(f: &mut Formatter<'_>, spec: &SpecInfo, obstacle: &Obstacle) -> fmt::Result {
    writeln!(f, "    {}", Plain(&condition(spec, &obstacle.condition)))?;
    for Candidate {
        step,
        choices,
        values,
    } in &obstacle.examples
    {
        let mut parts = Vec::from_iter(step.as_ref().map(|step| match choices.as_slice() {
            [] => Excerpt(step).to_string(),
            choices => Excerpt(&format!("{step} [{}]", Commas(choices))).to_string(),
        }));
        if !values.is_empty() {
            let named =
                |(name, value): &(&str, String)| format!("{} = {}", Plain(name), Excerpt(value));
            parts.push(values.iter().map(named).collect::<Vec<_>>().join(", "));
        }
        if !parts.is_empty() {
            writeln!(f, "      {}", parts.join(": "))?;
        }
    }
    match obstacle.more {
        0 => Ok(()),
        more => writeln!(f, "      and {more} more"),
    }
}

pub(super) fn breach(f: &mut Formatter<'_>, spec: &SpecInfo, kind: &BreachKind) -> fmt::Result {
    match kind {
        BreachKind::False(index) => {
            let property = &spec.properties[*index];
            write!(
                f,
                "`{}` ({}:{}) is broken",
                property.name,
                Plain(spec.file),
                property.line
            )
        }
        BreachKind::PropertyPanic(index, panic) => {
            write!(f, "`{}` panicked: {panic}", spec.properties[*index].name)
        }
        BreachKind::StepPanic(Some(step), panic) => {
            write!(f, "{} panicked: {panic}", Excerpt(step))
        }
        BreachKind::StepPanic(None, panic) => write!(f, "an action's choices panicked: {panic}"),
    }
}

pub(super) fn problem(f: &mut Formatter<'_>, spec: &SpecInfo, problem: &Problem) -> fmt::Result {
    let name = spec.name;
    match problem {
        Problem::EmptyLog => writeln!(f, "there are no events, so nothing was checked"),
        Problem::UnknownProperty(unknown, known) => {
            write!(
                f,
                "`{name}` has no invariant or transition named {unknown:?}; "
            )?;
            match known.as_slice() {
                [] => writeln!(f, "there are none"),
                known => writeln!(f, "expected one of {}", Commas(known)),
            }
        }
        Problem::Assumption(site) => {
            let (text, file) = (Plain(site.text), Plain(spec.file));
            writeln!(
                f,
                "the constants of `{name}` fail `assume {text}` ({file}:{})",
                site.line
            )
        }
        Problem::Setup(Fault::Panic(panic)) => writeln!(f, "`{name}` can't start: {panic}"),
        Problem::Setup(Fault::Runaway(runaway)) => writeln!(f, "`{name}` can't start: {runaway}"),
        Problem::NoInitialState { filtered: false } => writeln!(f, "there is no state to start in"),
        Problem::NoInitialState { filtered: true } => {
            writeln!(f, "`initially` admits none of the initial states")
        }
        Problem::MappingPanic(panic) => writeln!(f, "the mapping panicked: {panic}"),
        Problem::NondeterministicMapping => writeln!(
            f,
            "the mapping did something else when it was run again with the same choices; \
             it may depend only on the event and the matcher"
        ),
        Problem::InconsistentValue(cause) | Problem::Setup(Fault::Inconsistent(cause)) => {
            writeln!(f, "{}", Plain(cause))
        }
        Problem::NondeterministicStep | Problem::Setup(Fault::Nondeterministic) => writeln!(
            f,
            "`{name}` did something else when it was run again with the same state and choices"
        ),
    }
}

impl Display for Limit {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Budget(units) => write!(f, "the search used up its `budget` of {units}"),
            Self::InitialStates(units) => write!(
                f,
                "there are more initial states than the `budget` of {units}; \
                 `starting_from` can name the right ones"
            ),
            Self::Runaway(runaway) => runaway.fmt(f),
            Self::Withheld(reason) => reason.fmt(f),
            Self::Work(units) => write!(
                f,
                "the mapping has more than {units} choices to try at once"
            ),
            Self::Steps(steps) => write!(f, "the mapping took more than {steps} steps at once"),
            Self::Unlisted(panic) => {
                write!(
                    f,
                    "some steps went untried, because an action's choices panicked: {panic}"
                )
            }
        }
    }
}
