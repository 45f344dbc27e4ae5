//! Starting, leaving, and what the client says to its room outside the fight.

use std::sync::Arc;

use aggro_sdk::pack::Pack;
use aggro_sdk::{Client, ErrorKind, Join, SoloPlay, State, Waiting};
use godot::classes::FileAccess;
use godot::global::Error;
use godot::prelude::*;

use super::events::variant_name;
use super::{AggroClient, command};
use crate::pack::{AggroPack, native_path};
use crate::{content, refuse};

/// Why play could not start, or has ended.
pub(super) struct Ending(pub ErrorKind, pub String);

impl From<aggro_sdk::Error> for Ending {
    fn from(error: aggro_sdk::Error) -> Ending {
        Ending(error.kind(), error.to_string())
    }
}

#[godot_api(secondary)]
impl AggroClient {
    /// Leaves any fight, and starts one with no server. Solo play follows [member Engine.time_scale].
    /// If it cannot start, it prints why and emits [signal ended].
    #[func(gd_self)]
    pub(super) fn play_solo(this: Gd<Self>) -> Error {
        Self::start(this, Self::open_solo)
    }

    /// Leaves any fight, and starts to connect to [member server]. It returns at once, and a failure
    /// comes as [signal ended].
    #[func(gd_self)]
    pub(super) fn play_online(this: Gd<Self>) -> Error {
        Self::start(this, Self::open_online)
    }

    /// Leaves the fight. Every figure and shot vanishes, and [signal ended] is not emitted.
    #[func(gd_self)]
    fn leave(mut this: Gd<Self>) {
        this.bind_mut().close();
        this.bind_mut().set_status(Self::STATE_IDLE, false);
        Self::emit_pending(&mut this);
    }

    /// Drops the connection for a new one, as a game may on a change of network. It also tries again
    /// after play has ended as `unreachable`.
    #[func]
    fn reconnect(&mut self) {
        if let Some(client) = &mut self.client {
            client.reconnect();
        }
    }

    /// Runs one of the backend's commands in solo play, such as
    /// `{"type": "spawn", "kind": "rat", "at": Vector3(2, 0, -5)}`. A place is a [Vector3] or a
    /// marker's name. Online, commands go to the server's admin API.
    #[func]
    fn command(&mut self, fields: AnyDictionary) -> Error {
        let outcome = command::read(&fields).map(|read| self.client.as_mut()?.command(&read));
        let why = match outcome {
            Ok(Some(Ok(_))) => return Error::OK,
            Ok(None) => return refuse(Error::ERR_UNAVAILABLE, "command() needs solo play"),
            Ok(Some(Err(why))) => why.to_string(),
            Err(why) => why,
        };
        refuse(Error::ERR_INVALID_PARAMETER, format!("the command was refused: {why}"))
    }
}

impl AggroClient {
    pub(super) fn start(
        mut this: Gd<Self>,
        open: impl FnOnce(&mut Self) -> Result<Client, Ending>,
    ) -> Error {
        let mut node = this.bind_mut();
        node.close();
        let code = match open(&mut node) {
            Ok(client) => {
                node.client = Some(client);
                node.follow_status();
                Error::OK
            }
            Err(ending) => {
                let code = refuse(Error::ERR_CANT_CONNECT, &ending.1);
                node.set_status(Self::STATE_ENDED, false);
                node.end(ending);
                code
            }
        };
        drop(node);
        Self::emit_pending(&mut this);
        code
    }

    pub(super) fn solo_pack(&self) -> Result<Arc<Pack>, Ending> {
        let path =
            given(&self.pack_path).map_or_else(AggroPack::get_default_path, |at| (&at).into());
        let pack = self.pack.clone().or_else(|| AggroPack::open(path.clone()));
        let unplayable =
            || Ending(ErrorKind::Pack, format!("solo play needs a good pack at {path}"));
        Ok(pack.ok_or_else(unplayable)?.bind().pack.clone())
    }

    fn open_solo(&mut self) -> Result<Client, Ending> {
        let mut play = SoloPlay::new(self.solo_pack()?);
        play.name = given(&self.player_name).unwrap_or(play.name);
        (play.encounter, play.difficulty) = (given(&self.encounter), given(&self.difficulty));
        play.class = given(&self.player_class);
        if self.seed != 0 {
            play.seed = self.seed.cast_unsigned();
        }
        Ok(Client::solo(play)?)
    }

