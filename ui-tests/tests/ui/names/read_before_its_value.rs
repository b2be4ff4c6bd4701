spec_runtime::spec! {
    pub mod example {
        const n: u8 = limit;
        let limit: u8 = 3;
        var x: u8 = y;
        var y: u8 = 0;
        assume x > 0;
        process p(me: u8 in 0..y) {
            'start: skip;
        }
    }
}

fn main() {}
