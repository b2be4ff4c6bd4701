//! Sets of values, and their unions.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::tree::Atom;

/// A record's set of fields. All records with the same fields share the fields' types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape(pub usize);

/// The values that can reach some place. The default has none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Type {
    pub is_bool: bool,
    pub is_int: bool,
    pub atoms: BTreeSet<Atom>,
    /// The elements of the sets.
    pub set: Option<Rc<Type>>,
    pub function: Option<Rc<Function>>,
    pub shapes: BTreeSet<Shape>,
    pub(super) origins: Origins,
}

/// Constant sets, one of which has the value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Origins {
    Known(BTreeSet<usize>),
    Unknown,
}

impl Default for Origins {
    fn default() -> Self {
        Self::Known(BTreeSet::new())
    }
}

/// In TLA+ these are all functions, so each kind can turn into the next.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Tuple(Vec<Type>),
    Seq(Type),
    Map {
        key: Type,
        value: Type,
        /// Constant sets that are sure to be within the domain. It is `None` until a value is known.
        covers: Option<BTreeSet<usize>>,
        /// Whether the domain is `1..n`, so that it can become a sequence.
        is_dense: bool,
    },
}

impl Type {
    pub(super) fn unknown() -> Self {
        Self {
            origins: Origins::Unknown,
            ..Self::default()
        }
    }

    pub fn bool() -> Self {
        Self {
            is_bool: true,
            ..Self::unknown()
        }
    }

    pub fn int() -> Self {
        Self {
            is_int: true,
            ..Self::unknown()
        }
    }

    pub fn set_of(element: Self) -> Self {
        Self {
            set: Some(Rc::new(element)),
            ..Self::unknown()
        }
    }

    pub fn of_function(function: Function) -> Self {
        Self {
            function: Some(Rc::new(function)),
            ..Self::unknown()
        }
    }

    pub fn seq_of(item: Self) -> Self {
        Self::of_function(Function::Seq(item))
    }

    pub fn map_of(key: Self, value: Self) -> Self {
        Self::of_function(Function::Map {
            key,
            value,
            covers: Some(BTreeSet::new()),
            is_dense: false,
        })
    }

    /// How many kinds of value it has.
    pub fn kinds(&self) -> usize {
        let kinds = [
            self.is_bool,
            self.is_int,
            !self.atoms.is_empty(),
            self.set.is_some(),
            self.function.is_some(),
            !self.shapes.is_empty(),
        ];
        kinds.into_iter().filter(|it| *it).count()
    }

    pub fn is_empty(&self) -> bool {
        self.kinds() == 0
    }

    pub fn element(&self) -> Self {
        self.set.as_deref().cloned().unwrap_or_default()
    }

    /// The results of its functions, without those of its records.
    pub fn items(&self) -> Self {
        self.function
            .as_deref()
            .map(Function::items)
            .unwrap_or_default()
    }

    pub fn join_all<'a>(types: impl IntoIterator<Item = &'a Self>) -> Self {
        types
            .into_iter()
            .fold(Self::default(), |all, it| all.join(it))
    }

    pub fn join(&self, other: &Self) -> Self {
        fn either<T>(a: &Option<Rc<T>>, b: &Option<Rc<T>>, join: fn(&T, &T) -> T) -> Option<Rc<T>> {
            match (a, b) {
                (Some(a), Some(b)) if !Rc::ptr_eq(a, b) => Some(Rc::new(join(a, b))),
                _ => a.clone().or_else(|| b.clone()),
            }
        }
        Self {
            is_bool: self.is_bool || other.is_bool,
            is_int: self.is_int || other.is_int,
            atoms: &self.atoms | &other.atoms,
            set: either(&self.set, &other.set, Self::join),
            function: either(&self.function, &other.function, Function::join),
            shapes: &self.shapes | &other.shapes,
            origins: match (&self.origins, &other.origins) {
                (Origins::Known(a), Origins::Known(b)) => Origins::Known(a | b),
                _ => Origins::Unknown,
            },
        }
    }

    pub fn depth(&self) -> usize {
        let within = match self.function.as_deref() {
            Some(Function::Tuple(items)) => items.iter().map(Self::depth).max(),
            Some(Function::Seq(item)) => Some(item.depth()),
            Some(Function::Map { key, value, .. }) => Some(key.depth().max(value.depth())),
            None => None,
        };
        within
            .max(self.set.as_deref().map(Self::depth))
            .map_or(0, |it| it + 1)
    }
}

impl Function {
    pub fn items(&self) -> Type {
        match self {
            Self::Tuple(items) => Type::join_all(items),
            Self::Seq(item) | Self::Map { value: item, .. } => item.clone(),
        }
    }

    pub fn keys(&self) -> Type {
        match self {
            Self::Map { key, .. } => key.clone(),
            Self::Seq(item) if item.is_empty() => Type::default(),
            _ => Type::int(),
        }
    }

    fn is_sequence(&self) -> bool {
        !matches!(
            self,
            Self::Map {
                is_dense: false,
                ..
            }
        )
    }

    fn join(&self, other: &Self) -> Self {
        let (key, value) = (
            self.keys().join(&other.keys()),
            self.items().join(&other.items()),
        );
        match (self, other) {
            (Self::Tuple(a), Self::Tuple(b)) if a.len() == b.len() => {
                Self::Tuple(a.iter().zip(b).map(|(a, b)| a.join(b)).collect())
            }
            (Self::Map { covers: a, .. }, Self::Map { covers: b, .. }) => Self::Map {
                key,
                value,
                covers: a.iter().chain(b).cloned().reduce(|a, b| &a & &b),
                is_dense: self.is_sequence() && other.is_sequence(),
            },
            _ if self.is_sequence() && other.is_sequence() => Self::Seq(value),
            _ => Self::Map {
                key,
                value,
                covers: Some(BTreeSet::new()),
                is_dense: false,
            },
        }
    }
}
