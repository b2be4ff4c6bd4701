//! What is no failure, but may mean that less was checked than it seems.

/// Something that is no violation, but may mean that less was checked than it seems.
///
/// Every report has `warnings`, and an assertion that passes prints them. A report's
/// `deny_warnings` turns a pass that has any into an incomplete run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// The label or action of this name, such as `thread.read`, was never taken.
    NeverTaken(String),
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
    /// The log is several files that no clock or timestamp put in order.
    JoinedEndToEnd,
    /// The log was refused without trying every order that its clocks allow.
    OrdersUntried,
    /// The log's clocks count events of these nodes, which have none in it.
    AbsentNodes(Vec<String>),
    /// The log was matched from states that were given, and not from the spec's initial ones.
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
