//! The facade's part for `mpi` and `mpi_f08`.
//!
//! Where a module does not call a name that profilers define, the jump goes through a slot.
//! When the facade is loaded, it points that slot at a detour if some binary defines the name.

use std::collections::BTreeMap;

use super::facade::{Signature, aliases};
use crate::fortran::dialect::Convention;
use crate::fortran::manglings;
use crate::fortran::procedure::{Binding, Procedure, has_choice_buffers, retains_buffers};
use crate::model::{Api, Kind, Mark};

/// They are in `src/ffi/fortran/modules/profiler.rs`.
const DECLARATIONS: &str = "\
int morphmpi_implicit_width(void);
void morphmpi_call_profiler(void *profiler, unsigned convention, unsigned buffers, void **arguments, size_t count);
void morphmpi_stage_for_profiler(void *profiler, unsigned convention, size_t plan, int width, void **arguments,
                                 size_t count);
";

/// The symbols of the procedure's twin with `prefix`, as compilers spell them.
fn symbols(procedure: Procedure, prefix: &str) -> Vec<String> {
    let name = format!("{prefix}{}", procedure.get_external_name().to_lowercase());
    if procedure.has_label() { vec![name] } else { manglings(name).into() }
}

/// A name that a profiler may define.
struct Detour {
    declaration: String,
    /// Whether there is a profiler.
    test: String,
    body: String,
}

/// The arguments that pass on all of a call's own: an array, and its length.
fn format_argument_array(signature: &Signature) -> String {
    format!("(void *[]){{{}}}, {}", signature.arguments.join(", "), signature.arguments.len())
}

/// To the routine of `mpif.h`, which takes addresses.
fn create_mpif_detour(api: &Api, procedure: Procedure, signature: &Signature) -> Option<Detour> {
    (procedure.binding == Binding::Mpi && !procedure.c_ptr).then(|| {
        let (name, width) = (format!("mpi_{}_", procedure.form.name().to_lowercase()), procedure.width);
        let profiler = if procedure.has_descriptors() {
            let (convention, plan) = (procedure.convention as u32, procedure.get_plan_index(api));
            let arguments = format_argument_array(signature);
            format!("morphmpi_stage_for_profiler((void *){name}, {convention}, {plan}, {width}, {arguments});")
        } else {
            signature.call(&name)
        };
        let body =
            format!("if (morphmpi_implicit_width() == {width}) {profiler} else {}", signature.call(&procedure.entry()));
        let test = format!("{name} != direct_{}", procedure.form.name().to_lowercase());
        Detour { declaration: String::new(), test, body }
    })
}

/// To the standard's specific name with `ts`, which takes the compiler's own descriptors.
fn create_specific_detour(procedure: Procedure, signature: &Signature) -> Option<Detour> {
    procedure.has_label().then(|| {
        let name = format!("mpi_{}_", procedure.specific().to_lowercase());
        let buffers = procedure.form.call.arguments().enumerate().filter(|(_, param)| param.kind == Kind::Buffer);
        let mask: u32 = buffers.map(|(position, _)| 1 << position).sum();
        let (convention, arguments) = (procedure.convention as u32, format_argument_array(signature));
        let body = format!("morphmpi_call_profiler((void *){name}, {convention}, {mask}, {arguments});");
        let declaration = format!("{} __attribute__((weak));\n", signature.declare(&name));
        // The facade has its own definition only where gfortran's modules call that name.
        let test = match procedure.binding {
            _ if !retains_buffers(procedure.form) => name,
            Binding::Mpi => format!("{name} != jump_{name}"),
            Binding::F08 => {
                format!("{name} != direct_{}", Procedure { convention: Convention::Gnu, ..procedure }.entry())
            }
        };
        Detour { declaration, test, body }
    })
}

/// The jumps to one entry point of the library. Those with a detour add their statement to `on_load`.
fn jumps(api: &Api, entry: &str, procedures: &[Procedure], on_load: &mut String) -> String {
    let signature = Signature::of(procedures[0].form);
    let mut plain: Vec<_> = procedures.iter().flat_map(|procedure| symbols(*procedure, "pmpi_")).collect();
    let direct = format!("direct_{entry}");
    let mut text = signature.jump(&direct, entry);
    // The entry point's own address would have to be looked up at start-up.
    let first_target = if signature.binding_attribute.is_empty() { &direct } else { entry };
    for &procedure in procedures {
        let names = symbols(procedure, "mpi_");
        let detours = [create_mpif_detour(api, procedure, &signature), create_specific_detour(procedure, &signature)];
        if detours.iter().all(Option::is_none) {
            plain.extend(names);
            continue;
        }
        let (slot, function) = (format!("slot_{}", names[0]), format!("jump_{}", names[0]));
        text += &format!("static __typeof__({entry}) *{slot} = {first_target};\n");
        text += &format!("static {} {{ {} }}\n", signature.declare(&function), signature.call(&slot));
        text += &aliases(&function, names.clone());
        for (index, Detour { declaration, test, body }) in detours.into_iter().flatten().enumerate() {
            let detour = format!("detour{index}_{}", names[0]);
            text += &format!("{declaration}static {} {{ {body} }}\n", signature.declare(&detour));
            *on_load += &format!("if ({test}) {slot} = {detour};\n");
        }
    }
    text + &aliases(&direct, plain)
}

/// The procedure for `CLASS(*)` scalars. A container and a descriptor both start with the address of the data.
fn generate_scalar_jump(procedure: Procedure) -> Option<String> {
    let discriminator = procedure.find_scalar_discriminator()?;
    let signature = Signature::of(procedure.form);
    let is_indirect = procedure.form.call.arguments().map(|p| p.kind == Kind::Buffer || p.name == discriminator);
    let arguments = signature.arguments.iter().zip(is_indirect.chain([discriminator == "ierror"]));
    let arguments: Vec<_> = arguments
        .map(|(name, is_indirect)| if is_indirect { format!("*(void **){name}") } else { name.clone() })
        .collect();
    let target = if procedure.is_mpif_routine() { procedure.form.name() } else { procedure.get_external_name() };
    let [name, others @ ..] = manglings(format!("mpi_{}", procedure.get_scalar_specific().to_lowercase()));
    let target = format!("mpi_{}_", target.to_lowercase());
    let jump = format!("{} {{ {target}({}); }}\n", signature.declare(&name), arguments.join(", "));
    Some(signature.declare_target(&target) + &jump + &aliases(&name, others))
}

pub fn source(api: &Api) -> String {
    let mut entries = BTreeMap::<_, Vec<_>>::new();
    // `use mpi` calls a routine of `mpif.h` under that routine's own name.
    let has_own_name = |procedure: &Procedure| !(procedure.is_mpif_routine() && has_choice_buffers(procedure.form));
    for procedure in Procedure::all(api).filter(|p| !p.form.call.is(Mark::Predefined) && has_own_name(p)) {
        entries.entry(procedure.entry()).or_default().push(procedure);
    }
    let mut on_load = String::new();
    let jumps: String = entries.iter().map(|(entry, procedures)| jumps(api, entry, procedures, &mut on_load)).collect();
    let scalar_jumps = Procedure::all(api).filter(|procedure| procedure.convention == Convention::Address);
    let scalar_jumps: String = scalar_jumps.filter_map(generate_scalar_jump).collect();
    let constructor = format!("__attribute__((constructor)) static void find_profilers(void) {{\n{on_load}}}\n");
    [DECLARATIONS, &jumps, &scalar_jumps, &constructor].concat()
}
