//! Paints a scene onto any plotters backend, with colours by role.
