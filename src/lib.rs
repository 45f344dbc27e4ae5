//! Aggro.
