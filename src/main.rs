fn main() -> std::process::ExitCode {
    classwalk::run()
}
