//! The Rust type that holds the values of a [`Type`].

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Function, MOST_DEPTH, Shape, Type, Types};
use crate::tree::{Atom, Model};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layout {
    /// No value gets here.
    Never,
    /// An enum or a symmetric id, by the leader of its group.
    Atoms(Atom),
    Bool,
    Int,
    Set(Rc<Layout>),
    Tuple(Vec<Layout>),
    Seq(Rc<Layout>),
    Map(Rc<Layout>, Rc<Layout>),
    /// A struct or an enum, by the leader of its family.
    Record(Shape),
    /// An `Option` or an enum. No two members are of one kind.
    Sum(Vec<Layout>),
}

/// The records of one shape, or those of them that have one tag.
#[derive(Clone)]
pub struct Variant {
    pub shape: Shape,
    /// The field whose value this variant implies, and that value.
    pub tag: Option<(Atom, Atom)>,
}

impl Layout {
    pub fn members(&self) -> &[Self] {
        match self {
            Self::Sum(members) => members,
            Self::Never => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn is_function(&self) -> bool {
        matches!(self, Self::Tuple(_) | Self::Seq(_) | Self::Map(..))
    }

    /// The member that would hold a value of the other layout, which isn't a sum.
    pub fn member_for(&self, other: &Self) -> Option<&Self> {
        let is_like = |it: &&Self| match (it, other) {
            (Self::Set(_), Self::Set(_)) => true,
            _ => *it == other || it.is_function() && other.is_function(),
        };
        let holds_records = |it: &&Self| matches!((it, other), (Self::Map(..), Self::Record(_)));
        self.members()
            .iter()
            .find(is_like)
            .or_else(|| self.members().iter().find(holds_records))
    }

    /// Whether every value of this layout is one of the other too.
    pub fn fits(&self, other: &Self) -> bool {
        self.members()
            .iter()
            .all(|own| match (own, other.member_for(own)) {
                (Self::Set(a), Some(Self::Set(b))) | (Self::Seq(a), Some(Self::Seq(b))) => {
                    a.fits(b)
                }
                (Self::Map(a, b), Some(Self::Map(c, d))) => a.fits(c) && b.fits(d),
                (Self::Tuple(a), Some(Self::Tuple(b))) => {
                    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.fits(b))
                }
                (Self::Tuple(a), Some(Self::Seq(b))) => a.iter().all(|a| a.fits(b)),
                (own, member) => member == Some(own),
            })
    }

    /// The layouts directly within it. A record's fields aren't among them.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Set(it) | Self::Seq(it) => vec![it],
            Self::Map(key, value) => vec![key, value],
            Self::Tuple(items) | Self::Sum(items) => items.iter().collect(),
            _ => Vec::new(),
        }
    }
}

fn leader<T: Copy + Ord>(leaders: &BTreeMap<T, T>, member: T) -> T {
    leaders
        .get(&member)
        .map_or(member, |next| leader(leaders, *next))
}

/// Puts the members in one group. Returns its leader, and whether they were apart.
fn unite<T: Copy + Ord>(
    leaders: &mut BTreeMap<T, T>,
    members: impl Iterator<Item = T>,
) -> Option<(T, bool)> {
    let mut all = BTreeSet::from_iter(members.map(|it| leader(leaders, it)));
    let first = all.pop_first()?;
    leaders.extend(all.iter().map(|it| (*it, first)));
    Some((first, !all.is_empty()))
}

impl Types {
    /// Values that meet in one type are given one enum from now on.
    pub fn layout(&mut self, model: &Model, values: &Type) -> Layout {
        self.layout_within(model, values, 0)
    }

