spec_runtime::spec! {
    pub mod example {
        var x: u8 in sample(0..2);
        action pick { with y in sample(0..2); x = y; }
    }
}

fn main() {}
