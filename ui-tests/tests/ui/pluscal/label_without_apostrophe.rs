spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        process p {
            Start: x = 1;
            again: while x < 3 { x += 1; }
            last: goto Start;
        }
    }
}

fn main() {}
