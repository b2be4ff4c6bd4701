spec_runtime::spec! {
    pub mod example {
        const limit: u8 = 3;
        struct Counter(u8);
        impl Counter {
            fn is_full(&self) -> bool { self.0 == limit }
        }
    }
}

fn main() {}
