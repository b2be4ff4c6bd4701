//! The examples of the language reference, as doctests.

#[cfg(doctest)]
#[doc = include_str!("../../docs/language.md")]
struct Language;

#[cfg(doctest)]
#[doc = include_str!("../../docs/pluscal.md")]
struct FromPlusCal;
