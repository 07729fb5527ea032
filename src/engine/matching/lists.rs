//! First-in, first-out lists of small integers, one for each key, with removal from the middle in constant time.
//!
//! The hash table is chained through the lists' own first items, so adding or taking an item is one short walk.

use super::Key;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Link {
    key: Key,
    previous: u32,
    next: u32,
    /// If this item is its list's first, the first of the next list in the bucket.
    chain: u32,
}

/// Each list is a circle. An item is in at most one.
pub struct Lists {
    /// Their number is a power of two, and at least twice that of the lists.
    buckets: Vec<u32>,
    links: Vec<Link>,
    lists: usize,
}

/// Where a list's first item is named: in a bucket, or by the list before it.
#[derive(Clone, Copy)]
struct Anchor {
    bucket: usize,
    before: u32,
}

impl Default for Lists {
    fn default() -> Self {
        Self { buckets: vec![NONE; 16], links: Vec::new(), lists: 0 }
    }
}

impl Lists {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.lists == 0
    }

    #[inline]
    pub fn first(&self, key: Key) -> Option<u32> {
        self.search(key).1
    }

    #[inline(always)]
    pub fn push(&mut self, key: Key, item: u32) {
        let (anchor, first) = self.search(key);
        let next = first.unwrap_or(item);
        let previous = first.map_or(item, |first| self.links[first as usize].previous);
        *entry(&mut self.links, item) = Link { key, previous, next, chain: NONE };
        if first.is_some() {
            self.links[previous as usize].next = item;
            self.links[next as usize].previous = item;
            return;
        }
        self.name(anchor, item);
        self.lists += 1;
        if 2 * self.lists > self.buckets.len() {
            self.grow();
        }
    }

    /// Removes the first item of a list.
    #[inline(always)]
    pub fn pop(&mut self, key: Key) -> Option<u32> {
        let (anchor, first) = self.search(key);
        let Link { next, chain, .. } = self.links[first? as usize];
        if next == first? {
            self.name(anchor, chain);
            self.lists -= 1;
        } else {
            self.unlink(first?);
            self.links[next as usize].chain = chain;
            self.name(anchor, next);
        }
        first
    }

    pub fn remove(&mut self, item: u32) {
        let key = self.links[item as usize].key;
        if self.first(key) == Some(item) { _ = self.pop(key) } else { self.unlink(item) }
    }

    #[inline(always)]
    fn search(&self, key: Key) -> (Anchor, Option<u32>) {
        let bucket = self.bucket(key);
        let (mut before, mut item) = (NONE, self.buckets[bucket]);
        while let Some(link) = self.links.get(item as usize) {
            if link.key == key {
                return (Anchor { bucket, before }, Some(item));
            }
            (before, item) = (item, link.chain);
        }
        (Anchor { bucket, before }, None)
    }

    /// Fibonacci hashing, under which evenly spaced tags or sources seldom collide.
    #[inline(always)]
    fn bucket(&self, Key { context, source, tag }: Key) -> usize {
        const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
        let mixed =
            (context.wrapping_mul(GOLDEN) ^ (source as u64) << 32).wrapping_add(tag as u64).wrapping_mul(GOLDEN);
        ((u128::from(mixed) * self.buckets.len() as u128) >> u64::BITS) as usize
    }

    #[inline(always)]
    fn name(&mut self, Anchor { bucket, before }: Anchor, item: u32) {
        match self.links.get_mut(before as usize) {
            Some(link) => link.chain = item,
            None => self.buckets[bucket] = item,
        }
    }

    #[inline(always)]
    fn unlink(&mut self, item: u32) {
        let Link { previous, next, .. } = self.links[item as usize];
        self.links[previous as usize].next = next;
        self.links[next as usize].previous = previous;
    }

    #[cold]
    fn grow(&mut self) {
        let larger = vec![NONE; 4 * self.buckets.len()];
        for mut first in std::mem::replace(&mut self.buckets, larger) {
            while let Some(&Link { key, chain, .. }) = self.links.get(first as usize) {
                let bucket = self.bucket(key);
                self.links[first as usize].chain = std::mem::replace(&mut self.buckets[bucket], first);
                first = chain;
            }
        }
    }
}

/// An item's place in a table that grows to hold it.
#[inline(always)]
pub fn entry<T: Default>(table: &mut Vec<T>, item: u32) -> &mut T {
    #[cold]
    fn grow<T: Default>(table: &mut Vec<T>, index: usize) -> &mut T {
        table.resize_with(2 * index + 1, T::default);
        &mut table[index]
    }
    let index = item as usize;
    if index < table.len() { &mut table[index] } else { grow(table, index) }
}
