#![deny(warnings)]

spec_runtime::spec! {
    pub mod example {
        const spare: u8 = 0;
        var idle: u8 = 0;
        var _quiet: u8 = 0;
        var x: u8 = 0;
        fn never_read() -> u8 { x }
        macro never_run() { x = 0; }
        procedure never_called() {
            'inside: x = 0;
        }
        process p(me: u8 in 0..2) {
            var forgotten: bool = false;
            'start: let copy = x;
            with choice in 0..2u8;
        }
        action set(to: u8 in 0..2) { x = 1; }
    }
}

fn main() {}
