spec_runtime::spec! {
    pub mod example {
        const n: u8;
        var x: u8;
        process p(me: u8) {
            'start: x = n + me;
        }
    }
}

fn main() {}
