//! A spec's entry in `list`.

use std::fmt::{self, Display, Formatter};

use crate::model::info::SpecInfo;
use crate::text::{Commas, Plain};
use crate::value::datum::Datum;

pub(crate) struct Listing<'a> {
    pub(crate) name: &'a str,
    pub(crate) info: &'a SpecInfo,
    pub(crate) validates: bool,
    pub(crate) defaults: Datum,
}

/// The first paragraph of a doc comment, on one line.
fn summary(doc: &str) -> String {
    Plain(
        &doc.lines()
            .take_while(|line| !line.is_empty())
            .collect::<Vec<_>>()
            .join(" "),
    )
    .to_string()
}

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{}",
            format!("{}  {}", self.name, summary(self.info.doc)).trim_end()
        )?;
        if let Datum::Record(_, defaults) = &self.defaults {
            for (constant, (name, value)) in self.info.constants.iter().zip(defaults) {
                let setting = format!("{name}: {} = {value}", constant.type_name);
                writeln!(
                    f,
                    "    {}",
                    format!("{setting:34}  {}", summary(constant.doc)).trim_end()
                )?;
            }
        }
        let checkable = self
            .info
            .properties
            .iter()
            .filter(|property| property.kind.is_checkable());
        let names: Vec<_> = checkable.map(|property| property.name).collect();
        if !names.is_empty() {
            writeln!(f, "    properties: {}", Commas(&names))?;
        }
        if self.validates {
            writeln!(f, "    validates logs")?;
        }
        writeln!(f)
    }
}
