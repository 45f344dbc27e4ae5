//! Every item of the root of `aggro`.

mod join {
    use aggro::Join as It;

    fn fields(value: It) {
        let It {
            server,
            certificate,
            token,
            room,
            name,
            encounter,
            difficulty,
            class,
            secret,
            registry,
            cache_dir,
            connect_for,
            reconnect_for,
            ..
        } = value;
        let _: String = server;
        let _: Option<String> = certificate;
        let _: Option<String> = token;
        let _: Option<String> = room;
        let _: Option<String> = name;
        let _: Option<String> = encounter;
        let _: Option<String> = difficulty;
        let _: Option<String> = class;
        let _: [u8; 32] = secret;
        let _: aggro::Registry = registry;
        let _: Option<std::path::PathBuf> = cache_dir;
        let _: std::time::Duration = connect_for;
        let _: std::time::Duration = reconnect_for;
    }

    fn new(server: impl ToString) -> It {
        It::new(server)
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + std::fmt::Debug);
    }
}

mod client {
    use aggro::Client as It;

    fn hitboxes<'a>(
        this: &'a It,
        figure: &'a aggro::display::Figure,
    ) -> impl Iterator<Item = aggro::display::Volume> + 'a {
        It::hitboxes(this, figure)
    }

    fn signatures() {
        let _: fn(aggro::Join) -> Result<It, aggro::Error> = It::connect;
        let _: fn(aggro::SoloPlay) -> Result<It, aggro::Error> = It::solo;
        let _: fn(&mut It) -> aggro::State = It::update;
        let _: fn(&mut It, std::time::Duration) -> aggro::State = It::update_by;
        let _: fn(&It) -> aggro::State = It::state;
        let _: for<'s> fn(&'s It) -> Option<&'s aggro::Error> = It::error;
        let _: fn(&It) -> u32 = It::due;
        let _: fn(&mut It, aggro::input::Input) -> bool = It::submit;
        let _: fn(&It, aggro::input::Controls) -> aggro::input::Input = It::steer;
        let _: fn(&mut It, aggro::input::Controls) -> bool = It::drive;
        let _: fn(&It, aggro::MotionId) -> bool = It::can_begin;
        let _: fn(&It, &str) -> Option<aggro::MotionId> = It::move_named;
        let _: for<'s> fn(&'s It) -> &'s aggro::display::Display = It::display;
        let _: fn(&mut It) -> Option<aggro::event::Event> = It::poll_event;
        let _: for<'s> fn(&'s It) -> &'s aggro::display::Display = It::latest;
        let _: fn(&It) -> Option<aggro::PlayerId> = It::player;
        let _: for<'s> fn(&'s It, &aggro::display::Figure) -> Option<&'s str> = It::kind_name;
        let _: for<'s> fn(&'s It, aggro::MotionId) -> Option<&'s str> = It::motion_name;
        let _: fn(&It, aggro::MotionId) -> Option<u16> = It::motion_frames;
        let _: for<'s> fn(&'s It, u8) -> Option<&'s str> = It::gate_name;
        let _: for<'s> fn(&'s It, aggro::ProjectileId) -> Option<&'s str> = It::projectile_name;
        let _: for<'s> fn(&'s It, aggro::MeterId) -> Option<&'s str> = It::meter_name;
        let _: for<'s> fn(&'s It) -> Option<&'s str> = It::level_name;
        let _: fn(&It) -> aggro::Stats = It::stats;
        let _: fn(&It) -> Option<f32> = It::download;
        let _: fn(&mut It) = It::reconnect;
        let _: fn(&mut It, bool) -> bool = It::set_paused;
        let _: fn(
            &mut It,
            &aggro::command::Command,
        )
            -> Option<Result<aggro::command::Receipt, aggro::command::CommandError>> = It::command;
    }

    fn traits() {
        implements!(It: Send + Unpin);
    }
}

mod error {
    use aggro::Error as It;

    fn signatures() {
        let _: fn(&It) -> aggro::ErrorKind = It::kind;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + std::fmt::Debug);
        implements!(It: PartialEq + Eq + std::error::Error + std::fmt::Display);
    }
}

mod error_kind {
    use aggro::ErrorKind as It;

