//! The partial order of a sorted log: events of different files with equal keys are concurrent.

use super::Causality;

/// `groups` has the file of each event, one slice for each key in ascending order. The result is
/// `None` if that leaves only one order.
pub(super) fn concurrent(files: usize, groups: &[&[usize]]) -> Option<Causality> {
    let is_mixed = |group: &&[usize]| group.iter().any(|file| *file != group[0]);
    if !groups.iter().any(is_mixed) {
        return None;
    }
    let mut causality = Causality::new(files);
    let mut latest = vec![None; files];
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
    Some(causality)
}
