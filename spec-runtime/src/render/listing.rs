//! A spec's entry in `list`.

use std::fmt::{self, Display, Formatter};

use serde_json::{Value as Json, json};

use crate::machine::Spec;
use crate::model::info::SpecInfo;
use crate::text::{Commas, Plain};
use crate::value::datum::Datum;

pub(crate) struct Listing<'a> {
    pub(crate) name: &'a str,
    pub(crate) info: &'a SpecInfo,
    pub(crate) validates: bool,
    /// Makes the default spec. It runs the user's code, so it is called only for the text form.
    pub(crate) defaults: fn() -> Spec,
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

impl Listing<'_> {
    fn properties(&self) -> Vec<&'static str> {
        let checkable = self
            .info
            .properties
            .iter()
            .filter(|it| it.kind.is_checkable());
        checkable.map(|property| property.name).collect()
    }

    pub(crate) fn to_json(&self) -> Json {
        json!({
            "spec": self.name,
            "constants": Vec::from_iter(self.info.constants.iter().map(|constant| constant.name)),
            "properties": self.properties(),
            "validates": self.validates,
        })
    }
}

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{}",
            format!("{}  {}", self.name, summary(self.info.doc)).trim_end()
        )?;
        if let Datum::Record(_, defaults) = &(self.defaults)().constants.to_datum() {
            for (constant, (name, value)) in self.info.constants.iter().zip(defaults) {
                let setting = format!("{name}: {} = {value}", constant.type_name);
                writeln!(
                    f,
                    "    {}",
                    format!("{setting:34}  {}", summary(constant.doc)).trim_end()
                )?;
            }
        }
        let names = self.properties();
        if !names.is_empty() {
            writeln!(f, "    properties: {}", Commas(&names))?;
        }
        if self.validates {
            writeln!(f, "    validates logs")?;
        }
        writeln!(f)
    }
}
