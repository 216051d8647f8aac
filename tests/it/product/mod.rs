//! What belongs to no single area of bookkeeping: the catalogue, the prompts, the commands, and the read tools.

mod api_get;
mod catalogue;
mod commands;
mod prompts;
mod reads;
mod tool_reference;
mod typed_values;
mod wire;
