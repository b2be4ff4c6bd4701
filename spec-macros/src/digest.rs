//! A digest of a spec's source that comments, layout and the compiler's version don't change.
//!
//! Checkpoints hold it, so how it is worked out must not change either.

use proc_macro2::{Delimiter, TokenStream, TokenTree};

pub fn of(tokens: TokenStream) -> u64 {
    let mut words = Vec::new();
    spell(tokens, &mut words);
    xxhash_rust::xxh64::xxh64(words.join(" ").as_bytes(), 0)
}

fn spell(tokens: TokenStream, words: &mut Vec<String>) {
    for token in tokens {
        let TokenTree::Group(group) = token else {
            words.push(token.to_string());
            continue;
        };
        let start = words.len();
        let [open, close] = match group.delimiter() {
            Delimiter::Parenthesis | Delimiter::None => ["(", ")"],
            Delimiter::Bracket => ["[", "]"],
            Delimiter::Brace => ["{", "}"],
        };
        words.push(open.to_owned());
        spell(group.stream(), words);
        words.push(close.to_owned());
        // A doc comment arrives as `#[doc = ".."]` or `#![doc = ".."]`.
        for opening in [&["#"][..], &["#", "!"]] {
            if let Some(from) = start.checked_sub(opening.len())
                && words
                    .get(from..start + 3)
                    .is_some_and(|found| found == [opening, &["[", "doc", "="]].concat())
            {
                words.truncate(from);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_code_changes_the_digest() {
        let of = |source: &str| super::of(source.parse().unwrap());
        let plain = of("mod m { var x: u8 = 0; }");
        let commented = "/// A.\nmod m {\n//! B.\n/// C.\nvar x : u8=0; // D.\n}";
        assert_eq!(of(commented), plain);
        assert_ne!(of("mod m { var x: u8 = 1; }"), plain);
        assert_ne!(of("#[fair] mod m { var x: u8 = 0; }"), plain);
        assert_ne!(of("f((a), b)"), of("f((a, b))"));
    }
}
