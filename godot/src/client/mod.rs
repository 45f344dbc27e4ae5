//! The client node. This file declares its properties and signals, and its methods are in `connection`
//! (starting and leaving), `saves`, `frame` (ticks and input), `messages` and `queries`.

mod command;
mod connection;
mod events;
mod frame;
mod messages;
mod queries;
mod roster;
mod saves;
mod signals;

use aggro_sdk::Client;
use godot::classes::node::ProcessMode;
use godot::prelude::*;

use self::roster::Roster;
use self::signals::Signals;
use crate::objects::{
    AggroAid, AggroContact, AggroControls, AggroFigure, AggroMessage, AggroRay, AggroShot,
    AggroZone,
};
use crate::pack::AggroPack;

/// The client runs before the game's nodes, so that they all draw this frame's figures.
const PROCESS_PRIORITY: i32 = -1000;
/// The group in which [`AggroClient::find`] looks.
const GROUP: &str = "aggro_clients";

/// A player in a fight, online or alone.
///
/// Call [method play_solo] or [method play_online], or set [member autostart]. The client then updates
/// itself in every frame, before other nodes. Move the player with [member controls] and
/// [method press], or with an [AggroBody], and draw the fight with an [AggroSpawner].
///
/// Every position and angle is in Godot's global axes. Freeing the client leaves the room.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct AggroClient {
    /// How play starts when the node is ready: one of the `AUTOSTART_` constants.
    #[export(enum = (Off = 0, Solo = 1, Online = 2))]
    autostart: i64,
    /// The player's name. Online, it must be the only such name in the room, unless a token gives it.
    #[export]
    player_name: GString,
    /// The encounter to play, or empty for the pack's first. Online, it counts if the room is new.
    #[export]
    encounter: GString,
    /// The difficulty, or empty for the pack's first. Online, it counts if the room is new.
    #[export]
    difficulty: GString,
    /// The player's class, or empty for the pack's first.
    #[export]
    player_class: GString,
    /// For how many seconds [method press] waits for its move to become possible.
    #[export(range = (0.0, 1.0, or_greater))]
    #[init(val = 0.2)]
    input_buffer: f64,

    /// A folder of pack sources or a compiled pack, or empty for the project setting `aggro/pack`.
    #[export_group(name = "Solo")]
    #[export]
    pack_path: GString,
    /// The seed of the fight's dice, or 0 for a random one.
    #[export]
    seed: i64,

    /// The server's address, as `HOST:PORT`.
    #[export_group(name = "Online")]
    #[export]
    #[init(val = "127.0.0.1:4433".into())]
    server: GString,
    /// The server's certificate, as PEM text or the path of a file. Leave it empty if a public
    /// authority issued it. Godot exports the file with the game if its name ends in `.crt`.
    #[export(file = "*.crt,*.pem")]
    certificate: GString,
    /// The room to join or create, unless a token names it.
    #[export]
    room: GString,
    /// Whether to watch a room that is open, with no body and in no party. See [method watch].
    #[export]
    spectator: bool,

    /// A join token from the game's backend, which names the room and the player.
    #[var]
    token: GString,
    /// 32 bytes that show a player with no token to be the one who was here before.
    /// [method play_online] fills it in if it is empty. Store it to come back after a crash.
    #[var]
    secret: PackedByteArray,
    /// The folder that keeps the packs of servers between runs, or empty to keep none.
    #[var]
    #[init(val = "user://aggro_packs".into())]
    cache_dir: GString,
    /// A pack that is already open, to play solo in place of [member pack_path].
    #[var]
    pack: Option<Gd<AggroPack>>,
    /// Whether solo play stands still, as it also does while the scene tree is paused. Online play
    /// never pauses.
    #[var]
    paused: bool,
    /// The sticks that move the player in each tick for which nothing calls [method submit].
    #[var(no_set)]
    #[init(val = AggroControls::new_gd())]
    controls: Gd<AggroControls>,

    /// How the client stands with its room: one of the `STATE_` constants.
    #[var(no_set)]
    state: i64,
    /// Whether the fight is running on this screen. While it is not, nothing can harm the player.
    #[var(no_set)]
    live: bool,
    /// Why the fight is not [member live]: one of the `WAITING_` constants.
    #[var(no_set)]
    waiting: i64,
    /// The share of the server's pack that has arrived, from 0 to 1. It is 1 when none is on its way.
    #[var(no_set)]
    #[init(val = 1.0)]
    download: f32,
    /// The tick that is shown. There are 60 to a second.
    #[var(no_set)]
    tick: i64,
    /// The player's own figure. It is `null` until play starts, and for a spectator.
    #[var(no_set)]
    me: Option<Gd<AggroFigure>>,
    /// The id of this player in the room, or -1 before joining.
    #[var(no_set)]
    #[init(val = -1)]
    player_id: i64,
    /// The name of the level that is being played, once the client has joined.
    #[var(no_set)]
    level_name: StringName,
    /// The name of the encounter that is being played, once the client has joined.
    #[var(no_set)]
    encounter_name: StringName,
    /// The id of the last message that was sent, as [signal message_undelivered] would give it.
    #[var(no_set)]
    last_message_id: i64,
    /// Why play has ended: `unreachable`, `certificate`, `incompatible`, `unauthorized`, `full`,
    /// `bad_request`, `unavailable`, `gone`, `replaced`, `kicked`, `protocol`, `pack` or `other`.
    #[var(no_set)]
    error_kind: StringName,
    /// Why play has ended, in one sentence that is fit for a dialog.
    #[var(no_set)]
    error_message: GString,
    /// What the last [method load_solo] could not keep because the pack has changed, one sentence each.
    #[var(no_set)]
    load_notes: PackedStringArray,
    /// Why the last [method load_solo] failed, in one sentence that is fit for a dialog, or else empty.
    #[var(no_set)]
    load_error: GString,

    client: Option<Client>,
    roster: Roster,
    pending: Signals,
    /// The move that was last pressed, with the seconds that it may still wait.
    buffered: Option<(StringName, f64)>,
    /// Whether `ticking` is being emitted for a tick that no script has submitted yet.
    is_tick_open: bool,
    has_processed: bool,
    base: Base<Node>,
}

