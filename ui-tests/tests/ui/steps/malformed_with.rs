spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        action value { with y = 1; x = y; }
        action two { with a in 0..2, b in 0..2; x = a + b; }
        action typed { with y: u8 in 0..2; x = y; }
    }
}

fn main() {}
