//! Join tokens.

use std::fs;

use aggro::server::{Claims, Signer};
use aggro::{ErrorKind, Join};
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use serde_json::json;

use crate::process::{aggro, finish};
use crate::rig::{Player, ROOM, Rig, refused, until, wait_for};

fn guarded() -> (Rig, Signer) {
    let mut signer = None;
    let rig = Rig::with(|config| {
        config.token_keys = Some(config.state_dir.join("keys"));
        signer = Signer::create(config.state_dir.join("keys/first")).ok();
    });
    (rig, signer.unwrap())
}

fn showing(rig: &Rig, token: impl Into<String>) -> Join {
    let mut join = rig.join("");
    (join.name, join.token) = (None, Some(token.into()));
    join
}

#[test]
fn a_token_names_the_player_the_room_the_encounter_and_the_stats() {
    let (rig, _) = guarded();
    let words = "token --key keys/first --player u-17 --name Ann --room arena --encounter empty --health 250";
    let mut join = showing(&rig, finish(aggro(rig.dir.path(), words)).succeeds());
    join.room = None;
    let ann = Player::playing(join);
    let view = rig.view();
    assert_eq!((&*view.summary.encounter, &*view.players[0].name), ("empty", "Ann"));
    assert_eq!(ann.client.display().me.as_ref().unwrap().figure.max_health, 250);
}

#[test]
fn each_bad_token_is_refused_with_its_reason() {
    let (rig, signer) = guarded();
    let good = signer.sign(&Claims::new("ann", ROOM, 600));
    let mut ann = Player::playing(showing(&rig, &good));
    let secret = EncodingKey::from_secret(&fs::read(rig.dir.path().join("keys/first")).unwrap());
    let signed = |claims| jsonwebtoken::encode(&Header::default(), &claims, &secret).unwrap();
    let forger = Signer::create(rig.dir.path().join("other")).unwrap();
    let part = |token: &str, at| token.split('.').nth(at).unwrap().to_owned();
    let longer = signer.sign(&Claims::new("ann", ROOM, 6000));
    // {"alg":"none"}
    const NONE: &str = "eyJhbGciOiJub25lIn0";
    let cases = [
        (signer.sign(&Claims::new("ann", ROOM, -60)), "expired 6"),
        (forger.sign(&Claims::new("ann", ROOM, 600)), "signature does not match"),
        ([part(&good, 0), part(&longer, 1), part(&good, 2)].join("."), "signature does not match"),
        (format!("{NONE}.{}.", part(&good, 1)), "is not signed"),
        (format!("{NONE}.{}.{}", part(&good, 1), part(&good, 2)), "not a JWT with a supported"),
        ("hello".to_owned(), "not a JWT"),
        (
            signer.sign(&Claims::new("ann", "vault", 600)),
            "is for the room \"vault\", not \"arena\"",
        ),
        (signed(json!({"sub": "ann", "room": ROOM})), "missing field `exp`"),
        (signed(json!({"sub": "ann", "room": ROOM, "exp": 9e9, "nbf": 8e9})), "not valid yet"),
        (
            signed(json!({"sub": "ann", "room": ROOM, "exp": 9e9, "nbf": "later"})),
            "claims are wrong",
        ),
        (
            signed(json!({"sub": "ann", "room": ROOM, "exp": 9e9, "aud": "shop"})),
            "another audience",
        ),
        (
            signed(json!({"sub": "ann", "room": ROOM, "exp": 9e9, "stats": {"speed": 0}})),
            "a stat is",
        ),
    ];
    for (token, words) in cases {
        refused(showing(&rig, token), ErrorKind::Unauthorized, words);
    }
    refused(rig.join("ann"), ErrorKind::Unauthorized, "needs a join token");
    let mut impostor = Claims::new("mallory", ROOM, 600);
    impostor.name = Some("ann".to_owned());
    refused(
        showing(&rig, signer.sign(&impostor)),
        ErrorKind::BadRequest,
        "belongs to another player",
    );

    until("play to go on", [&mut ann], |[ann]| ann.is_live());
    assert_eq!(rig.metric("aggro_joins_total"), 1.0);
}

