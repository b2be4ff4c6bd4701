//! Files that are merged by timestamp.

use spec_runtime::prelude::*;
use spec_runtime::{LogReport, LogVerdict};

use crate::Event::{self, Granted, Released};
use crate::validate;

fn by_time(files: &[&[(u32, Event)]]) -> LogReport {
    let logs = files.iter().map(|file| file.iter().copied().collect());
    let sorted = Log::merge(logs).sorted_by_key(|&(time, _)| time);
    validate(&sorted.filter_map(|(_, event)| Some(event)))
}

#[test]
fn only_a_tie_between_files_is_concurrent() {
    let holder = [(1, Granted { client: 0 }), (5, Released { client: 0 })];
    for (time, verdict) in [
        (4, LogVerdict::Rejected),
        (5, LogVerdict::Accepted),
        (6, LogVerdict::Accepted),
    ] {
        let next = [(time, Granted { client: 1 })];
        assert_eq!(by_time(&[&next, &holder]).verdict(), verdict);
        assert_eq!(by_time(&[&holder, &next]).verdict(), verdict);
    }
    let one_file = [holder[0], (5, Granted { client: 1 }), holder[1]];
    by_time(&[&one_file]).assert_rejected_at(2);
}

#[test]
fn a_tie_frees_no_other_events() {
    let early = [(1, Granted { client: 0 }), (3, Released { client: 0 })];
    let tied = [(1, Granted { client: 1 }), (2, Released { client: 1 })];
    let report = by_time(&[&early, &tied]);
    report.assert_rejected();
    assert!(report.every_order_ruled_out());

    let backwards = [(3, Released { client: 1 }), (3, Granted { client: 1 })];
    by_time(&[&early, &backwards]).assert_rejected();
}

#[test]
fn a_rejection_says_if_the_files_were_never_ordered() {
    let logs = [Released { client: 0 }, Granted { client: 0 }].map(|e| Log::from_iter([e]));
    let text = validate(&Log::merge(logs)).to_string();
    assert!(text.contains("joined end to end"), "{text}");
}
