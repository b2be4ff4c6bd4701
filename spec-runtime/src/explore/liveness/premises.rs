//! The implications within a formula, however they are spelt. An implication whose premise is never
//! met holds vacuously.

use crate::model::formula::Formula;

pub(super) struct Premise {
    pub(super) condition: Formula<usize>,
    /// This formula holds of a behaviour in which the condition is false wherever it is tested.
    pub(super) unmet: Formula<usize>,
    /// Whether the formula tests the condition in every state, whatever else holds.
    pub(super) is_everywhere: bool,
    /// The premises within the conclusion, which matter only if this premise is met.
    pub(super) within: Vec<Premise>,
}

/// The premises of a formula or, unless `is_positive`, of its negation.
pub(super) fn premises(formula: &Formula<usize>, is_positive: bool) -> Vec<Premise> {
    match formula {
        Formula::Atom(_) => Vec::new(),
        Formula::Not(inner) => premises(inner, !is_positive),
        Formula::Always(inner) | Formula::Eventually(inner) => {
            everywhere(premises(inner, is_positive))
        }
        Formula::LeadsTo(condition, outcome) => {
            let within = everywhere(premises(outcome, true));
            let mut found = everywhere(vec![implication(Formula::clone(condition), within)]);
            found.extend(everywhere(premises(condition, false)));
            found
        }
        Formula::And(a, b) | Formula::Or(a, b) => {
            let is_disjunction = matches!(formula, Formula::Or(..)) == is_positive;
            // `p || q` is `implies!(!p, q)`, but two temporal operands may just be alternatives.
            let is_plain = |side: &Formula<usize>| side.literal().is_some();
            let is_negated = |side: &Formula<usize>| matches!(side, Formula::Not(_)) == is_positive;
            let sides = [(a, b), (b, a)];
            let reading = (sides.iter().find(|(side, _)| is_plain(side)))
                .or_else(|| sides.iter().find(|(side, _)| is_negated(side)));
            let Some((side, conclusion)) = reading.filter(|_| is_disjunction) else {
                let both = [a, b].map(|side| premises(side, is_positive));
                return both.into_iter().flatten().collect();
            };
            let condition = match &***side {
                Formula::Not(inner) if is_positive => Formula::clone(inner),
                side if is_positive => side.clone().negated(),
                side => side.clone(),
            };
            let mut found = vec![implication(condition, premises(conclusion, is_positive))];
            found.extend(premises(side, is_positive));
            found
        }
    }
}

fn implication(condition: Formula<usize>, mut within: Vec<Premise>) -> Premise {
    each(&mut within, &mut |premise| {
        premise.unmet = condition.clone().implies(premise.unmet.clone());
        premise.is_everywhere = false;
    });
    Premise {
        unmet: condition.clone().negated(),
        condition,
        is_everywhere: false,
        within,
    }
}

fn everywhere(mut premises: Vec<Premise>) -> Vec<Premise> {
    for premise in &mut premises {
        premise.is_everywhere = true;
    }
    each(&mut premises, &mut |premise| {
        premise.unmet = premise.unmet.clone().always();
    });
    premises
}

fn each(premises: &mut [Premise], change: &mut dyn FnMut(&mut Premise)) {
    for premise in premises {
        change(premise);
        each(&mut premise.within, change);
    }
}
