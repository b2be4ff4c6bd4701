spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        macro wait() { await x > 0; }
        fn pick() -> u8 {
            await x > 0;
            with y in 0..x;
            wait();
            either { y } or { 0 }
        }
    }
}

fn main() {}
