//! Numbers that name things, and the tables that they index.

use std::marker::PhantomData;

use serde::{Deserialize, Serialize};

/// A number that indexes one kind of [`Table`].
pub trait Id: Copy {
    fn index(self) -> usize;
    fn from_index(index: usize) -> Option<Self>;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident($repr:ty);)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct $name(pub $repr);

        impl $crate::id::Id for $name {
            #[inline]
            fn index(self) -> usize {
                self.0 as usize
            }
            fn from_index(index: usize) -> Option<Self> {
                index.try_into().ok().map(Self)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}
pub(crate) use ids;

ids! {
    /// A player in one room. Never reused there.
    PlayerId(u32);
    /// An enemy in one room. Never reused there.
    EnemyId(u32);
    /// A kind of enemy.
    KindId(u16);
    /// A class of player.
    ClassId(u8);
    MotionId(u16);
    HitId(u16);
    ProjectileId(u16);
    RayId(u16);
    ZoneId(u16);
    /// The name of a body part. Kinds whose parts have one name share its id.
    PartId(u8);
    ReactionId(u8);
    QueryId(u16);
    SquadId(u8);
    /// The name of a role. Squads whose roles have one name share its id.
    RoleId(u8);
    ModifierId(u8);
    MeterId(u8);
    DamageTypeId(u8);
    FactionId(u8);
    LevelId(u16);
    EncounterId(u16);
    DifficultyId(u8);
}

/// Anyone who can be seen, targeted or hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum BodyId {
    Player(PlayerId),
    Enemy(EnemyId),
}

impl BodyId {
    #[inline]
    pub fn player(self) -> Option<PlayerId> {
        match self {
            BodyId::Player(player) => Some(player),
            BodyId::Enemy(_) => None,
        }
    }

    #[inline]
    pub fn enemy(self) -> Option<EnemyId> {
        match self {
            BodyId::Player(_) => None,
            BodyId::Enemy(enemy) => Some(enemy),
        }
    }
}

/// Something that authors refer to by name.
pub trait Named {
    fn name(&self) -> &str;
}

impl Named for String {
    fn name(&self) -> &str {
        self
    }
}

macro_rules! named {
    ($($type:ty),*) => {$(
        impl $crate::id::Named for $type {
            fn name(&self) -> &str {
                &self.name
            }
        }
    )*};
}
pub(crate) use named;

/// A list indexed by one type of id. Indexing panics on an id that was not checked against it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Table<I, T> {
    rows: Vec<T>,
    #[serde(skip)]
    id: PhantomData<I>,
}

impl<I: Id, T> Table<I, T> {
    /// Adds a row, unless the id type has run out.
    pub fn push(&mut self, row: T) -> Option<I> {
        let id = I::from_index(self.rows.len())?;
        self.rows.push(row);
        Some(id)
    }

    #[inline]
    pub fn get(&self, id: I) -> Option<&T> {
        self.rows.get(id.index())
    }

    #[inline]
    pub fn has(&self, id: I) -> bool {
        id.index() < self.rows.len()
    }

    #[inline]
    pub fn rows(&self) -> &[T] {
        &self.rows
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.rows.iter().enumerate().map_while(|(index, row)| Some((I::from_index(index)?, row)))
    }
}

impl<I: Id, T: Named> Table<I, T> {
    pub fn find(&self, name: &str) -> Option<I> {
        self.iter().find(|(_, row)| row.name() == name).map(|(id, _)| id)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.rows.iter().map(Named::name)
    }
}

impl<I, T> Default for Table<I, T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<I, T> From<Vec<T>> for Table<I, T> {
    fn from(rows: Vec<T>) -> Self {
        Table { rows, id: PhantomData }
    }
}

impl<I: Id, T> std::ops::Index<I> for Table<I, T> {
    type Output = T;
    #[inline]
    fn index(&self, id: I) -> &T {
        &self.rows[id.index()]
    }
}

impl<I: Id, T> std::ops::IndexMut<I> for Table<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.rows[id.index()]
    }
}
