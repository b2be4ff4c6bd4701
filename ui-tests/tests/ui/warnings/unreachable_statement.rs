#![deny(warnings)]

spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        process p {
            'start: goto done;
            x = 1;
        }
    }
}

fn main() {}
