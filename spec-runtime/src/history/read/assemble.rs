//! Pairing records up into a history.

use std::collections::HashMap;

use serde_json::Value as Json;

use super::Fault;
use super::record::{Fields, Record};
use crate::history::intervals::arrange;
use crate::history::operations::Source;
use crate::history::{History, Interval, IntervalError};

type MakeOp<'a, Op> = &'a dyn Fn(&Record) -> Result<Op, String>;
type MakeRet<'a, Op, Ret> = &'a dyn Fn(&Op, &Record) -> Result<Ret, String>;

/// A whole number and the bits of a fraction, since nanoseconds don't fit a float.
type Time = (i128, u64);

pub(super) struct Assembler<'a, Op, Ret> {
    op: MakeOp<'a, Op>,
    ret: MakeRet<'a, Op, Ret>,
    history: History<Op, Ret>,
    intervals: Vec<Interval<Op, Ret, Time>>,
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
        let Fields {
            process,
            kind,
            f,
            key,
            value,
            start,
            end,
            result,
        } = fields;
        if process == "nemesis" {
            return Ok(());
        }
        self.records += 1;
        let client = process
            .as_u64()
            .and_then(|number| usize::try_from(number).ok());
        let client = client
            .ok_or_else(|| wrong("process", &process, "a whole number from 0, or nemesis"))?;
        let Json::String(f) = f else {
            return Err(wrong("f", &f, "an operation's name"));
        };
        let record = Record { f, key, value };
        // The first record decides, so that `start` may be an extra field of calls and completions.
        let is_interval = match self.lines.is_empty() {
            true => !start.is_null() && kind != "invoke",
            false => !self.intervals.is_empty(),
        };
        if is_interval {
            let interval = self.interval(client, &kind, [&start, &end], record, result)?;
            self.intervals.push(interval);
            self.lines.push((line, line));
            return Ok(());
        }
        match kind.as_str() {
            Some("invoke") => self.call(line, client, record),
            Some(kind @ ("ok" | "fail" | "info")) => {
                self.complete(line, client, kind, record.with_result(result))
            }
            _ => Err(wrong("type", &kind, "invoke, ok, fail or info")),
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
        if !record.key.is_null() && call.key != record.key {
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
        kind: &Json,
        [start, end]: [&Json; 2],
        record: Record,
        result: Json,
    ) -> Result<Interval<Op, Ret, Time>, String> {
        let (op, from) = ((self.op)(&record)?, time("start", start)?);
        if !end.is_null() && time("end", end)? < from {
            return Err(format!(
                "the operation ends at {end}, before its start at {start}"
            ));
        }
        if *kind == "ok" || (kind.is_null() && !end.is_null()) {
            let ret = (self.ret)(&op, &record.with_result(result))?;
            return Ok(Interval::returned(client, op, from, time("end", end)?, ret));
        }
        // A misspelt `end` would otherwise make everything indeterminate, and so accepted.
        if kind.is_null() {
            return Err(
                "`end` is missing; an operation that never returned needs the `type` info"
                    .to_owned(),
            );
        }
        if *kind != "fail" && *kind != "info" {
            return Err(wrong(
                "type",
                kind,
                "ok, fail or info, as the file has intervals",
            ));
        }
        let mut interval = Interval::indeterminate(client, op, from);
        interval.failed = *kind == "fail";
        Ok(interval)
    }

    pub(super) fn finish(self, name: &str) -> Result<History<Op, Ret>, Fault> {
        let Self {
            mut history,
            intervals,
            mut lines,
            records,
            ..
        } = self;
        if !intervals.is_empty() {
            let origins;
            (history, origins) = arrange(intervals).map_err(|error| match error {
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
            records,
            lines,
        });
        Ok(history)
    }
}

fn time(field: &str, json: &Json) -> Result<Time, String> {
    let whole = json
        .as_number()
        .and_then(|number| number.as_i128())
        .map(|whole| (whole, 0));
    // The bits of floats that aren't negative are in their order.
    let split = |time: f64| (time.floor() as i128, (time - time.floor()).to_bits());
    // Larger ones would all be equal, and so concurrent.
    let float = json.as_f64().filter(|time| time.abs() < 1e38);
    whole
        .or_else(|| float.map(split))
        .ok_or_else(|| wrong(field, json, "a number of at most 38 digits"))
}

fn wrong(field: &str, found: &Json, expected: &str) -> String {
    match found {
        Json::Null => format!("`{field}` is missing; expected {expected}"),
        _ => format!("`{field}` is {found}; expected {expected}"),
    }
}
