spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        action bump {
            await x = 0;
            if x = 1 { x = 2; }
        }
    }
}

fn main() {}
