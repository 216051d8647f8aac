//! The safety model.
