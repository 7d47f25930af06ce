//! Every shader is valid, and agrees with the host about its uniforms. No adapter is needed.

use super::*;
use crate::uniform::Layout;
use crate::{bench, pass, render};

const SHADERS: &[Shader] = &[
    pointwise::RESET,
    pointwise::RANDOM,
    pointwise::CELLS,
    pointwise::MIRROR,
    pointwise::STAMP,
    stencil::DEPTH,
    stencil::SPRITE,
    render::sprites::SHADER,
    field::NOISE,
    field::SHAPE,
    field::THERMAL,
    field::MASK,
    field::ERODE,
    field::MAPS,
    fault::SHADER,
    smooth::SHADER,
    life::SHADER,
    measure::SHADER,
    bench::tuned::COPY,
    bench::plain::SHADER,
    render::SKY,
    render::MATERIALS,
    render::painter::FILTERS,
    render::relief::SHADER,
    render::terrain::SHADER,
    render::dungeon::SHADER,
];

fn host_layouts() -> Vec<Layout> {
    vec![
        kernel::Band::layout(),
        pointwise::Random::layout(),
        pointwise::Seeding::layout(),
        pointwise::Stamp::layout(),
        stencil::Lattice::layout(),
        stencil::Surface::layout(),
        pass::Noise::layout(),
        pass::Shaping::layout(),
        pass::Talus::layout(),
        pass::Mask::layout(),
        pass::Erosion::layout(),
        pass::Part::layout(),
        pass::Mapping::layout(),
        fault::Faults::layout(),
        measure::Status::layout(),
        bench::plain::wgsl::Plain::layout(),
        render::frame::Frame::layout(),
        render::painter::Window::layout(),
    ]
}

fn parse(shader: &Shader) -> naga::Module {
    naga::front::wgsl::parse_str(shader.source)
        .unwrap_or_else(|error| panic!("{}", error.emit_to_string(shader.source)))
}

#[test]
fn every_shader_is_valid_with_no_optional_capability() {
    for shader in SHADERS {
        let mut validator = naga::valid::Validator::new(
            naga::valid::ValidationFlags::all(),
            naga::valid::Capabilities::empty(),
        );
        if let Err(error) = validator.validate(&parse(shader)) {
            panic!("{}: {}", shader.name, error.emit_to_string(shader.source));
        }
    }
}

#[test]
fn every_wgsl_file_is_part_of_a_validated_shader() {
    let folders = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/wgsl")).unwrap();
    for file in folders.flat_map(|folder| folder.unwrap().path().read_dir().unwrap()) {
        let path = file.unwrap().path();
        let text = std::fs::read_to_string(&path).unwrap();
        assert!(SHADERS.iter().any(|shader| shader.source.contains(&text)), "{}", path.display());
    }
}

/// The glam or Rust type that stands for a WGSL one.
fn host_type(kind: &naga::TypeInner) -> String {
    let pick = |scalar: &naga::Scalar, [unsigned, signed, float]: [&'static str; 3]| match scalar.kind {
        naga::ScalarKind::Uint => unsigned,
        naga::ScalarKind::Sint => signed,
        _ => float,
    };
    match kind {
        naga::TypeInner::Scalar(scalar) | naga::TypeInner::Atomic(scalar) => {
            pick(scalar, ["u32", "i32", "f32"]).into()
        }
        naga::TypeInner::Vector { size, scalar } => {
            format!("{}{}", pick(scalar, ["UVec", "IVec", "Vec"]), *size as u8)
        }
        naga::TypeInner::Matrix { columns, rows, .. } if columns == rows => format!("Mat{}", *rows as u8),
        other => panic!("no host type for {other:?}"),
    }
}

#[test]
fn every_bound_struct_has_the_hosts_names_types_offsets_and_size() {
    let hosts = host_layouts();
    for shader in SHADERS {
        let module = parse(shader);
        for (_, global) in module.global_variables.iter().filter(|(_, global)| global.binding.is_some()) {
            let naga::Type { name, inner: naga::TypeInner::Struct { members, span } } =
                &module.types[global.ty]
            else {
                assert_ne!(
                    global.space,
                    naga::AddressSpace::Uniform,
                    "{}: a uniform must be a struct",
                    shader.name
                );
                continue;
            };
            let name = name.as_deref().unwrap();
            let (_, size, fields) =
                hosts.iter().find(|host| host.0 == name).unwrap_or_else(|| panic!("{name} has no twin"));
            let host: Vec<_> =
                fields.iter().map(|(name, kind, offset)| (*name, kind.to_string(), *offset)).collect();
            let wgsl = members
                .iter()
                .map(|m| (m.name.as_deref().unwrap(), host_type(&module.types[m.ty].inner), m.offset.into()));
            assert_eq!(
                (wgsl.collect::<Vec<_>>(), u64::from(*span)),
                (host, *size),
                "{name} in {}",
                shader.name
            );
        }
    }
}
