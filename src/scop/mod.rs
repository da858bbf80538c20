//! Polyhedral programs: statements, accesses and schedule trees, and what can be proved or made of them.