    fn layout_within(&mut self, model: &Model, values: &Type, depth: usize) -> Layout {
        let mut members = self.groups(model, &values.atoms);
        members.extend(values.is_bool.then_some(Layout::Bool));
        members.extend(values.is_int.then_some(Layout::Int));
        // A function on strings can equal a record, so the two need one form.
        let has_fields = |it: &Function| it.keys().atoms.iter().any(|key| model[*key].is_string);
        let absorbs =
            !values.shapes.is_empty() && values.function.as_deref().is_some_and(has_fields);
        let (keys, items) = if absorbs {
            self.as_map(values)
        } else {
            Default::default()
        };
        let mut within = |it: &Type| {
            if depth > 2 * MOST_DEPTH {
                Layout::Never
            } else {
                self.layout_within(model, it, depth + 1)
            }
        };
        members.extend(
            values
                .set
                .as_deref()
                .map(|it| Layout::Set(within(it).into())),
        );
        members.extend(values.function.as_deref().map(|function| match function {
            _ if absorbs => Layout::Map(within(&keys).into(), within(&items).into()),
            Function::Tuple(items) => Layout::Tuple(items.iter().map(within).collect()),
            Function::Seq(item) => Layout::Seq(within(item).into()),
            Function::Map { key, value, .. } => {
                Layout::Map(within(key).into(), within(value).into())
            }
        }));
        if let Some((family, were_apart)) = unite(
            &mut self.shape_leaders,
            values.shapes.iter().copied().filter(|_| !absorbs),
        ) {
            self.has_grown |= were_apart;
            members.push(Layout::Record(family));
        }
        match members.len() {
            0 => Layout::Never,
            1 => members.remove(0),
            _ => Layout::Sum(members),
        }
    }

    /// A sentinel and a symmetric set each stay apart from other atoms.
    fn groups(&mut self, model: &Model, atoms: &BTreeSet<Atom>) -> Vec<Layout> {
        self.has_grown |= !atoms.is_subset(&self.atoms);
        self.atoms.extend(atoms);
        let plain = atoms
            .iter()
            .copied()
            .filter(|it| !model[*it].is_sentinel && !self.symmetric.contains(it));
        self.has_grown |=
            unite(&mut self.atom_leaders, plain).is_some_and(|(_, were_apart)| were_apart);
        let mut leaders = Vec::from_iter(BTreeSet::from_iter(
            atoms.iter().map(|it| self.group_of(*it)),
        ));
        leaders.sort_by_cached_key(|it| self.group(model, *it).first().map(|it| model.order(*it)));
        leaders.into_iter().map(Layout::Atoms).collect()
    }

    pub fn group_of(&self, atom: Atom) -> Atom {
        leader(&self.atom_leaders, atom)
    }

    /// The atoms of a group, in TLC's order.
    pub fn group(&self, model: &Model, group: Atom) -> Vec<Atom> {
        let mut atoms = Vec::from_iter(
            self.atoms
                .iter()
                .copied()
                .filter(|it| self.group_of(*it) == self.group_of(group)),
        );
        atoms.sort_by_key(|it| model.order(*it));
        atoms
    }

    pub fn is_symmetric(&self, group: Atom) -> bool {
        self.symmetric.contains(&group)
    }

    pub fn family_of(&self, shape: Shape) -> Shape {
        leader(&self.shape_leaders, shape)
    }

    /// The shapes of a family, in TLC's order.
    pub fn family(&self, model: &Model, family: Shape) -> Vec<Shape> {
        let mut shapes = Vec::from_iter(
            (0..self.shapes.len())
                .map(Shape)
                .filter(|it| self.family_of(*it) == self.family_of(family)),
        );
        shapes.sort_by_cached_key(|it| {
            (
                self.shapes[it.0].len(),
                Vec::from_iter(self.shapes[it.0].iter().map(|it| model.order(*it))),
            )
        });
        shapes
    }

    /// The fields of all of a family's shapes. A field has one layout in all of them.
    pub fn family_fields(&mut self, model: &Model, family: Shape) -> Vec<(Atom, Layout)> {
        let shapes = self.family(model, family);
        let mut fields = Vec::from_iter(BTreeSet::from_iter(
            shapes
                .iter()
                .flat_map(|it| self.shapes[it.0].iter().copied()),
        ));
        fields.sort_by_key(|it| model.order(*it));
        fields
            .into_iter()
            .map(|it| (it, self.layout(model, &self.field(&shapes, it))))
            .collect()
    }

