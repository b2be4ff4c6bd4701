//! Pairing records up into a history.

use std::collections::HashMap;

use super::number::Number;
use super::record::{Field, Fields, Record};
use super::{Fault, Form};
use crate::history::intervals::arrange;
use crate::history::operations::Source;
use crate::history::{History, Interval, IntervalError};

type MakeOp<'a, Op> = &'a dyn Fn(&Record) -> Result<Op, String>;
type MakeRet<'a, Op, Ret> = &'a dyn Fn(&Op, &Record) -> Result<Ret, String>;

pub(super) struct Assembler<'a, Op, Ret> {
    op: MakeOp<'a, Op>,
    ret: MakeRet<'a, Op, Ret>,
    history: History<Op, Ret>,
    intervals: Vec<Interval<Op, Ret, Number>>,
    /// The first and last line of each operation or interval.
    lines: Vec<(usize, usize)>,
    /// Each client's open call, with its index.
    open: HashMap<usize, (usize, Record)>,
    records: usize,
}

impl<'a, Op, Ret> Assembler<'a, Op, Ret> {
    pub(super) fn new(op: MakeOp<'a, Op>, ret: MakeRet<'a, Op, Ret>) -> Self {
        Self {
            op,
            ret,
            history: History::new(),
            intervals: Vec::new(),
            lines: Vec::new(),
            open: HashMap::new(),
            records: 0,
        }
    }

    pub(super) fn add(&mut self, line: usize, fields: Fields) -> Result<(), Fault> {
        self.try_add(line, fields)
            .map_err(|message| (line, message))
    }

    fn try_add(&mut self, line: usize, fields: Fields) -> Result<(), String> {
        let Fields { process, kind, .. } = fields;
        // The first record decides, so that `start` may be an extra field of calls and completions.
        let is_interval = match self.lines.is_empty() {
            true => !fields.start.is_nil() && kind.text() != Some("invoke"),
            false => !self.intervals.is_empty(),
        };
        let client = process.form().ok().and_then(Form::whole::<usize>);
        // Jepsen numbers its clients. Any other process, such as the nemesis, only leaves notes.
        let is_note = kind.text() == Some("info") && !is_interval && !process.is_nil();
        if process.text() == Some("nemesis") || (client.is_none() && is_note) {
            return Ok(());
        }
        self.records += 1;
        let client =
            client.ok_or_else(|| process.wrong("process", "a whole number from 0, or nemesis"))?;
        let Field::Is(Form::Text(f)) = fields.f else {
            return Err(fields.f.wrong("f", "an operation's name"));
        };
        let key = match fields.key.form() {
            Ok(key) => key.clone(),
            Err(cause) => return Err(format!("the key of `{f}` is wrong: {cause}")),
        };
        let value = fields.value;
        let record = Record { f, key, value };
        if is_interval {
            let times = [&fields.start, &fields.end];
            let interval = self.interval(client, &kind, times, record, fields.result)?;
            self.intervals.push(interval);
            self.lines.push((line, line));
            return Ok(());
        }
        match kind.text() {
            Some("invoke") => self.call(line, client, record),
            Some(kind @ ("ok" | "fail" | "info")) => {
                self.complete(line, client, kind, record.with_result(fields.result))
            }
            _ => Err(kind.wrong("type", "invoke, ok, fail or info")),
        }
    }

    fn call(&mut self, line: usize, client: usize, record: Record) -> Result<(), String> {
        if let Some((index, _)) = self.open.get(&client) {
            let other = self.lines[*index].0;
            return Err(format!(
                "process {client} calls again, but its call on line {other} is still open"
            ));
        }
        self.history.call(client, (self.op)(&record)?);
        self.open.insert(client, (self.lines.len(), record));
        self.lines.push((line, line));
        Ok(())
    }

    fn complete(
        &mut self,
        line: usize,
        client: usize,
        kind: &str,
        mut record: Record,
    ) -> Result<(), String> {
        let Some((index, call)) = self.open.remove(&client) else {
            return Err(format!(
                "a completion without a call: process {client} has none open"
            ));
        };
        let called = self.lines[index].0;
        if call.f != record.f {
            return Err(format!(
                "process {client} completes `{}`, but called `{}` on line {called}",
                record.f, call.f
            ));
        }
        if !record.key.is_nil() && call.key != record.key {
            return Err(format!(
                "process {client} completes on another key than it called on line {called}"
            ));
        }
        self.lines[index].1 = line;
        record.key = call.key;
        match kind {
            "ok" => {
                let ret = (self.ret)(&self.history.operations[index].op, &record)?;
                self.history.returned(client, ret);
            }
            "fail" => self.history.failed(client),
            _ => self.history.timed_out(client),
        }
        Ok(())
    }

    fn interval(
        &self,
        client: usize,
        kind: &Field,
        [start, end]: [&Field; 2],
        record: Record,
        result: Field,
    ) -> Result<Interval<Op, Ret, Number>, String> {
        let op = (self.op)(&record)?;
        let from = time("start", start)?;
        if !end.is_nil()
            && let to = time("end", end)?
            && to < from
        {
            return Err(format!(
                "the operation ends at {to}, before its start at {from}"
            ));
        }
        if kind.text() == Some("ok") || (kind.is_nil() && !end.is_nil()) {
            let ret = (self.ret)(&op, &record.with_result(result))?;
            return Ok(Interval::returned(client, op, from, time("end", end)?, ret));
        }
        // A misspelt `end` would otherwise make everything indeterminate, and so accepted.
        if kind.is_nil() {
            return Err(
                "`end` is missing; an operation that never returned needs the `type` info"
                    .to_owned(),
            );
        }
        if !matches!(kind.text(), Some("fail" | "info")) {
            return Err(kind.wrong("type", "ok, fail or info, as the file has intervals"));
        }
        let mut interval = Interval::indeterminate(client, op, from);
        interval.failed = kind.text() == Some("fail");
        Ok(interval)
    }

    pub(super) fn finish(self, name: &str) -> Result<History<Op, Ret>, Fault> {
        let mut history = self.history;
        let mut lines = self.lines;
        if !self.intervals.is_empty() {
            let origins;
            (history, origins) = arrange(self.intervals).map_err(|error| match error {
                IntervalError::Overlap(index, other) => {
                    let message = format!(
                        "the operation starts before its process's on line {} has ended",
                        lines[other].0
                    );
                    (lines[index].0, message)
                }
                IntervalError::EndsBeforeStart(index) => (lines[index].0, error.to_string()),
            })?;
            lines = origins.iter().map(|origin| lines[*origin]).collect();
        }
        history.source = Some(Source {
            file: name.to_owned(),
            records: self.records,
            lines,
        });
        Ok(history)
    }
}

fn time(name: &str, field: &Field) -> Result<Number, String> {
    match field {
        Field::Is(Form::Number(time)) => Ok(time.clone()),
        _ => Err(field.wrong(name, "a number")),
    }
}
