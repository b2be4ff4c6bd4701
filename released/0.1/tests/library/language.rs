//! Every construct of the language, in parts that are independent, so that their states multiply.

use serde::Serialize;
use serde::de::DeserializeOwned;
use spec_runtime::prelude::*;

symmetric!(pub Till);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value)]
pub struct Stamped<T> {
    pub value: T,
}

spec! {
    /// Clerks, a timer and a customer, who never meet.
    #[fair]
    pub mod depot {
        use std::cmp::Ordering;
        use std::collections::{BTreeMap, BTreeSet, VecDeque};
        use std::fmt::Write;

        symmetric!(pub Clerk);
        type Count = u8;
        enum Size { Small, Large }
        enum Order { Plain, Sized(Size), Many { count: Count } }
        #[derive(Default)]
        struct Totals { served: Count, balance: i8 }
        struct Pair<T>(T, T);

        impl Totals {
            fn serve(&mut self) { self.served += 1; }
            fn is_fresh(&self) -> bool { self.served == 0 }
        }

        /// How many clerks there are.
        const staff: Count = 1;
        const name: String = String::from("depot");
        let clerks: Set<Clerk> = Clerk::all(staff);
        assume staff > 0 && !name.is_empty();

        var spare: Pair<Count> in [Pair(1, 2), Pair(2, 3)];
        var takings: Map<Clerk, Option<Stamped<Count>>> = Map::from_fn(clerks.clone(), |_| None);
        var ticks: Count = spare.1 - spare.0 - 1;
        var queue: Seq<Order> = seq![];
        var tips: Bag<Count> = bag![];
        var totals: Totals = Totals::default();
        var prices: Map<Size, Count> = map![Size::Small => 2, Size::Large => 3];
        var scalars: (char, i128, Result<Box<u64>, ()>) = ('x', -1, Ok(Box::new(7)));
        var lists: (Vec<u8>, VecDeque<u8>, BTreeSet<u8>, BTreeMap<u8, u8>) = Default::default();

        pub fn waiting() -> usize { queue.len() }
        pub fn is_staff(who: Clerk) -> bool { clerks.contains(&who) }
        fn triangle(n: Count) -> Count { if n == 0 { 0 } else { n + triangle(n - 1) } }
        fn price(order: &Order) -> Count {
            match order {
                Order::Plain => 1,
                Order::Sized(size) => prices[size],
                Order::Many { count } => 4 * count,
            }
        }

        macro take() -> Order {
            await let Some(order) = queue.pop_front();
            order
        }
        macro raise(count: &mut Count, by: Count) {
            if by == 0 { return; }
            *count += by;
        }
        macro never() -> Count { await false; }

        procedure count_down(from: Count) {
            var left: Count = from;
            'test: if left == 0 { return; }
            'again: raise(&mut ticks, 1);
            left -= 1;
            call count_down(left);
            return;
        }

        /// Has 13 states: the first, and one for each of three prices at four later places.
        #[fair]
        process clerk(me: Clerk in clerks) {
            var till: Till in Till::all(1);
            var due: Count = 0;
            var shelf: [bool; 2] = [false; 2];

            fn is_owed() -> bool { due > 0 && clerk[me].due == due }
            macro ring_up() { takings[me] = Some(Stamped { value: due }); }
            procedure tidy() {
                'sweep: { for side in 0..2 { shelf[side] = true; } }
            }

            #[unfair]
            action faint {
                await due > 9;
                goto 'serve;
            }

            'serve: either {
                due = price(&Order::Plain);
            } or {
                with size in set![Size::Small, Size::Large] { due = price(&Order::Sized(size)); }
            } or {
                due = never();
                'broken: unreachable!();
            }
            #[fair(strong)]
            'charge: ring_up();
            assert!(is_owed(), "{due} is due at till {}", till.index());
            call tidy();
            #[fair]
            'leave: debug_assert_eq!(triangle(2), 3);
            goto done;
        }

        /// Has 9 states in a row: lap, lap, time, test, again, test, lap, rest and done.
        #[fair(strong)]
        process timer {
            var laps: Count = 0;

            'lap: while laps < 2 {
                laps += 1;
                match laps {
                    1 => { continue; }
                    _ => 'time: { call count_down(1); }
                }
            }
            #[unfair]
            'rest: loop {
                skip;
                break;
            }
        }

        /// With `deliver`, has 7 states: the first, and three orders before and after delivery.
        #[fair]
        process customer {
            #[allow(unused_variables)]
            var receipt: String = String::new();

            action order(size: Size in [Size::Small, Size::Large], count: Count in sample(0..2)) {
                await queue.is_empty() && totals.is_fresh();
                queue.push(match count.cmp(&0) {
                    Ordering::Equal => Order::Sized(size),
                    _ => Order::Many { count },
                });
                write!(receipt, "{} for {name}", queue.len()).unwrap();
            }
        }

        #[fair]
        action deliver {
            let order = take();
            tips.insert(price(&order));
            totals.serve();
            let mut turns = 0;
            while turns < 2 { turns += 1; }
            loop { if turns == 2 { break; } }
            (totals.balance, lists.0) = (-(turns << 1), vec![1]);
        }
        action audit {
            with (_, Some(last)) in takings;
            for tip in tips { assert!(tip > 1 && last.value > 0); }
        }
        action idle {}

        invariant cheap: forall!(c in clerks, tip in tips => implies!(clerk[c].due > 0, tip < 5));
        invariant unchanged: scalars.1 == -1 && ticks <= 1;
        invariant alive: enabled!(idle)
            && enabled!(timer) == (timer.pc != TimerPc::Done)
            && enabled!(customer.order) == (waiting() == 0 && totals.is_fresh())
            && forall!(c in clerks => implies!(enabled!(clerk[c].charge), enabled!(clerk[c])));
        reachable printed: customer.receipt == "1 for depot" && exists!(tip in tips => tip == 4);
        transition grows: ticks >= old!(ticks);
        constraint small: tips.len() < 9;
        constraint slow: timer.laps - old!(timer.laps) < 2;
        property ends(c: Clerk in clerks): eventually(clerk[c].pc == ClerkPc::Done);
        property drains: leads_to(waiting() > 0, waiting() == 0) && !eventually(always(ticks == 0));
        property tipped: implies!(eventually(ticks == 1), always(ticks > 1) || eventually(tips.len() == 1));
    }
}

