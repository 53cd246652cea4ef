//! The modules of `src/` form layers, and each imports only from those below it.

use std::{collections::BTreeSet, fs, path::Path};

/// Lowest first. docs/architecture.md describes them.
const LAYERS: &[&[&str]] = &[
    &["types", "shader_interface"],
    &["style"],
    &["geometry"],
    &["gpu", "picking", "text"],
    &["batch"],
    &["canvas", "mesh"],
    &["pipeline"],
    &["renderer"],
    &["standalone"],
];

fn find_layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

/// The first segment of each path that starts at `crate::`, outside comments.
fn find_imports(source: &str) -> BTreeSet<String> {
    let code: String = source.lines().filter_map(|line| line.split("//").next()).collect();
    let get_name = |path: &str| {
        path.trim_start().chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect::<String>()
    };
    let mut imports = BTreeSet::new();
    for path in code.split("crate::").skip(1) {
        imports.insert(get_name(path));
        let mut depth = 0;
        for (index, character) in path.char_indices() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            match (depth, character) {
                (0, _) => break,
                (1, '{' | ',') => _ = imports.insert(get_name(&path[index + 1..])),
                _ => {}
            }
        }
    }
    imports.remove("");
    imports
}

#[test]
fn imports_are_found_in_nested_groups() {
    let source = "use crate::{a::{b, c},\n d, e::f,};\n// crate::g\nfn h() { crate::i::j(k, l) }";
    assert_eq!(Vec::from_iter(find_imports(source)), ["a", "d", "e", "i"]);
}

#[test]
fn each_module_imports_only_from_lower_layers() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let list_entries = |directory: &Path| fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    let (mut module_count, mut violations) = (0, Vec::new());
    for directory in list_entries(&root).filter(|path| path.is_dir()) {
        let module = directory.file_name().unwrap().to_str().unwrap();
        let layer = find_layer(module).unwrap_or_else(|| panic!("add {module} to LAYERS"));
        module_count += 1;
        for file in list_entries(&directory) {
            for import in find_imports(&fs::read_to_string(&file).unwrap()) {
                // A name from the crate's root is refused too, since it hides its module.
                if import != module && find_layer(&import).is_none_or(|other| other >= layer) {
                    violations.push(format!("{} imports {import}", file.display()));
                }
            }
        }
    }
    assert_eq!(module_count, LAYERS.concat().len());
    assert!(violations.is_empty(), "{}", violations.join("\n"));
}
