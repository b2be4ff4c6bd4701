spec_runtime::spec! {
    pub mod base {
        enum Colour { Red }
        const size: u8 = 1;
        var x: u8 = 0;
        fn ready() -> bool { true }
        process p { action go { x = size; } }
    }
}

spec_runtime::spec! {
    pub mod example {
        extends base;
        const size: u8 = 2;
        #[overrides] fn redy() -> bool { false }
        #[overrides] let x: u8 = 0;
        #[overrides] enum Colour { Green }
        process q { #[overrides] action go {} }
    }
}

fn main() {}
