//! An action's choices: what a rejection says of them, and a panic among them.

use spec_runtime::LogVerdict;
use spec_runtime::prelude::*;

spec! {
    mod shop {
        var shelves: Seq<Seq<u8>> = seq![seq![], seq![7, 9]];
        var sold: u8 = 0;

        process clerk(me: usize in 0..2) {
            action sell(item: u8 in shelves[me]) { sold = item; }
        }

        action fetch(shelf: usize in 0..2, _item: u8 in shelves[shelf], _count: u64 in 1..u64::MAX) {
            skip;
        }
    }
}

use shop::Step;

#[test]
fn a_refused_argument_is_shown_beside_those_on_offer() {
    let fetch = |shelf, _item, _count| Step::Fetch {
        shelf,
        _item,
        _count,
    };
    let cases = [
        (Step::ClerkSell { me: 0, item: 7 }, "7, on offer = nothing"),
        (Step::ClerkSell { me: 1, item: 8 }, "8, on offer = {7, 9}"),
        (fetch(1, 8, 0), "8, on offer = {7, 9}"),
        (fetch(2, 8, 0), "2, on offer = {0, 1}"),
        (fetch(1, 7, 0), "0, on offer = {1, 2, 3, 4, 5, 6, 7, 8, ..}"),
    ];
    let validator = shop::Spec::default().validator(|step: &Step, m| m.step(step.clone()));
    for (step, expected) in cases {
        let text = validator.run(&Log::from_iter([step])).to_string();
        assert!(text.contains(&format!("needed = {expected}")), "{text}");
    }
}

spec! {
    mod stall {
        var shelves: Seq<Seq<u8>> = seq![seq![], seq![7, 9]];
        var sold: u8 = 0;

        process clerk(me: usize in 0..3) {
            /// The choices panic for every clerk but 1.
            action sell(item: u8 in [shelves[me][0]]) { sold = item; }
        }

        action close { sold = 1; }
    }
}

#[test]
fn a_panic_in_one_actions_choices_hides_no_other_step() {
    let validator = stall::Spec::default().validator(|sold: &u8, m| {
        m.step_where(|_| true)?;
        m.require_eq(m.state().sold, *sold)
    });
    validator.run(&Log::from_iter([7, 1])).assert_accepted();

    let report = validator.run(&Log::from_iter([9]));
    assert_eq!(report.verdict(), LogVerdict::Incomplete);
    assert!(report.to_string().contains("choices panicked"), "{report}");
}
