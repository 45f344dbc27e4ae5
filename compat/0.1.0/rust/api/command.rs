//! Every item of `aggro::command`.

mod command_command {
    use aggro::command::Command as It;

    fn variants(value: It) {
        match value {
            It::Spawn { kind, at, count } => {
                let _: String = kind;
                let _: aggro::command::Place = at;
                let _: u32 = count;
            }
            It::Despawn { enemy } => {
                let _: aggro::EnemyId = enemy;
            }
            It::SetVariable { name, value } => {
                let _: String = name;
                let _: aggro::node::Number = value;
            }
            It::OpenGate { gate } => {
                let _: String = gate;
            }
            It::CloseGate { gate } => {
                let _: String = gate;
            }
            It::Damage { target, amount } => {
                let _: aggro::command::Target = target;
                let _: i32 = amount;
            }
            It::Heal { target, amount } => {
                let _: aggro::command::Target = target;
                let _: i32 = amount;
            }
            It::Revive { player, percent } => {
                let _: String = player;
                let _: u32 = percent;
            }
            It::Teleport { target, to } => {
                let _: aggro::command::Target = target;
                let _: aggro::command::Place = to;
            }
            It::SetStats { player, health, damage, speed } => {
                let _: String = player;
                let _: Option<u32> = health;
                let _: Option<u32> = damage;
                let _: Option<u32> = speed;
            }
            It::Kick { player, reason } => {
                let _: String = player;
                let _: String = reason;
            }
            It::Start => {}
            It::Reset => {}
            _ => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Spawn { kind, at, count } => It::Spawn { kind, at, count },
            It::Despawn { enemy } => It::Despawn { enemy },
            It::SetVariable { name, value } => It::SetVariable { name, value },
            It::OpenGate { gate } => It::OpenGate { gate },
            It::CloseGate { gate } => It::CloseGate { gate },
            It::Damage { target, amount } => It::Damage { target, amount },
            It::Heal { target, amount } => It::Heal { target, amount },
            It::Revive { player, percent } => It::Revive { player, percent },
            It::Teleport { target, to } => It::Teleport { target, to },
            It::SetStats { player, health, damage, speed } => {
                It::SetStats { player, health, damage, speed }
            }
            It::Kick { player, reason } => It::Kick { player, reason },
            It::Start => It::Start,
            It::Reset => It::Reset,
            other => other,
        }
    }

    fn signatures() {
        let _: fn(&[u8]) -> Result<It, aggro::command::CommandError> = It::from_json;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: serde::Serialize + serde::de::DeserializeOwned);
    }
}

mod command_command_error {
    use aggro::command::CommandError as It;

    fn fields(value: It) {
        let It { kind, field, message, .. } = value;
        let _: aggro::command::Refusal = kind;
        let _: Option<String> = field;
        let _: String = message;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin);
        implements!(It: std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: serde::Serialize + std::error::Error);
        implements!(It: std::fmt::Display);
    }
}

mod command_place {
    use aggro::command::Place as It;

    fn variants(value: It) {
        match value {
            It::Marker(f0) => {
                let _: String = f0;
            }
            It::Point(f0) => {
                let _: aggro::node::Vec3 = f0;
            }
            _ => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Marker(f0) => It::Marker(f0),
            It::Point(f0) => It::Point(f0),
            other => other,
        }
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: serde::Serialize + serde::de::DeserializeOwned);
    }
}

mod command_receipt {
    use aggro::command::Receipt as It;

    fn fields(value: It) {
        let It { tick, enemies, .. } = value;
        let _: aggro::Tick = tick;
        let _: Vec<aggro::EnemyId> = enemies;
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: serde::Serialize);
    }
}

mod command_refusal {
    use aggro::command::Refusal as It;

    fn variants(value: It) {
        match value {
            It::Invalid => {}
            It::NotFound => {}
            It::Busy => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Invalid => It::Invalid,
            It::NotFound => It::NotFound,
            It::Busy => It::Busy,
        }
    }

    const _: () = assert!(It::Invalid as u8 == 0);
    const _: () = assert!(It::NotFound as u8 == 1);
    const _: () = assert!(It::Busy as u8 == 2);

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone + Copy);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: serde::Serialize);
    }
}

mod command_target {
    use aggro::command::Target as It;

    fn variants(value: It) {
        match value {
            It::Player(f0) => {
                let _: String = f0;
            }
            It::Enemy(f0) => {
                let _: aggro::EnemyId = f0;
            }
            _ => {}
        }
    }

    fn literals(value: It) -> It {
        match value {
            It::Player(f0) => It::Player(f0),
            It::Enemy(f0) => It::Enemy(f0),
            other => other,
        }
    }

    fn traits() {
        implements!(It: Send + Sync + Unpin + std::panic::UnwindSafe);
        implements!(It: std::panic::RefUnwindSafe + Clone);
        implements!(It: std::fmt::Debug + PartialEq + Eq);
        implements!(It: serde::Serialize + serde::de::DeserializeOwned);
    }
}
