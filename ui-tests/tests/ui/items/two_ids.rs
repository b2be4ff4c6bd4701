spec_runtime::spec! {
    pub mod example {
        process cell(row: u8 in 0..2, column: u8 in 0..2) {
            'start: assert!(row + column < 3);
        }
    }
}

fn main() {}
