//! Datatypes (MPI 5.0, "Datatypes"): their bounds, and the movement of their data.

mod array;
mod builder;
mod construct;
mod copy;
mod element;
mod external32;
mod items;
mod layout;
pub(crate) mod long_double;
mod plan;
#[cfg(target_arch = "x86_64")]
mod sieve;
mod signature;
#[cfg(test)]
mod tests;
mod transfer;

use std::fmt;
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::{LazyLock, OnceLock};

pub use array::{Axis, Distribution, Order, Slice};
use builder::Builder;
pub use copy::copy_runs;
pub(crate) use copy::{copy_run, copy_uncached};
pub use element::{Element, Truth};
pub use items::Items;
use layout::Layout;
pub use layout::Sequence;
use plan::{Plan, Runs, Unit};
use signature::Signature;

use crate::shared::Shared;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("the datatype's size or bounds do not fit in an address")]
    Overflow,
    #[error("{0}")]
    Argument(&'static str),
}

pub type Result<T> = std::result::Result<T, Error>;

/// An immutable type map, ready for use as soon as it is made.
#[derive(Clone)]
pub struct Datatype {
    /// Basic types are static, so that threads which clone them do not contend for a count.
    node: NonNull<Node>,
    owner: Option<Shared<Node>>,
}

// SAFETY: the pointer is a shared reference, to a static or into the owner.
unsafe impl Send for Datatype {}
// SAFETY: the same.
unsafe impl Sync for Datatype {}

struct Node {
    layout: Layout,
    /// The most items that are one run of bytes.
    longest_run: usize,
    signature: Signature,
    /// The plan of one item.
    item: Plan,
    /// The plan of consecutive items, which most derived types never need.
    array: OnceLock<Plan>,
}

pub static BYTE: Datatype = {
    static NODE: Node = Node::new(Layout::basic(Element::Byte), Signature::uniform(Element::Byte), Plan::run(0, 1));
    Datatype { node: NonNull::from_ref(&NODE), owner: None }
};

impl Node {
    #[inline]
    const fn new(layout: Layout, signature: Signature, item: Plan) -> Self {
        let longest_run = match item.as_run() {
            Some(length) if length == 0 || length as isize == layout.extent() => usize::MAX,
            Some(_) => 1,
            None => 0,
        };
        Self { layout, longest_run, signature, item, array: OnceLock::new() }
    }

    #[inline]
    fn array(&self) -> &Plan {
        self.array.get_or_init(|| self.item.clone().repeated(2, self.layout.extent(), 0))
    }

    fn basic(element: Element) -> Self {
        let last = element.pair().map_or(0, |[_, index]| index.size());
        let mut plan = Builder::default();
        plan.push_run(0, element.size() - last);
        plan.push_run((element.true_extent() - last) as isize, last);
        Self::new(Layout::basic(element), Signature::uniform(element), plan.finish())
    }
}

impl Datatype {
    /// The predefined type of `element`. This searches a table, so a hot path keeps the result.
    pub fn basic(element: Element) -> Self {
        static NODES: LazyLock<Vec<(Element, Node)>> =
            LazyLock::new(|| Element::all().map(|element| (element, Node::basic(element))).collect());
        let (_, node) = NODES.iter().find(|(listed, _)| *listed == element).expect("every element is listed");
        Self { node: NonNull::from_ref(node), owner: None }
    }

    #[inline(always)]
    fn derived(layout: Layout, signature: Signature, item: Plan) -> Self {
        let owner = Shared::new(Node::new(layout, signature, item));
        Self { node: NonNull::from_ref(&*owner), owner: Some(owner) }
    }

    #[inline]
    fn node(&self) -> &Node {
        // SAFETY: it is static, or this type's owner keeps it.
        unsafe { self.node.as_ref() }
    }

    #[inline]
    pub(crate) fn is_same_object(&self, other: &Self) -> bool {
        self.node == other.node
    }

    /// The bytes of data in one item.
    #[inline]
    pub fn size(&self) -> usize {
        self.node().layout.size
    }

