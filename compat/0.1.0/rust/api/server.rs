//! Every item of `aggro::server`.

mod server_feed_contact {
    use aggro::server::feed::Contact as It;

    fn variants(value: It) {
        match value {
            It::Hit => {}
            It::Guarded => {}
            It::Parried => {}
            _ => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Hit => It::Hit,
            It::Guarded => It::Guarded,
            It::Parried => It::Parried,
            other => other,
        }
    }

    const _: () = assert!(It::Hit as u8 == 0);
    const _: () = assert!(It::Guarded as u8 == 1);
    const _: () = assert!(It::Parried as u8 == 2);

    fn traits() {
        implements!(It: Send + Sync + Unpin);
        implements!(It: std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: serde::Serialize);
        implements!(It: From<aggro::event::Outcome>);
    }
}

mod server_feed_cursor_expired {
    use aggro::server::feed::CursorExpired as It;

    fn fields(value: It) {
        let It { oldest } = value;
        let _: u64 = oldest;
    }

    fn literal(It { oldest }: It) -> It {
        It { oldest }
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin);
        implements!(It: std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: Copy + std::fmt::Debug + PartialEq);
        implements!(It: Eq + std::error::Error);
        implements!(It: std::fmt::Display);
    }
}

mod server_feed_departure {
    use aggro::server::feed::Departure as It;

    fn variants(value: It) {
        match value {
            It::Quit => {}
            It::TimedOut => {}
            It::Kicked => {}
            _ => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Quit => It::Quit,
            It::TimedOut => It::TimedOut,
            It::Kicked => It::Kicked,
            other => other,
        }
    }

    const _: () = assert!(It::Quit as u8 == 0);
    const _: () = assert!(It::TimedOut as u8 == 1);
    const _: () = assert!(It::Kicked as u8 == 2);

    fn traits() {
        implements!(It: Send + Sync + Unpin);
        implements!(It: std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: serde::Serialize);
    }
}

mod server_feed_event {
    use aggro::server::feed::Event as It;

    fn fields(value: It) {
        let It { id, tick, what, .. } = value;
        let _: u64 = id;
        let _: aggro::Tick = tick;
        let _: aggro::server::feed::Happening = what;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: serde::Serialize);
    }
}

mod server_feed_happening {
    use aggro::server::feed::Happening as It;

    fn variants(value: It) {
        match value {
            It::Joined { player, .. } => {
                let _: String = player;
            }
            It::Left { player, reason, .. } => {
                let _: String = player;
                let _: aggro::server::feed::Departure = reason;
            }
            It::Present { player, .. } => {
                let _: String = player;
            }
            It::Absent { player, cause, enemies, .. } => {
                let _: String = player;
                let _: aggro::event::Closure = cause;
                let _: u32 = enemies;
            }
            It::Handoff { enemy, epoch, from, to, .. } => {
                let _: aggro::EnemyId = enemy;
                let _: u32 = epoch;
                let _: Option<String> = from;
                let _: Option<String> = to;
            }
            It::Hit { attacker, victim, outcome, damage, .. } => {
                let _: aggro::server::feed::Who = attacker;
                let _: aggro::server::feed::Who = victim;
                let _: aggro::server::feed::Contact = outcome;
                let _: i32 = damage;
            }
            It::Died { body, shares, .. } => {
                let _: aggro::server::feed::Who = body;
                let _: Vec<aggro::server::feed::Share> = shares;
            }
            It::Revived { player, .. } => {
                let _: String = player;
            }
            It::Spawned { enemy, kind, by, .. } => {
                let _: aggro::EnemyId = enemy;
                let _: String = kind;
                let _: Option<aggro::EnemyId> = by;
            }
            It::Despawned { enemy, .. } => {
                let _: aggro::EnemyId = enemy;
            }
            It::Phase { enemy, kind, phase, .. } => {
                let _: aggro::EnemyId = enemy;
                let _: String = kind;
                let _: String = phase;
            }
            It::Custom { enemy, name, value, .. } => {
                let _: aggro::EnemyId = enemy;
                let _: String = name;
                let _: aggro::node::Number = value;
            }
            It::Stuck { enemy, kind, .. } => {
                let _: aggro::EnemyId = enemy;
                let _: String = kind;
            }
            It::Gate { gate, closed, .. } => {
                let _: String = gate;
                let _: bool = closed;
            }
            It::Started => {}
            It::Wave { wave, .. } => {
                let _: u16 = wave;
            }
            It::Won => {}
            It::Wiped => {}
            It::Reset => {}
            It::Unstable { player, cause, .. } => {
                let _: String = player;
                let _: aggro::event::Closure = cause;
            }
            It::Cheat { player, offence, total, .. } => {
                let _: String = player;
                let _: aggro::server::feed::Offence = offence;
                let _: u32 = total;
            }
            _ => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Started => It::Started,
            It::Won => It::Won,
            It::Wiped => It::Wiped,
            It::Reset => It::Reset,
            other => other,
        }
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin);
        implements!(It: std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: serde::Serialize);
    }
}

