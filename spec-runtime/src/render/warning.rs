//! Warnings as text.

use std::collections::HashSet;
use std::fmt::{self, Display, Formatter};
use std::io::Write;
use std::mem::{Discriminant, discriminant};
use std::panic::Location;
use std::sync::{LazyLock, Mutex, PoisonError};

use crate::Warning;
use crate::text::{Commas, Counted, Excerpt, Plain};

impl Display for Warning {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::NeverTaken(step) => write!(f, "never taken: {step}"),
            Self::NothingToResume => {
                f.write_str("there was no checkpoint to resume, so the search began at the start")
            }
            Self::OtherBuild => f.write_str(
                "another build of the program began this search; \
                 if code that the spec uses from outside `spec!` has changed since, start again",
            ),
            Self::PremiseNeverHeld { property, premise } => {
                let (premise, property) = (Plain(premise), Plain(property));
                write!(f, "the premise `{premise}` in {property} never holds")
            }
            Self::IdleFairness(label) => write!(
                f,
                "`#[fair]` on {label} has no effect, since its process isn't fair"
            ),
            Self::NoStepTaken => f.write_str(
                "The mapping took no step of the spec, so only the starting state was checked.",
            ),
            Self::NothingReturned => f.write_str("no operation returned, so nothing was checked"),
            Self::JoinedEndToEnd => {
                f.write_str("The files were joined end to end: no clock or timestamp ordered them.")
            }
            Self::OrdersUntried => f.write_str(
                "Not every order that the clocks allow was ruled out; `all_orders` insists on that.",
            ),
            Self::AbsentNodes(nodes) => write!(
                f,
                "The clocks count events of nodes that have none here: {}. \
                 If each node has a file, `merge` them all.",
                Excerpt(&Commas(nodes).to_string())
            ),
            Self::AssumedStart => {
                f.write_str("The starting state was assumed, not taken from the spec.")
            }
            Self::NotChecked(names) => write!(f, "Not checked: {}.", Commas(names)),
            Self::SkippedLines(1) => f.write_str("1 line of other output was skipped."),
            Self::SkippedLines(lines) => write!(f, "{lines} lines of other output were skipped."),
            Self::WalksEndedEarly(walks) => write!(
                f,
                "{} ended early: no step was enabled in every state that the observations allow",
                Counted(*walks, "walk")
            ),
            Self::UncoveredTransitions(count) => write!(
                f,
                "{} went untested, since the implementation picked other outcomes",
                Counted(*count, "transition")
            ),
            Self::ReplayDiffers(text) => f.write_str(text),
        }
    }
}

/// A line for each warning, but one for all the steps that were never taken `when`.
pub(super) fn lines(warnings: &[Warning], when: &str) -> Vec<String> {
    let (mut lines, mut untaken) = (Vec::new(), Vec::new());
    for warning in warnings {
        match warning {
            Warning::NeverTaken(step) => untaken.push(step),
            other => lines.push(format!("warning: {other}")),
        }
    }
    if !untaken.is_empty() {
        lines.push(format!("warning: never taken{when}: {}", Commas(&untaken)));
    }
    lines
}

/// Prints the warnings of an assertion that has passed.
///
/// They go past the test harness's capture, which would hide them. An assertion in a loop prints
/// each kind only the first time.
#[track_caller]
pub(crate) fn print(warnings: &[Warning]) {
    type Said = HashSet<(&'static Location<'static>, Discriminant<Warning>)>;
    static SAID: LazyLock<Mutex<Said>> = LazyLock::new(Mutex::default);
    let caller = Location::caller();
    let mut said = SAID.lock().unwrap_or_else(PoisonError::into_inner);
    let key = |warning: &Warning| (caller, discriminant(warning));
    let news = Vec::from_iter(
        warnings
            .iter()
            .filter(|it| !said.contains(&key(it)))
            .cloned(),
    );
    said.extend(news.iter().map(key));
    for line in lines(&news, "") {
        let text = format!("{line} ({}:{})\n", caller.file(), caller.line());
        let _ = std::io::stderr().write_all(text.as_bytes());
    }
}
