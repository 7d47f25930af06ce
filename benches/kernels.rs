//! `cargo bench` is `terrakiln bench`, and takes the same arguments after `--`.

fn main() -> std::process::ExitCode {
    let given = std::env::args_os().skip(1).filter(|argument| argument != "--bench");
    terrakiln::cli::main(["terrakiln".into(), "bench".into()].into_iter().chain(given))
}
