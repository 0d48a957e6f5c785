fn main() -> std::process::ExitCode {
    carryover::cli::main()
}
