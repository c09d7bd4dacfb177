fn main() -> std::process::ExitCode {
    iteralign::cli::main()
}
