spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        property small: x < 3;
    }
}

fn main() {}
