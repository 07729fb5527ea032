//! An all-to-all of lists whose lengths the receivers do not know.

use super::Collective;
use crate::datatype::BYTE;
use crate::{Blocks, Buffer, Comm, Result};

impl Comm {
    /// Sends each rank its list from `out`, and sets each list in `into` to what that rank sent.
    /// All ranks must pass the same `T`, which must hold no addresses.
    pub fn trade<T: Copy + Default>(&self, out: &mut [Vec<T>], into: &mut [Vec<T>]) -> Result<()> {
        let mut lengths: Vec<_> = out.iter().map(|list| [list.len()]).collect();
        self.all_to_all(None, lend(&mut lengths)).run()?;
        into.iter_mut().zip(lengths).for_each(|(list, [length])| list.resize(length, T::default()));
        self.all_to_all(Some(lend(out)), lend(into)).run()
    }
}

fn lend<T, List: AsMut<[T]>>(lists: &mut [List]) -> Blocks {
    // SAFETY: `trade` leaves the lists alone until its blocking call has ended.
    let block = |list: &mut [T]| unsafe { Buffer::new(list.as_mut_ptr().cast(), size_of_val(list), &BYTE) };
    lists.iter_mut().map(List::as_mut).map(block).collect()
}
