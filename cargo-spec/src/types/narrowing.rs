//! What a condition that holds shows of a name's type. It lets more be computed ahead of its use.

use super::{Locals, Type, Types};
use crate::tree::{Expr, Model, Op};

impl Types {
    /// Narrows the names that the condition tests, as `m.type = "Vote"` and `x # NULL` do.
    pub fn narrow(&self, model: &Model, condition: &Expr, holds: bool, locals: &mut Locals) {
        let args = condition.args.as_slice();
        match (&condition.op, holds) {
            (Op::And, true) | (Op::Or, false) => args
                .iter()
                .for_each(|it| self.narrow(model, it, holds, locals)),
            (Op::Not, _) => self.narrow(model, &args[0], !holds, locals),
            (Op::Equal, _) => {
                let Op::Atom(atom) = model.unfolded(&args[1]).op else {
                    return;
                };
                let (name, keys) = args[0].path();
                let (Op::Local(name), keys) =
                    (&name.op, Vec::from_iter(keys.iter().map(|it| &it.op)))
                else {
                    return;
                };
                match (locals.get_mut(name), &keys[..]) {
                    (Some(values), [])
                        if !holds
                            && model[atom].is_sentinel
                            && values.kinds() + values.atoms.len() > 2 =>
                    {
                        values.atoms.remove(&atom);
                    }
                    (Some(values), [Op::Atom(field)]) if holds && values.function.is_none() => {
                        let shapes = values
                            .shapes
                            .iter()
                            .copied()
                            .filter(|it| self.field([it], *field).atoms.contains(&atom));
                        *values = Type {
                            shapes: shapes.collect(),
                            origins: values.origins.clone(),
                            ..Type::default()
                        };
                    }
                    _ => {}
                }
            }
            _ => {}
        }
    }
}
