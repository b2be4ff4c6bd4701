spec_runtime::spec! {
    pub mod example {
        struct Reading { celsius: f64 }
        const rate: f32 = 0.5;
        var load: Option<f64> = None;
    }
}

fn main() {}
