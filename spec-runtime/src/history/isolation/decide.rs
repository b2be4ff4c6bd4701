//! A verdict for each model.

use std::collections::BTreeMap;

use super::choices::{Choices, Halt};
use super::dependencies::Dependencies;
use super::graph::{Graph, Layer};
use super::model::Precedence;
use super::numbered::{Numbered, Outcome};
use super::proof::{Class, Proof, Site};
use super::reads::{self, BadReads};
use super::versions::{Committed, Versions};
use super::{Isolation, cycles, inference, replay, search, visibility};
use crate::Limit;
use crate::history::allowance::Allowance;

/// A proof, with the models that it rules out.
pub(super) struct Finding {
    pub(super) proof: Proof,
    pub(super) models: Vec<Isolation>,
    /// For each transaction of unknown outcome in it, a write of that and a read of the write.
    pub(super) commits: Vec<(Site, Site)>,
}

/// What is known so far. A model that is in neither list is undecided.
#[derive(Default)]
pub(super) struct Verdicts {
    /// The smallest proof of each name that rules out the same models.
    pub(super) findings: BTreeMap<(String, Vec<Isolation>), Finding>,
    accepted: Vec<Isolation>,
    /// How many attempts a search leaves out. It always makes the last.
    pub(super) skipped_attempts: usize,
    /// The transactions in the order of their commits, for the last model that was searched.
    order: Vec<usize>,
}

impl Verdicts {
    pub(super) fn fits(&self, model: Isolation) -> Option<bool> {
        if self.findings.values().any(|it| it.models.contains(&model)) {
            return Some(false);
        }
        self.accepted
            .iter()
            .any(|it| it.implies(model))
            .then_some(true)
    }

    fn add(&mut self, proof: Proof, versions: &Versions<'_>) {
        let all = versions.all;
        let commits = match &proof {
            Proof::Cycles(_) => proof.txns(),
            Proof::Read(_) => Vec::new(),
        };
        let commits = commits
            .into_iter()
            .filter_map(|txn| versions.committed.read_by[txn]);
        let commits =
            Vec::from_iter(commits.map(|(write, read)| (all.site(write), all.site(read))));
        let is_ruled_out = |model: &Isolation| match &proof {
            Proof::Read(bad) => model.implies(bad.flaw.forbidden_from()),
            // Where dirty reads are allowed, being read doesn't show that a transaction committed.
            Proof::Cycles(_) if *model == Isolation::ReadUncommitted && !commits.is_empty() => {
                false
            }
            Proof::Cycles(cycles) => cycles.iter().all(|cycle| cycle.is_forbidden_by(*model)),
        };
        let models = Vec::from_iter(Isolation::ALL.into_iter().filter(is_ruled_out));
        let key = (proof.name(), models.clone());
        let size = |it: &Finding| it.proof.size() + it.commits.len();
        let finding = Finding {
            proof,
            models,
            commits,
        };
        if self
            .findings
            .get(&key)
            .is_none_or(|old| size(&finding) < size(old))
        {
            self.findings.insert(key, finding);
        }
    }

    /// Decides the `wanted` model, and the others as far as a bounded effort allows.
    pub(super) fn decide(
        &mut self,
        all: &Numbered,
        wanted: Isolation,
        allowance: Allowance<'_>,
    ) -> Result<(), Limit> {
        allowance.check(all.bytes())?;
        let allowance = allowance.less(2 * all.bytes());
        let (versions, is_garbled) = self.examine_reads(all);
        let dependencies = Dependencies::new(&versions);
        self.find_cycles(
            &dependencies,
            Layer(Class::G2, Precedence::RealTime),
            allowance,
        )?;
        // Any cycle that read committed forbids has been found by now.
        if self.fits(Isolation::ReadCommitted).is_none() {
            self.accepted.push(Isolation::ReadCommitted);
        }
        if self.fits(Isolation::ReadUncommitted).is_none() {
            let sure = Versions::new(
                all,
                Committed::surely(all),
                &is_garbled,
                &mut BadReads::default(),
            );
            self.find_cycles(
                &Dependencies::new(&sure),
                Layer(Class::G0, Precedence::None),
                allowance,
            )?;
            self.accepted.push(Isolation::ReadUncommitted);
        }

        // A stronger model is often easier, since it leaves fewer orders open, and implies the rest.
        for model in Isolation::ALL.into_iter().rev() {
            match self.search(&dependencies, model, allowance, effort(all)) {
                Ok(()) | Err(Limit::Memory(_)) => {}
                Err(limit) => return Err(limit),
            }
        }
        // The bounded attempts would only end as they just did.
        self.skipped_attempts = usize::MAX;
        self.search(&dependencies, wanted, allowance, u64::MAX)
    }

