use std::fs;

use aggro_sim::brain::Registry;
use aggro_studio::{Options, Studio};
use serde_json::json;

use crate::rig::{Rig, until};

#[test]
fn only_the_studios_own_page_is_answered() {
    let rig = Rig::sketch("enemy wolf");
    let url = rig.studio.url();
    let status = |name: &str, value: &str| {
        let request = rig.agent.post(format!("{url}api/status")).header(name, value);
        request.content_type("application/json").send("{}").unwrap().status()
    };
    assert_eq!(status("origin", url.trim_end_matches('/')), 200);
    assert_eq!(status("host", "localhost:1"), 200);
    for origin in ["http://example.test", "http://127.0.0.1:1", "null"] {
        assert_eq!(status("origin", origin), 403, "{origin}");
    }
    for host in ["example.test", "localhost.example.test", "127.0.0.1.example.test:80"] {
        assert_eq!(status("host", host), 403, "{host}");
    }
    let form = rig.agent.post(format!("{url}api/order")).content_type("text/plain");
    assert_eq!(form.send(r#"{"do":"save"}"#).unwrap().status(), 415);
    let page = rig.agent.get(&url).call().unwrap();
    assert!(
        page.headers()["content-security-policy"].to_str().unwrap().contains("default-src 'self'")
    );
    assert_eq!(rig.agent.get(format!("{url}pack.kdl")).call().unwrap().status(), 404);
}

#[test]
fn it_listens_only_on_loopback() {
    let started = Studio::start(([0, 0, 0, 0], 0).into(), Options::default(), Registry::default());
    assert!(started.err().unwrap().to_string().contains("has no login"));
}

#[test]
fn the_page_cannot_name_a_file_outside_the_pack() {
    let rig = Rig::sketch("enemy wolf");
    let outside = rig.around.path().join("outside.kdl");
    for file in ["../outside.kdl", outside.to_str().unwrap(), "a/../../b.kdl", ".git/a.kdl", "a.sh"]
    {
        let edit = json!({ "op": "declare", "file": file, "keyword": "brain", "name": "a" });
        assert!(rig.edit(edit).unwrap_err().contains("inside the pack"), "{file}");
    }
    fs::write(&outside, "enemy secret").unwrap();
    assert!(rig.view("file ../outside.kdl")["document"].is_null());
    let asked = rig.attempt("recordings/open", json!({ "name": outside }));
    assert!(asked.unwrap_err().contains("was given no recording"));
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_pack_is_neither_read_nor_written_through() {
    let rig = Rig::sketch("enemy wolf");
    let outside = rig.around.path().join("outside");
    fs::create_dir(&outside).unwrap();
    fs::write(outside.join("secret.kdl"), "enemy secret").unwrap();
    std::os::unix::fs::symlink(&outside, rig.path("link")).unwrap();
    let notice = until(|| rig.status()["notices"][0].as_str().map(str::to_owned));
    assert!(notice.starts_with("link/secret.kdl leads outside the pack"));
    let edit =
        json!({ "op": "declare", "file": "link/new/a.kdl", "keyword": "brain", "name": "a" });
    rig.edit(edit).unwrap();
    assert!(rig.order("save").unwrap_err().contains("outside the pack"));
    assert!(rig.view("enemy secret")["document"].is_null());
    assert_eq!(fs::read_dir(&outside).unwrap().count(), 1);
}
