//! Serves a call whose buffers may be array sections.
//!
//! A contiguous buffer is only an address. A section is copied, and the copy lives until the call or its request
//! completes. Where the library would not see that moment, the section becomes a datatype instead.

use std::cell::Cell;
use std::ffi::c_void;

use smallvec::SmallVec;

use super::descriptor::{Convention, Defect, Descriptor};
use super::indirect_call::call_with_words;
use super::plan::{Arguments, Choice, Contents, End, Plan, Reach, extent};
use super::report;
use super::section::Section;
use crate::abi::{self, Datatype};
use crate::backend::Frame;
use crate::core::args::{Array, Buffer, Integer, Place};
use crate::core::datatype::{self, reals};
use crate::core::errors::{At, Error, Result, handlers};
use crate::core::request::{self, Attachment};
use crate::ffi::fortran::sentinels;

/// How the bytes that a call has written get back into a section.
#[derive(Clone, Copy, PartialEq)]
enum Return {
    Never,
    /// The call blocks, and every byte is its own.
    Whole,
    /// Others may write to the section meanwhile, so a second copy tells what the call has changed.
    Changes,
}

/// The copy of a section that the backend works on.
struct Staged {
    section: Section,
    size: usize,
    /// The image and then, for [`Return::Changes`], the image as it started. The allocator would give two long blocks
    /// back to the kernel after each call, where it keeps one.
    bytes: Vec<u8>,
    returns: Return,
    active: bool,
}

impl Staged {
    fn new(section: Section, size: usize, returns: Return) -> Result<Self> {
        let mut bytes = Vec::new();
        let exhausted = |_| Error::new(abi::ERR_NO_MEM, format!("no room for a copy of its {size} bytes"));
        bytes.try_reserve_exact(if returns == Return::Changes { 2 * size } else { size }).map_err(exhausted)?;
        Ok(Self { section, size, bytes, returns, active: false })
    }

    fn copy_in(&mut self) {
        self.section.read(&mut self.bytes, self.size);
        if self.returns == Return::Changes {
            // The room was reserved, so the image stays where the backend has it.
            self.bytes.extend_from_within(..);
        }
        self.active = true;
    }

    fn copy_out(&mut self) {
        match (std::mem::take(&mut self.active), self.returns) {
            (true, Return::Whole) => self.section.write(&self.bytes),
            (true, Return::Changes) => self.section.update(&self.bytes[..self.size], &self.bytes[self.size..]),
            _ => {}
        }
    }
}

#[derive(Default)]
struct Copies(SmallVec<Staged, 2>);

impl Attachment for Copies {
    fn start(&mut self) {
        self.0.iter_mut().for_each(Staged::copy_in);
    }

    fn complete(&mut self, _: &mut Frame) {
        self.0.iter_mut().for_each(Staged::copy_out);
    }

    fn check_abandonable(&self) -> Result<()> {
        let cause = "it receives into an array section, which is filled only when the request is waited for or tested";
        let receives = self.0.iter().any(|copy| copy.returns != Return::Never);
        if receives { Err(Error::new(abi::ERR_REQUEST, cause)) } else { Ok(()) }
    }
}

/// A count and a datatype that stand in for the program's. The low half of each serves the narrower width.
struct Layout {
    count: i64,
    datatype: i64,
}

impl Layout {
    /// The items of `item` that fill the first `size` bytes of the section's image, where they are in memory.
    fn new(section: &Section, size: usize, item: Datatype) -> Result<Box<Self>> {
        let (extent, one) = (extent(item)?, Reach::of(item, 1, 0)?);
        if one.end > extent || section.run() as i128 % extent != 0 {
            let cause = "an item of the datatype would span a gap in the array section, which one-sided calls and split \
                         collectives cannot serve. Pass a contiguous copy, or the whole array with a subarray datatype";
            return Err(Error::new(abi::ERR_UNSUPPORTED_OPERATION, cause));
        }
        let (mut lengths, mut offsets) = (Vec::new(), Vec::new());
        section.each_run(size, |offset, length| {
            lengths.push(length.div_ceil(extent as usize) as i64);
            offsets.push(offset as i64);
        });
        // SAFETY: both arrays have that many entries.
        let [lengths_view, offsets_view] = [&lengths, &offsets].map(|array| unsafe { Array::c(array.as_ptr()) });
        let datatype = datatype::hindexed(lengths.len() as i64, lengths_view, offsets_view, item, true)?;
        let mut layout = Box::new(Self { count: 1, datatype: datatype.0 as i64 });
        datatype::commit(layout.place())?;
        Ok(layout)
    }

