//! A value of a file, where only its equality with others matters.

use std::fmt::{self, Debug, Formatter};
use std::sync::Arc;

use super::Form;

/// A long history has millions of these, nearly all of them small numbers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Datum {
    Whole(i64),
    /// The text is equal for equal values.
    Other(Arc<str>),
}

impl From<&Form> for Datum {
    fn from(form: &Form) -> Self {
        match form.whole() {
            Some(whole) => Self::Whole(whole),
            None if form.is_nil() => Self::Other("nil".into()),
            None => Self::Other(form.to_string().into()),
        }
    }
}

impl Debug for Datum {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(whole) => write!(f, "{whole}"),
            Self::Other(text) => f.write_str(text),
        }
    }
}
