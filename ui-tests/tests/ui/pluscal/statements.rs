spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        action a { when x > 0; }
        action b { assert x > 0; }
        action c { print x; }
        action d { with (y in 0..2) { x = y; } }
    }
}

fn main() {}