    fn place(&mut self) -> Place<Datatype> {
        // SAFETY: the place is used at once.
        unsafe { Place::c(&raw mut self.datatype) }
    }
}

impl Drop for Layout {
    fn drop(&mut self) {
        // The datatype is our own and has no attributes, so nothing can fail. Pending operations keep what they need.
        let _ = datatype::free(self.place());
    }
}

/// Whether `address` is in the image of a loaded binary, where gfortran keeps a constant array constructor.
fn is_in_static_storage(address: *const c_void) -> bool {
    let mut info = std::mem::MaybeUninit::uninit();
    // SAFETY: `dladdr` only compares the address, and writes to `info`.
    unsafe { libc::dladdr(address, info.as_mut_ptr()) != 0 }
}

/// What stands in for the sections of one call.
#[derive(Default)]
struct Substitutes {
    copies: Copies,
    #[allow(clippy::vec_box, reason = "the call's arguments point into them")]
    layouts: Vec<Box<Layout>>,
    /// Stands in for the count of a receive that exceeds its section. The low half serves the narrower width.
    capacity: i64,
}

impl Substitutes {
    /// The address to pass for `choice`. `in_place` says that the call's other buffer is `MPI_IN_PLACE`.
    fn address(&mut self, arguments: &mut Arguments, choice: &Choice, in_place: bool) -> Result<*mut c_void> {
        // SAFETY: the plan names a buffer, which the module's interface passes as a descriptor.
        let buffer = unsafe { Descriptor::known(arguments.convention, arguments.addresses[choice.at]) }?;
        let datatype = choice.contents.datatype().map(|at| arguments.get(at));
        let suspect = datatype.filter(|datatype| reals::is_suspect(*datatype, buffer.element() as u8));
        // The descriptor of an array that is not allocated, or of an ignored argument, may hold anything else.
        let is_plain = buffer.base().is_null() || suspect.is_none() && buffer.is_usable_by_address();
        if is_plain || !arguments.is_significant(choice)? {
            return Ok(buffer.base());
        }
        if let Some(Err(error)) = suspect.zip(buffer.real_size()).map(|(datatype, size)| reals::check(datatype, size))
            && !arguments.reach(choice, in_place)?.is_empty()
        {
            return Err(error);
        }
        let is_address = matches!(choice.contents, Contents::Address);
        let has_count = !is_address && !matches!(choice.contents, Contents::Memory);
        match buffer.find_defect() {
            None if is_address || buffer.is_contiguous() => Ok(buffer.base()),
            None => self.substitute(arguments, choice, in_place, buffer),
            Some(_) if has_count && arguments.reach(choice, in_place)?.is_empty() => Ok(buffer.base()),
            Some(Defect::ZeroLength) if !has_count => Ok(buffer.base()),
            Some(Defect::Temporary) if !arguments.is_written(choice)? && is_in_static_storage(buffer.base()) => {
                Ok(buffer.base())
            }
            // The compiler frees its temporary array on return, so the request gets a copy.
            Some(Defect::Temporary)
                if matches!(arguments.plan.end, End::Completion(_)) && !arguments.is_written(choice)? =>
            {
                self.substitute(arguments, choice, in_place, buffer)
            }
            Some(defect) => Err(defect.into()),
        }
    }

