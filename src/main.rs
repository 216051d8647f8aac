fn main() -> std::process::ExitCode {
    sevdesk_mcp::cli::main()
}
