//! The shape of the collectives. Neighbouring ranks form blocks of up to eight, one member of each block stands for it
//! in the level above, and so on up to one block. Reductions fold each block from left to right, so the order of their
//! operands depends on the number of ranks alone.
#![forbid(unsafe_code)]

use crate::Comm;
use crate::group::Group;
use crate::job::MAX_RANKS;
use crate::job::layout::NOTICE_LEVELS;

/// A wide block means few steps, and a step costs a context switch when ranks outnumber cores.
pub const RADIX: usize = 8;
const DEPTH: usize = (MAX_RANKS - 1).ilog(RADIX) as usize + 1;
const _: () = assert!(DEPTH <= NOTICE_LEVELS);

/// The nodes of one level, cut into blocks whose sizes differ by at most one.
#[derive(Clone, Copy, Default)]
struct Cut {
    nodes: usize,
    blocks: usize,
}

impl Cut {
    fn start(self, block: usize) -> usize {
        block * self.nodes / self.blocks
    }

    fn block(self, node: usize) -> usize {
        ((node + 1) * self.blocks - 1) / self.nodes
    }

    fn width(self) -> usize {
        self.nodes / self.blocks
    }

    /// The node that stands for `block`: the anchor, or the one in the anchor's position.
    fn delegate(self, block: usize, anchor: usize) -> usize {
        let home = self.block(anchor);
        if block == home { anchor } else { self.start(block) + (anchor - self.start(home)).min(self.width() - 1) }
    }
}

/// The distances between the members of a block, from the bottom level up.
#[inline(always)]
pub fn units(size: usize) -> impl Iterator<Item = usize> {
    (0..).map(|level| 1 << (level * RADIX.ilog2())).take_while(move |&unit| unit < size)
}

/// The distances from a block's first member to the others.
pub fn hops(size: usize, unit: usize) -> impl Iterator<Item = usize> {
    (1..RADIX).map(move |member| member * unit).take_while(move |&hop| hop < size)
}

/// A rank's block at one level.
#[derive(Clone, Copy, Default)]
pub struct Level {
    processes: [u16; RADIX],
    /// The same without this rank.
    others: [u16; RADIX],
    count: u8,
    me: u8,
    lead: u8,
    width: u8,
}

impl Level {
    #[inline(always)]
    pub fn members(&self) -> &[u16] {
        &self.processes[..self.count.into()]
    }

    /// The members other than this rank, among the first `limit`.
    #[inline(always)]
    pub fn others(&self, limit: usize) -> &[u16] {
        &self.others[..limit.min(self.count.into()) - usize::from(self.me() < limit)]
    }

    #[inline(always)]
    pub fn me(&self) -> usize {
        self.me.into()
    }

    /// The process that stands for the block in a tree, unless it is this one.
    #[inline(always)]
    pub fn parent(&self) -> Option<u16> {
        (self.lead != self.me).then(|| self.processes[usize::from(self.lead)])
    }

    /// The size of the level's smallest block. A larger block has one member to spare.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.width.into()
    }

    pub fn spare(&self) -> Option<u16> {
        self.members().get(self.width()).copied()
    }
}

impl Comm {
    /// The block of the whole local group, if its ranks make one.
    #[inline(always)]
    pub(super) fn sole_block(&self) -> Option<&Level> {
        self.teams().all().first().filter(|level| level.members().len() == self.size())
    }

    /// Only a block's lead goes up, and `root` leads all of its blocks.
    #[inline(always)]
    pub(super) fn tree(&self, root: usize) -> Levels {
        if self.size() > RADIX {
            return Levels::climb(self.group(), self.rank(), root, |level| level.parent().is_none());
        }
        let mut tree = self.teams().clone();
        tree.levels[0].lead = root as u8;
        tree
    }

    /// This rank's parent and children in the tree. The children that have the most to do come first.
    #[inline(always)]
    pub(super) fn family<'a>(&'a self, root: usize, room: &'a mut Option<Vec<u16>>) -> (Option<u16>, &'a [u16]) {
        if let Some(level) = self.sole_block() {
            return if root == level.me() { (None, level.others(RADIX)) } else { (Some(level.members()[root]), &[]) };
        }
        self.wider_family(root, room)
    }

    #[inline(never)]
    fn wider_family<'a>(&self, root: usize, room: &'a mut Option<Vec<u16>>) -> (Option<u16>, &'a [u16]) {
        let tree = self.tree(root);
        let led = tree.all().iter().rev().filter(|level| level.parent().is_none());
        let children = led.flat_map(|level| level.others(RADIX)).copied().collect();
        (tree.all().last().and_then(Level::parent), room.insert(children))
    }
}

/// The blocks that a rank is in, from the bottom up.
#[derive(Clone, Default)]
pub struct Levels {
    levels: [Level; DEPTH],
    depth: usize,
}

impl Levels {
    /// All but the spare members go up, each to meet those in the same position in the other blocks.
    pub fn teams(group: &Group, rank: usize) -> Self {
        Self::climb(group, rank, rank, |level| level.me() < level.width())
    }

    fn climb(group: &Group, mut node: usize, mut anchor: usize, goes_up: impl Fn(&Level) -> bool) -> Self {
        let (mut found, mut below, mut nodes) = (Self::default(), [(Cut::default(), 0); DEPTH], group.size());
        while nodes > 1 {
            let cut = Cut { nodes, blocks: nodes.div_ceil(RADIX) };
            let block = cut.block(node);
            let (start, end) = (cut.start(block), cut.start(block + 1));
            let level = &mut found.levels[found.depth];
            for (process, member) in level.processes.iter_mut().zip(start..end) {
                let rank =
                    below[..found.depth].iter().rev().fold(member, |it, &(cut, anchor)| cut.delegate(it, anchor));
                *process = group.process(rank) as u16;
            }
            (level.count, level.me) = ((end - start) as u8, (node - start) as u8);
            level.others = level.processes;
            level.others.copy_within(node - start + 1.., node - start);
            (level.lead, level.width) = ((cut.delegate(block, anchor) - start) as u8, cut.width() as u8);
            below[found.depth] = (cut, anchor);
            found.depth += 1;
            if !goes_up(level) {
                break;
            }
            (node, anchor, nodes) = (block, cut.block(anchor), cut.blocks);
        }
        found
    }

    #[inline]
    pub fn all(&self) -> &[Level] {
        &self.levels[..self.depth]
    }
}
