//! Saves a solo fight, and opens a room that goes on from a save.

use std::sync::Arc;

use aggro_protocol::control::{Resumption, Welcome};
use aggro_protocol::item::News;
use aggro_sim::brain::Fingerprints;
use aggro_sim::pack::{Pack, Stage};
use aggro_sim::save::{Loader, PLAYER, SavedEnemy, SavedPlayer, quoted, require};
use aggro_sim::tick::{Tick, ticks_from_ms};

use super::{Resume, Room};
use crate::combat::Combat;
use crate::connections::{Connections, LinkId};
use crate::context::Context;
use crate::encounter::{Director, Progress};
use crate::gear::{self, Gear};
use crate::leases::Leases;
use crate::limits::Limits;
use crate::record::Recorder;
use crate::save::{Save, SaveError, SavedNews};
use crate::settings::Settings;
use crate::snapshots::Snapshots;
use crate::timelines::Timelines;

/// Play starts within this time of a load, even if the first frame is a long one. An attack that the room itself begins before then has a
/// wind-up that was not all shown, so it cannot hit the player.
const UNSEEN_TICKS: u32 = ticks_from_ms(400);
/// The latest tick of a save, which is after more than a year of one fight.
const LAST_TICK: Tick = Tick(1 << 31);

/// A room that goes on from a save, with its player connected.
pub struct Loaded {
    pub room: Room,
    pub link: LinkId,
    pub welcome: Welcome,
    /// A sentence for each thing in the save that the pack no longer has.
    pub notes: Vec<String>,
}

impl Room {
    /// Saves a fight that has one player, who has been told of the feed's events up to `told`.
    pub fn save(&self, told: u64) -> Result<Vec<u8>, SaveError> {
        let ([seat], stage) = (self.timelines.connections.seats(), self.stage()) else {
            return Err(SaveError::NotSolo);
        };
        if seat.id() != PLAYER {
            return Err(SaveError::NotSolo);
        }
        let lived = seat.timeline().map_or(self.now(), |timeline| timeline.tick());
        // A copy that lives one tick without its player has no order, effect or handoff under way.
        let copy = Room::resume(stage.clone(), self.image(), Resume::default());
        let mut copy = copy.map_err(|error| SaveError::Damaged(error.to_string()))?;
        copy.tick();

        let Room { cx, timelines, director, combat, .. } = &copy;
        let player = timelines.connections.seat(PLAYER).ok_or(SaveError::NotSolo)?.player();
        let mut prints = Fingerprints::default();
        let agents = timelines.leases.server_agents().granted();
        let agents = agents.filter(|agent| director.is_enlisted(agent.id));
        let events = self.feed().kept().filter(|event| event.id > told).chain(cx.feed.kept());
        let save = Save {
            encounter: stage.encounter().name.clone(),
            difficulty: stage.content().name.clone(),
            level: stage.level().name().to_owned(),
            tick: cx.now,
            dice: cx.dice,
            name: seat.name().to_owned(),
            gear: gear::describe(&player.gear, stage.content()),
            player: SavedPlayer::of(player, stage, lived),
            enemies: agents.map(|agent| SavedEnemy::of(agent, stage, &mut prints)).collect(),
            progress: director.save(timelines.leases.world(), stage),
            combat: combat.save(stage),
            untold: SavedNews::of_all(events),
        };
        save.encode()
    }

