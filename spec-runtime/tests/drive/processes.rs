//! Driving a spec with labels, choices within a step and several initial states, asynchronously.

use std::future::poll_fn;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use spec_runtime::prelude::*;
use spec_runtime::{Behaviour, DriveReport, LogVerdict};

spec! {
    mod shop {
        var stock: u8 in 1..3;
        process buyer(me: u8 in 0..2) {
            var wanted: u8 = 0;
            'pick: with amount in 1..3 { wanted = amount; }
            'buy: if wanted <= stock { stock -= wanted; }
        }
    }
}

use shop::Step;

/// Buyer 0 wants one, and buyer 1 two. Gives the stock that is left.
async fn serve(stock: &mut u8, step: &Step, has_bug: bool) -> (Step, u8) {
    let mut has_waited = false;
    poll_fn(|_| match std::mem::replace(&mut has_waited, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    })
    .await;
    match *step {
        Step::BuyerBuy { me } if me < *stock || has_bug => *stock -= me + 1,
        _ => {}
    }
    (step.clone(), *stock)
}

fn explain((step, stock): &(Step, u8), m: &Matcher<shop::Spec>) -> Matched {
    m.step(step.clone())?;
    if let Step::BuyerPick { me } = *step {
        m.require_eq(m.state().buyer[me].wanted, me + 1)?;
    }
    m.require_eq(m.state().stock, *stock)
}

fn block_on<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(result) = future
            .as_mut()
            .poll(&mut Context::from_waker(Waker::noop()))
        {
            return result;
        }
    }
}

async fn open(state: &shop::State) -> u8 {
    state.stock
}

fn replay(behaviour: &Behaviour, has_bug: bool) -> DriveReport<shop::Spec> {
    let apply = async |stock: &mut u8, step: &Step| serve(stock, step, has_bug).await;
    block_on(
        shop::Spec::default()
            .replay(behaviour)
            .drive_async(open, apply, explain),
    )
}

#[test]
fn a_panic_after_a_wait_is_found_shrunk_and_replayed_from_its_own_initial_state() {
    let spec = shop::Spec::default();
    let both = |has_bug| {
        let apply = async |stock: &mut u8, step: &Step| serve(stock, step, has_bug).await;
        [
            block_on(
                spec.simulator()
                    .seed(1)
                    .walks(30)
                    .drive_async(open, apply, explain),
            ),
            block_on(spec.tour().drive_async(open, apply, explain)),
        ]
    };
    both(false).iter().for_each(DriveReport::assert_accepted);
    for report in both(true) {
        report.assert_rejected();
        // Two are wanted, and one is in stock.
        let steps = [Step::BuyerPick { me: 1 }, Step::BuyerBuy { me: 1 }];
        assert_eq!(report.steps(), steps);
        let saved = report.behaviour().unwrap();
        replay(&saved, true).assert_rejected();
        replay(&saved, false).assert_accepted();
        let from_anywhere = Behaviour::from_steps::<shop::Spec>(steps);
        assert_eq!(replay(&from_anywhere, false).verdict(), LogVerdict::Error);
    }
}