mod server_feed_offence {
    use aggro::server::feed::Offence as It;

    fn variants(value: It) {
        match value {
            It::Speed => {}
            It::OffFloor => {}
            It::Action => {}
            It::Verdict => {}
            It::Checksum => {}
            It::Stimulus => {}
            It::View => {}
            It::Epoch => {}
            _ => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Speed => It::Speed,
            It::OffFloor => It::OffFloor,
            It::Action => It::Action,
            It::Verdict => It::Verdict,
            It::Checksum => It::Checksum,
            It::Stimulus => It::Stimulus,
            It::View => It::View,
            It::Epoch => It::Epoch,
            other => other,
        }
    }

    const _: () = assert!(It::Speed as u8 == 0);
    const _: () = assert!(It::OffFloor as u8 == 1);
    const _: () = assert!(It::Action as u8 == 2);
    const _: () = assert!(It::Verdict as u8 == 3);
    const _: () = assert!(It::Checksum as u8 == 4);
    const _: () = assert!(It::Stimulus as u8 == 5);
    const _: () = assert!(It::View as u8 == 6);
    const _: () = assert!(It::Epoch as u8 == 7);

    fn traits() {
        implements!(It: Send + Sync + Unpin);
        implements!(It: std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: serde::Serialize);
    }
}

mod server_feed_share {
    use aggro::server::feed::Share as It;

    fn fields(value: It) {
        let It { player, damage, percent, .. } = value;
        let _: Option<String> = player;
        let _: u64 = damage;
        let _: u8 = percent;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: serde::Serialize);
    }
}

mod server_feed_who {
    use aggro::server::feed::Who as It;

    fn variants(value: It) {
        match value {
            It::Player { player } => {
                let _: Option<String> = player;
            }
            It::Enemy { enemy, kind } => {
                let _: aggro::EnemyId = enemy;
                let _: Option<String> = kind;
            }
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Player { player } => It::Player { player },
            It::Enemy { enemy, kind } => It::Enemy { enemy, kind },
        }
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: serde::Serialize);
    }
}

mod server_authority {
    use aggro::server::Authority as It;

    fn variants(value: It) {
        match value {
            It::Target => {}
            It::Server => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Target => It::Target,
            It::Server => It::Server,
        }
    }

    const _: () = assert!(It::Target as u8 == 0);
    const _: () = assert!(It::Server as u8 == 1);

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + Default + PartialEq + Eq);
        implements!(It: serde::Serialize + serde::de::DeserializeOwned);
    }
}

mod server_claims {
    use aggro::server::Claims as It;

    fn fields(value: It) {
        let It { sub, room, exp, aud, name, encounter, difficulty, class, stats, .. } = value;
        let _: String = sub;
        let _: String = room;
        let _: f64 = exp;
        let _: Option<serde_json::Value> = aud;
        let _: Option<String> = name;
        let _: Option<String> = encounter;
        let _: Option<String> = difficulty;
        let _: Option<String> = class;
        let _: aggro::server::Percentages = stats;
    }

    fn new(player: impl Into<String>, room: impl Into<String>, seconds: i64) -> It {
        It::new(player, room, seconds)
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: std::fmt::Debug + Default + PartialEq);
        implements!(It: serde::Serialize + serde::de::DeserializeOwned);
    }
}

mod server_config {
    use aggro::server::Config as It;

