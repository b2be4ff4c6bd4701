spec_runtime::spec! {
    pub mod example {
        const n: u8 = 2;
        var x: u8 = 0;
        process p {
            'start: let x = 1;
            'next: with n in 0..3u8;
        }
        action set(x: u8 in 0..2) {}
    }
}

fn main() {}
