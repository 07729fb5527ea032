//! Generates the Fortran program that passes each form of argument to each kind of call.

use morphmpi_tests::Binding;

use super::forms::{Form, list_forms};

/// What a call does to its buffer. The values are those of `verify` in `fixture.F90`.
#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Reads,
    Fills,
    Zeroes,
}

/// How long MPI uses the buffer.
#[derive(Clone, Copy, PartialEq)]
enum Lifetime {
    Call,
    /// Until a request completes. A short send takes its data at once.
    Request,
    /// Until a later start or synchronisation.
    Deferred,
}

struct Call {
    name: &'static str,
    effect: Effect,
    lifetime: Lifetime,
    /// `@` stands for the argument, and `#` for its size in bytes.
    statements: &'static str,
}

const fn define_call(name: &'static str, effect: Effect, lifetime: Lifetime, statements: &'static str) -> Call {
    Call { name, effect, lifetime, statements }
}

#[rustfmt::skip]
const CALLS: [Call; 11] = {
    use Effect::*;
    use Lifetime::{Deferred, Request};
    [
        define_call("MPI_Send", Reads, Lifetime::Call,
            "call MPI_Irecv(partners(1, 2), #, MPI_BYTE, rank, 0, MPI_COMM_WORLD, request, ierror)
             call MPI_Send(@, #, MPI_BYTE, rank, 0, MPI_COMM_WORLD, code)
             call MPI_Wait(request, MPI_STATUS_IGNORE, ierror)"),
        define_call("MPI_Sendrecv", Fills, Lifetime::Call,
            "call MPI_Sendrecv(partners(1, 1), #, MPI_BYTE, rank, 0, &
             @, #, MPI_BYTE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, code)"),
        define_call("MPI_Allreduce", Zeroes, Lifetime::Call,
            "call MPI_Allreduce(MPI_IN_PLACE, @, #, MPI_BYTE, MPI_BXOR, MPI_COMM_WORLD, code)"),
        define_call("MPI_Reduce", Fills, Lifetime::Call,
            "call MPI_Reduce(partners(1, 1), @, #, MPI_BYTE, MPI_BOR, 0, MPI_COMM_WORLD, code)"),
        define_call("MPI_Isend", Reads, Request,
            "call MPI_Isend(@, #, MPI_BYTE, rank, 0, MPI_COMM_WORLD, request, code)
             call complete_transfer(#, .true., .false.)"),
        define_call("MPI_Irecv", Fills, Request,
            "call MPI_Irecv(@, #, MPI_BYTE, rank, 0, MPI_COMM_WORLD, request, code)
             call complete_transfer(#, .false., .false.)"),
        define_call("MPI_Ireduce", Fills, Request,
            "call MPI_Ireduce(partners(1, 1), @, #, MPI_BYTE, MPI_BOR, 0, MPI_COMM_WORLD, request, code)
             call complete_reduction(#)"),
        define_call("MPI_Send_init", Reads, Deferred,
            "call MPI_Send_init(@, #, MPI_BYTE, rank, 0, MPI_COMM_WORLD, request, code)
             call complete_transfer(#, .true., .true.)"),
        define_call("MPI_Recv_init", Fills, Deferred,
            "call MPI_Recv_init(@, #, MPI_BYTE, rank, 0, MPI_COMM_WORLD, request, code)
             call complete_transfer(#, .false., .true.)"),
        define_call("MPI_Put", Reads, Deferred,
            "call MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, window, ierror)
             call MPI_Put(@, #, MPI_BYTE, rank, outgoing_offset, #, MPI_BYTE, window, code)
             call complete_access()"),
        define_call("MPI_Get", Fills, Deferred,
            "call MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, window, ierror)
             call MPI_Get(@, #, MPI_BYTE, rank, incoming_offset, #, MPI_BYTE, window, code)
             call complete_access()"),
    ]
};

pub struct Target {
    /// Each name under which `forms.txt` may list the compiler.
    pub compiler_names: Vec<String>,
    pub binding: Binding,
}

impl Target {
    fn is_listed(&self, form: &Form, field: &str) -> bool {
        form.lists_compiler(field, &self.compiler_names, self.binding)
    }

    fn supports(&self, form: &Form, call: &Call) -> bool {
        let (is_mpif, is_contiguous) = (self.binding == Binding::Mpif, form.has_flag("contiguous"));
        // The standard forbids an expression in a call that retains the buffer. It is tested where it is recognisable.
        let is_expression = form.has_flag("read_only") && !is_contiguous;
        let supports_lifetime = match call.lifetime {
            Lifetime::Call => !self.is_listed(form, "retained_only"),
            _ if is_mpif => is_contiguous,
            _ if self.is_listed(form, "blocking_only") => false,
            _ => !is_expression || self.is_listed(form, "refused"),
        };
        let supports_form = !self.is_listed(form, "unsupported") && !(is_mpif && form.has_flag("needs_interface"));
        supports_form && supports_lifetime && (call.effect == Effect::Reads || !form.has_flag("read_only"))
    }

    /// gfortran 12 and later copy for a non-blocking send what they cannot describe.
    fn may_refuse(&self, form: &Form, call: &Call) -> bool {
        let copies = call.name == "MPI_Isend"
            && !self.is_listed(form, "retained_only")
            && self.compiler_names.iter().any(|name| name == "gfortran12");
        call.lifetime != Lifetime::Call && !copies && self.is_listed(form, "refused")
    }

    /// The subroutine for `form`, which makes the call whose index it is given, and the statements that run it.
    fn generate_form(&self, form: &Form) -> (String, String) {
        let get = |name, default| form.get_field(name).unwrap_or(default);
        let (name, actual) = (form.name, form.get_field("actual").expect("a form has an actual argument"));
        let byte_count = 8 * get("count", "4").parse::<u32>().unwrap();
        let (mut cases, mut driver) = (String::new(), String::new());
        for (index, call) in CALLS.iter().enumerate().filter(|(_, call)| self.supports(form, call)) {
            let statements = call.statements.replace('#', &byte_count.to_string()).replace('@', actual);
            let (is_rooted, may_refuse) =
                (call.name.ends_with("educe") && call.effect == Effect::Fills, self.may_refuse(form, call));
            cases += &format!("case ({index})\n{statements}\n");
            driver += &format!("call select_call('{}', .{is_rooted}.)\n", call.name);
            driver += &format!("call test_{name}({index}, {}, .{may_refuse}.)\n", call.effect as u8);
        }
        if cases.is_empty() {
            return Default::default();
        }
        let mut calls = format!("select case (call_index)\n{cases}end select");
        if let Some(association) = form.get_field("associate") {
            calls = format!("associate ({association})\n{calls}\nend associate");
        }
        let (calls, inner) = match form.get_field("dummy") {
            Some(dummy) => (
                format!("call make_call({})", get("pass", "")),
                format!("contains\nsubroutine make_call(b)\n{dummy}\n{calls}\nend subroutine"),
            ),
            None => (calls, String::new()),
        };
        let (declare, setup) = (get("declare", "real(8) :: a(12)"), get("setup", "a = ramp(12)"));
        let (view, storage) = (get("view", actual), get("storage", "a"));
        let (off_root, bounds) = (get("off_root", "continue"), get("bounds", ".true."));
        let subroutine = format!(
            "subroutine test_{name}(call_index, effect, may_refuse)
            integer, intent(in) :: call_index, effect
            logical, intent(in) :: may_refuse
            integer(8), allocatable :: old_view(:), new_view(:), old_storage(:), new_storage(:)
            {declare}
            {setup}
            if (has_buffer()) then
            old_view = transfer([{view}], words)
            old_storage = transfer([{storage}], words)
            else
            {off_root}
            end if
            {calls}
            if (.not. has_buffer()) return
            new_view = transfer([{view}], words)
            new_storage = transfer([{storage}], words)
            call verify('{name}', effect, may_refuse, old_view, new_view, old_storage, new_storage, &
            {bounds})
            {inner}
            end subroutine\n"
        );
        (subroutine, driver)
    }

    pub fn generate_program(&self) -> String {
        let (subroutines, drivers): (String, String) = list_forms().iter().map(|form| self.generate_form(form)).unzip();
        format!(
            "module forms\nuse iso_c_binding\nuse fixture\nimplicit none\ncontains\n{subroutines}end module\n\
             program buffers\nuse forms\nimplicit none\ncall start_fixture()\n{drivers}call finish_fixture()\nend\n"
        )
    }
}