    fn fields(value: It) {
        let It {
            listen,
            admin,
            state_dir,
            record,
            record_limit_mb,
            cert,
            key,
            token_keys,
            token_audience,
            allow_anonymous,
            admin_token_file,
            join_creates_room,
            threads,
            seed,
            authority,
            correct_moves,
            kick_after,
            stall_ms,
            grace_seconds,
            room_wait_seconds,
            drain_seconds,
            fleet_idle_seconds,
            interest_metres,
            pose_bytes,
            kept_events,
            max_players,
            max_rooms,
            max_room_players,
            max_room_enemies,
            max_handshakes,
            max_connections_per_address,
            ..
        } = value;
        let _: std::net::SocketAddr = listen;
        let _: std::net::SocketAddr = admin;
        let _: std::path::PathBuf = state_dir;
        let _: Option<std::path::PathBuf> = record;
        let _: u32 = record_limit_mb;
        let _: Option<std::path::PathBuf> = cert;
        let _: Option<std::path::PathBuf> = key;
        let _: Option<std::path::PathBuf> = token_keys;
        let _: Option<String> = token_audience;
        let _: bool = allow_anonymous;
        let _: Option<std::path::PathBuf> = admin_token_file;
        let _: bool = join_creates_room;
        let _: u32 = threads;
        let _: Option<u64> = seed;
        let _: aggro::server::Authority = authority;
        let _: bool = correct_moves;
        let _: Option<u32> = kick_after;
        let _: u32 = stall_ms;
        let _: u32 = grace_seconds;
        let _: u32 = room_wait_seconds;
        let _: u32 = drain_seconds;
        let _: u32 = fleet_idle_seconds;
        let _: u32 = interest_metres;
        let _: u32 = pose_bytes;
        let _: u32 = kept_events;
        let _: u32 = max_players;
        let _: u32 = max_rooms;
        let _: u32 = max_room_players;
        let _: u32 = max_room_enemies;
        let _: u32 = max_handshakes;
        let _: u32 = max_connections_per_address;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: std::fmt::Debug + PartialEq + serde::Serialize);
        implements!(It: serde::de::DeserializeOwned + Default);
    }
}

mod server_enemy_view {
    use aggro::server::EnemyView as It;

    fn fields(value: It) {
        let It { id, kind, master, target, health, position, facing, .. } = value;
        let _: u32 = id;
        let _: String = kind;
        let _: Option<String> = master;
        let _: Option<String> = target;
        let _: i32 = health;
        let _: [f32; 3] = position;
        let _: f32 = facing;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: std::fmt::Debug + PartialEq + serde::Serialize);
    }
}

mod server_event_page {
    use aggro::server::EventPage as It;

    fn fields(value: It) {
        let It { instance, ended, events, .. } = value;
        let _: u64 = instance;
        let _: bool = ended;
        let _: Vec<aggro::server::feed::Event> = events;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: std::fmt::Debug + PartialEq + serde::Serialize);
    }
}

mod server_percentages {
    use aggro::server::Percentages as It;

    fn fields(value: It) {
        let It { health, damage, speed, .. } = value;
        let _: u16 = health;
        let _: u16 = damage;
        let _: u16 = speed;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: serde::Serialize);
        implements!(It: serde::de::DeserializeOwned + Default);
    }
}

mod server_player_view {
    use aggro::server::PlayerView as It;

    fn fields(value: It) {
        let It { name, present, health, position, facing, round_trip_ms, .. } = value;
        let _: String = name;
        let _: bool = present;
        let _: i32 = health;
        let _: [f32; 3] = position;
        let _: f32 = facing;
        let _: Option<u32> = round_trip_ms;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: std::fmt::Debug + PartialEq + serde::Serialize);
    }
}

mod server_room_error {
    use aggro::server::RoomError as It;

    fn variants(value: It) {
        match value {
            It::NotFound(f0) => {
                let _: String = f0;
            }
            It::Exists(f0) => {
                let _: String = f0;
            }
            It::BadName => {}
            It::Unknown(f0) => {
                let _: aggro::pack::UnknownName = f0;
            }
            It::TooMany(f0) => {
                let _: u32 = f0;
            }
            It::Draining => {}
            It::Expired(f0) => {
                let _: aggro::server::feed::CursorExpired = f0;
            }
            It::Command(f0) => {
                let _: aggro::command::CommandError = f0;
            }
            _ => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::NotFound(f0) => It::NotFound(f0),
            It::Exists(f0) => It::Exists(f0),
            It::BadName => It::BadName,
            It::Unknown(f0) => It::Unknown(f0),
            It::TooMany(f0) => It::TooMany(f0),
            It::Draining => It::Draining,
            It::Expired(f0) => It::Expired(f0),
            It::Command(f0) => It::Command(f0),
            other => other,
        }
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: std::error::Error + std::fmt::Display);
        implements!(It: From<aggro::pack::UnknownName>);
        implements!(It: From<aggro::server::feed::CursorExpired>);
        implements!(It: From<aggro::command::CommandError>);
    }
}

