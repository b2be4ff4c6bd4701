//! How often each label and action was taken.

use crate::model::info::SpecInfo;

impl SpecInfo {
    /// Each step's name, such as `thread.read`, with its count.
    pub(crate) fn coverage<'a>(
        &'static self,
        taken: &'a [u64],
    ) -> impl Iterator<Item = (String, u64)> + 'a {
        let names = self.steps.iter().map(|step| step.full_name(self));
        names.zip(taken.iter().copied().chain(std::iter::repeat(0)))
    }
}
