spec_runtime::spec! {
    pub mod example {
        fn double(x: u8) -> u8 { x * 2 }
        procedure send(to: u8) {
            'put: assert!(to > 0);
        }
        process p {
            'start: double(1, 2);
            call send();
        }
    }
}

fn main() {}
