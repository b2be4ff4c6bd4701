//! Every item and statement of the language.

use spec_runtime::prelude::*;

symmetric!(pub Till);

/// A generic value that is declared outside the spec.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value)]
pub struct Stamped<T> {
    /// The value.
    pub value: T,
}

/// The quantifiers, outside a spec.
#[must_use]
pub fn is_dense(numbers: &Set<u8>) -> bool {
    forall!(n in numbers => implies!(n > 0, exists!(m in numbers => m + 1 == n)))
}

spec! {
    /// Clerks serve orders from a queue.
    #[fair]
    pub mod shop {
        use std::cmp::Ordering;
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
            fn doubled(&self) -> Self { Self { served: self.served * 2, balance: -self.balance } }
        }

        /// How many orders are placed.
        const orders: Count = 1;
        const name: String = String::from("shop");
        const open: bool = true;
        let clerks: Set<Clerk> = Clerk::all(1);
        assume orders > 0 && !name.is_empty();

        /// What is still to be served.
        var queue: Seq<Order> = seq![];
        var placed: Count = 0;
        var totals: Totals = Totals::default();
        var tills: Map<Till, Option<Stamped<Count>>> = Map::from_fn(Till::all(1), |_| None);
        var tips: Bag<Count> = bag![];
        var shelf: [bool; 2] = [false; 2];
        var prices: Pair<Count> in [Pair(1, 2), Pair(2, 3)];

        /// How many orders wait.
        pub fn waiting() -> usize { queue.len() }
        pub fn is_staff(who: Clerk) -> bool { clerks.contains(&who) }
        pub fn next_order() -> Option<&Order> { queue.first() }
        fn triangle(n: Count) -> Count { if n == 0 { 0 } else { n + triangle(n - 1) } }
        fn is_plain(order: &Order) -> bool { matches!(order, Order::Plain) && open }
        fn price(order: &Order) -> Count {
            match order {
                Order::Plain | Order::Sized(Size::Small) => prices.0,
                Order::Sized(Size::Large) => prices.1,
                Order::Many { count } => prices.0 * count,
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
        macro rest() { skip; }
        macro never() -> Count { await false; }

        procedure count_down(from: Count) {
            var left: Count = from;
            'test: if left == 0 { return; }
            'again: left -= 1;
            call count_down(left);
        }

        #[fair(strong)]
        process clerk(me: Clerk in clerks) {
            var due: Count = 0;
            var till: Till in Till::all(1);

            fn is_alone() -> bool { forall!(other in clerks => other == me || clerk[other].due == 0) }
            macro ring_up() { tills[till] = Some(Stamped { value: due }); }
            procedure tidy() {
                'sweep: { for side in 0..2 { shelf[side] = !shelf[side]; } }
            }

            #[unfair]
            action faint {
                await due > 9;
                goto 'wait;
            }

            /// Waits for an order.
            'wait: while totals.served < orders {
                let order = take();
                due = price(&order);
                match order {
                    Order::Many { .. } => 'count: { call count_down(due); }
                    Order::Plain => { totals.serve(); continue; }
                    Order::Sized(_) => rest(),
                }
                #[fair(strong)]
                'charge: either {
                    ring_up();
                } or {
                    with tip in 1..=2 { tips.insert(tip); }
                } or {
                    due = never();
                    'broken: unreachable!();
                }
                totals.serve();
                totals.balance = -(totals.balance << 1) - 1;
                assert!(is_alone(), "{due} is due");
                debug_assert_eq!(triangle(2), 3);
            }
            'close: loop {
                if shelf[0] { break; }
                call tidy();
            }
            'leave: goto done;
        }

        #[fair]
        process customer {
            var spent: Count = 0;
            var receipt: String = String::new();

            action order(size: Size in [Size::Small, Size::Large], count: Count in sample(0..2), plain: bool in [true, false]) {
                await placed < orders && open;
                raise(&mut placed, 1);
                queue.push(match count.cmp(&0) {
                    _ if plain => Order::Plain,
                    Ordering::Equal => Order::Sized(size),
                    _ => Order::Many { count },
                });
                let mut turns = 0;
                while turns < count { turns += 1; }
                (spent, shelf[1]) = (turns, false);
                write!(receipt, "{spent} of {}", queue.len()).unwrap();
            }
        }

        action audit {
            with (_, Some(last)) in tills;
            let limit = 3;
            await tips.iter().all(move |tip| *tip < limit + orders) && last.value > 0;
            for tip in tips { assert!(tip > 0); }
            loop { if open { break; } }
        }
        action idle {}

        invariant bounded: totals.doubled().served <= 2 * orders && customer.spent < 2;
        invariant plain: queue.iter().filter(|order| is_plain(order)).count() <= waiting();
        invariant alive: enabled!(idle) || enabled!(customer.order) || exists!(c in clerks => enabled!(clerk[c]));
        invariant trivial: open;
        reachable served: !totals.is_fresh();
        reachable printed: customer.receipt == "1 of 1";
        transition grows: placed >= old!(placed);
        constraint small: tips.len() < 9;
        constraint slow: placed - old!(placed) < 2;
        property ends(c: Clerk in clerks): eventually(clerk[c].pc == ClerkPc::Done);
        property drains: leads_to(waiting() > 0, waiting() == 0) && !eventually(always(placed == 0));
    }
}
