//! A module imports only from those above it, as `docs/architecture.md` says. Tests may read their inputs from text.

use std::fs;
use std::path::{Path, PathBuf};

/// From the top down. Modules of one row know nothing of each other.
const ROWS: [&[&str]; 9] = [
    &["compact", "source"],
    &["budget"],
    &["flow"],
    &["scop"],
    &["read"],
    &["figure"],
    &["draw"],
    &["query"],
    &["web", "cli"],
];

/// Outside crates, and the only modules that may use them.
const CONFINED: [(&str, &[&str]); 6] = [
    ("plotters", &["draw", "web"]),
    ("web_sys", &["web"]),
    ("wasm_bindgen", &["web"]),
    ("yew", &["web"]),
    ("clap", &["cli"]),
    ("serde_yaml", &["read"]),
];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.to_owned()],
    }
}

fn row_of(module: &str) -> Option<usize> {
    ROWS.iter().position(|row| row.contains(&module))
}

#[test]
fn imports_point_upwards_only() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut faults = Vec::new();
    for file in sources(&root) {
        let relative = file.strip_prefix(&root).unwrap().with_extension("");
        let module = relative.iter().next().unwrap().to_str().unwrap();
        if ["lib", "bin"].contains(&module) || relative.iter().any(|part| part.to_str().unwrap().ends_with("tests")) {
            continue;
        }
        let row = row_of(module).unwrap_or_else(|| panic!("{module} is in no row"));
        let text = fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for rest in code.split("crate::").skip(1) {
            let used = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
            if used != module && row_of(used).is_none_or(|other| other >= row) {
                faults.push(format!("{} uses crate::{used}", relative.display()));
            }
        }
        if module != "compact" && code.contains(".sort") {
            faults.push(format!("{} compiles a sort of its own: use CompactSort", relative.display()));
        }
        for (name, _) in
            CONFINED.iter().filter(|(name, users)| code.contains(&format!("{name}::")) && !users.contains(&module))
        {
            faults.push(format!("{} uses {name}", relative.display()));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
