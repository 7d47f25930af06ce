//! The two promises to each release: its programs keep working, and its recipes keep their bytes.
//! These run with and without the default features.

mod api_082ff31;
mod recipes;

#[test]
fn a_released_program_is_never_edited() {
    let text = include_str!("api_082ff31.rs").replace("\r\n", "\n");
    assert_eq!(
        xxhash_rust::xxh3::xxh3_64(text.as_bytes()),
        18434249844615837232,
        "mend the library, and not its caller"
    );
}
