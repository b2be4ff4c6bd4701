spec_runtime::spec! {
    pub mod example {
        CONSTANT N;
        variables x = 0, y = 0;
        define { Small == x < 3 }
        fair process p {
            'start: x = y;
        }
    }
}

fn main() {}
