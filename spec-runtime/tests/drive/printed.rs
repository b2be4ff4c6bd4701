//! Behaviours printed as tests. `fixtures/pasted.rs` holds what they print, so it is compiled and run.

use spec_runtime::{Model, spec};

use crate::replays::{counterexample, edited, lock};
use crate::{apply, apply_faultily, explain, lossy, new_queue as new_system};

spec! {
    mod nest {
        enum Tree { Leaf, Over(Box<Tree>) }
        var tree: Tree = Tree::Leaf;
        action grow(to: Tree in [Tree::Over(Box::new(tree.clone()))]) { tree = to; }
        invariant flat: tree == Tree::Leaf;
    }
}

mod pasted {
    use super::{apply, explain, lock, lossy, nest, new_system};

    include!("fixtures/pasted.rs");
}

#[test]
fn what_is_printed_is_what_was_pasted() {
    let (no_test, exclusion) = counterexample(lock::Flaw::NoTest, "exclusion");
    let (_, deadlock) = counterexample(lock::Flaw::NoRelease, "deadlock");
    let boxed = nest::Spec::default().check().behaviour().unwrap();
    let walks = lossy::Spec::default().simulator().seed(1);
    let printed = [
        no_test.replay(&exclusion).run().to_test(),
        lock::Spec::default().replay(&deadlock).run().to_test(),
        edited("v1-invariant", r#""entries": 0"#, r#""entries": 9"#).to_test(),
        nest::Spec::default().replay(&boxed).run().to_test(),
        walks.drive(new_system, apply_faultily, explain).to_test(),
    ];
    let printed = printed.map(Option::unwrap).join("\n");
    assert_eq!(printed, include_str!("fixtures/pasted.rs"));
}
