spec_runtime::spec! {
    pub mod example {
        const n: u8 = 2;
        process p(me: u8 in n) {
            'start: skip;
        }
    }
}

fn main() {}
