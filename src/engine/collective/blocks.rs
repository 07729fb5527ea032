//! A buffer for each peer.

use crate::Buffer;
use crate::buffer::View;
use crate::datatype::Datatype;

pub struct Blocks(Layout);

enum Layout {
    /// Blocks that are alike cost nothing to describe, however many the ranks.
    Even {
        first: Buffer,
        stride: isize,
    },
    Listed(Vec<Buffer>),
}

impl Blocks {
    pub const NONE: Self = Self(Layout::Even { first: Buffer::EMPTY, stride: 0 });

    /// Blocks of `count` items that follow one another.
    ///
    /// # Safety
    /// As for [`Buffer::new`], for as many blocks as the collective uses on this rank.
    #[inline(always)]
    pub unsafe fn consecutive(base: *const u8, count: usize, datatype: &Datatype) -> Self {
        // SAFETY: the caller's promise.
        let first = unsafe { Buffer::new(base, count, datatype) };
        Self(Layout::Even { first, stride: datatype.extent().wrapping_mul(count as isize) })
    }

    /// The same buffer for each peer.
    #[inline(always)]
    pub fn repeated(first: Buffer) -> Self {
        Self(Layout::Even { first, stride: 0 })
    }

    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> View<'_> {
        match &self.0 {
            // SAFETY: whoever made the blocks has lent this one too.
            Layout::Even { first, stride } => unsafe { first.view().shifted(stride.wrapping_mul(index as isize)) },
            Layout::Listed(blocks) => blocks[index].view(),
        }
    }

    /// Whether the call gives one count for all blocks, and they and the rank's `own` buffer are empty.
    #[inline(always)]
    pub(super) fn is_uniformly_empty(&self, own: Option<&Buffer>) -> bool {
        self.common_length() == Some(0) && own.is_none_or(|own| own.len() == 0)
    }

    /// The length of every block, if the call says that they are alike.
    #[inline(always)]
    pub(super) fn common_length(&self) -> Option<usize> {
        if let Layout::Even { first, .. } = &self.0 { Some(first.len()) } else { None }
    }
}

impl From<Vec<Buffer>> for Blocks {
    #[inline(always)]
    fn from(blocks: Vec<Buffer>) -> Self {
        Self(Layout::Listed(blocks))
    }
}

impl FromIterator<Buffer> for Blocks {
    fn from_iter<I: IntoIterator<Item = Buffer>>(blocks: I) -> Self {
        Vec::from_iter(blocks).into()
    }
}
