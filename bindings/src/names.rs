//! The pack's names. Across the ABI their ids count from 1, so that a zeroed struct names nothing.

use std::ffi::c_char;

use aggro_sdk::Client;
use aggro_sim::id::{Id, MotionId};

use crate::handle::{AggroClient, with};
use crate::memory::{self, Out};
use crate::status::{AggroStatus, Answer, Fault};

/// The lists that aggro_name() reads.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AggroNames {
    /// Kinds of enemy.
    Kinds = 1,
    /// Classes of player.
    Classes = 2,
    Motions = 3,
    Projectiles = 4,
    Meters = 5,
    Gates = 6,
    /// The room's one level.
    Level = 7,
    /// Parts of enemies.
    Parts = 8,
    Zones = 9,
    Platforms = 10,
    /// For each motion, the `clip` of its model, or an empty name if it has no model.
    Clips = 11,
}

pub(crate) fn number(id: impl Id) -> u32 {
    id.index() as u32 + 1
}

pub(crate) fn id<I: Id>(number: u32) -> Option<I> {
    I::from_index(number.checked_sub(1)? as usize)
}

impl AggroNames {
    fn numbered(list: u32) -> Result<AggroNames, Fault> {
        use AggroNames::*;
        let all = [
            Kinds,
            Classes,
            Motions,
            Projectiles,
            Meters,
            Gates,
            Level,
            Parts,
            Zones,
            Platforms,
            Clips,
        ];
        let known = all.into_iter().find(|names| *names as u32 == list);
        known.ok_or_else(|| AggroStatus::Unsupported.because(format!("there is no list {list}")))
    }

    fn get(self, client: &Client, number: u32) -> Option<&str> {
        let content = client.session()?.stage().content();
        let index = || u8::try_from(number.checked_sub(1)?).ok();
        match self {
            AggroNames::Kinds => Some(&content.kinds.get(id(number)?)?.name),
            AggroNames::Classes => Some(&content.classes.get(id(number)?)?.name),
            AggroNames::Motions => client.motion_name(id(number)?),
            AggroNames::Clips => {
                Some(content.motions.get(id(number)?)?.clip.as_deref().unwrap_or(""))
            }
            AggroNames::Projectiles => client.projectile_name(id(number)?),
            AggroNames::Meters => client.meter_name(id(number)?),
            AggroNames::Gates => client.gate_name_at(number.checked_sub(1)?.try_into().ok()?),
            AggroNames::Level => client.level_name().filter(|_| number == 1),
            AggroNames::Parts => client.part_name(id(number)?),
            AggroNames::Zones => client.zone_name(id(number)?),
            AggroNames::Platforms => client.platform_name(index()?),
        }
    }
}

/// Copies a name, or an empty one if there is none.
unsafe fn give_name(to: *mut c_char, found: Option<&str>) -> Answer {
    // SAFETY: the caller keeps the crate's contract for its pointers.
    unsafe { Out::fixed(to.cast(), 1, "name")? }.fill([memory::name(found.unwrap_or_default())]);
    Ok(AggroStatus::ok_if(found.is_some()))
}

/// Copies a name from one of the AggroNames lists into `name`, which holds AGGRO_MAX_NAME bytes.
/// Ids run from 1 with no gaps. Gives nothing past the last, and until the first join.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_name(
    client: *mut AggroClient,
    list: u32,
    id: u32,
    name: *mut c_char,
) -> AggroStatus {
    with(client, |client| {
        let found = AggroNames::numbered(list)?.get(client, id);
        // SAFETY: the caller keeps the crate's contract for its pointers.
        unsafe { give_name(name, found) }
    })
}

/// Copies one of the `tags` that the pack gives a hit, by which a game can choose its effects. `index`
/// counts from 0, and `name` holds AGGRO_MAX_NAME bytes. Gives nothing past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_hit_tag(
    client: *mut AggroClient,
    hit: u32,
    index: u32,
    name: *mut c_char,
) -> AggroStatus {
    with(client, |client| {
        let found = id(hit).and_then(|hit| client.hit_tags(hit).nth(index as usize));
        // SAFETY: the caller keeps the crate's contract for its pointers.
        unsafe { give_name(name, found) }
    })
}

/// Copies the name of one of the types of damage that a hit deals, as aggro_hit_tag() does a tag.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_hit_damage_type(
    client: *mut AggroClient,
    hit: u32,
    index: u32,
    name: *mut c_char,
) -> AggroStatus {
    with(client, |client| {
        let found = id(hit).and_then(|hit| client.hit_damage_types(hit).nth(index as usize));
        // SAFETY: the caller keeps the crate's contract for its pointers.
        unsafe { give_name(name, found) }
    })
}

/// Finds the motion of a move of the player's class, such as "dodge". Gives nothing, and zero,
/// for an unknown move, and until play starts on this connection.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aggro_find_move(
    client: *mut AggroClient,
    name: *const c_char,
    motion: *mut u32,
) -> AggroStatus {
    with(client, |client| {
        // SAFETY: the caller keeps the crate's contract for its pointers.
        let (name, out) =
            unsafe { (memory::needed_text(name, "name")?, Out::fixed(motion, 1, "motion")?) };
        let found: Option<MotionId> = client.move_named(&name);
        out.fill([found.map_or(0, number)]);
        Ok(AggroStatus::ok_if(found.is_some()))
    })
}
