//! Models for tests: the ones that examples/smithy/export.py had Blender export, and ones made to order.

use base64::Engine;
use serde_json::{Value, json};

use super::*;

pub const SMITH: &[u8] = include_bytes!("../../../examples/smithy/smith.glb");
pub const STEP: &[u8] = include_bytes!("fixtures/models/step.glb");
pub const CUBIC: &[u8] = include_bytes!("fixtures/models/cubic.gltf");
pub const CUBIC_BUFFER: &[u8] = include_bytes!("fixtures/models/cubic.bin");

/// A small pack with every exported model.
pub fn with_models(text: &str) -> Sources {
    Sources::sketch(text)
        .with("smith.glb", SMITH)
        .with("step.glb", STEP)
        .with("hips.glb", include_bytes!("fixtures/models/hips.glb"))
        .with("cubic.gltf", CUBIC)
        .with("cubic.bin", CUBIC_BUFFER)
}

/// A clip's name, the node that it translates, its interpolation, its times, and its values.
pub type Slide<'a> = (&'a str, usize, &'a str, &'a [f32], &'a [f32]);

pub fn moving(nodes: Value, clips: &[Slide]) -> Value {
    let (mut bytes, mut accessors, mut animations) = (Vec::new(), Vec::new(), Vec::new());
    for (name, node, interpolation, times, values) in clips {
        animations.push(json!({
            "name": name,
            "channels": [{ "sampler": 0, "target": { "node": node, "path": "translation" } }],
            "samplers": [{ "input": accessors.len(), "output": accessors.len() + 1, "interpolation": interpolation }],
        }));
        for (numbers, sort, size) in [(times, "SCALAR", 1), (values, "VEC3", 3)] {
            accessors.push(json!({
                "bufferView": 0, "byteOffset": bytes.len(), "componentType": 5126,
                "count": numbers.len() / size, "type": sort,
            }));
            bytes.extend(numbers.iter().flat_map(|it| it.to_le_bytes()));
        }
    }
    let data = base64::engine::general_purpose::STANDARD.encode(&bytes);
    json!({
        "asset": { "version": "2.0" }, "nodes": nodes, "animations": animations, "accessors": accessors,
        "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
        "buffers": [{ "byteLength": bytes.len(), "uri": format!("data:application/octet-stream;base64,{data}") }],
    })
}
