//! A spec's fairness conditions, one for each process instance that they hold of.

use crate::Model;
use crate::model::step::stepper::Origin;
use crate::value::Repr;
use crate::value::datum::Datum;

#[derive(Clone, Debug)]
pub(super) struct Condition {
    /// Such as `thread[0]` or `thread[0].write`.
    pub(super) name: String,
    pub(super) strong: bool,
    pub(super) kinds: &'static [usize],
    pub(super) instance: Option<u32>,
}

impl Condition {
    pub(super) fn covers(&self, origin: Origin) -> bool {
        self.kinds.contains(&(origin.kind as usize))
            && self.instance.is_none_or(|own| own == origin.instance)
    }
}

/// `example` is any state, for its process ids.
pub(super) fn conditions<M: Model>(example: &M::State) -> Vec<Condition> {
    let (state, mut conditions) = (example.datum(), Vec::new());
    for declared in M::INFO.fairness {
        let owners = match declared.part.map(|part| &state.fields()[part]) {
            None => vec![(None, None)],
            Some((process, Datum::Map(instances))) => {
                let named = instances
                    .iter()
                    .map(|(id, _)| Some(format!("{process}[{id}]")));
                named.zip((0..).map(Some)).collect()
            }
            Some((process, _)) => vec![(Some((*process).to_owned()), None)],
        };
        conditions.extend(owners.into_iter().map(|(owner, instance)| {
            let name = match (owner, declared.name) {
                (None, "") => "the whole spec".to_owned(),
                (None, name) => name.to_owned(),
                (Some(owner), "") => owner,
                (Some(owner), name) => format!("{owner}.{name}"),
            };
            Condition {
                name,
                strong: declared.strong,
                kinds: declared.kinds,
                instance,
            }
        }));
    }
    conditions
}
