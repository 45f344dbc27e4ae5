//! A studio on a pack in a folder of its own.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use aggro_pack::Sources;
use aggro_sim::brain::Registry;
use aggro_studio::{Options, Studio};
use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::Agent;

pub struct Rig {
    pub studio: Studio,
    pub agent: Agent,
    /// Holds the pack's folder, and nothing else unless a test puts it there.
    pub around: TempDir,
}

/// Waits for what another thread does.
pub fn until<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(began.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(20));
    }
}

impl Rig {
    pub fn new(files: &Sources) -> Rig {
        Rig::with(files, Options::default(), Registry::default())
    }

    /// One text in `pack.kdl`, and whatever else a pack needs.
    pub fn sketch(text: &str) -> Rig {
        Rig::new(&Sources::sketch(text))
    }

    pub fn with(files: &Sources, options: Options, registry: Registry) -> Rig {
        let around = tempfile::tempdir().unwrap();
        for (path, bytes) in files.iter() {
            let path = around.path().join("pack").join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        let options = Options { pack: Some(around.path().join("pack")), ..options };
        let studio = Studio::start(([127, 0, 0, 1], 0).into(), options, registry).unwrap();
        let agent = Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
        Rig { studio, agent, around }
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.around.path().join("pack").join(file)
    }

    pub fn on_disk(&self) -> Sources {
        Sources::read_dir(&self.path("")).unwrap()
    }

    pub fn attempt(&self, name: &str, body: Value) -> Result<Value, String> {
        let request = self.agent.post(format!("{}api/{name}", self.studio.url()));
        let mut response = request.content_type("application/json").send(body.to_string()).unwrap();
        let text = response.body_mut().read_to_string().unwrap();
        let mut reply: Value = serde_json::from_str(&text).unwrap_or_else(|_| panic!("{text}"));
        match reply["refused"].as_str() {
            Some(why) => Err(why.to_owned()),
            None => Ok(reply["ok"].take()),
        }
    }

    pub fn call(&self, name: &str, body: Value) -> Value {
        self.attempt(name, body).unwrap()
    }

    pub fn status(&self) -> Value {
        self.call("status", json!({}))
    }

    pub fn view(&self, id: &str) -> Value {
        self.call("view", json!({ "name": id }))
    }

    pub fn order(&self, what: &str) -> Result<Value, String> {
        self.attempt("order", json!({ "do": what }))
    }

    pub fn edit(&self, edit: Value) -> Result<Value, String> {
        let revision = &self.status()["revision"];
        self.attempt("order", json!({ "do": "edit", "revision": revision, "edit": edit }))
    }

    /// Types into a field of a document.
    pub fn fill(&self, field: &Value, value: &str) -> Result<Value, String> {
        let mut edit = field["edit"].clone();
        edit["value"] = value.into();
        self.edit(edit)
    }

    /// A file's text, as the draft has it.
    pub fn text(&self, file: &str) -> String {
        self.view(&format!("file {file}"))["document"]["source"]["text"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    pub fn saved(&self, file: &str) -> Vec<u8> {
        self.order("save").unwrap();
        fs::read(self.path(file)).unwrap()
    }
}
