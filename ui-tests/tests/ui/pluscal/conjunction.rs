spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        invariant small: x > 0 /\ x < 3;
        invariant odd:
            \/ x == 1
            \/ x == 3;
    }
}

fn main() {}
