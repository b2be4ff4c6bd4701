spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        macro reset() {
            'clear: x = 0;
        }
        action bump {
            'add: x += 1;
            reset();
        }
    }
}

fn main() {}
