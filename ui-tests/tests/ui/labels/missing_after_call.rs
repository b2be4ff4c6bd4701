spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        procedure bump() {
            'add: x += 1;
        }
        process p {
            'start: call bump();
            x = 0;
        }
    }
}

fn main() {}
