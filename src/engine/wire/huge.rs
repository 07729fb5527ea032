//! Huge pages under the buffers that carry long messages again and again.
//!
//! The kernel's copy between processes pins every page, which on small pages takes twice as long as the copy itself. On
//! huge pages it beats two copies through shared memory. The kernel does the change of pages, which the program cannot
//! see, so what is remembered here is only ever a hint.

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Instant;
use std::{fs, ptr};

use crate::SMALLEST_PAGE;
use crate::buffer::View;

const HUGE_PAGE: usize = 2 << 20;
/// The traffic through a block of memory that earns it a huge page. Each later try takes twice as much.
const EARNED: usize = 64 << 20;
/// About what two cores copy in a nanosecond.
const BYTES_PER_NANOSECOND: usize = 50;
/// What a virtual machine may take to supply a huge page. A real one takes a twentieth of that.
const WORST_NANOSECONDS: usize = 5_000_000;
/// `MADV_COLLAPSE`, of Linux 6.1, which `libc` names only for glibc.
const COLLAPSE: libc::c_int = 25;

/// The advice would overrule an administrator's `never`.
static ALLOWED: LazyLock<bool> = LazyLock::new(|| {
    let setting = |name| fs::read_to_string(format!("/sys/kernel/mm/transparent_hugepage/{name}")).unwrap_or_default();
    setting("hpage_pmd_size").trim().parse() == Ok(HUGE_PAGE) && !setting("enabled").contains("[never]")
});

#[derive(Default)]
struct Block {
    traffic: usize,
    /// The traffic at the last try.
    tried_at: usize,
    is_huge: bool,
}

pub struct HugePages {
    blocks: BTreeMap<usize, Block>,
    /// The traffic that must pass before the next try, so that tries never have more time than copying has had.
    debt: usize,
}

impl Default for HugePages {
    fn default() -> Self {
        Self { blocks: BTreeMap::new(), debt: WORST_NANOSECONDS * BYTES_PER_NANOSECOND }
    }
}

impl HugePages {
    /// Notes that `data` is about to move, and says whether most of it lies on huge pages.
    pub fn carry(&mut self, data: View) -> bool {
        let Some(start) = data.address().map(<*mut u8>::addr) else { return false };
        let (end, mut huge) = (start + data.len(), 0);
        self.debt = self.debt.saturating_sub(data.len());
        for base in (start - start % HUGE_PAGE..end).step_by(HUGE_PAGE) {
            let (block, bytes) = (self.blocks.entry(base).or_default(), end.min(base + HUGE_PAGE) - start.max(base));
            block.traffic += bytes;
            if block.traffic >= EARNED.max(2 * block.tried_at) && self.debt == 0 {
                let began = Instant::now();
                (block.is_huge, block.tried_at) = (collapse(base), block.traffic);
                self.debt = (began.elapsed().as_nanos() as usize).min(WORST_NANOSECONDS) * BYTES_PER_NANOSECOND;
            }
            huge += if block.is_huge { bytes } else { 0 };
        }
        2 * huge > data.len()
    }
}

/// Gives a block a huge page, unless the program has touched less than half of it.
fn collapse(base: usize) -> bool {
    let (block, mut resident) = (ptr::without_provenance_mut(base), [0; HUGE_PAGE / SMALLEST_PAGE]);
    let touched = |pages: &[u8]| pages.iter().filter(|&&page| page & 1 != 0).count();
    // SAFETY: the kernel checks the block, and writes a byte for each of its pages. The advice changes no contents.
    unsafe {
        *ALLOWED
            && libc::mincore(block, HUGE_PAGE, resident.as_mut_ptr()) == 0
            && 2 * touched(&resident) * libc::sysconf(libc::_SC_PAGESIZE) as usize >= HUGE_PAGE
            && libc::madvise(block, HUGE_PAGE, COLLAPSE) == 0
    }
}
