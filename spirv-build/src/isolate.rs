//! Keeps the names in a user's shader apart from those of the shader that it is appended to.

use std::collections::BTreeSet;

use crate::{
    Error, compiler,
    sources::{Module, SOURCES},
};

/// Checks the source by itself, and returns it with a prefix on each name that both declare.
pub fn isolate(name: &str, source: &str, modules: &[Module]) -> Result<String, Error> {
    let quoted = name.replace(['\\', '"', '\n', '\0'], "/");
    let is_version = |line: &str| line.trim_start().starts_with("#version");
    let lines: Vec<_> = source.lines().map(|line| if is_version(line) { "" } else { line }).collect();
    let located = format!("#version 450\n#line 1 \"{quoted}\"\n{}\n", lines.join("\n").replace('\0', " "));

    compiler::check_fragment(&quoted, &format!("{located}void main() {{}}"))?;
    let call = "void main() { vec4 color = fill(vec2(0.0), 0.0, vec4(0.0)); }";
    compiler::check_fragment(&quoted, &format!("{located}{call}"))
        .map_err(|_| Error::NoFillFunction(quoted.clone()))?;

    // The user's macros are expanded first, or they would clash with the renames.
    let expanded = compiler::preprocess(&quoted, &located)?;
    let library = modules.iter().map(compiler::preprocess_module).collect::<Result<String, _>>()?;
    let (code, library) = (without_directives(&expanded), without_directives(&library));
    let rename = |name| format!("#define {name} user_{name}\n");
    let (taken, declared) = (global_names(&library), global_names(&code));
    let renames: String = declared.intersection(&taken).filter(|name| **name != "fill").map(rename).collect();
    // The library's macros must not expand in the user's code either.
    let library_defines =
        SOURCES.values().flat_map(|text| text.lines()).filter_map(|line| line.strip_prefix("#define "));
    let library_macros = library_defines.filter_map(|definition| definition.split([' ', '(']).next());
    let variant_macros = modules.iter().flat_map(|module| &module.macros).map(|(name, _)| name.as_str());
    let macros: BTreeSet<_> = library_macros.chain(variant_macros).chain(["FILL_SHADER"]).collect();
    let undefines: String = macros.iter().map(|name| format!("#undef {name}\n")).collect();
    Ok(format!("{undefines}{renames}{code}\n"))
}

fn without_directives(code: &str) -> String {
    code.lines().filter(|line| !line.trim_start().starts_with('#')).collect::<Vec<_>>().join("\n")
}

/// The names that preprocessed GLSL declares at its top level: the last word before each mark.
fn global_names(code: &str) -> BTreeSet<&str> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let mut names = BTreeSet::new();
    let (mut depth, mut in_initializer) = (0, false);
    let mut last_word = "";
    for piece in code.split_inclusive(|c| !is_word(c)) {
        let word = piece.trim_end_matches(|c| !is_word(c));
        if !word.is_empty() {
            last_word = word;
        }
        let Some(mark) = piece[word.len()..].chars().find(|mark| !mark.is_whitespace()) else { continue };
        // The members of a block with no name of its own are global too.
        if (depth == 0 && !in_initializer) || ["view", "draw", "words"].contains(&last_word) {
            names.insert(last_word);
        }
        match mark {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            '=' | ',' | ';' if depth == 0 => in_initializer = mark == '=',
            _ => {}
        }
        last_word = "";
    }
    names.remove("");
    names
}
