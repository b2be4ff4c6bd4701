//! Extending a spec from another crate.

use spec_runtime::prelude::*;

spec! {
    mod four_voters {
        extends specs::commit;
        #[overrides] const n: u8 = 4;
        invariant counted_have_voted: forall!(rm in manager.prepared => msgs.contains(&Msg::Prepared(rm)));
    }
}

#[test]
fn a_spec_of_another_crate_keeps_its_states() {
    let report = four_voters::Spec::default().check();
    report.assert_ok();
    // Each voter is in one of four situations before a decision, six after an abort and two after
    // a commit.
    assert_eq!(
        report.distinct_states(),
        4_u64.pow(4) + 6_u64.pow(4) + 2_u64.pow(4)
    );
}
