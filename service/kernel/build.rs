fn main() {
    // `sqlx::migrate!` embeds this folder, but cannot notice a file being added to it.
    println!("cargo::rerun-if-changed=migrations");
}