    pub fn lower_bound(&self) -> isize {
        self.node().layout.lower.at
    }

    #[inline]
    pub fn extent(&self) -> isize {
        self.node().layout.extent()
    }

    pub fn true_lower_bound(&self) -> isize {
        self.node().layout.true_lower
    }

    pub fn true_extent(&self) -> isize {
        self.node().layout.true_upper - self.true_lower_bound()
    }

    pub fn sequence(&self) -> Sequence {
        self.node().layout.sequence
    }

    /// The element that all of the data consists of, if there is only one.
    #[inline]
    pub fn element(&self) -> Option<Element> {
        match self.node().signature {
            Signature::Uniform(element, _) => Some(element),
            Signature::Mixed(_) => None,
        }
    }

    /// Whether an item is known to be one element.
    #[inline]
    pub(crate) fn is_basic(&self) -> bool {
        self.owner.is_none()
    }

    /// The offset from their buffer at which `count` items start, if they are one run of bytes in packed order.
    #[inline]
    pub fn run(&self, count: usize) -> Option<isize> {
        let node = self.node();
        (count <= node.longest_run).then_some(node.layout.true_lower)
    }

    /// The length of an item's runs, if they are evenly spaced, or lie in evenly spaced rows.
    pub(crate) fn even_run(&self) -> Option<usize> {
        let unit = &self.node().item.unit;
        match unit.row().map_or(unit, |row| &row.unit) {
            Unit::Run(length) => Some(*length),
            _ => None,
        }
    }

    /// Where the packed byte at `offset` of an array lies, and how many bytes follow it there, at the least.
    /// The type must have data.
    pub fn run_at(&self, offset: usize) -> (isize, usize) {
        let Runs { start, length, .. } = self.runs_at(offset);
        (start, length)
    }

    /// The same, with the like runs that follow.
    #[inline]
    pub(crate) fn runs_at(&self, offset: usize) -> Runs {
        self.node().array().runs_at(offset)
    }

    /// The offsets from their buffer between which the data of `count` items lies.
    pub fn span(&self, count: usize) -> Result<Range<isize>> {
        let items = self.node().layout.repeated(count, self.extent(), 0)?;
        Ok(items.true_lower..items.true_upper)
    }

    /// How many basic elements fill `bytes` of packed items; `None` if that ends inside one. A pair is two.
    pub fn elements_in(&self, bytes: usize) -> Option<usize> {
        if self.size() == 0 {
            return (bytes == 0).then_some(0);
        }
        let place = self.node().signature.locate(bytes, |measure| measure.bytes);
        match (bytes - place.start.bytes, place.element.pair()) {
            (0, _) => Some(place.start.elements),
            (rest, Some([value, _])) if rest == value.size() => Some(place.start.elements + 1),
            _ => None,
        }
    }

    /// The packed bytes of the first `elements` basic elements; `None` if there cannot be that many.
    pub fn bytes_in(&self, elements: usize) -> Option<usize> {
        if self.size() == 0 {
            return (elements == 0).then_some(0);
        }
        let place = self.node().signature.locate(elements, |measure| measure.elements);
        let bytes = match place.element.pair() {
            Some([value, _]) if elements > place.start.elements => place.start.bytes.saturating_add(value.size()),
            _ => place.start.bytes,
        };
        isize::try_from(bytes).is_ok().then_some(bytes)
    }
}

impl fmt::Debug for Datatype {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Datatype").field(&self.element()).field(&self.node().layout).finish()
    }
}

/// Frees a tree with a loop, where the compiler's recursion would overflow the stack on deeply nested types.
/// `detach` moves a node's children out of it.
fn dismantle<T>(root: &mut T, detach: impl Fn(&mut T, &mut Vec<Shared<T>>)) {
    let mut orphans = Vec::new();
    detach(root, &mut orphans);
    while let Some(mut orphan) = orphans.pop() {
        if let Some(node) = orphan.get_mut() {
            detach(node, &mut orphans);
        }
    }
}
