spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        action one { either { x = 1; } }
        action parted { either { x = 1; }; or { x = 2; } }
        action otherwise { either { x = 1; } else { x = 2; } }
    }
}

fn main() {}
