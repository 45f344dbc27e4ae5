//! What the studio says when it cannot do something is in a designer's words.

use serde_json::json;

use crate::rig::Rig;

#[test]
fn no_route_answers_in_the_words_of_its_deserialiser() {
    let rig = Rig::sketch("enemy wolf");
    for route in ["status", "view", "order", "frame", "balance/start", "recordings/open"] {
        for body in [json!(7), json!({ "name": 7, "do": 7, "seeds": -1 })] {
            let why = rig.attempt(route, body).err().unwrap_or_default();
            let raw = ["expected", "deserialize", "invalid", "column"];
            assert!(!raw.iter().any(|word| why.contains(word)), "{route}: {why}");
        }
    }
    let why = rig.attempt("view", json!({ "name": "", "since": -1 })).unwrap_err();
    assert_eq!(why, "that value will not do for `since`");
}

#[cfg(unix)]
#[test]
fn an_error_of_the_system_is_told_without_its_number() {
    let rig = Rig::sketch("enemy wolf");
    let edit =
        json!({ "op": "declare", "file": "pack.kdl/a.kdl", "keyword": "brain", "name": "a" });
    rig.edit(edit).unwrap();
    let expected = "cannot save pack.kdl/a.kdl: a file stands where its folder should be";
    assert_eq!(rig.order("save").unwrap_err(), expected);
}
