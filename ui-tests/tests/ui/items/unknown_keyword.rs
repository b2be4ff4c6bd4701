spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        invarient small: x < 3;
        proces p {
            'start: x = 1;
        }
        static LIMIT: u8 = 3;
    }
}

fn main() {}
