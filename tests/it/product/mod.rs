//! Reading, drafting, and the commands.
