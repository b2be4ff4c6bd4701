//! Whatever the input, the macro doesn't panic, and what it gives the compiler parses.

use std::{panic, thread};

use oorandom::Rand32;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use super::{expand, has_errors};
use crate::tokens::regroup;

/// These specs are small, since a debug build expands thousands of damaged copies.
const SPECS: [&str; 6] = [
    "const n: u8 = 2; let ids: Set<u8> = (0..n).collect(); assume n > 0;
     var x: u8 in ids;
     #[fair] process p(me: u8 in ids) {
         var y: u8 = me;
         'a: while x < n { either { 'b: x += p[me].y; } or { continue; } y = -x; }
         #[unfair] 'c: goto done;
     }",
    "procedure f(k: u8) { var v: u8 = k; 'a: if v > 0 { call f(v - 1); return; } }
     process p { action crash { goto 'b; } 'b: call f(1); 'c: loop { break; } }",
    "var q: Seq<u8> = seq![];
     pub fn head(i: usize) -> &u8 { &q[i] }
     macro take(to: &mut u8) -> u8 { await let Some(v) = q.pop() && v > 0; *to = v; v }
     action a(i: u8 in sample(0..2)) { with j in q { take(&mut q[j]); } assert!(i > 0, \"{q}\"); }",
    "symmetric!(pub Id); use a::{b, c as d}; type T = u8;
     enum E { A, B(T) } #[derive(Copy)] struct S<V> { v: V }
     impl E { fn f(&self) -> u8 { 'r#for: for i in 0..1 { break 'r#for; } 1 + 1 } }",
    "var x: u8 = 0; process p { fn r#in() {} action a {} }
     invariant i: forall!(a in 0..x, b in [a] => implies!(a > b, enabled!(p.a)));
     transition t: old!(x) <= x; constraint c: matches!(x, 0 | 1 if x > 0);
     property l(i: u8 in 0..2): leads_to(x == i, !always(x > i)) || eventually(true);",
    "var x: Option<u8> = None;
     process p { 'a: match x { Some(y) if y > 0 => 'b: skip, _ => { x = x.map(move |y| y); } }
         let z = 1; for i in 0..z { (x, _) = (Some(i), 0); } }",
];

const SPARE_TOKENS: &str = "; , . : := = => | || & ! # ? < > .. _ () [] {} 0 1.5 \"{x}\" 'a 'a: 'done: \
    await with in either or goto done call return break continue skip if else elsif while loop for \
    match let mut ref var const fn macro procedure process action invariant property pub mod self \
    Self r#fn _1 é pc State f32 old! enabled! always sample begin end yield #[fair] __label __join(9)";

struct Mutator {
    random: Rand32,
    spare: Vec<TokenStream>,
}

impl Mutator {
    fn below(&mut self, bound: usize) -> usize {
        self.random.rand_range(0..bound as u32) as usize
    }

    /// Makes one change, at any depth.
    fn damage(&mut self, tokens: TokenStream) -> TokenStream {
        let mut tokens = Vec::from_iter(tokens);
        let groups: Vec<_> = (0..tokens.len())
            .filter(|at| matches!(tokens[*at], TokenTree::Group(_)))
            .collect();
        if !groups.is_empty() && self.below(3) > 0 {
            let at = groups[self.below(groups.len())];
            if let TokenTree::Group(group) = &tokens[at] {
                tokens[at] = regroup(group, self.damage(group.stream()));
            }
            return TokenStream::from_iter(tokens);
        }
        let start = self.below(tokens.len() + 1);
        let length = if self.below(4) == 0 { self.below(8) } else { 1 };
        let end = tokens.len().min(start + length);
        let spare = self.below(self.spare.len());
        let spare = self.spare[spare].clone();
        let piece = tokens[start..end].to_vec();
        let elsewhere = self.below(tokens.len() + 1);
        let (range, new) = match self.below(5) {
            0 => (start..end, TokenStream::new()),
            1 => (start..end, spare),
            2 => (start..start, spare),
            3 => (elsewhere..elsewhere, TokenStream::from_iter(piece)),
            _ => {
                let braces =
                    proc_macro2::Group::new(Delimiter::Brace, TokenStream::from_iter(piece));
                (start..end, TokenTree::from(braces).into())
            }
        };
        tokens.splice(range, new);
        TokenStream::from_iter(tokens)
    }
}

/// The text of a damaged spec, with a line for each statement, unless it can't be split into tokens.
fn damaged(mutator: &mut Mutator, spec: &str) -> Option<String> {
    let mut tokens = spec.parse().unwrap();
    for _ in 0..=mutator.below(3) {
        tokens = mutator.damage(tokens);
    }
    let text = tokens.to_string().replace(" ; ", ";\n");
    text.parse::<TokenStream>().is_ok().then_some(text)
}

#[test]
fn the_undamaged_specs_compile() {
    for spec in SPECS {
        assert!(!has_errors(&expand(spec)), "{spec}");
    }
}

/// What goes wrong with many damaged copies of a spec.
fn failures(spec: &str) -> Vec<String> {
    let mut mutator = Mutator {
        random: Rand32::new(3),
        spare: SPARE_TOKENS
            .split(' ')
            .map(|text| text.parse().unwrap())
            .collect(),
    };
    let failure =
        |text: String| match panic::catch_unwind(|| syn::parse2::<syn::File>(expand(&text))) {
            Ok(Ok(_)) => None,
            Ok(Err(error)) => Some(format!("the expansion doesn't parse ({error}):\n{text}")),
            Err(_) => Some(format!("the macro panics:\n{text}")),
        };
    (0..350)
        .filter_map(|_| damaged(&mut mutator, spec))
        .filter_map(failure)
        .collect()
}

#[test]
fn damaged_specs_expand_without_a_panic() {
    let threads = SPECS.map(|spec| thread::spawn(move || failures(spec)));
    let failures = threads.map(|thread| thread.join().unwrap()).concat();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
