//! A registered spec: the commands, made for its types.

use serde_json::Value as Json;

use super::arguments::{CheckArguments, ReplayArguments, RunArguments, SimulateArguments};
use super::files::{FileError, Files, Format};
use super::output::{Output, Status};
use crate::model::info::SpecInfo;
use crate::value::datum::Datum;
use crate::{Behaviour, BehaviourError, CheckReport, DotError, DriveReport, Model};

#[derive(Debug, thiserror::Error)]
pub(super) enum UsageError {
    #[error("no spec is named {name:?}; {}", expected(.known))]
    UnknownSpec {
        name: String,
        known: Vec<&'static str>,
    },
    #[error("no spec named {name:?} has a mapping for logs; {}", expected(.known))]
    NoValidator {
        name: String,
        known: Vec<&'static str>,
    },
    #[error("the program registers {0:?} twice; give each spec and each validator its own name")]
    RegisteredTwice(&'static str),
    #[error(transparent)]
    Behaviour(#[from] BehaviourError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error("--dot: {0}; set smaller constants")]
    Graph(#[from] DotError),
    #[error(transparent)]
    Hosts(#[from] super::scale::HostsError),
    #[error("standard input can be read only once, but - is given more often")]
    StdinTwice,
    #[error("--set {0:?} has no `=`; write --set NAME=VALUE")]
    MalformedSetting(String),
    #[error("the spec has no constant named {name:?}; {}", expected(.known))]
    UnknownConstant {
        name: String,
        known: Vec<&'static str>,
    },
    #[error("--set {name}: {value:?} isn't a value of type {type_name}: {cause}")]
    BadValue {
        name: &'static str,
        type_name: &'static str,
        value: String,
        cause: String,
    },
}

fn expected(known: &[&str]) -> String {
    if known.is_empty() {
        "there are none".to_owned()
    } else {
        format!("expected one of {}", known.join(", "))
    }
}

pub(super) struct Entry {
    pub(super) name: &'static str,
    pub(super) info: &'static SpecInfo,
    pub(super) defaults: fn() -> Datum,
    pub(super) check: fn(&CheckArguments, Output, &Files) -> Result<Status, UsageError>,
    pub(super) simulate: fn(&SimulateArguments, Output, &Files) -> Result<Status, UsageError>,
    pub(super) replay: fn(&ReplayArguments, Output, &Files) -> Result<Status, UsageError>,
}

impl Entry {
    pub(super) fn new<M: Model>(name: &'static str) -> Self {
        Self {
            name,
            info: M::INFO,
            defaults: || M::defaults().datum(),
            check: check::<M>,
            simulate: simulate::<M>,
            replay: replay::<M>,
        }
    }
}

/// The spec with each `NAME=VALUE` applied.
fn configured<M: Model>(mut spec: M, settings: &[String]) -> Result<M, UsageError> {
    let constants = M::INFO.constants;
    for setting in settings {
        let (name, value) = setting
            .split_once('=')
            .ok_or_else(|| UsageError::MalformedSetting(setting.clone()))?;
        let (name, value) = (name.trim(), value.trim());
        let Some(index) = constants.iter().position(|constant| constant.name == name) else {
            let known = constants.iter().map(|constant| constant.name).collect();
            return Err(UsageError::UnknownConstant {
                name: name.to_owned(),
                known,
            });
        };
        let mut set = |json: &Json| M::set(&mut spec, index, json);
        let word = Json::from(value);
        // `42` and `true` are JSON, and yet may be meant as a string.
        let outcome = match serde_json::from_str(value) {
            Ok(json) => set(&json).or_else(|cause| set(&word).or(Err(cause))),
            Err(_) => set(&word),
        };
        let (name, type_name) = (constants[index].name, constants[index].type_name);
        outcome.map_err(|cause| UsageError::BadValue {
            name,
            type_name,
            value: value.to_owned(),
            cause,
        })?;
    }
    Ok(spec)
}

/// The checker or simulator with the flags that both have, and then each further one that was given.
macro_rules! with_flags {
    (@set $builder:ident, $($setter:ident($flag:expr)),+) => {
        $(if let Some(value) = $flag {
            $builder = $builder.$setter(value);
        })+
    };
    ($builder:expr, $run:expr, $($setter:ident($flag:expr)),+ $(,)?) => {{
        let (mut builder, run) = ($builder, $run);
        with_flags!(
            @set builder,
            deadlock(Some(!run.no_deadlock)),
            only((!run.only.is_empty()).then_some(&run.only)),
            threads(run.threads.map(usize::from)),
            max_time(run.max_time),
            max_loop_turns(run.max_loop_turns),
            max_paths(run.max_paths),
            $($setter($flag)),+
        );
        builder
    }};
}

fn check<M: Model>(
    arguments: &CheckArguments,
    output: Output,
    files: &Files,
) -> Result<Status, UsageError> {
    let state_growth = arguments
        .max_state_growth
        .map(|bytes| bytes.try_into().unwrap_or(usize::MAX));
    let spec = configured(M::defaults(), &arguments.run.set)?;
    // A model that is too large to draw is refused before it has been checked at length.
    let graph = match arguments.dot.as_ref().map(|_| spec.to_dot()) {
        Some(Err(error @ DotError::TooLarge { .. })) => return Err(error.into()),
        graph => graph,
    };
    let checker = with_flags!(
        spec.checker(),
        &arguments.run,
        symmetry(Some(arguments.symmetry)),
        bounded_liveness(Some(arguments.bounded_liveness)),
        exact(Some(arguments.exact)),
        full_audit(Some(arguments.full_audit)),
        max_states(arguments.max_states),
        max_depth(arguments.max_depth),
        max_memory(arguments.max_memory),
        max_state_growth(state_growth),
    );
    let report = arguments.scale.apply(checker)?.run();
    let report = output.judged(report, CheckReport::deny_warnings);
    if arguments.scale.is_follower() {
        return Ok(output.check_status(&report.summary));
    }
    let status = conclude(&report, &arguments.run, output, files);
    if let Some(graph) = graph {
        files.write_graph(graph);
    }
    Ok(status)
}

fn simulate<M: Model>(
    arguments: &SimulateArguments,
    output: Output,
    files: &Files,
) -> Result<Status, UsageError> {
    let simulator = with_flags!(
        configured(M::defaults(), &arguments.run.set)?.simulator(),
        &arguments.run,
        seed(arguments.seed),
        walks(arguments.walks),
        depth(arguments.depth),
    );
    let report = output.judged(simulator.run(), CheckReport::deny_warnings);
    Ok(conclude(&report, &arguments.run, output, files))
}

/// The report comes first, so that a file which can't be written doesn't cost a long run's result.
fn conclude<M: Model>(
    report: &CheckReport<M>,
    arguments: &RunArguments,
    output: Output,
    files: &Files,
) -> Status {
    let status = output.check(report, arguments.coverage);
    files.write(Format::Html, || Ok(report.to_html()));
    let none = "there is no counterexample";
    files.write(Format::Saved, || report.behaviour().ok_or(none));
    files.write(Format::Itf, || report.to_itf().ok_or(none));
    status
}

fn replay<M: Model>(
    arguments: &ReplayArguments,
    output: Output,
    files: &Files,
) -> Result<Status, UsageError> {
    let behaviour = Behaviour::load(&arguments.file)?;
    let report = configured(behaviour.spec::<M>()?, &arguments.set)?
        .replay(&behaviour)
        .run();
    let report = output.judged(report, DriveReport::deny_warnings);
    let status = output.replay(&report, arguments);
    files.write(Format::Html, || Ok(report.to_html()));
    files.write(Format::Itf, || {
        report.to_itf().ok_or("nothing was replayed")
    });
    Ok(status)
}