    /// Opens what [`save`](Room::save) gave, in this release or an earlier one, trusting none of it.
    /// The save gives the room's clock and dice, in place of `settings`.
    pub fn load(pack: Arc<Pack>, bytes: &[u8], settings: Settings) -> Result<Loaded, SaveError> {
        let save = Save::decode(bytes)?;
        require(save.tick <= LAST_TICK, "its tick")?;
        require(save.enemies.len() <= settings.max_enemies, "the number of its enemies")?;
        require(save.enemies.is_sorted_by(|a, b| a.id < b.id), "the order of its enemies")?;
        let stage = stage_of(&save, pack)?;
        let mut loader = Loader::new(&stage, save.tick);
        note_other_stage(&save, &mut loader);

        let (mut prints, mut agents) = (Fingerprints::default(), Vec::new());
        for enemy in &save.enemies {
            agents.extend(enemy.load(&mut prints, &mut loader)?);
        }
        let (director, world) = Director::load(&save.progress, &agents, &mut loader)?;
        let mut player = save.player.load(world.gates, &mut loader)?;
        player.gear = load_gear(&save.gear, &mut loader)?;
        let combat = Combat::load(&save.combat, &save.name, &agents, &mut loader)?;
        let untold = SavedNews::load_all(save.untold, stage.content())?;

        let settings = Settings { first_tick: save.tick, record: false, ..settings };
        let mut cx = Context::new(stage.clone(), settings);
        cx.dice = save.dice;
        cx.resumed = Some(Resumption { id: 0, tick: save.tick + UNSEEN_TICKS, event: 0 });
        let connections = Connections::load(player, save.name, cx.now)?;
        let (mut leases, gates) = (Leases::new(&cx.settings), world.gates);
        *leases.change_world() = world;
        agents.into_iter().for_each(|agent| leases.enlist(agent, &mut cx));
        leases.refresh_server_world(&connections, &[], &cx);
        let mut room = Room {
            timelines: Timelines { connections, leases },
            combat,
            director,
            snapshots: Snapshots::default(),
            recorder: Recorder::new(&stage, &cx.settings, None),
            limits: Limits::default(),
            cx,
        };
        room.settle();
        let (link, mail) = room.timelines.connections.connect(PLAYER, gates, &room.cx);
        room.director.readmit(PLAYER, &room.timelines, &room.cx);
        room.tell_after_load(untold);
        let welcome = room.welcome(PLAYER, mail);
        Ok(Loaded { room, link, welcome, notes: loader.into_notes() })
    }

    /// Says that the fight is on, and then what the game had yet to hear. A joining player's briefing
    /// would repeat the phases and the ending, for which a game gives rewards.
    fn tell_after_load(&mut self, untold: Vec<News>) {
        let mut standing = Vec::new();
        if self.progress() == Progress::Fighting {
            standing.push(News::Started);
            standing.extend((self.wave() > 0).then_some(News::Wave(self.wave())));
        }
        standing.retain(|news| !untold.contains(news));
        for news in standing.into_iter().chain(untold) {
            self.timelines.connections.announce(news);
        }
    }
}

/// The saved encounter at the saved difficulty, or at the pack's first if that is gone.
fn stage_of(save: &Save, pack: Arc<Pack>) -> Result<Stage, SaveError> {
    require(aggro_sim::content::is_name(&save.encounter), "its encounter's name")?;
    let difficulty = pack.data().difficulties.find(&save.difficulty).map(|_| &*save.difficulty);
    Stage::new(pack, Some(&save.encounter), difficulty).map_err(SaveError::Encounter)
}

fn note_other_stage(save: &Save, loader: &mut Loader) {
    let stage = loader.stage;
    let then = format!("the fight is at {}", quoted(&stage.content().name));
    loader.find(&stage.pack().data().difficulties, "difficulty", &save.difficulty, &then);
    if stage.level().name() != save.level {
        let [old, new] = [&save.level, stage.level().name()].map(quoted);
        loader.note(format!("the encounter has moved from the level {old} to {new}"));
    }
}

fn load_gear(saved: &Gear, loader: &mut Loader) -> Result<aggro_sim::gear::Gear, SaveError> {
    require(saved.len() <= gear::MAX_RATINGS, "the player's gear")?;
    let (content, mut kept) = (loader.stage.content(), saved.clone());
    let then = "the player's gear no longer rates it";
    kept.retain(|name, _| loader.find(&content.damage_types, "damage type", name, then).is_some());
    gear::resolve(&kept, content).map_err(|error| SaveError::Damaged(error.to_string()))
}
