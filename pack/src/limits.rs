//! The limits on authored files. Each is checked before the work that it bounds.

/// Files and folders in a pack.
pub const MAX_FILES: usize = 10_000;
pub const MAX_FOLDER_DEPTH: usize = 12;
/// The size of any one file but a model, a buffer or a `.tres`.
pub const MAX_FILE_BYTES: usize = 32 << 20;
/// The size of all such files together.
pub const MAX_SOURCE_BYTES: usize = 128 << 20;
/// The size of a model, one of its buffers, or a `.tres`.
pub const MAX_ASSET_BYTES: usize = 256 << 20;
/// The size of all of those that the pack names. The others are not read.
pub const MAX_ALL_ASSET_BYTES: u64 = 2 << 30;
/// The size of one KDL file.
pub const MAX_KDL_BYTES: usize = 2 << 20;
/// Blocks within blocks.
pub const MAX_NESTING: usize = 48;
/// KDL nodes and properties in a pack.
pub const MAX_NODES: usize = 500_000;
/// Nodes copied by `extends` and overrides, and frames of root movement and keyframes, summed
/// over all difficulties.
pub const MAX_EXPANDED: usize = 4_000_000;
/// Links in a chain of `extends`.
pub const MAX_ANCESTORS: usize = 16;
/// Declarations of one sort.
pub const MAX_DECLARATIONS: usize = 4096;
/// Levels that are compiled at once against a compiled pack.
pub const MAX_GENERATED_LEVELS: usize = 8;
/// Diagnostics from one check.
pub const MAX_DIAGNOSTICS: usize = 200;
/// The size of one CSV or TSV file, and of each part of an xlsx file once it is unpacked.
pub const MAX_SHEET_BYTES: usize = 8 << 20;
pub const MAX_ROWS: usize = 65_536;
/// Columns that have something in them.
pub const MAX_COLUMNS: usize = 256;
/// Tabs of a workbook that are searched for a table.
pub const MAX_TABS: usize = 32;
pub const MAX_TEST_PLAYERS: usize = 8;
/// Lines and settings in one test.
pub const MAX_TEST_LINES: usize = 512;
pub const MAX_TEST_SEEDS: u32 = 100_000;
/// Any time in a test: half an hour.
pub const MAX_TEST_TICKS: u32 = 108_000;
/// Seeds × ticks × bodies in one test.
pub const MAX_TEST_WORK: u64 = 100_000_000;
/// Pairs of a body and a motion that it plays, past which settings with no effect are not looked for.
pub const MAX_ROLES: usize = 250_000;
