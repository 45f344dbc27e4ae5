//! Compiles Aggro's authored files to a pack.
