//! The `carryover` command itself. Cargo gives tests the path of their own package's binaries only.

fn main() -> std::process::ExitCode {
    carryover::cli::main()
}