    fn open_online(&mut self) -> Result<Client, Ending> {
        let mut join = Join::new(&self.server);
        (join.room, join.name) = (given(&self.room), given(&self.player_name));
        (join.encounter, join.difficulty) = (given(&self.encounter), given(&self.difficulty));
        (join.class, join.token) = (given(&self.player_class), given(&self.token));
        join.spectator = self.spectator;
        join.certificate = given(&self.certificate).map(certificate_text).transpose()?;
        join.cache_dir = (!self.cache_dir.is_empty()).then(|| native_path(&self.cache_dir));
        if self.secret.is_empty() {
            self.secret = join.secret.into();
        }
        join.secret = self.secret.as_slice().try_into().map_err(|_| {
            let why = format!("the secret has {} bytes, and must have 32", self.secret.len());
            Ending(ErrorKind::BadRequest, why)
        })?;
        Ok(Client::connect(join)?)
    }

    fn close(&mut self) {
        std::mem::take(&mut self.roster).clear(&mut self.pending);
        (self.client, self.me, self.buffered, self.is_tick_open) = (None, None, None, false);
        (self.waiting, self.download, self.tick) = (Self::WAITING_NOTHING, 1.0, 0);
        self.player_id = -1;
        (self.level_name, self.encounter_name) = Default::default();
        (self.error_kind, self.error_message) = Default::default();
    }

    /// Copies how the connection stands into the properties, and signals what has changed.
    pub(super) fn follow_status(&mut self) {
        let Some(client) = &self.client else { return };
        let state = match client.state() {
            State::Connecting => Self::STATE_CONNECTING,
            State::Reconnecting => Self::STATE_RECONNECTING,
            State::Ended => Self::STATE_ENDED,
            _ => Self::STATE_PLAYING,
        };
        self.waiting = match client.waiting() {
            None => Self::WAITING_NOTHING,
            Some(Waiting::Server) => Self::WAITING_SERVER,
            Some(Waiting::RoundTrip) => Self::WAITING_ROUND_TRIP,
            Some(Waiting::Game) => Self::WAITING_GAME,
            Some(_) => Self::WAITING_START,
        };
        self.download = client.download().unwrap_or(1.0);
        self.tick = client.display().tick.0.into();
        self.player_id = client.player().map_or(-1, |player| player.0.into());
        if state != self.state || self.level_name.is_empty() {
            self.level_name = client.level_name().unwrap_or_default().into();
            self.encounter_name = content::encounter_name(client).unwrap_or_default().into();
            (self.error_kind, self.error_message) = match client.error() {
                Some(error) => (variant_name(error.kind()), crate::text(&error.to_string())),
                None => Default::default(),
            };
        }
        let ending = client.error().filter(|_| state != self.state).cloned();
        self.set_status(state, client.display().live);
        if let Some(error) = ending {
            // A game that has yet to handle `ended` would otherwise show nothing at all.
            if self.base().get_signal_connection_list("ended").is_empty() {
                refuse(
                    Error::ERR_CONNECTION_ERROR,
                    format!("play has ended: {}", self.error_message),
                );
            }
            self.end(error.into());
        }
    }

    fn set_status(&mut self, state: i64, live: bool) {
        if std::mem::replace(&mut self.state, state) != state {
            self.pending.push("state_changed", vslice![state]);
        }
        if std::mem::replace(&mut self.live, live) != live {
            self.pending.push("live_changed", vslice![live]);
        }
    }

    fn end(&mut self, Ending(kind, message): Ending) {
        (self.error_kind, self.error_message) = (variant_name(kind), crate::text(&message));
        self.pending.push("ended", vslice![self.error_kind, self.error_message]);
    }
}

fn given(property: &GString) -> Option<String> {
    (!property.is_empty()).then(|| property.to_string())
}

fn certificate_text(text_or_path: String) -> Result<String, Ending> {
    if text_or_path.contains("-----BEGIN") {
        Ok(text_or_path)
    } else if FileAccess::file_exists(&text_or_path) {
        Ok(FileAccess::get_file_as_string(&text_or_path).to_string())
    } else {
        let why = format!("the certificate \"{text_or_path}\" is neither a file nor PEM text");
        Err(Ending(ErrorKind::Certificate, why))
    }
}
