//! Accounts between which money is only moved.

use std::collections::{BTreeMap, BTreeSet};

use super::breach::{Breach, Findings};
use super::calls::{Operations, Reply};
use crate::history::Record;
use crate::history::read::Form;

#[derive(Clone, Debug, Default)]
pub(super) struct Rules {
    pub(super) total: Option<i64>,
    pub(super) accounts: Option<BTreeSet<String>>,
    pub(super) may_be_negative: bool,
}

/// A read is a map from accounts to balances, or a list of the balances of accounts 0, 1 and so on.
pub(super) fn balances(done: &Record, form: &Form) -> Result<Vec<(String, Option<i64>)>, String> {
    let balance = |(account, form): (String, &Form)| match form.whole() {
        None if !form.is_nil() => Err(done.expected("a whole number", form)),
        balance => Ok((account, balance)),
    };
    let name = |key: &Form| key.text().map_or_else(|| key.to_string(), str::to_owned);
    match (form, form.list()) {
        (Form::Map(map), _) => map
            .iter()
            .map(|(key, it)| balance((name(key), it)))
            .collect(),
        (_, Some(list)) => (0_usize..)
            .map(|it| it.to_string())
            .zip(list)
            .map(balance)
            .collect(),
        _ => Err(done.expected("a balance for each account", form)),
    }
}

impl Rules {
    pub(super) fn check(&self, operations: &Operations, findings: &mut Findings) {
        let reads = operations
            .iter()
            .enumerate()
            .filter_map(|(read, it)| match it.ret()? {
                Reply::Balances(balances) => Some((read, balances)),
                _ => None,
            });
        let sum = |balances: &[(String, Option<i64>)]| -> Option<i128> {
            balances.iter().map(|(_, it)| it.map(i128::from)).sum()
        };
        // For each total, how many reads have it, and the first of them.
        let mut totals = BTreeMap::new();
        for (read, total) in reads
            .clone()
            .filter_map(|(read, it)| Some((read, sum(it)?)))
        {
            totals.entry(total).or_insert((0, read)).0 += 1;
        }
        let commonest = totals
            .into_iter()
            .max_by_key(|(_, (count, first))| (*count, usize::MAX - first));
        let (expected, like) = match (self.total, commonest) {
            (None, Some((total, (_, first)))) => (total, Some(first)),
            (total, _) => (total.unwrap_or(0).into(), None),
        };

        for (read, balances) in reads.clone() {
            let find = |is_wrong: &dyn Fn(&String, Option<i64>) -> bool| {
                Some(
                    balances
                        .iter()
                        .find(|(account, it)| is_wrong(account, *it))?
                        .0
                        .clone(),
                )
            };
            let is_unknown = |account: &String, _| {
                self.accounts
                    .as_ref()
                    .is_some_and(|it| !it.contains(account))
            };
            if let Some(account) = find(&is_unknown) {
                findings.add(Breach::UnexpectedAccount { read, account });
            } else if let Some(account) = find(&|_, balance| balance.is_none()) {
                findings.add(Breach::NilBalance { read, account });
            } else if let Some(total) = sum(balances).filter(|total| *total != expected) {
                findings.add(Breach::WrongTotal {
                    read,
                    total,
                    expected,
                    like,
                });
            } else if let Some(account) = find(&|_, it| !self.may_be_negative && it < Some(0)) {
                findings.add(Breach::Negative { read, account });
            }
        }
        // Reads of no accounts agree with each other, and show nothing.
        let reads = reads.filter(|(_, balances)| !balances.is_empty()).count();
        findings.checked(
            "reads",
            reads,
            "no balance was read, so nothing was checked",
        );
        if reads == 1 && self.total.is_none() {
            findings.gap = Some(
                "one read can't show that the total stays the same, unless the total is given",
            );
        }
    }
}
