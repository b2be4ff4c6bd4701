//! Warnings: signs that a run may have checked less than it seems.

use std::collections::HashSet;
use std::fmt::{self, Display, Formatter};
use std::io::Write;
use std::mem::{Discriminant, discriminant};
use std::panic::Location;
use std::sync::{LazyLock, Mutex, PoisonError};

use crate::text::{Advice, Commas, Counted, Excerpt, Plain};

/// Something that is no violation, but may mean that less was checked than it seems.
///
/// Every report has `warnings`, and an assertion that passes prints them. A report's
/// `deny_warnings` turns a pass that has any into an incomplete run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// The label or action of this name, such as `thread.read`, was never taken.
    NeverTaken(String),
    /// Driving never took this [arm](crate::Arm), which is given as it displays.
    ArmNeverTaken(String),
    /// Driving never came to a state where the `reachable` of this name holds.
    NeverReached(String),
    /// An implementation took a label or action less than half of the times that it was asked to.
    #[non_exhaustive]
    SeldomTaken {
        /// Its name.
        step: String,
        /// How often it was asked for.
        asked: u64,
        /// How often it was then taken.
        taken: u64,
    },
    /// This many walks ended with an output that the spec allowed, and that didn't come.
    OutputsMissing(u64),
    /// The label of this name is marked fair in a process that isn't, which has no effect.
    IdleFairness(String),
    /// A `leads_to`, or another temporal implication, holds only because its premise never does.
    #[non_exhaustive]
    PremiseNeverHeld {
        /// The property, with its arguments.
        property: String,
        /// The premise, as written.
        premise: String,
    },
    /// `resume` found no checkpoint, so the search began at the start.
    NothingToResume,
    /// Another build of the program began this search. The source within `spec!` is the same, but
    /// a change to code outside it may have gone unnoticed.
    OtherBuild,
    /// The mapping took no step of the spec for any event of the log.
    NoStepTaken,
    /// No operation of the history returned, so any object would accept it.
    NothingReturned,
    /// No transaction that committed read anything, so any isolation level would accept them.
    NothingRead,
    /// The log is several files that no clock or timestamp put in order.
    JoinedEndToEnd,
    /// The log's clocks count events of these nodes, which have none in it.
    AbsentNodes(Vec<String>),
    /// The check or the log began in states that were given, and not in the spec's initial ones.
    AssumedStart,
    /// `only` left these properties out of a log's validation.
    NotChecked(Vec<&'static str>),
    /// This many lines of other output were skipped in reading the log.
    SkippedLines(usize),
    /// This many walks ended early, as the observations left open which steps were enabled.
    WalksEndedEarly(u64),
    /// A tour never saw this many transitions, as the implementation picked other outcomes.
    UncoveredTransitions(u64),
    /// A replay differs from what was saved, as the text says.
    ReplayDiffers(String),
}

impl Display for Warning {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::NeverTaken(step) => write!(f, "never taken: {step}"),
            Self::ArmNeverTaken(arm) => write!(f, "{UNTAKEN_ARM}{arm}"),
            Self::NeverReached(name) => write!(f, "never reached: {name}"),
            Self::SeldomTaken { step, asked, taken } => write!(
                f,
                "{step} was asked for {}, and surely taken only {}",
                Counted(*asked, "time"),
                Counted(*taken, "time")
            ),
            Self::OutputsMissing(walks) => write!(
                f,
                "{} ended with outputs that were enabled, but had stopped coming",
                Counted(*walks, "walk")
            ),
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
            Self::NothingRead => f.write_str("no read returned, so nothing was checked"),
            Self::JoinedEndToEnd => {
                f.write_str("The files were joined end to end: no clock or timestamp ordered them.")
            }
            Self::AbsentNodes(nodes) => write!(
                f,
                "The clocks count events of nodes that have none here: {}. \
                 If each node has a file, {} them all.",
                Excerpt(&Commas(nodes).to_string()),
                Advice("`merge`")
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

/// Formats a line for each warning. Steps never taken share a line, which `when` qualifies.
pub(crate) fn lines(warnings: &[Warning], when: &str) -> Vec<String> {
    let (mut lines, mut untaken, mut arms) = (Vec::new(), Vec::new(), Vec::new());
    for warning in warnings {
        match warning {
            Warning::NeverTaken(step) => untaken.push(step),
            Warning::ArmNeverTaken(arm) => arms.push(arm),
            other => lines.push(format!("warning: {other}")),
        }
    }
    if !untaken.is_empty() {
        lines.push(format!("warning: never taken{when}: {}", Commas(&untaken)));
    }
    lines.extend(arm_lines("warning: ", arms));
    lines
}

const UNTAKEN_ARM: &str = "arm not taken: ";
const MAX_ARMS: usize = 12;

/// A line for each of the first few arms that weren't taken, with `lead` before it.
pub(crate) fn arm_lines(lead: &str, arms: Vec<impl Display>) -> Vec<String> {
    let shown = arms.iter().take(MAX_ARMS);
    let more = (arms.len() > MAX_ARMS).then(|| {
        let more = Counted((arms.len() - MAX_ARMS) as u64, "more arm");
        format!("{lead}and {more}; {}", Advice("`arms` lists them all"))
    });
    (shown
        .map(|arm| format!("{lead}{UNTAKEN_ARM}{arm}"))
        .chain(more))
    .collect()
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
