//! The choices that an action has for an argument, to show beside one that it refused.

use crate::Model;
use crate::model::info::Site;
use crate::model::step::attempt;
use crate::text::Commas;

/// The values that `site` offers, where the action's earlier arguments are those of `step`.
pub(super) fn on_offer<M: Model>(
    env: &M::Env,
    state: &M::State,
    step: &M::Step,
    site: &'static Site,
) -> String {
    let (values, is_all) = attempt::on_offer::<M>(env, state, step, site);
    match (values.as_slice(), is_all) {
        ([], true) => "nothing".to_owned(),
        (values, true) => format!("{{{}}}", Commas(values)),
        ([], false) => "unknown".to_owned(),
        (values, false) => format!("{{{}, ..}}", Commas(values)),
    }
}
