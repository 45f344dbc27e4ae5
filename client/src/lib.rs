//! A player's side of an Aggro fight.
