//! The partial order of a sorted log: events of different files with equal keys are concurrent.

use super::Causality;

/// `groups` has the file or node of each event, one slice for each key in ascending order. This
/// adds them to an empty `causality`, or gives `None` if they leave only one order.
pub(super) fn concurrent(mut causality: Causality, groups: &[&[usize]]) -> Option<Causality> {
    let is_mixed = |group: &&[usize]| group.iter().any(|file| *file != group[0]);
    if !groups.iter().any(is_mixed) {
        return None;
    }
    let last = groups.iter().copied().flatten().max()?;
    let mut latest = vec![None; last + 1];
    let mut event = 0;
    let mut before = Vec::new();
    for &group in groups {
        let start = event;
        let mut present = Vec::new();
        for &file in group {
            let own = latest[file].replace(event);
            if own.is_some_and(|own| own >= start) {
                causality.push(file, own);
            } else {
                causality.push(file, before.iter().copied().chain(own));
                present.push(file);
            }
            event += 1;
        }
        before = present.iter().filter_map(|&file| latest[file]).collect();
    }
    causality.is_by_time = true;
    Some(causality)
}