mod server_room_summary {
    use aggro::server::RoomSummary as It;

    fn fields(value: It) {
        let It { name, instance, encounter, difficulty, level, pack, tick, player_count, .. } =
            value;
        let _: String = name;
        let _: u64 = instance;
        let _: String = encounter;
        let _: String = difficulty;
        let _: String = level;
        let _: String = pack;
        let _: u32 = tick;
        let _: usize = player_count;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: std::fmt::Debug + PartialEq);
        implements!(It: serde::Serialize);
    }
}

mod server_room_view {
    use aggro::server::RoomView as It;

    fn fields(value: It) {
        let It { summary, players, enemies, .. } = value;
        let _: aggro::server::RoomSummary = summary;
        let _: Vec<aggro::server::PlayerView> = players;
        let _: Vec<aggro::server::EnemyView> = enemies;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: std::fmt::Debug + PartialEq + serde::Serialize);
    }
}

mod server_rooms {
    use aggro::server::Rooms as It;

    fn signatures() {
        let _: fn(&It) -> Vec<aggro::server::RoomSummary> = It::list;
        let _: fn(
            &It,
            &str,
            Option<&str>,
            Option<&str>,
        ) -> Result<aggro::server::RoomSummary, aggro::server::RoomError> = It::create;
        let _: fn(&It, &str) -> Result<(), aggro::server::RoomError> = It::close;
        let _: fn(&It, &str) -> Result<aggro::server::RoomView, aggro::server::RoomError> =
            It::view;
        let _: fn(
            &It,
            &str,
            aggro::command::Command,
        ) -> Result<aggro::command::Receipt, aggro::server::RoomError> = It::command;
        let _: fn(
            &It,
            &str,
            Option<u64>,
        ) -> Result<aggro::server::EventPage, aggro::server::RoomError> = It::events;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + Clone);
    }
}

mod server_server {
    use aggro::server::Server as It;

    fn start(
        config: aggro::server::Config,
        pack: impl Into<std::sync::Arc<aggro::pack::Pack>>,
        registry: &aggro::Registry,
    ) -> Result<It, aggro::server::StartError> {
        It::start(config, pack, registry)
    }

    fn activate(this: &It, pack: impl Into<std::sync::Arc<aggro::pack::Pack>>) {
        It::activate(this, pack)
    }

    fn signatures() {
        let _: fn(&mut It, u16) -> Result<(), aggro::server::StartError> = It::join_fleet;
        let _: fn(&It) -> std::net::SocketAddr = It::address;
        let _: fn(&It) -> std::net::SocketAddr = It::admin_address;
        let _: fn(&It) -> String = It::certificate;
        let _: fn(&It) -> aggro::server::Rooms = It::rooms;
        let _: fn(&It) = It::drain;
        let _: fn(&It) -> bool = It::is_draining;
        let _: fn(&It) -> bool = It::is_drained;
        let _: fn(&It) -> bool = It::is_healthy;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin);
    }
}

mod server_signer {
    use aggro::server::Signer as It;

    fn open(path: impl AsRef<std::path::Path>) -> Result<It, aggro::server::StartError> {
        It::open(path)
    }

    fn create(path: impl AsRef<std::path::Path>) -> Result<It, aggro::server::StartError> {
        It::create(path)
    }

    fn signatures() {
        let _: fn(&It, &aggro::server::Claims) -> String = It::sign;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe);
    }
}

mod server_start_error {
    use aggro::server::StartError as It;

    fn variants(value: It) {
        match value {
            It::Config(f0) => {
                let _: String = f0;
            }
            It::Listen { flag, address, cause } => {
                let _: &'static str = flag;
                let _: std::net::SocketAddr = address;
                let _: std::io::Error = cause;
            }
            It::File { path, problem } => {
                let _: std::path::PathBuf = path;
                let _: String = problem;
            }
            It::Thread(f0) => {
                let _: std::io::Error = f0;
            }
            _ => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Config(f0) => It::Config(f0),
            It::Listen { flag, address, cause } => It::Listen { flag, address, cause },
            It::File { path, problem } => It::File { path, problem },
            It::Thread(f0) => It::Thread(f0),
            other => other,
        }
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::fmt::Debug);
        implements!(It: std::error::Error + std::fmt::Display);
    }
}