#[godot_api]
impl INode for AggroClient {
    fn enter_tree(&mut self) {
        self.base_mut().add_to_group(GROUP);
    }

    fn ready(&mut self) {
        // A game that stops updating has stalled, so the client runs through a pause menu.
        self.base_mut().set_process_mode(ProcessMode::ALWAYS);
        if self.base().get_process_priority() == 0 {
            self.base_mut().set_process_priority(PROCESS_PRIORITY);
        }
    }

    #[func(gd_self)]
    fn process(mut this: Gd<Self>, delta: f64) {
        // Starting in the first frame lets every `_ready` set properties and connect signals first.
        let is_first = !std::mem::replace(&mut this.bind_mut().has_processed, true);
        let (autostart, state) = (this.bind().autostart, this.bind().state);
        if is_first && state == Self::STATE_IDLE {
            match autostart {
                Self::AUTOSTART_SOLO => _ = Self::play_solo(this.clone()),
                Self::AUTOSTART_ONLINE => _ = Self::play_online(this.clone()),
                _ => {}
            }
        }
        Self::run_frame(&mut this, delta);
    }
}

#[godot_api]
impl AggroClient {
    /// Play starts when a script asks.
    #[constant]
    const AUTOSTART_OFF: i64 = 0;
    /// The client calls [method play_solo] in its first frame.
    #[constant]
    const AUTOSTART_SOLO: i64 = 1;
    /// The client calls [method play_online] in its first frame.
    #[constant]
    const AUTOSTART_ONLINE: i64 = 2;

