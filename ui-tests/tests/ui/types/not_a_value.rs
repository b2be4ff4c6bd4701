#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Ticket(u8);

spec_runtime::spec! {
    pub mod example {
        var held: Ticket = Ticket(0);
        action next { held = Ticket(1); }
    }
}

fn main() {}