    fn examine_reads<'a>(&mut self, all: &'a Numbered) -> (Versions<'a>, Vec<bool>) {
        let (committed, mut bad_reads) = (Committed::or_read(all), BadReads::default());
        let is_garbled = reads::examine(all, &committed.txns, &mut bad_reads);
        let versions = Versions::new(all, committed, &is_garbled, &mut bad_reads);
        (bad_reads.into_examples()).for_each(|bad| self.add(Proof::Read(bad), &versions));
        (versions, is_garbled)
    }

    fn find_cycles(
        &mut self,
        dependencies: &Dependencies<'_>,
        widest: Layer,
        allowance: Allowance<'_>,
    ) -> Result<(), Limit> {
        cycles::find(dependencies, widest, allowance, &mut |cycle| {
            self.add(Proof::Cycles(vec![cycle]), dependencies.versions);
        })
    }

    /// Orders the writes that the reads leave unordered, unless the model is decided already.
    fn search(
        &mut self,
        dependencies: &Dependencies<'_>,
        model: Isolation,
        allowance: Allowance<'_>,
        max_work: u64,
    ) -> Result<(), Limit> {
        let class = match model.base() {
            Isolation::Serializable => Class::G2,
            Isolation::SnapshotIsolation => Class::Nonadjacent,
            _ => Class::G1c,
        };
        let (all, layer) = (dependencies.versions.all, Layer(class, model.precedence()));
        let attempts: &[Attempt] = match layer {
            Layer(Class::G1c, _) => &[Attempt::Full],
            Layer(_, Precedence::RealTime) => &[Attempt::Quick, Attempt::Full],
            _ => &[Attempt::Quick, Attempt::TimelyWriters, Attempt::Full],
        };
        for &attempt in &attempts[self.skipped_attempts.min(attempts.len() - 1)..] {
            if self.fits(model).is_some() {
                break;
            }
            let (graph, work) = match attempt {
                Attempt::Quick => (Graph::whole(dependencies, layer), effort(all) / 20),
                Attempt::TimelyWriters => {
                    (Graph::with_timely_writers(dependencies, layer), effort(all))
                }
                Attempt::Full => (Graph::whole(dependencies, layer), max_work),
            };
            let Some(mut choices) = Choices::new(graph, allowance, work) else {
                continue;
            };
            let ended = match (class, attempt) {
                (Class::G1c, _) => {
                    visibility::order_writes(&mut choices, model == Isolation::Causal)
                }
                (_, Attempt::Quick) => search::order_writes(&mut choices),
                _ => {
                    inference::infer(&mut choices).and_then(|()| search::order_writes(&mut choices))
                }
            };
            match ended {
                Ok(()) => {
                    let events = choices.order.iter().filter_map(|node| choices.event(*node));
                    if class > Class::G1c && !replay::explains(all, events.clone(), layer.1) {
                        return Err(failed_audit("the order that was found"));
                    }
                    let commits = events.filter(|(_, [_, commits])| *commits);
                    self.order = commits.map(|(txn, _)| txn as usize).collect();
                    self.accepted.push(model);
                }
                Err(Halt::Refuted(cycles)) => {
                    self.add(Proof::Cycles(cycles), dependencies.versions)
                }
                Err(Halt::Stopped(limit)) => return Err(limit),
                Err(Halt::OutOfWork) => {}
            }
        }
        Ok(())
    }
}

/// The ways to search for a model's order, from the cheapest on.
#[derive(Clone, Copy)]
enum Attempt {
    /// It does little work, and infers only what it runs into.
    Quick,
    /// It asks more than the model does, so its proofs may not count against the model.
    TimelyWriters,
    Full,
}

/// How much work a search gets that the verdict doesn't depend on.
fn effort(all: &Numbered) -> u64 {
    20_000_000 + 500 * (all.steps.len() + all.txns.len()) as u64
}

pub(super) fn failed_audit(what: &str) -> Limit {
    Limit::Untested(format!(
        "{what} doesn't fit the history, which is a bug in the checker"
    ))
}

/// Whether transactions fit one order that respects real time.
pub(crate) enum Serial {
    Order(Vec<usize>),
    /// They don't, and the proof is about those that ended by about this time.
    Refuted(usize),
    Undecided,
}

pub(crate) fn serial_order(all: &Numbered, allowance: Allowance<'_>) -> Result<Serial, Limit> {
    const MODEL: Isolation = Isolation::StrongSerializable;
    let mut verdicts = Verdicts::default();
    let (versions, _) = verdicts.examine_reads(all);
    if verdicts.fits(MODEL).is_none() {
        let dependencies = Dependencies::new(&versions);
        verdicts.find_cycles(
            &dependencies,
            Layer(Class::G2, Precedence::RealTime),
            allowance,
        )?;
        verdicts.search(&dependencies, MODEL, allowance, effort(all))?;
    }
    let last_end = |finding: &Finding| {
        let txns = finding.proof.txns().into_iter().map(|txn| &all.txns[txn]);
        txns.filter(|it| it.outcome == Outcome::Committed)
            .map(|it| it.end)
            .max()
    };
    Ok(match verdicts.fits(MODEL) {
        Some(true) => Serial::Order(verdicts.order),
        Some(false) => Serial::Refuted(
            verdicts
                .findings
                .values()
                .filter_map(last_end)
                .min()
                .unwrap_or(0),
        ),
        None => Serial::Undecided,
    })
}
