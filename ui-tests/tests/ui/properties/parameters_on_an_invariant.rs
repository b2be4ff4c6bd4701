spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        invariant differs(i: u8 in 1..3): x != i;
    }
}

fn main() {}