    /// The field, such as a message's `type`, that all of a family's shapes have a string in.
    pub fn tag(&self, model: &Model, family: Shape) -> Option<Atom> {
        let shapes = self.family(model, family);
        let is_tag = |field: &Atom| {
            let values = self.field(&shapes, *field);
            shapes.iter().all(|it| self.shapes[it.0].contains(field))
                && values.kinds() == 1
                && !values.atoms.is_empty()
                && values.atoms.iter().all(|it| model[*it].is_string)
        };
        self.shapes[shapes[0].0]
            .iter()
            .copied()
            .find(is_tag)
            .filter(|_| shapes.len() > 1)
    }

    /// A family with one variant is a struct.
    pub fn variants(&self, model: &Model, family: Shape) -> Vec<Variant> {
        let tag = self.tag(model, family);
        let is_ordered = self
            .ordered
            .contains(&Layout::Record(self.family_of(family)));
        let variants = |shape: Shape| {
            let mut values =
                Vec::from_iter(tag.iter().flat_map(|it| self.field([&shape], *it).atoms));
            values.sort_by_key(|it| model.order(*it));
            let keeps_order =
                |tag| !is_ordered || values.len() == 1 || self.shapes[shape.0][0] == tag;
            match tag.filter(|it| {
                !self.computed.contains(&(shape, *it)) && !values.is_empty() && keeps_order(*it)
            }) {
                Some(tag) => values
                    .iter()
                    .map(|it| Variant {
                        shape,
                        tag: Some((tag, *it)),
                    })
                    .collect(),
                None => vec![Variant { shape, tag: None }],
            }
        };
        self.family(model, family)
            .into_iter()
            .flat_map(variants)
            .collect()
    }

    /// Whether a member of a sum has only one value.
    pub fn is_unit(&self, model: &Model, member: &Layout) -> bool {
        match member {
            Layout::Atoms(group) => self.group(model, *group).len() == 1,
            Layout::Seq(item) => **item == Layout::Never,
            _ => false,
        }
    }

    /// If a sum is an `Option`, the members that `None` and `Some` stand for.
    pub fn as_option<'a>(
        &self,
        model: &Model,
        sum: &'a Layout,
    ) -> Option<(&'a Layout, &'a Layout)> {
        let [first, second] = sum.members() else {
            return None;
        };
        let is_nothing = |it: &Layout| match it {
            Layout::Atoms(atom) => model[*atom].is_sentinel,
            _ => self.is_unit(model, it),
        };
        let orders = [(first, second), (second, first)];
        let allowed = if self.ordered.contains(sum) {
            &orders[..1]
        } else {
            &orders[..]
        };
        allowed.iter().copied().find(|(none, _)| is_nothing(none))
    }

    pub fn is_copy(&mut self, model: &Model, layout: &Layout) -> bool {
        self.inline_parts(model, layout)
            .iter()
            .all(|it| !matches!(it, Layout::Set(_) | Layout::Seq(_) | Layout::Map(..)))
    }

    /// The layouts that lie within a value of this one, and not behind a collection's pointer.
    pub fn inline_parts(&mut self, model: &Model, layout: &Layout) -> BTreeSet<Layout> {
        let (mut found, mut pending) = (BTreeSet::new(), vec![layout.clone()]);
        found.extend(Some(layout.clone()).filter(|it| !matches!(it, Layout::Record(_))));
        while let Some(next) = pending.pop() {
            let parts = match &next {
                Layout::Record(family) => self
                    .family_fields(model, *family)
                    .into_iter()
                    .map(|it| it.1)
                    .collect(),
                Layout::Sum(members) => members
                    .iter()
                    .filter(|it| !self.is_unit(model, it))
                    .cloned()
                    .collect(),
                Layout::Tuple(items) => items.clone(),
                _ => Vec::new(),
            };
            pending.extend(parts.into_iter().filter(|it| found.insert(it.clone())));
        }
        found
    }
}
