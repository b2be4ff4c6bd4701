//! What a user has asked of the walks.

use std::hash::{BuildHasher, RandomState};

use crate::control::CheckError;
use crate::model::info::SpecInfo;
use crate::tables::SmallSet;

/// No product of a weight and a mix's factors can overflow below this.
const MAX_WEIGHT: f64 = 1e12;

#[derive(Clone, Debug)]
pub(crate) struct WalkPlan {
    pub(crate) seed: u64,
    pub(crate) walks: u64,
    /// The most states that a walk has.
    pub(crate) depth: usize,
    /// Names of steps, with their weights. The last for a step counts.
    pub(crate) weights: Vec<(String, f64)>,
    /// Names of steps, with how many of them a behaviour may have in all.
    pub(crate) faults: Vec<(Vec<String>, u32)>,
}

/// A thousand walks, with a new seed.
impl Default for WalkPlan {
    fn default() -> Self {
        Self {
            // A 32-bit seed is short enough to type, and exact as a JSON number.
            seed: RandomState::new().hash_one(()) >> 32,
            walks: 1_000,
            depth: 100,
            weights: Vec::new(),
            faults: Vec::new(),
        }
    }
}

/// A plan's weights and budgets, by kind of step.
pub(super) struct Steering {
    pub(super) weights: Vec<f64>,
    pub(super) budgets: Vec<(SmallSet, u32)>,
}

impl Steering {
    pub(super) fn new(plan: &WalkPlan, spec: &SpecInfo) -> Result<Self, CheckError> {
        let mut weights = vec![1.0; spec.steps.len()];
        for (name, weight) in &plan.weights {
            if !(0.0..=MAX_WEIGHT).contains(weight) {
                return Err(CheckError::Options(
                    "a `weight` must be a number from 0 to 1e12",
                ));
            }
            let kinds = spec.kinds_named(std::slice::from_ref(name))?;
            kinds.iter().for_each(|kind| weights[kind] = *weight);
        }
        if !weights.is_empty() && weights.iter().all(|weight| *weight == 0.0) {
            return Err(CheckError::Options(
                "every step has a `weight` of 0, so no walk can move",
            ));
        }
        let budget = |(names, most): &(Vec<String>, u32)| Ok((spec.kinds_named(names)?, *most));
        let budgets = plan
            .faults
            .iter()
            .map(budget)
            .collect::<Result<_, CheckError>>()?;
        Ok(Self { weights, budgets })
    }
}
