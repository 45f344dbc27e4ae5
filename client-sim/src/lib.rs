//! Bots, a simulated network and the fairness observer for Aggro.
