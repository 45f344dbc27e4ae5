//! Aggro's messages and their encoding.
