//! Escaping, clipping, wrapping and counting for people.

mod advice;
mod brackets;
mod clip;
mod difference;
mod escape;
mod line;
mod numbers;
mod suggestion;
mod wrap;

use std::fmt::{self, Display, Formatter};

pub(crate) use advice::Advice;
#[cfg(feature = "cli")]
pub(crate) use advice::name_flags;
pub(crate) use brackets::{items, one_line};
pub(crate) use clip::{Excerpt, clipped};
pub(crate) use difference::{Difference, differences};
#[cfg(feature = "html")]
pub(crate) use escape::Escaper;
pub(crate) use escape::{Debugged, Plain};
pub(crate) use line::SpecLine;
pub(crate) use numbers::{Count, Counted};
pub(crate) use suggestion::suggestion;
pub(crate) use wrap::{FILE_WIDTH, wrapped};

/// Displays items with commas between them.
pub(crate) struct Commas<'a, T>(pub(crate) &'a [T]);

impl<T: Display> Display for Commas<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, item) in self.0.iter().enumerate() {
            write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
        }
        Ok(())
    }
}

/// Each named value as `name = value`.
pub(crate) fn bindings<N: Display, V: Display>(values: &[(N, V)]) -> Vec<String> {
    Vec::from_iter(
        values
            .iter()
            .map(|(name, value)| format!("{name} = {value}")),
    )
}

/// Formats arguments as `(yes = true)`. The text is empty if there are none.
pub(crate) fn arguments<V: Display>(values: &[(&str, V)]) -> String {
    match values {
        [] => String::new(),
        _ => format!("({})", Commas(&bindings(values))),
    }
}
