spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        action bump { x++; }
    }
}

fn main() {}
