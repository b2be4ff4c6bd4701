//! The example of an anomaly, in sentences that can be checked against the history's lines.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

use crate::history::Anomaly;
use crate::history::anomalies::{Example, ShownStep};
use crate::history::isolation::proof::{BadRead, Basis, Cycle, Dependency, Flaw, Proof, Site};
use crate::history::workloads::{Absence, Breach};
use crate::text::Excerpt;

/// A longer list is shown by its two ends.
const MAX_ELEMENTS: usize = 40;

pub(super) struct Paragraph {
    pub(super) lead: String,
    pub(super) sentences: Vec<String>,
    /// For each sentence of a cycle, the two operations that it orders, and a word for why.
    pub(super) arrows: Vec<(usize, usize, &'static str)>,
}

impl From<String> for Paragraph {
    fn from(lead: String) -> Self {
        Self {
            lead,
            sentences: Vec::new(),
            arrows: Vec::new(),
        }
    }
}

pub(super) fn paragraphs(anomaly: &Anomaly) -> Vec<Paragraph> {
    let names = &anomaly.names();
    let (proof, commits, steps) = match &anomaly.example {
        Example::Transactions {
            proof,
            commits,
            steps,
        } => (proof, commits, steps),
        Example::Workload(it) => return vec![breach(it, names).into()],
    };
    let words = Words { names, steps };
    let mut paragraphs = Vec::from_iter(commits.iter().map(|it| words.commit(*it).into()));
    match proof {
        Proof::Read(bad) => paragraphs.push(words.bad_read(bad).into()),
        Proof::Cycles(cycles) => {
            let lead = "No read shows the order of some writes, but each order that they can have makes a cycle.";
            paragraphs.extend((cycles.len() > 1).then(|| lead.to_owned().into()));
            paragraphs.extend(cycles.iter().map(|cycle| words.cycle(cycle)));
        }
    }
    paragraphs
}

struct Words<'a> {
    names: &'a BTreeMap<usize, String>,
    steps: &'a BTreeMap<Site, ShownStep>,
}

impl Words<'_> {
    fn name(&self, site: Site) -> &str {
        &self.names[&site.txn]
    }

    /// Such as `appended 2 to key 1`, or `read key 1 as [2]`.
    fn did(&self, site: Site) -> String {
        let step = &self.steps[&site];
        let (key, value) = (Excerpt(&step.key), step.value());
        match (step.is_write, step.is_list) {
            (true, true) => format!("appended {value} to key {key}"),
            (true, false) => format!("wrote {value} to key {key}"),
            (false, _) => format!("read key {key} as {value}"),
        }
    }

    fn clause(&self, site: Site) -> String {
        format!("{} {}", self.name(site), self.did(site))
    }

    /// Such as `T1's 2`.
    fn owned(&self, write: Site) -> String {
        format!("{}'s {}", self.name(write), self.steps[&write].value())
    }

    fn commit(&self, (write, read): (Site, Site)) -> String {
        let (name, read, value) = (self.name(write), self.clause(read), self.owned(write));
        format!("{name} must have committed, since {read}, with {value}.")
    }

    fn cycle(&self, Cycle(dependencies): &Cycle) -> Paragraph {
        let assumption = |(earlier, later): (Site, Site)| {
            let key = Excerpt(&self.steps[&earlier].key);
            format!(
                "key {key} has {} before {}",
                self.owned(earlier),
                self.owned(later)
            )
        };
        let mut assumed = Vec::from_iter(dependencies.iter().filter_map(|it| it.assumption()));
        assumed.sort();
        assumed.dedup();
        let arrow = |dependency: &Dependency| {
            let (from, to) = dependency.ends();
            let word = match dependency {
                Dependency::Precedes(..) => "ww",
                Dependency::Seen { .. } => "wr",
                Dependency::Missed { .. } => "rw",
                Dependency::Process(..) => "process",
                Dependency::RealTime(..) => "real time",
            };
            (from, to, word)
        };
        let arrows = Vec::from_iter(dependencies.iter().map(arrow));
        let sentence = |(dependency, (from, to, word)): (&Dependency, &(usize, usize, &str))| {
            let (from, to) = (&self.names[from], &self.names[to]);
            format!("{from} before {to} ({word}): {}.", self.reason(*dependency))
        };
        let assumed = Vec::from_iter(assumed.into_iter().map(assumption));
        Paragraph {
            lead: match assumed.is_empty() {
                true => "Each of these has to come before the next, which can't be:".to_owned(),
                false => format!("If {}:", assumed.join(", and ")),
            },
            sentences: dependencies.iter().zip(&arrows).map(sentence).collect(),
            arrows,
        }
    }

    fn reason(&self, dependency: Dependency) -> String {
        match dependency {
            Dependency::Seen { write, read } => {
                format!("{}, and {}", self.clause(write), self.clause(read))
            }
            Dependency::Precedes(earlier, later, Basis::Read(read)) => {
                let (earlier, later) = (self.owned(earlier), self.owned(later));
                format!(
                    "{}, so {earlier} was appended before {later}",
                    self.clause(read)
                )
            }
            Dependency::Precedes(earlier, later, _) => {
                format!("{}, and then {}", self.clause(earlier), self.clause(later))
            }
            Dependency::Missed { read, write, basis } => {
                let (read, name, value) = (
                    self.clause(read),
                    self.name(write),
                    self.steps[&write].value(),
                );
                match basis {
                    Basis::Absent => format!("{read}, without {}", self.owned(write)),
                    Basis::Read(_) => {
                        format!("{read}, and {name} read the same and then wrote {value}")
                    }
                    Basis::Assumed(_) => format!("{read}, and {name} wrote {value} later"),
                }
            }
            Dependency::Process(..) => "one client ran them in that order".to_owned(),
            Dependency::RealTime(..) => "the first ended before the second began".to_owned(),
        }
    }

    fn bad_read(&self, &BadRead { read, flaw }: &BadRead) -> String {
        let rest = match flaw {
            Flaw::Unwritten(position) => {
                let value = self.steps[&read].values.iter().flatten().nth(position);
                let start = if self.steps[&read].is_list {
                    "empty"
                } else {
                    "as nil"
                };
                format!(
                    "but no transaction wrote {} there, and every key must start {start}",
                    Excerpt(value.map_or("", |it| it))
                )
            }
            Flaw::Repeated(write) => format!("which has {} more than once", self.owned(write)),
            Flaw::Aborted(write) => format!(
                "with {}, but {} failed",
                self.owned(write),
                self.name(write)
            ),
            Flaw::Intermediate(write, later) => format!(
                "with {} last, but before it committed {}",
                self.owned(write),
                self.clause(later)
            ),
            Flaw::Future(write) => format!("and only then {}", self.did(write)),
            Flaw::Reordered(earlier, later) => {
                let earlier = self.steps[&earlier].value();
                format!(
                    "which has {} without the {earlier} that it appended first",
                    self.owned(later)
                )
            }
            Flaw::Disagrees(other) => format!(
                "and {}, but neither list is a prefix of the other",
                self.clause(other)
            ),
            Flaw::Internal(earlier) => format!(
                "which doesn't follow from its earlier steps: it {}",
                self.did(earlier)
            ),
            Flaw::LostUpdate {
                write, other_write, ..
            } => format!(
                "and then {}. {} read the same, and then {}. Both committed, and neither saw the other",
                self.did(write),
                self.name(other_write),
                self.did(other_write)
            ),
        };
        format!("{}, {rest}.", self.clause(read))
    }
}