    /// Lowers the count of a receive to what `section` holds, so that only a longer message is an error.
    fn limit_count(&mut self, arguments: &mut Arguments, choice: &Choice, section: &Section) -> Result<()> {
        if let (true, Contents::Blocks { count: Some(count), datatype, .. }) =
            (choice.count_is_capacity, choice.contents)
        {
            let datatype = arguments.get(datatype);
            let (item_end, extent) = (Reach::of(datatype, 1, 0)?.end, extent(datatype)?);
            let remainder = section.size() as i128 - item_end;
            if remainder >= 0 && extent > 0 && remainder / extent + 1 < arguments.count(count).into() {
                self.capacity = (remainder / extent + 1) as i64;
                arguments.addresses[count] = (&raw mut self.capacity).cast();
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn substitute(
        &mut self,
        arguments: &mut Arguments,
        choice: &Choice,
        in_place: bool,
        buffer: Descriptor,
    ) -> Result<*mut c_void> {
        // SAFETY: the standard has the program keep a buffer until the operation completes.
        let section = unsafe { buffer.section() };
        self.limit_count(arguments, choice, &section)?;
        let (Reach { start, end, is_gapless }, size) = (arguments.reach(choice, in_place)?, section.size());
        if matches!(choice.contents, Contents::Memory) && size > section.run() {
            return Err(Error::new(
                abi::ERR_BUFFER,
                "MPI keeps this memory, so it must be contiguous, not an array section",
            ));
        }
        if start < 0 || end > size as i128 {
            let cause = format!("the call covers bytes {start} to {end}, but the array section holds {size}");
            return Err(Error::new(abi::ERR_COUNT, cause));
        }
        let size = end as usize;
        if size <= section.run() && buffer.find_defect().is_none() {
            return Ok(buffer.base());
        }
        match (arguments.plan.end, choice.contents) {
            (End::Unseen, Contents::Blocks { count: Some(count), datatype, .. }) => {
                let mut layout = Layout::new(&section, size, arguments.get(datatype))?;
                arguments.addresses[count] = (&raw mut layout.count).cast();
                arguments.addresses[datatype] = (&raw mut layout.datatype).cast();
                self.layouts.push(layout);
                Ok(buffer.base())
            }
            (End::Unseen, _) => Err(Error::new(abi::ERR_BUFFER, "its one item spans a gap in the array section")),
            _ => {
                let returns = match arguments.plan.end {
                    _ if !arguments.is_written(choice)? => Return::Never,
                    End::Return if is_gapless => Return::Whole,
                    _ => Return::Changes,
                };
                let mut copy = Staged::new(section, size, returns)?;
                let address = copy.bytes.as_mut_ptr().cast();
                self.copies.0.push(copy);
                Ok(address)
            }
        }
    }
}

/// Turns each descriptor among `words` into an address, and calls `target`.
///
/// # Safety
/// `words` must be the arguments of the plan's call, with descriptors of `convention` and an `ierror` that may be null.
/// `target` must be a routine with those arguments that takes addresses.
#[inline(never)]
pub unsafe fn serve<I: Integer>(plan: &Plan, convention: Convention, target: *const (), words: &mut [*mut c_void]) {
    // The low half serves the narrower width.
    let code = Cell::new(0_i64);
    let ierror = words.last_mut().filter(|_| plan.has_ierror).map(|word| std::mem::replace(word, code.as_ptr().cast()));
    // SAFETY: the caller's promise covers all three.
    unsafe {
        let code = run(&mut Arguments::new::<I>(plan, convention, words), &|words| {
            call_with_words(target, words);
            code.get() as i32
        });
        report(ierror.unwrap_or_default().cast::<I>(), code);
    }
}

#[inline(never)]
fn run(arguments: &mut Arguments, call: &dyn Fn(&[*mut c_void]) -> i32) -> i32 {
    let (plan, mut substitutes, mut in_place) = (arguments.plan, Substitutes::default(), false);
    for choice in plan.choices {
        match substitutes.address(arguments, choice, in_place).at(choice.name) {
            Ok(address) => arguments.addresses[choice.at] = address,
            Err(error) => return handlers::raise(error, arguments.owner(), plan.name),
        }
        in_place = sentinels::buffer::<true>(arguments.addresses[choice.at]) == Buffer::IN_PLACE;
    }
    if substitutes.copies.0.is_empty() {
        return call(arguments.addresses);
    }
    let copies = &mut substitutes.copies;
    if !matches!(plan.end, End::EachCompletion(_)) {
        copies.start();
    }
    let code = call(arguments.addresses);
    match plan.end {
        End::Completion(at) | End::EachCompletion(at) if code == abi::SUCCESS => {
            request::attach(arguments.get(at), Box::new(std::mem::take(copies)));
        }
        // A receive that is truncated has still filled its buffer.
        _ => copies.0.iter_mut().for_each(Staged::copy_out),
    }
    code
}
