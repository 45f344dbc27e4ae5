//! The authority over one Aggro fight.
