spec_runtime::spec! {
    pub mod base {
        var x: u8 = 0;
        action a { x = 1; }
    }
}

spec_runtime::spec! {
    pub mod other {
        var x: u8 = 1;
        action b { x = 0; }
    }
}

spec_runtime::spec! {
    pub mod example {
        extends base;
        extends other;
    }
}

fn main() {}
