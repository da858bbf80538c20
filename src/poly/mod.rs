//! Integer sets and maps.
