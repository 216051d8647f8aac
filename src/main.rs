//! The executable. All of its behaviour is in the library, starting at `cli`.

fn main() -> std::process::ExitCode {
    sevdesk_mcp::cli::main()
}
