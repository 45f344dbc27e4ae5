//! News reaches a game with the next snapshot. A save keeps what is still on its way, so that the game
//! hears of each death, phase and victory exactly once.

use aggro_protocol::item::{MAX_BACKLOG, News};
use aggro_sim::brain::Number;
use aggro_sim::codec;
use aggro_sim::content::{Content, is_name};
use aggro_sim::id::EnemyId;
use aggro_sim::save::{Impossible, PLAYER, SavedId, require};
use serde::{Deserialize, Serialize};

use crate::feed::{Event, Happening, Who};

/// The most game events that are kept. A connection passes over a flood of them too.
const MAX_GAME_EVENTS: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SavedNews {
    Died(SavedId),
    Revived,
    Broke { enemy: u32, part: String },
    Started,
    Wave(u16),
    Phase { enemy: u32, name: String },
    Custom { enemy: u32, name: String, value: Number },
    Won,
    Wiped,
    Reset,
}

impl SavedNews {
    pub fn of_all<'e>(events: impl Iterator<Item = &'e Event>) -> Vec<SavedNews> {
        let mut game_events = 0;
        let fits = |news: &SavedNews| {
            let is_custom = matches!(news, SavedNews::Custom { .. });
            game_events += usize::from(is_custom);
            !is_custom || game_events <= MAX_GAME_EVENTS
        };
        events.filter_map(|event| SavedNews::of(&event.what)).filter(fits).collect()
    }

    pub fn load_all(saved: Vec<SavedNews>, content: &Content) -> Result<Vec<News>, Impossible> {
        let news = saved.into_iter().filter_map(|news| news.load(content).transpose());
        let news = news.collect::<Result<Vec<_>, _>>()?;
        // Each item has two more bytes on a connection, which must have room for all of them.
        let bytes = codec::encode(&news).len() + 2 * news.len();
        require(bytes <= MAX_BACKLOG * 7 / 8, "the number of its events")?;
        Ok(news)
    }

    /// The news of a happening, if a game is told of it.
    fn of(what: &Happening) -> Option<SavedNews> {
        Some(match what {
            Happening::Died { body: Who::Enemy { enemy, .. }, .. } => {
                SavedNews::Died(SavedId::Enemy(enemy.0))
            }
            Happening::Died { .. } => SavedNews::Died(SavedId::Player),
            Happening::Broke { enemy, part, .. } => {
                SavedNews::Broke { enemy: enemy.0, part: part.clone() }
            }
            Happening::Revived { .. } => SavedNews::Revived,
            Happening::Started => SavedNews::Started,
            Happening::Wave { wave } => SavedNews::Wave(*wave),
            Happening::Phase { enemy, phase, .. } => {
                SavedNews::Phase { enemy: enemy.0, name: phase.clone() }
            }
            Happening::Custom { enemy, name, value } => {
                SavedNews::Custom { enemy: enemy.0, name: name.clone(), value: *value }
            }
            Happening::Won => SavedNews::Won,
            Happening::Wiped => SavedNews::Wiped,
            Happening::Reset => SavedNews::Reset,
            _ => return None,
        })
    }

    /// The news, unless it is of a part that the pack no longer has, which the enemy's own note tells of.
    fn load(self, content: &Content) -> Result<Option<News>, Impossible> {
        if let SavedNews::Phase { name, .. } | SavedNews::Custom { name, .. } = &self {
            require(is_name(name), "an event's name")?;
        }
        Ok(Some(match self {
            SavedNews::Broke { enemy, part } => {
                return Ok(content.parts.find(&part).map(|part| News::Broke(EnemyId(enemy), part)));
            }
            SavedNews::Died(body) => News::Died(body.into()),
            SavedNews::Revived => News::Revived(PLAYER),
            SavedNews::Started => News::Started,
            SavedNews::Wave(wave) => News::Wave(wave),
            SavedNews::Phase { enemy, name } => News::Phase(EnemyId(enemy), name),
            SavedNews::Custom { enemy, name, value } => News::Custom(EnemyId(enemy), name, value),
            SavedNews::Won => News::Won,
            SavedNews::Wiped => News::Wiped,
            SavedNews::Reset => News::Reset,
        }))
    }
}
