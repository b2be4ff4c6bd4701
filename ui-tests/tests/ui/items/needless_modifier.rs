spec_runtime::spec! {
    pub mod example {
        pub var x: u8 = 0;
        var mut y: u8 = 0;
        let mut z: u8 = 0;
    }
}

fn main() {}
