//! The syntax that each profile admits.
