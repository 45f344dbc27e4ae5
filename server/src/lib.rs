//! Aggro's QUIC server and admin API.
