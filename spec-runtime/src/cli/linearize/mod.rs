//! The `linearize` command.

mod counter;
mod initial;
mod other_start;

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};

use super::files::{Files, Format};
use super::histories::{HistoryLimits, Inputs, read};
use super::independent::{Independent, OneKey, keyed, on_key};
use super::objects::{self as spelt, Literal, Parsed};
use super::output::{Output, Status};
use super::signals::cancel_on_interrupt;
use super::usage::UsageError;
use super::validate::read_stdin_once;
use crate::history::objects::{
    MultiRegister, Mutex, Queue, Register, SetObject, Stack, StartingAt, Strings,
};
use crate::history::{History, HistoryChecker, HistoryReport, HistoryVerdict, Object, Record};
use crate::{Cancel, Limit};
use counter::WideCounter;
use initial::Initial;

#[derive(Args)]
pub(super) struct LinearizeArguments {
    /// The sequential object
    pub(super) object: ObjectName,

    #[command(flatten)]
    pub(super) inputs: Inputs,

    /// What the object starts with, or each of its keys, such as 0, null or [1,2]
    #[arg(long, value_name = "JSON", allow_negative_numbers = true)]
    pub(super) initial: Option<String>,

    /// Check sequential consistency: the order need only respect each client's own
    #[arg(long)]
    pub(super) sequential: bool,

    /// Check an object for each key: a record's `key`, or the first of its [key value] tuple
    #[arg(long)]
    pub(super) independent: bool,

    /// Count all valid orders; for small histories only
    #[arg(long)]
    pub(super) count_orders: bool,

    /// How many keys to check at a time [default: one for each core]
    #[arg(long, value_name = "N")]
    pub(super) threads: Option<NonZeroUsize>,

    #[command(flatten)]
    pub(super) limits: HistoryLimits,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum ObjectName {
    Register,
    CasRegister,
    MultiRegister,
    Kv,
    Queue,
    Stack,
    Set,
    Counter,
    Mutex,
}

pub(super) fn run(
    arguments: &LinearizeArguments,
    output: Output,
    files: &Files,
) -> Result<Status, UsageError> {
    read_stdin_once(&arguments.inputs.histories)?;
    let run = Run {
        arguments,
        output,
        files,
        cancel: cancel_on_interrupt(false),
    };
    Ok(match arguments.object {
        ObjectName::Register => {
            run.all::<Register<Literal>>(spelt::register_op, spelt::register_ret)
        }
        ObjectName::CasRegister => {
            run.all::<Register<Literal>>(spelt::cas_register_op, spelt::register_ret)
        }
        ObjectName::MultiRegister => {
            run.all::<MultiRegister<_, _>>(spelt::multi_register_op, spelt::multi_register_ret)
        }
        ObjectName::Kv => run.all::<Strings>(spelt::kv_op, spelt::kv_ret),
        ObjectName::Queue => run.all::<StartingAt<Queue<_>>>(spelt::queue_op, spelt::queue_ret),
        ObjectName::Stack => run.all::<StartingAt<Stack<_>>>(spelt::stack_op, spelt::stack_ret),
        ObjectName::Set => run.all::<StartingAt<SetObject<_>>>(spelt::set_op, spelt::set_ret),
        ObjectName::Counter => run.all::<WideCounter>(spelt::counter_op, spelt::counter_ret),
        ObjectName::Mutex => run.all::<StartingAt<Mutex>>(spelt::mutex_op, spelt::mutex_ret),
    })
}

struct Run<'a> {
    arguments: &'a LinearizeArguments,
    output: Output,
    files: &'a Files<'a>,
    cancel: Cancel,
}

impl Run<'_> {
    /// A checker with these options, for a history that has already had `spent` of its time.
    fn checker<'a, O: Object>(
        &self,
        history: &'a History<O::Op, O::Ret>,
        object: &'a O,
        spent: Duration,
    ) -> HistoryChecker<'a, O> {
        let mut checker = history
            .checker(object)
            .sequential(self.arguments.sequential)
            .cancel_with(&self.cancel)
            .threads(self.arguments.threads.map_or(0, usize::from));
        if let Some(time) = self.arguments.limits.max_time {
            checker = checker.max_time(time.saturating_sub(spent));
        }
        if let Some(bytes) = self.arguments.limits.max_memory {
            checker = checker.max_memory(bytes);
        }
        checker
    }

    fn all<O: Initial>(
        &self,
        op: impl Fn(&Record) -> Parsed<O::Op>,
        ret: impl Fn(&O::Op, &Record) -> Parsed<O::Ret>,
    ) -> Status {
        let initial = self.arguments.initial.as_deref().unwrap_or(O::DEFAULT);
        let independent = match Independent::<O>::from_json(initial) {
            Ok(objects) => objects,
            Err(error) => return self.output.error(&error),
        };
        let has_own_keys = matches!(self.arguments.object, ObjectName::Kv);
        let check = |path: &Path| {
            if self.arguments.independent {
                return self.file(
                    path,
                    &independent,
                    |call| keyed(call, &op),
                    |(key, op), done| on_key(key, done, |done| ret(op, done)),
                );
            }
            let one_key = OneKey::default();
            let op = |call: &Record| match has_own_keys {
                true => op(call),
                false => one_key.admit(call).and_then(|()| op(call)),
            };
            self.file(path, &independent.0, op, &ret)
        };
        (self.arguments.inputs).each(self.output, &self.cancel, check)
    }

    fn file<O: Initial>(
        &self,
        path: &Path,
        object: &O,
        op: impl Fn(&Record) -> Parsed<O::Op>,
        ret: impl Fn(&O::Op, &Record) -> Parsed<O::Ret>,
    ) -> Status {
        match read(path, |name, input| {
            History::from_reader(name, input, op, ret)
        }) {
            Ok(history) => self.one(object, &history),
            Err(error) => self.output.error(&error),
        }
    }

    fn one<O: Initial>(&self, object: &O, history: &History<O::Op, O::Ret>) -> Status {
        let Self {
            arguments,
            output,
            files,
            ..
        } = self;
        // The JSON report has neither a cut-down history nor advice, so it needs no explanation.
        let is_explained = !output.json || arguments.inputs.html.is_some();
        let checker = self
            .checker(history, object, Duration::ZERO)
            .shrink(is_explained);
        let start = Instant::now();
        let mut report = checker.run();
        if let Some(rejection) = report.rejection.as_mut().filter(|_| is_explained) {
            rejection.other_start = other_start::find::<O>(history, rejection, self, start);
        }
        if report.is_vacuous && !arguments.inputs.allow_empty {
            report = report.withheld(Limit::NothingChecked);
        }
        let mut report = output.judged(report, HistoryReport::deny_warnings);
        let orders = match report.verdict() {
            HistoryVerdict::Accepted if arguments.count_orders => Some(checker.count_orders()),
            HistoryVerdict::Rejected if arguments.count_orders => Some(Ok(0)),
            _ => None,
        };
        // The count was asked for, so without it the run is unfinished.
        if let Some(Err(limit)) = &orders {
            report.verdict = HistoryVerdict::Incomplete(limit.clone());
        }
        let status = output.history(&report, orders);
        files.write(Format::Html, || Ok(report.to_html()));
        status
    }
}
