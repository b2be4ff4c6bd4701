//! The ways in which a command can be wrong.

use super::files::FileError;
use crate::saved::settings::{SettingError, expected};
use crate::validate::step_log::error::LineError;
use crate::{BehaviourError, DotError, ExplorerError, LogError};

#[derive(Debug, thiserror::Error)]
pub(super) enum UsageError {
    #[error("no spec is named {name:?}; {}", expected(.known))]
    UnknownSpec {
        name: String,
        known: Vec<&'static str>,
    },
    #[error(
        "--set, --hidden, --only and --delay are for step logs, and this spec has a mapping; add --steps"
    )]
    NeedsSteps,
    #[error("--hidden: {0}")]
    Hidden(#[from] LineError),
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
    #[error("--follow takes one log, but {0} are given")]
    FollowsSeveral(usize),
    #[error("the mapping of {0:?} needs a whole log, so it can't --follow one")]
    NoStreams(String),
    #[error("--set {0:?} has no `=`; write --set NAME=VALUE")]
    MalformedSetting(String),
    #[error("{}{}", if matches!(.0, SettingError::BadValue { .. }) { "--set " } else { "" }, .0)]
    Setting(#[from] SettingError),
    #[error(transparent)]
    Explorer(#[from] ExplorerError),
    #[error(transparent)]
    Log(#[from] LogError),
}
