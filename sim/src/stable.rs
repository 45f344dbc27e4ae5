//! The stable API's form of an internal type, where a game's own nodes need it. The other stable
//! forms are in `aggro-sdk`.

use serde::{Deserialize, Serialize};

use crate::id::{self, EnemyId, PlayerId};

/// Anyone who can be seen, targeted or hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum BodyId {
    Player(PlayerId),
    Enemy(EnemyId),
}

impl BodyId {
    pub fn player(self) -> Option<PlayerId> {
        id::BodyId::from(self).player()
    }

    pub fn enemy(self) -> Option<EnemyId> {
        id::BodyId::from(self).enemy()
    }
}

#[doc(hidden)]
impl From<id::BodyId> for BodyId {
    #[inline]
    fn from(body: id::BodyId) -> BodyId {
        match body {
            id::BodyId::Player(player) => BodyId::Player(player),
            id::BodyId::Enemy(enemy) => BodyId::Enemy(enemy),
        }
    }
}

#[doc(hidden)]
impl From<BodyId> for id::BodyId {
    #[inline]
    fn from(body: BodyId) -> id::BodyId {
        match body {
            BodyId::Player(player) => id::BodyId::Player(player),
            BodyId::Enemy(enemy) => id::BodyId::Enemy(enemy),
        }
    }
}