#[test]
fn an_expired_token_resumes_only_the_client_that_joined_with_it() {
    let (rig, signer) = guarded();
    let join = showing(&rig, signer.sign(&Claims::new("ann", ROOM, 600)));
    let _ann = Player::playing(join.clone());
    let expired = Some(signer.sign(&Claims::new("ann", ROOM, -60)));
    assert!(!crate::hostile::resumes(&rig, expired.clone(), [1; 32]));
    assert!(crate::hostile::resumes(&rig, expired, join.secret));
}

#[test]
fn the_same_identity_takes_its_place_from_another_device() {
    let (rig, signer) = guarded();
    let device = || Player::playing(showing(&rig, signer.sign(&Claims::new("ann", ROOM, 600))));
    let (mut old, new) = (device(), device());
    assert_eq!((old.end().kind(), old.client.player()), (ErrorKind::Replaced, new.client.player()));
}

#[test]
fn keys_of_any_kind_rotate_without_a_restart() {
    let (rig, first) = guarded();
    let is_taken = |token: String| {
        let mut player = Player::new(showing(&rig, token));
        until("an answer", [&mut player], |[one]| one.client.state() != aggro::State::Connecting);
        player.client.error().is_none()
    };
    let claims = Claims::new("ann", ROOM, 600);
    for (name, algorithm) in [
        ("p256", &rcgen::PKCS_ECDSA_P256_SHA256),
        ("p384", &rcgen::PKCS_ECDSA_P384_SHA384),
        ("ed", &rcgen::PKCS_ED25519),
    ] {
        let (pair, private) =
            (rcgen::KeyPair::generate_for(algorithm).unwrap(), rig.dir.path().join(name));
        fs::write(&private, pair.serialize_pem()).unwrap();
        let token = Signer::open(private).unwrap().sign(&claims);
        assert!(!is_taken(token.clone()));
        fs::write(rig.dir.path().join("keys").join(name), pair.public_key_pem()).unwrap();
        wait_for("the new key", || is_taken(token.clone()).then_some(()));
        // Anyone may know a public key, so it must never serve as a shared secret.
        let public = EncodingKey::from_secret(pair.public_key_pem().as_bytes());
        assert!(!is_taken(jsonwebtoken::encode(&Header::default(), &claims, &public).unwrap()));
    }
    assert!(is_taken(first.sign(&claims)));
    fs::remove_file(rig.dir.path().join("keys/first")).unwrap();
    wait_for("the old key to go", || (!is_taken(first.sign(&claims))).then_some(()));
}

#[test]
fn a_token_gives_gear_which_the_admin_api_shows_and_replaces() {
    let (rig, signer) = guarded();
    let words =
        r#"token --key keys/first --player ann --room arena --gear {"physical":{"resistance":40}}"#;
    let mut ann = Player::playing(showing(&rig, finish(aggro(rig.dir.path(), words)).succeeds()));
    let gear = || rig.http("GET", "/v1/rooms/arena", "").1["players"][0]["gear"].take();
    assert_eq!(gear(), json!({"physical": {"damage": 100, "resistance": 40}}));

    let post = |gear| {
        let command = json!({"type": "set_gear", "player": "ann", "gear": gear});
        rig.http("POST", "/v1/rooms/arena/commands", command.to_string())
    };
    let (status, answer) = post(json!({"physical": {"damage": 1001}}));
    assert_eq!((status, &answer["field"]), (400, &json!("gear.physical.damage")), "{answer}");
    let new = json!({"physical": {"damage": 250, "resistance": 0}});
    assert_eq!(post(new.clone()).0, 200);
    until("the gear to change", [&mut ann], |_| gear() == new);

    for (kind, resistance, words) in [
        ("frost", 0, "damage type"),
        ("physical", 101, "the resistance of \"physical\" must be from -1000 to 100, not 101"),
    ] {
        let mut claims = Claims::new("bo", ROOM, 600);
        claims.gear.insert(kind.to_owned(), aggro::command::Rating::new(100, resistance));
        refused(showing(&rig, signer.sign(&claims)), ErrorKind::BadRequest, words);
    }
}

