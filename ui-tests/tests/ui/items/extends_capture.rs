use spec_runtime::spec;

mod far {
    pub fn limit() -> u8 { 2 }
    fn secret() -> u8 { 2 }

    spec_runtime::spec! { pub mod open { var x: u8 = 0; action a { x = limit(); } } }
    spec_runtime::spec! { pub mod closed { var x: u8 = 0; action a { x = secret(); } } }
}

fn limit() -> u8 { 1 }
fn secret() -> u8 { 1 }

spec! { pub mod declares { extends far::open; fn limit() -> u8 { 1 } } }
spec! { pub mod imports { extends far::open; use crate::limit; } }
spec! { pub mod mentions { extends far::open; invariant low: x <= limit(); } }
spec! { pub mod cannot_see { extends far::closed; } }
spec! { pub mod cannot_see_and_mentions { extends far::closed; invariant low: x <= secret(); } }

fn main() {}
