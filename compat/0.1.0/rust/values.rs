//! The values of the stable API's constants, and the JSON of its types, in Aggro 0.1.0.

use aggro::command::Command;
use aggro::event::{Attack, Closure, Outcome, Part};
use aggro::node::{Angle, Len, Number, Plain, Ratio, Vec3};
use aggro::server::feed::{Contact, Departure, Offence, Who};
use aggro::server::{Authority, Claims, Config};
use aggro::{BodyId, EnemyId, PlayerId, Tick};
use serde_json::{Value, json, to_value};

#[track_caller]
fn both_ways<T>(value: T, json: Value)
where
    T: serde::Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug,
{
    assert_eq!(to_value(&value).unwrap(), json);
    assert_eq!(serde_json::from_value::<T>(json).unwrap(), value);
}

#[test]
fn constants_keep_their_values() {
    assert_eq!((aggro::TICKS_PER_SECOND, Tick::NEVER.0), (60, u32::MAX));
    assert_eq!((Len::PER_METRE, Len::WORLD.raw(), Len::MAX.raw()), (65_536, 2048 << 16, i32::MAX));
    assert_eq!((Number::ONE.0, Ratio::ONE.0), (1000, 65_536));
    assert_eq!((Angle::QUARTER.0, Angle::HALF.0), (16_384, 32_768));
    assert_eq!([Len::WORDS, Vec3::WORDS, <Option<(Tick, [Angle; 2])>>::WORDS], [1, 3, 4]);
}

#[test]
fn what_a_game_stored_as_json_is_read_and_written_as_it_was() {
    let by = BodyId::Enemy(EnemyId(3));
    both_ways(
        Attack { by, start: Tick(9), part: Part::Shot(1) },
        json!({"by": {"Enemy": 3}, "start": 9, "part": {"Shot": 1}}),
    );
    both_ways(BodyId::Player(PlayerId(1)), json!({"Player": 1}));
    both_ways(Vec3::ground(1, -2), json!({"x": 65_536, "y": 0, "z": -131_072}));
    both_ways(Outcome::Evaded, json!("Evaded"));
    both_ways(Closure::Unapplied, json!("unapplied"));
    both_ways(Authority::Server, json!("server"));
    for (written, derived) in COMMANDS {
        let command = Command::from_json(written.as_bytes()).unwrap();
        both_ways(command, serde_json::from_str(derived).unwrap());
    }
}

#[test]
fn a_backend_sees_the_json_that_it_did() {
    let who = Who::Enemy { enemy: EnemyId(3), kind: Some("rat".into()) };
    assert_eq!(
        to_value((who, Contact::Parried, Departure::TimedOut, Offence::OffFloor)).unwrap(),
        json!([{"enemy": 3, "kind": "rat"}, "parried", "timed_out", "off_floor"])
    );
    let claims = json!({"sub": "p", "room": "r", "exp": 5.0, "stats": {"health": 150}});
    let claims: Claims = serde_json::from_value(claims).unwrap();
    assert_eq!((&*claims.sub, claims.stats.health, claims.stats.speed), ("p", 150, 100));
    let config: Config = serde_json::from_value(json!({"max_rooms": 5})).unwrap();
    assert_eq!(to_value(config).unwrap()["max_rooms"], 5);
}

/// Commands as `Command::from_json` takes them, and as serde does.
const COMMANDS: [(&str, &str); 4] = [
    (
        r#"{"type": "spawn", "kind": "rat", "at": "post"}"#,
        r#"{"Spawn": {"kind": "rat", "at": {"Marker": "post"}, "count": 1}}"#,
    ),
    (
        r#"{"type": "teleport", "enemy": 2, "to": [1, 0, 0]}"#,
        r#"{"Teleport": {"target": {"Enemy": 2}, "to": {"Point": {"x": 65536, "y": 0, "z": 0}}}}"#,
    ),
    (
        r#"{"type": "set_variable", "name": "alarms", "value": 1.5}"#,
        r#"{"SetVariable": {"name": "alarms", "value": 1500}}"#,
    ),
    (r#"{"type": "reset"}"#, r#""Reset""#),
];
