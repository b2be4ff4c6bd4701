use spec_runtime::spec;

spec! { pub mod base { var x: u8 = 0; action a { x = 3; } invariant small: x < 9; } }
spec! { #[fair] pub mod left { extends base; #[overrides] invariant small: x < 5; } }
spec! { #[fair(strong)] pub mod right { extends base; #[overrides] invariant small: x < 2; } }

spec! {
    pub mod example {
        extends left;
        extends right;
    }
}

fn main() {}
