//! How often each label and action was taken.

use std::fmt::{self, Display, Formatter};

use crate::text::Count;

pub(crate) struct CoverageTable<'a>(pub(crate) &'a [(String, u64)]);

impl Display for CoverageTable<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:>15}  step", "times taken")?;
        self.0.iter().try_for_each(|(step, count)| {
            writeln!(
                f,
                "{:>15}  {step}{}",
                Count(*count),
                if *count == 0 { "  (never)" } else { "" }
            )
        })
    }
}
