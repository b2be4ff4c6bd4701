#![deny(warnings)]

spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        action set { x == 1; }
    }
}

fn main() {}
