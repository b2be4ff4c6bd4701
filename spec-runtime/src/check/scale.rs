//! The options that take a search beyond one process's memory, and what they can't go with.

use std::path::PathBuf;

use super::checker::Checker;
use super::report::{CheckError, Summary, Verdict};
use super::rules::Rules;
use super::search::disk::{Disk, Saving};
use super::search::monitor::Monitor;
use super::search::{Expand, Resources, Signature, fingerprint};
use crate::Model;
use crate::guard::limits::{StepLimits, limits, with_limits};
use crate::value::codec::encoded;

#[derive(Default)]
pub(super) struct Scale {
    pub(super) work_dir: Option<PathBuf>,
    pub(super) saving: Saving,
    /// The hosts, and which of them this process is.
    pub(super) cluster: Option<(Vec<String>, usize)>,
    #[cfg(feature = "cluster")]
    pub(super) peer_timeout: Option<std::time::Duration>,
}

impl Scale {
    pub(super) fn is_used(&self) -> bool {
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

/// Joins the cluster and opens the work folder. The `spare` expander takes no part in the search.
pub(super) fn resources<M: Model>(
    checker: &Checker<'_, M>,
    rules: &Rules<'_, M>,
    spare: &mut dyn Expand,
    monitor: &Monitor<'_>,
    summary: &mut Summary,
) -> Result<Resources, Verdict> {
    let scale = &checker.scale;
    if let Some(property) = rules.temporal_names().next() {
        return Err(Verdict::Error(CheckError::TemporalAtScale(property)));
    }
    if let Some(conflict) = scale.conflict(checker.exact) {
        return Err(Verdict::Error(CheckError::Options(conflict)));
    }
    let signature = signature(checker, rules, spare, summary)?;
    let mut resources = Resources::default();
    let (mut work_dir, mut saving) = (scale.work_dir.clone(), Some(scale.saving));
    if let Some((_, process)) = &scale.cluster {
        // So that all can be given one folder, even where they share a disk.
        work_dir = work_dir.map(|shared| shared.join(format!("process-{process}")));
        saving = None;
    }
    #[cfg(feature = "cluster")]
    if let Some((hosts, process)) = &scale.cluster {
        use super::search::cluster::{Membership, connect};
        let members = Membership::new(hosts, *process, scale.peer_timeout)?;
        resources.peers = connect(&members, &signature, monitor)?;
    }
    if let Some(path) = work_dir {
        let disk = Disk::open(&path, monitor, signature, saving, &mut summary.warnings);
        resources.disk = Some(disk.map_err(Verdict::Error)?);
        summary
            .warnings
            .iter()
            .for_each(|warning| monitor.warn_early(warning));
    }
    Ok(resources)
}

fn signature<M: Model>(
    checker: &Checker<'_, M>,
    rules: &Rules<'_, M>,
    spare: &mut dyn Expand,
    summary: &Summary,
) -> Result<Signature, Verdict> {
    let selection = &rules.selection;
    let checked = [
        &selection.invariants,
        &selection.reachables,
        &selection.transitions,
    ];
    let checked = checked.into_iter().flatten();
    let checked = checked.map(|property| M::INFO.properties[*property].name);
    let constants = summary.constants.fields().iter();
    let constants = Vec::from_iter(constants.map(|(name, value)| format!("{name} = {value}")));
    let refined = rules.refinements.iter();
    // A run may change its limits on steps, and must still get the same sample.
    let usual = StepLimits {
        budget: limits().budget,
        ..StepLimits::DEFAULT
    };
    Ok(Signature {
        spec: M::INFO.name.to_owned(),
        source: M::INFO.digest,
        constants: fingerprint(&encoded(&checker.spec)),
        constants_text: format!("({})", constants.join(", ")),
        properties: checked
            .chain(selection.deadlock.then_some("deadlock"))
            .map(str::to_owned)
            .collect(),
        refines: refined
            .map(|each| (each.name().to_owned(), each.digest()))
            .collect(),
        symmetry: checker.symmetry.is_some(),
        view: checker.view.is_some(),
        exact: checker.exact,
        sample: with_limits(usual, || Signature::sample(spare))?,
    })
}
