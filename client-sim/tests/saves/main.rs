//! Solo saves: what they keep, how they meet a patched pack, and which are refused.

mod damage;
mod keeping;
mod patches;
mod rig;
