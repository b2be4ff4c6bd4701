//! Specs whose surroundings redefine the prelude, and whose names are those of generated code.

#![allow(dead_code, unused_macros)]

macro_rules! shadow {
    ($($name:ident)*) => { $(struct $name;)* };
}

shadow!(Result Ok Err Option Some None Vec Box String Path Flow Model Value Repr Site Datum);
shadow!(Clone Copy Debug Default PartialEq Eq PartialOrd Ord Hash Send Sync Sized Fn Drop);
shadow!(Iterator IntoIterator From Into ToString Serialize Deserialize);

mod core {}
mod serde {}
mod spec_runtime {}
mod std {}

macro_rules! vec {
    () => {};
}
macro_rules! unreachable {
    () => {};
}
macro_rules! panic {
    () => {};
}
macro_rules! format {
    () => {};
}
macro_rules! write {
    () => {};
}
macro_rules! matches {
    () => {};
}

::spec_runtime::symmetric!(pub Outer);

::spec_runtime::spec! {
    pub mod hostile {
        symmetric!(pub Inner);
        enum Reply { Ok, Err(u8), None { rank: bool, hash: u8 } }
        struct Record { out: u8, input: Outer, other: Reply }

        const env: u8 = 2;
        const spec: bool = true;
        let json: Set<Inner> = Inner::all(2);
        assume spec;

        var state: u8 in 0..env;
        var old: Seq<Reply> = seq![Reply::Ok];
        var path: Map<u8, bool> = map![0 => true];
        var stepper: Set<Record> = set![];
        var r#type: Bag<u8> = bag![];

        pub fn index(own: u8) -> u8 { own + state + env }
        fn steps(depth: u8) -> u8 { if depth == 0 { 0 } else { steps(depth - 1) } }
        macro written(origin: u8) -> u8 { with choice in [origin]; choice }

        procedure jump(frame: u8) {
            var changed: bool in [true, false];
            'r#loop: path[0] = changed && frame > 0;
        }

        #[fair]
        process r#match(id: Inner in json) {
            var own: u8 = 0;
            var me: bool = false;
            'initial: own = written(index(1)) - steps(1);
            either { me = r#match[id].me; } or { r#type.insert(own); }
            call jump(own);
            'r#return: await stepper.is_empty();
            for reply in old { assert!(reply == Reply::Ok); }
        }

        action test(index_of: u8 in 0..2, out: u8 in sample([index_of])) { await out == state; }

        invariant claims: forall!(i in json => implies!(r#match[i].me, false)) && enabled!(test);
        transition locate: old!(state) == state;
        property store(claims: Inner in json): eventually(r#match[claims].pc == MatchPc::Done);
    }
}

::spec_runtime::spec! {
    pub mod empty {}
}
