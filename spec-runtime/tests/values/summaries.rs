//! The summary of a derived value. The collections' own are tested beside them.

use std::collections::BTreeSet;

use spec_runtime::__private::Repr;
use spec_runtime::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value)]
enum Batch {
    Open(Seq<u32>),
    Closed(Seq<u32>),
    Sent { to: u8, items: Seq<u32> },
}

#[test]
fn a_derived_value_has_a_short_summary_that_covers_its_variant_and_fields() {
    let long = |first| Seq::from_iter(first..first + 1000);
    let sent = |to, first| Batch::Sent {
        to,
        items: long(first),
    };
    let all = [
        Batch::Open(long(0)),
        Batch::Closed(long(0)),
        sent(0, 0),
        sent(1, 0),
        sent(0, 1),
    ];
    let mut summaries = BTreeSet::new();
    for batch in all {
        let mut summary = Vec::new();
        batch.append_summary(&mut summary);
        assert!(summary.len() < 32 && summaries.insert(summary), "{batch:?}");
    }
}