/// Signs exactly this header and these claims.
fn signed_as(
    header: serde_json::Value,
    claims: serde_json::Value,
    key: &EncodingKey,
    algorithm: Algorithm,
) -> String {
    use base64::Engine;
    let part = |json: serde_json::Value| {
        base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(json.to_string())
    };
    let message = format!("{}.{}", part(header), part(claims));
    format!("{message}.{}", jsonwebtoken::crypto::sign(message.as_bytes(), key, algorithm).unwrap())
}

#[test]
fn tokens_are_taken_as_backends_libraries_write_them() {
    let keys = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/keys");
    let rig = Rig::with(|config| {
        let folder = config.state_dir.join("keys");
        Signer::create(folder.join("secret")).unwrap();
        for name in ["rsa-2048.pub", "p-521.pub"] {
            fs::copy(format!("{keys}/{name}"), folder.join(name)).unwrap();
        }
        (config.token_keys, config.token_issuer) = (Some(folder), Some("lobby".into()));
    });
    let secret = EncodingKey::from_secret(&fs::read(rig.dir.path().join("keys/secret")).unwrap());
    let now = Claims::new("", "", 0).exp;
    let claims = |more: serde_json::Value| {
        let mut claims = json!({"sub": "ann", "room": ROOM, "exp": now + 600.0, "iss": "lobby"});
        claims.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        claims
    };
    let with_secret =
        |algorithm| signed_as(json!({"alg": algorithm}), claims(json!({})), &secret, algorithm);
    // OpenSSL signed these, with RS512 and PS256. Their private key was thrown away.
    let with_rsa = include_str!("keys/rsa-2048.tokens").lines().map(str::to_owned);
    for token in [Algorithm::HS384, Algorithm::HS512].map(with_secret).into_iter().chain(with_rsa) {
        Player::playing(showing(&rig, token));
    }

    let hs256 = |header, more| signed_as(header, claims(more), &secret, Algorithm::HS256);
    let plain = |more| hs256(json!({"alg": "HS256"}), more);
    let name = "あ".repeat(22);
    let loose = json!({
        "sub": "bo", "name": name, "class": null, "exp": (now + 600.0) * 1000.0, "nbf": now * 1000.0,
        "stats": {"health": 150.0, "speed": null}, "aggro_gear": {"physical": {"damage": 120.0}},
    });
    let _bo = Player::playing(showing(&rig, plain(loose)));
    let bo = rig.view().players.into_iter().find(|player| player.name == name).unwrap();
    assert_eq!((bo.max_health, bo.gear["physical"].damage), (150, 120));
    Player::playing(showing(&rig, plain(json!({"stats": null}))));

    for (token, words) in [
        (plain(json!({"exp": (now - 60.0) * 1000.0})), "expired"),
        (plain(json!({"iss": "shop"})), "another issuer"),
        (plain(json!({"iss": null})), "another issuer"),
        (
            hs256(json!({"alg": "HS256", "crit": ["b64"], "b64": true}), json!({})),
            "`crit` [\"b64\"]",
        ),
        (hs256(json!({"alg": "ES512"}), json!({})), "its `alg` is \"ES512\""),
        (
            hs256(json!({"alg": "ES384"}), json!({})),
            "signed with ES384, and none of this server's keys",
        ),
    ] {
        refused(showing(&rig, token), ErrorKind::Unauthorized, words);
    }
    let useless = "serve --listen 127.0.0.1:0 --admin 127.0.0.1:0 --token-keys keys/p-521.pub";
    finish(aggro(rig.dir.path(), useless)).fails(1, "is not a P-256, P-384 or Ed25519 public key");
}
