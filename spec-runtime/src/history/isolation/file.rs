//! Transactions as Jepsen's files spell them.

use std::io::Read;

use super::{MicroOp, TxnHistory};
use crate::LogError;
use crate::history::read::{Datum, Form};
use crate::history::{History, Record};

/// What the transactions in a file do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Transactions {
    /// They append to lists, and read them whole.
    ListAppend,
    /// They write and read registers.
    RwRegister,
}

type Step = MicroOp<Datum, Datum>;

impl Transactions {
    pub(super) fn read(
        self,
        name: &str,
        reader: impl Read,
    ) -> Result<TxnHistory<Datum, Datum>, LogError> {
        let op = |call: &Record| {
            let forms = steps(call)?;
            let mut steps = Vec::with_capacity(forms.len());
            for form in forms {
                steps.push(self.step(call, form)?.0);
            }
            Ok(steps)
        };
        History::from_reader(name, reader, op, |op, done| self.results(op, done))
    }

    /// A step, and the value that it is given with.
    fn step<'a>(self, record: &Record, form: &'a Form) -> Result<(Step, &'a Form), String> {
        let Some([Form::Text(name), key, value]) = form.tuple() else {
            return Err(record.expected("a step such as [r key value]", form));
        };
        let key = Datum::from(key);
        let step = match (self, name.as_str()) {
            (_, "r" | "read") => MicroOp::Read(key),
            (Self::ListAppend, "append") => MicroOp::Append(key, value.into()),
            (Self::RwRegister, "w" | "write") if value.is_nil() => {
                return Err("nil can't be written, since a read of nil means no write".to_owned());
            }
            (Self::RwRegister, "w" | "write") => MicroOp::Write(key, value.into()),
            _ => {
                return Err(format!(
                    "the step `{name}` isn't of this workload: \
                     list-append has `r` and `append`, and rw-register has `r` and `w`"
                ));
            }
        };
        Ok((step, value))
    }

    fn results(self, called: &[Step], done: &Record) -> Result<Vec<Vec<Datum>>, String> {
        let differs = || Err("the completion has other steps than its call".to_owned());
        let forms = steps(done.answered()?)?;
        if forms.len() != called.len() {
            return differs();
        }
        let reads = called.iter().filter(|step| step.written().is_none());
        let mut results = Vec::with_capacity(reads.count());
        for (form, called) in forms.iter().zip(called) {
            let (step, value) = self.step(done, form)?;
            if step != *called {
                return differs();
            }
            results.push(match (step, self) {
                (MicroOp::Append(..) | MicroOp::Write(..), _) => continue,
                _ if value.is_nil() => Vec::new(),
                (_, Self::RwRegister) => vec![value.into()],
                (_, Self::ListAppend) => {
                    let items = (value.list()).ok_or_else(|| done.expected("a list", value))?;
                    items.iter().map(Datum::from).collect()
                }
            });
        }
        Ok(results)
    }
}

fn steps(record: &Record) -> Result<&[Form], String> {
    if !record.key.is_nil() {
        return Err("a transaction's keys are in its steps, so it can't have a `key`".to_owned());
    }
    let form = record.form()?;
    (form.list()).ok_or_else(|| record.expected("a list of steps", form))
}
