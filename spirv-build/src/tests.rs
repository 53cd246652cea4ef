//! The committed SPIR-V agrees with the GLSL and with the Rust records.

use std::collections::{BTreeSet, HashMap};

use rspirv::{
    dr::{self, Operand},
    spirv::{Decoration, Op, StorageClass},
};

use crate::{INTERFACE_PATH, SOURCES, compile_stage, generate_index, list_modules, shader_interface::glsl};

#[test]
fn the_committed_files_are_generated_from_the_current_sources() {
    assert!(include_str!("../../spirv/index.rs") == generate_index(), "run `ci/shaders`");
    assert!(include_str!("../../glsl/lib/interface.glsl") == SOURCES[INTERFACE_PATH], "run `ci/shaders`");
}

fn list_decorations(module: &dr::Module, id: u32, decoration: Decoration) -> Vec<usize> {
    let annotations = module.annotations.iter().filter(|annotation| {
        annotation.operands[0] == Operand::IdRef(id)
            && annotation.operands.contains(&Operand::Decoration(decoration))
    });
    annotations
        .map(|annotation| annotation.operands.last().unwrap().unwrap_literal_bit32() as usize)
        .collect()
}

/// The member offsets of each struct that has them, and the stride of an array of it.
fn list_struct_layouts(source: &str) -> HashMap<String, (Vec<usize>, Option<usize>)> {
    let module = dr::load_words(compile_stage("probe.vert", source).unwrap()).unwrap();
    let get_layout = |name: &dr::Instruction| {
        let id = name.operands[0].unwrap_id_ref();
        let mut arrays =
            module.types_global_values.iter().filter(|value| value.class.opcode == Op::TypeArray);
        let array = arrays.find(|array| array.operands[0] == Operand::IdRef(id));
        let stride = array
            .and_then(|array| list_decorations(&module, array.result_id?, Decoration::ArrayStride).pop());
        (
            name.operands[1].unwrap_literal_string().to_owned(),
            (list_decorations(&module, id, Decoration::Offset), stride),
        )
    };
    let names = module.debug_names.iter().filter(|name| name.class.opcode == Op::Name);
    names.map(get_layout).filter(|(_, (offsets, _))| !offsets.is_empty()).collect()
}

#[test]
fn records_have_the_offsets_and_sizes_of_the_spirv() {
    const HEADER: &str =
        "#version 450\n#extension GL_EXT_scalar_block_layout : require\n#include \"lib/resources.glsl\"\n";
    // These two are read as blocks, under stricter rules than the rest.
    let is_block = |name| ["ViewBlock", "DrawBlock"].contains(&name);
    let scalar_records = glsl::list_records().filter(|record| !is_block(record.name));
    let members: String =
        scalar_records.map(|record| format!("{0} array_of_{0}[2];\n", record.name)).collect();
    let layouts = list_struct_layouts(&format!(
        "{HEADER}layout(binding = 0, scalar) readonly buffer Probe {{ float first;\n{members}}};\n\
         void main() {{ gl_Position = vec4(first, view.scale, draw.base_offset, 1.0); }}"
    ));
    for record in glsl::list_records() {
        let offsets: Vec<_> = record.fields.iter().map(|field| field.offset).collect();
        let stride = (!is_block(record.name)).then_some(record.size);
        assert_eq!(layouts[record.name], (offsets, stride), "{}", record.name);
    }
}

#[test]
fn shapes_other_than_paths_have_at_most_seven_varying_slots() {
    let mut max_slot_count = 0;
    for name in list_modules().into_iter().map(|module| module.name) {
        if !name.ends_with(".frag")
            || ["path_tile", "segment", "general_paths"].iter().any(|family| name.starts_with(family))
        {
            continue;
        }
        let bytes = std::fs::read(format!("{}/../spirv/{name}.spv", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let module = dr::load_bytes(bytes).unwrap();
        let inputs = module.types_global_values.iter().filter(|value| {
            value.class.opcode == Op::Variable
                && value.operands[0] == Operand::StorageClass(StorageClass::Input)
        });
        let locations: BTreeSet<_> = inputs
            .flat_map(|input| list_decorations(&module, input.result_id.unwrap(), Decoration::Location))
            .collect();
        max_slot_count = max_slot_count.max(locations.len());
    }
    assert_eq!(max_slot_count, 7);
}
