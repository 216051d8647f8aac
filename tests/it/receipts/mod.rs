//! Receipts: the files in the user's folders, and what becomes of them.

mod files;
