//! The options that take a search beyond one process's memory, and what they can't go with.

use std::path::PathBuf;

use super::Check;
use crate::control::{CheckError, StepLimits, Stop, Warning, with_limits};
use crate::explore::{Expander, Exploration};
use crate::machine::DEADLOCK;
use crate::search::disk::{Disk, Saving};
use crate::search::monitor::Monitor;
use crate::search::{Resources, Signature, fingerprint};
use crate::text::Counted;

#[derive(Default)]
pub(crate) struct Scale {
    pub(crate) work_dir: Option<PathBuf>,
    pub(crate) saving: Saving,
    /// The hosts, and the index of this process among them.
    pub(crate) cluster: Option<(Vec<String>, usize)>,
    #[cfg(feature = "cluster")]
    pub(crate) peer_timeout: Option<std::time::Duration>,
}

impl Scale {
    pub(crate) fn is_used(&self) -> bool {
        self.work_dir.is_some() || self.cluster.is_some() || self.saving.is_asked_for()
    }

    fn conflict(&self, exact: bool) -> Option<&'static str> {
        let has_checkpoints = self.saving.is_asked_for();
        Some(match (&self.work_dir, &self.cluster) {
            (_, Some(_)) if has_checkpoints => "a cluster has no checkpoints",
            (None, _) if has_checkpoints => "checkpoints need a `work_dir`",
            (Some(_), _) if exact => {
                "`exact` keeps every state in memory, and can't use a `work_dir`"
            }
            (Some(path), _) if path.as_os_str().is_empty() => "the `work_dir` is an empty path",
            _ => return None,
        })
    }
}

/// Joins the cluster and opens the work folder.
pub(super) fn resources(
    check: &Check<'_>,
    exploration: &Exploration<'_>,
    monitor: &Monitor<'_>,
    warnings: &mut Vec<Warning>,
) -> Result<Resources, Stop> {
    let scale = &check.scale;
    if let Some(property) = exploration.temporal_names().next() {
        return Err(Stop::Error(CheckError::TemporalAtScale(property)));
    }
    if let Some(conflict) = scale.conflict(check.subject.exact) {
        return Err(Stop::Error(CheckError::Options(conflict)));
    }
    let signature = signature(check, exploration)?;
    let mut resources = Resources::default();
    let mut work_dir = scale.work_dir.clone();
    let mut saving = Some(scale.saving);
    if let Some((_, process)) = &scale.cluster {
        // Each process has a subfolder, so that processes on one disk can be given the same folder.
        work_dir = work_dir.map(|shared| shared.join(format!("process-{process}")));
        saving = None;
    }
    #[cfg(feature = "cluster")]
    if let Some((hosts, process)) = &scale.cluster {
        use crate::search::cluster::{Membership, connect};
        let members = Membership::new(hosts, *process, scale.peer_timeout)?;
        resources.peers = connect(&members, &signature, monitor)?;
    }
    if let Some(path) = work_dir {
        let disk = Disk::open(&path, monitor, signature, saving, warnings);
        resources.disk = Some(disk.map_err(Stop::Error)?);
        if let Some(warning) = warnings.iter().find(|it| **it != Warning::AssumedStart) {
            monitor
                .budget
                .notice
                .get_or_init(|| format!("warning: {warning}"));
        }
    }
    Ok(resources)
}

fn signature(check: &Check<'_>, exploration: &Exploration<'_>) -> Result<Signature, Stop> {
    let spec = &check.subject.spec;
    let selection = &exploration.machine.selection;
    let checked = [
        &selection.invariants,
        &selection.reachables,
        &selection.transitions,
    ];
    let checked = checked.into_iter().flatten();
    let checked = checked.map(|property| spec.info.properties[*property].name);
    let checked = checked.chain(selection.deadlock.then_some(DEADLOCK));
    let refined = exploration.refinements.iter();
    let sample = || Signature::sample(&mut Expander::new(exploration));
    let mut constants = spec.constants.encoded();
    let mut constants_text = format!("({})", spec.settings().join(", "));
    if let Some(starts) = &spec.starts {
        let each = starts.iter().map(|it| fingerprint(&it.value().encoded()));
        constants.extend(each.flat_map(u64::to_le_bytes));
        constants_text += &format!(
            " and its own {}",
            Counted(starts.len() as u64, "assumed start")
        );
    }
    Ok(Signature {
        spec: spec.info.name.to_owned(),
        source: spec.info.digest,
        constants: fingerprint(&constants),
        constants_text,
        properties: checked.map(str::to_owned).collect(),
        refines: Vec::from_iter(refined.map(|each| (each.name().to_owned(), each.digest()))),
        symmetry: check.subject.symmetry.is_some(),
        view: check.subject.view.is_some(),
        exact: check.subject.exact,
        // A run may change its limits on steps, and must still get the same sample.
        sample: with_limits(StepLimits::DEFAULT, sample)?,
    })
}