    fn variants(value: It) {
        match value {
            It::Unreachable => {}
            It::Certificate => {}
            It::Incompatible => {}
            It::Unauthorized => {}
            It::Full => {}
            It::BadRequest => {}
            It::Unavailable => {}
            It::Gone => {}
            It::Replaced => {}
            It::Kicked => {}
            It::Protocol => {}
            It::Pack => {}
            It::Left => {}
            It::Other => {}
            _ => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Unreachable => It::Unreachable,
            It::Certificate => It::Certificate,
            It::Incompatible => It::Incompatible,
            It::Unauthorized => It::Unauthorized,
            It::Full => It::Full,
            It::BadRequest => It::BadRequest,
            It::Unavailable => It::Unavailable,
            It::Gone => It::Gone,
            It::Replaced => It::Replaced,
            It::Kicked => It::Kicked,
            It::Protocol => It::Protocol,
            It::Pack => It::Pack,
            It::Left => It::Left,
            It::Other => It::Other,
            other => other,
        }
    }

    const _: () = assert!(It::Unreachable as u8 == 0);
    const _: () = assert!(It::Certificate as u8 == 1);
    const _: () = assert!(It::Incompatible as u8 == 2);
    const _: () = assert!(It::Unauthorized as u8 == 3);
    const _: () = assert!(It::Full as u8 == 4);
    const _: () = assert!(It::BadRequest as u8 == 5);
    const _: () = assert!(It::Unavailable as u8 == 6);
    const _: () = assert!(It::Gone as u8 == 7);
    const _: () = assert!(It::Replaced as u8 == 8);
    const _: () = assert!(It::Kicked as u8 == 9);
    const _: () = assert!(It::Protocol as u8 == 10);
    const _: () = assert!(It::Pack as u8 == 11);
    const _: () = assert!(It::Left as u8 == 12);
    const _: () = assert!(It::Other as u8 == 13);

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
    }
}

mod solo_play {
    use aggro::SoloPlay as It;

    fn fields(value: It) {
        let It { pack, name, encounter, difficulty, class, seed, .. } = value;
        let _: std::sync::Arc<aggro::pack::Pack> = pack;
        let _: String = name;
        let _: Option<String> = encounter;
        let _: Option<String> = difficulty;
        let _: Option<String> = class;
        let _: u64 = seed;
    }

    fn new(pack: impl Into<std::sync::Arc<aggro::pack::Pack>>) -> It {
        It::new(pack)
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + Clone + std::fmt::Debug);
    }
}

mod state {
    use aggro::State as It;

    fn variants(value: It) {
        match value {
            It::Connecting => {}
            It::Playing => {}
            It::Reconnecting => {}
            It::Ended => {}
            _ => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Connecting => It::Connecting,
            It::Playing => It::Playing,
            It::Reconnecting => It::Reconnecting,
            It::Ended => It::Ended,
            other => other,
        }
    }

    const _: () = assert!(It::Connecting as u8 == 0);
    const _: () = assert!(It::Playing as u8 == 1);
    const _: () = assert!(It::Reconnecting as u8 == 2);
    const _: () = assert!(It::Ended as u8 == 3);

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug);
        implements!(It: PartialEq + Eq);
    }
}

mod stats {
    use aggro::Stats as It;

    fn fields(value: It) {
        let It {
            handoffs,
            resets,
            desyncs,
            enemy_updates,
            snapshot_bytes,
            bytes_in,
            bytes_out,
            round_trip,
            ..
        } = value;
        let _: u64 = handoffs;
        let _: u64 = resets;
        let _: u64 = desyncs;
        let _: u64 = enemy_updates;
        let _: u64 = snapshot_bytes;
        let _: u64 = bytes_in;
        let _: u64 = bytes_out;
        let _: std::time::Duration = round_trip;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug);
        implements!(It: Default + PartialEq + Eq);
    }
}

mod registry {
    use aggro::Registry as It;

    fn action<A: aggro::node::Action>(this: It) -> It {
        It::action::<A>(this)
    }

    fn condition<C: aggro::node::Condition>(this: It) -> It {
        It::condition::<C>(this)
    }

    fn finder<F: aggro::node::Finder>(this: It) -> It {
        It::finder::<F>(this)
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Default);
        implements!(It: std::fmt::Debug);
    }
}

mod body_id {
    use aggro::BodyId as It;

    fn variants(value: It) {
        match value {
            It::Player(f0) => {
                let _: aggro::PlayerId = f0;
            }
            It::Enemy(f0) => {
                let _: aggro::EnemyId = f0;
            }
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Player(f0) => It::Player(f0),
            It::Enemy(f0) => It::Enemy(f0),
        }
    }

