//! The limits on a model. Each is checked before the work that it bounds.

/// The JSON of a `.glb`, or all of a `.gltf`.
pub const MAX_JSON_BYTES: usize = 64 << 20;
/// Objects and arrays in that JSON.
pub const MAX_JSON_VALUES: usize = 4_000_000;
/// Objects and arrays within each other.
pub const MAX_JSON_DEPTH: usize = 64;
/// Bones, meshes and empties.
pub const MAX_NODES: usize = 200_000;
/// Nodes within nodes.
pub const MAX_DEPTH: usize = 128;
/// The numbers in the keys of all of a model's clips.
pub const MAX_KEY_NUMBERS: usize = 64_000_000;
/// Triangles in the scene. A mesh counts each time that it is placed.
pub const MAX_TRIANGLES: usize = 4_000_000;
/// Vertices in the scene, counted in the same way.
pub const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;
