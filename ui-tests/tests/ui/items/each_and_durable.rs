spec_runtime::spec! {
    pub mod example {
        #[durable] var x: u8 = 0;
        #[fair(each(m))] action a(msg: u8 in 0..2) { x = msg; }
        #[fair(each())] action b { crash; }
        #[fair(each(me))] process p(me: u8 in 0..2) { #[durable] 'start: crash; }
        initially x == 0;
        watch x: 1;
        watch twice: 2 * x;
        invariant small: twice < 4;
    }
}

fn main() {}