#[test]
fn every_construct_keeps_its_meaning() {
    let report = depot::Spec::default().check();
    report.assert_ok();
    assert_eq!(report.distinct_states(), 2 * 13 * 9 * 7);
    assert_eq!(report.depth(), 1 + 4 + 8 + 2);
}

#[test]
fn two_clerks_are_interchangeable() {
    let name = "depot".to_owned();
    let checker = depot::Spec { staff: 2, name }.checker();
    let report = checker.symmetry(true).only(["cheap"]).run();
    report.assert_ok();
    assert_eq!(report.distinct_states(), 2 * (13 * 14 / 2) * 9 * 7);
}

/// The names, fields and traits that `spec!` generates.
fn generated(spec: &depot::Spec, state: &depot::State, step: depot::Step) {
    use depot::*;

    fn is_value<T: Value + std::hash::Hash>() {}
    fn is_data<T: Value + std::hash::Hash + Serialize + DeserializeOwned>() {}
    fn is_copy<T: Copy>() {}
    is_value::<(State, Step, ClerkVars, ClerkPc)>();
    is_data::<(Clerk, Size, Order, Totals, Pair<u8>)>();
    is_copy::<(Clerk, Size, ClerkPc)>();

    let (_, _): (usize, bool) = (spec.waiting(state), spec.is_staff(state, Clerk::new(0)));
    let (_, _): (&Map<Clerk, ClerkVars>, &Seq<Order>) = (&state.clerk, &state.queue);
    let (_, _): (&TimerVars, &CustomerVars) = (&state.timer, &state.customer);
    let (_, _): (Count, &String) = (state.timer.laps, &state.customer.receipt);
    state.totals.is_fresh();
    match state.timer.pc {
        TimerPc::Lap | TimerPc::Time | TimerPc::Rest | TimerPc::Done => {}
        TimerPc::Test | TimerPc::Again => {}
    }
    match step {
        Step::ClerkFaint { me } | Step::ClerkServe { me } | Step::ClerkBroken { me } => {}
        Step::ClerkCharge { me } | Step::ClerkSweep { me } | Step::ClerkLeave { me } => {}
        Step::TimerLap | Step::TimerTime | Step::TimerRest => {}
        Step::TimerTest | Step::TimerAgain => {}
        Step::CustomerOrder { size, count } => {}
        Step::Deliver | Step::Audit | Step::Idle => {}
    }
}