    /// Play has not been started, or the player has left.
    #[constant]
    const STATE_IDLE: i64 = 0;
    /// The client is reaching the server, or fetching its pack.
    #[constant]
    const STATE_CONNECTING: i64 = 1;
    /// The player is in a room, and stays so through a stall, while [member live] is false.
    #[constant]
    const STATE_PLAYING: i64 = 2;
    /// The connection was lost, and the client is making another by itself.
    #[constant]
    const STATE_RECONNECTING: i64 = 3;
    /// Play is over or could not start, and [member error_message] says why.
    #[constant]
    const STATE_ENDED: i64 = 4;

    /// The fight is live, or there is none.
    #[constant]
    const WAITING_NOTHING: i64 = 0;
    /// Play is about to start, or to start again after a reset.
    #[constant]
    const WAITING_START: i64 = 1;
    /// Nothing is getting through. Show a "connection lost" sign.
    #[constant]
    const WAITING_SERVER: i64 = 2;
    /// The round trip is over 1.2 s. Play starts by itself if it shortens.
    #[constant]
    const WAITING_ROUND_TRIP: i64 = 3;
    /// The game fell too far behind the room's clock, and is about to be reset.
    #[constant]
    const WAITING_GAME: i64 = 4;

    /// A message goes to every player and spectator in the room, the sender included.
    #[constant]
    const TO_EVERYONE: i64 = -2;
    /// A message goes to the game's backend, which reads it among the room's events.
    #[constant]
    const TO_BACKEND: i64 = -1;

    /// The one client in the scene tree of `node`. If there is none, or there are several, it prints
    /// an error and returns `null`. The addon's nodes use it when their `client` is not set.
    #[func]
    fn find(node: Gd<Node>) -> Option<Gd<AggroClient>> {
        let mut clients: Vec<_> =
            node.get_tree_or_null()?.get_nodes_in_group(GROUP).iter_shared().collect();
        clients.retain(|client| !client.is_queued_for_deletion());
        let [client] = clients.as_slice() else {
            let (path, count) = (node.get_path(), clients.len());
            let why = format!("set the client of {path}: the scene has {count} AggroClient nodes");
            crate::refuse(godot::global::Error::ERR_UNCONFIGURED, why);
            return None;
        };
        client.clone().try_cast().ok()
    }

    /// [member state] has changed.
    #[signal]
    fn state_changed(state: i64);
    /// [member live] has changed.
    #[signal]
    fn live_changed(live: bool);
    /// Play is over or could not start. The arguments are [member error_kind] and
    /// [member error_message]. With nothing connected to it, the message is printed as an error.
    #[signal]
    fn ended(kind: StringName, message: GString);
    /// [signal ticking] is about to be emitted. Move colliders here, such as to
    /// [member AggroPlatform.tick_position], so that they are in place for the character's step.
    #[signal]
    fn preparing_tick();
    /// A tick is about to be lived. A frame may have none, or several. Set [member controls] here, or
    /// call [method submit].
    #[signal]
    fn ticking();
    /// Every figure and shot has this frame's values.
    #[signal]
    fn updated();
    /// One of the player's moves has begun.
    #[signal]
    fn move_began(move_name: StringName);

    /// A player or an enemy has come into view.
    #[signal]
    fn figure_appeared(figure: Gd<AggroFigure>);
    /// A player or an enemy is no longer in view.
    #[signal]
    fn figure_vanished(figure: Gd<AggroFigure>);
    /// A player has changed class, and so [member AggroFigure.kind].
    #[signal]
    fn class_changed(figure: Gd<AggroFigure>);
    /// A projectile has come into view.
    #[signal]
    fn shot_appeared(shot: Gd<AggroShot>);
    /// A projectile has landed or run out.
    #[signal]
    fn shot_vanished(shot: Gd<AggroShot>);
    /// A zone has come into view.
    #[signal]
    fn zone_appeared(zone: Gd<AggroZone>);
    /// A zone has ended.
    #[signal]
    fn zone_vanished(zone: Gd<AggroZone>);
    /// Someone has fired a hitscan shot. It comes once for each pellet.
    #[signal]
    fn ray_fired(ray: Gd<AggroRay>);

