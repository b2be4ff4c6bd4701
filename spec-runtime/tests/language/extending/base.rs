//! Specs that another file extends.

use spec_runtime::prelude::*;

pub fn limit() -> u8 {
    2
}

spec! {
    #[fair]
    pub mod root {
        use std::cmp::{max, min};

        symmetric!(pub Id);
        enum Colour { Red, Green }
        impl Colour { fn other(&self) -> Self { Self::Green } }

        const top: u8 = super::limit();
        var count: u8 = 0;
        var colour: Colour = Colour::Red;

        fn stride() -> u8 { 1 }
        procedure paint() { 'paint: colour = colour.other(); }
        process painter(me: Id in Id::all(1)) { 'start: call paint(); }

        action advance {
            await count < top; // awaits
            count = max(min(count + stride(), limit() * 9), 0);
            assert!(count != 7, "{count} is unlucky"); // asserts
            while count == 8 {} // loops
        }
        invariant within: count <= top; // bounds
        property arrives: eventually(count >= top);
    }
}

spec! {
    pub mod left {
        extends root;
        #[overrides] fn stride() -> u8 { crate::extending::base::limit() }
    }
}

spec! {
    pub mod right {
        extends super::root;
        #[overrides] const top: u8 = 4;
        watch remaining: top - count;
    }
}

spec! {
    pub mod slow {
        extends root;
        #[overrides] fn stride() -> u8 { 0 }
    }
}

spec! {
    pub mod bumping {
        var count: u8 = 0;
        action bump { await count < limit(); count += 1; }
        action twice { bump(); bump(); }
        invariant low: count < 2;
    }
}