    fn signatures() {
        let _: fn(It) -> Option<aggro::PlayerId> = It::player;
        let _: fn(It) -> Option<aggro::EnemyId> = It::enemy;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy + std::fmt::Debug);
        implements!(It: PartialEq + Eq + PartialOrd + Ord + std::hash::Hash);
        implements!(It: serde::Serialize + serde::de::DeserializeOwned);
    }
}

mod enemy_id {
    use aggro::EnemyId as It;

    fn fields(value: It) {
        let It(f0) = value;
        let _: u32 = f0;
    }

    fn literal(It(f0): It) -> It {
        It(f0)
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + serde::Serialize);
        implements!(It: serde::de::DeserializeOwned + Clone + Copy);
        implements!(It: std::fmt::Debug + Default + PartialEq + Eq + PartialOrd);
        implements!(It: Ord + std::hash::Hash + std::fmt::Display);
    }
}

mod hit_id {
    use aggro::HitId as It;

    fn fields(value: It) {
        let It(f0) = value;
        let _: u16 = f0;
    }

    fn literal(It(f0): It) -> It {
        It(f0)
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + serde::Serialize);
        implements!(It: serde::de::DeserializeOwned + Clone + Copy);
        implements!(It: std::fmt::Debug + Default + PartialEq + Eq + PartialOrd);
        implements!(It: Ord + std::hash::Hash + std::fmt::Display);
    }
}

mod meter_id {
    use aggro::MeterId as It;

    fn fields(value: It) {
        let It(f0) = value;
        let _: u8 = f0;
    }

    fn literal(It(f0): It) -> It {
        It(f0)
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + serde::Serialize);
        implements!(It: serde::de::DeserializeOwned + Clone + Copy);
        implements!(It: std::fmt::Debug + Default + PartialEq + Eq + PartialOrd);
        implements!(It: Ord + std::hash::Hash + std::fmt::Display);
    }
}

mod motion_id {
    use aggro::MotionId as It;

    fn fields(value: It) {
        let It(f0) = value;
        let _: u16 = f0;
    }

    fn literal(It(f0): It) -> It {
        It(f0)
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + serde::Serialize);
        implements!(It: serde::de::DeserializeOwned + Clone + Copy);
        implements!(It: std::fmt::Debug + Default + PartialEq + Eq + PartialOrd);
        implements!(It: Ord + std::hash::Hash + std::fmt::Display);
    }
}

mod player_id {
    use aggro::PlayerId as It;

    fn fields(value: It) {
        let It(f0) = value;
        let _: u32 = f0;
    }

    fn literal(It(f0): It) -> It {
        It(f0)
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + serde::Serialize);
        implements!(It: serde::de::DeserializeOwned + Clone + Copy);
        implements!(It: std::fmt::Debug + Default + PartialEq + Eq + PartialOrd);
        implements!(It: Ord + std::hash::Hash + std::fmt::Display);
    }
}

mod projectile_id {
    use aggro::ProjectileId as It;

    fn fields(value: It) {
        let It(f0) = value;
        let _: u16 = f0;
    }

    fn literal(It(f0): It) -> It {
        It(f0)
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + serde::Serialize);
        implements!(It: serde::de::DeserializeOwned + Clone + Copy);
        implements!(It: std::fmt::Debug + Default + PartialEq + Eq);
        implements!(It: PartialOrd + Ord + std::hash::Hash);
        implements!(It: std::fmt::Display);
    }
}

mod ticks_per_second {
    const _: u32 = aggro::TICKS_PER_SECOND;
}

mod tick {
    use aggro::Tick as It;

    fn fields(value: It) {
        let It(f0) = value;
        let _: u32 = f0;
    }

    fn literal(It(f0): It) -> It {
        It(f0)
    }

    const _: fn(It) -> bool = |value| matches!(value, It::NEVER);

    fn until(this: It, last: It) -> impl Iterator<Item = It> {
        It::until(this, last)
    }

    fn signatures() {
        let _: fn(It, It) -> u32 = It::since;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + aggro::node::Plain + Clone);
        implements!(It: Copy + std::fmt::Debug + Default + PartialEq + Eq);
        implements!(It: PartialOrd + Ord + std::hash::Hash + serde::Serialize);
        implements!(It: serde::de::DeserializeOwned);
        implements!(It: std::ops::Add<u32, Output = It>);
        implements!(It: std::ops::Sub<u32, Output = It> + std::fmt::Display);
    }
}
