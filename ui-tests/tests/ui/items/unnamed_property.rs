spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        invariant x < 3;
        invariant small { x < 3 }
        invariant tiny = x < 2;
    }
}

fn main() {}
