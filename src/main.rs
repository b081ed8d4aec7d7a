fn main() -> std::process::ExitCode {
    jobwire::main()
}
