//! The two promises to each release: its programs keep working, and its recipes keep their values.
//! These run with and without the default features.

mod api_082ff31;
mod recipes;

#[test]
fn a_released_program_takes_only_the_changelogs_upgrade_steps() {
    let text = include_str!("api_082ff31.rs").replace("\r\n", "\n");
    assert_eq!(
        xxhash_rust::xxh3::xxh3_64(text.as_bytes()),
        10498464647371067899,
        "mend the library, and not its caller"
    );
}
