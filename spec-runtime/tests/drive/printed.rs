//! Behaviours printed as tests. `fixtures/pasted.rs` holds what they print, so it is compiled and run.

use crate::replays::{counterexample, lock};
use crate::{apply, apply_faultily, explain, lossy, new_queue as new_system};

include!("fixtures/pasted.rs");

#[test]
fn what_is_printed_is_what_was_pasted() {
    use spec_runtime::Model;

    let of_spec = [
        (lock::Flaw::NoTest, "exclusion"),
        (lock::Flaw::NoRelease, "deadlock"),
    ]
    .map(|(flaw, property)| {
        let (spec, behaviour) = counterexample(flaw, property);
        spec.replay(&behaviour).run().to_test().unwrap()
    });
    let walks = lossy::Spec::default().simulator().seed(1);
    let of_walk = walks
        .drive(new_system, apply_faultily, explain)
        .to_test()
        .unwrap();
    assert_eq!(
        format!("{}\n{of_walk}", of_spec.join("\n")),
        include_str!("fixtures/pasted.rs")
    );
}