    /// An attack by or on this player has ended, on this screen. Use it for sparks, sound and rumble.
    #[signal]
    fn hit_predicted(contact: Gd<AggroContact>);
    /// The server's verdict on an attack, about a round trip later. It may come with no prediction.
    /// Use it for damage numbers.
    #[signal]
    fn hit_confirmed(contact: Gd<AggroContact>);
    /// The server did not agree with a prediction, as may happen after a stall.
    #[signal]
    fn hit_retracted(contact: Gd<AggroContact>);
    /// The server's word that a heal, a shield or a cleansing, by or on this player, has reached a body.
    #[signal]
    fn aided(figure: Gd<AggroFigure>, aid: Gd<AggroAid>);
    /// A part of an enemy is broken or severed, which happens to it once. A player who comes later
    /// learns of it from [method get_parts].
    #[signal]
    fn part_broke(figure: Gd<AggroFigure>, part: StringName);
    /// A player or an enemy has died.
    #[signal]
    fn died(figure: Gd<AggroFigure>);
    /// A dead player lives again, by a revival or a respawn.
    #[signal]
    fn revived(figure: Gd<AggroFigure>);

    /// A player is in the room. A new connection is told of everyone, so this can repeat.
    #[signal]
    fn player_joined(id: i64, player_name: GString);
    /// A player has left the room.
    #[signal]
    fn player_left(id: i64, player_name: GString);
    /// A player or the game's backend has sent one of the game's own messages.
    #[signal]
    fn message_received(message: Gd<AggroMessage>);
    /// A message of this client's did not reach `player`, or with -1, may not have reached the room.
    /// The cause is `not_found`, `backlog`, `left` or `ended`.
    #[signal]
    fn message_undelivered(id: i64, player: i64, cause: StringName);
    /// This many messages for this client were dropped, because too many were waiting.
    #[signal]
    fn messages_missed(count: i64);

    /// The encounter has begun. A new connection is told this, the wave, the phases and the ending,
    /// so those signals can repeat.
    #[signal]
    fn encounter_started();
    /// A wave has begun. Waves count from 1.
    #[signal]
    fn wave_started(wave: i64);
    /// A boss has entered the named phase.
    #[signal]
    fn phase_entered(figure: Gd<AggroFigure>, phase: StringName);
    /// The players have won.
    #[signal]
    fn won();
    /// Every player has died.
    #[signal]
    fn wiped();
    /// The encounter has been set up again, and waits to start.
    #[signal]
    fn restarted();
    /// An enemy's brain has sent a game event, by the name that the pack gave it.
    #[signal]
    fn custom_event(figure: Gd<AggroFigure>, event: StringName, value: f64);
    /// A gate has closed or opened. As play starts, it comes for each gate that is closed.
    #[signal]
    fn gate_changed(gate: StringName, closed: bool);

    /// This machine has begun to run an enemy. Nothing need be done.
    #[signal]
    fn master_granted(figure: Gd<AggroFigure>);
    /// This machine no longer runs an enemy. Nothing need be done.
    #[signal]
    fn master_released(figure: Gd<AggroFigure>);
    /// Play goes on from the server's copy of the player. The cause is `behind`, `unapplied`, `view`,
    /// `desync` or `disconnected`.
    #[signal]
    fn timeline_reset(cause: StringName);
}

impl AggroClient {
    /// Emits the signals that are waiting. A handler may call the client, and so add more.
    fn emit_pending(this: &mut Gd<Self>) {
        while this.is_instance_valid() {
            let Some(signal) = this.bind_mut().pending.pop() else { return };
            let mut emitter = signal.emitter.unwrap_or_else(|| this.clone().upcast());
            emitter.emit_signal(signal.name, &signal.arguments);
        }
    }
}