impl ShownStep {
    fn value(&self) -> String {
        let Some(values) = &self.values else {
            return "?".to_owned();
        };
        let mut shown = Vec::from_iter(values.iter().map(|it| Excerpt(it).to_string()));
        if shown.len() > MAX_ELEMENTS {
            shown.splice(4..shown.len() - 12, ["…".to_owned()]);
        }
        match self.is_list && !self.is_write {
            true => format!("[{}]", shown.join(" ")),
            false => shown.pop().unwrap_or_else(|| "nil".to_owned()),
        }
    }
}

/// Writes a step as Jepsen does.
impl Display for ShownStep {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = match (self.is_write, self.is_list) {
            (true, true) => "append",
            (true, false) => "w",
            (false, _) => "r",
        };
        write!(f, "[{name} {} {}]", self.key, self.value())
    }
}

fn breach(breach: &Breach, names: &BTreeMap<usize, String>) -> String {
    let absence = |Absence {
                       element,
                       known,
                       read,
                   }: &Absence| {
        let (known, read) = (&names[known], &names[read]);
        format!(
            "{known} showed {element:?} to be in the set and ended before {read} began, but {read} lacks it."
        )
    };
    match breach {
        Breach::Lost(it) => format!("{} No read began later.", absence(it)),
        Breach::Stale(it) => format!("{} The reads that began later have it.", absence(it)),
        Breach::Undelivered { element, enqueue } => format!(
            "{} put {element:?} in, and no dequeue or drain returned it as often as it went in.",
            names[enqueue]
        ),
        Breach::Unexpected { element, by } => format!(
            "{} returned {element:?}, which nobody tried to put in.",
            names[by]
        ),
        Breach::Duplicated {
            element,
            by: [first, second],
        } => match first == second {
            true => format!("{} returned {element:?} more than once.", names[first]),
            false => format!(
                "{} returned {element:?}, and {} did again.",
                names[first], names[second]
            ),
        },
        Breach::OutOfBounds {
            read,
            bounds: [low, high],
        } => format!(
            "Given the adds that had ended before {} began, and those that had begun before it ended, \
             the counter was at least {low} and at most {high}.",
            names[read]
        ),
        Breach::WrongTotal {
            read,
            total,
            expected,
            like,
        } => {
            let like = like.map(|it| format!(" as those of {} do", names[&it]));
            format!(
                "The balances of {} sum to {total}, and not to {expected}{}.",
                names[read],
                like.unwrap_or_default()
            )
        }
        Breach::Negative { read, account } => {
            format!("In {}, account {account} is overdrawn.", names[read])
        }
        Breach::NilBalance { read, account } => {
            format!("In {}, account {account} has no balance.", names[read])
        }
        Breach::UnexpectedAccount { read, account } => format!(
            "{} has an account {account}, which the bank doesn't.",
            names[read]
        ),
    }
}
