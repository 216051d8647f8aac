//! How a payment settles documents.
