use proptest::prelude::*;

use super::*;
use crate::datatype::{BYTE, Items};
use crate::tests::job;

const MODE: Mode = Mode(Mode::CREATE | Mode::READ_WRITE | Mode::DELETE_ON_CLOSE);
const RANKS: usize = 3;
/// No rank writes this.
const OLD: u8 = u8::MAX;

fn byte(rank: usize, index: usize) -> u8 {
    (index % 83 * RANKS + rank + 1) as u8
}

proptest! {
    #![proptest_config(crate::seeded::cases(20))]

    /// A block whose owner is no rank is a hole, which must keep what the file held.
    #[test]
    fn a_write_fills_exactly_its_views(
        blocks in prop::collection::vec((0..=RANKS, prop_oneof![1..9usize, 1..200usize, 1..9000usize]), 8..40),
        start in 0..100usize,
        tiles in 1..60usize,
        collective: bool,
    ) {
        let path = std::env::temp_dir().join(format!("morphmpi-views-{}", std::process::id()));
        let (mut expected, mut written) = (vec![OLD; start], [0; RANKS + 1]);
        for &(owner, length) in blocks.iter().cycle().take(tiles * blocks.len()) {
            expected.extend((written[owner]..).take(length).map(|i| if owner < RANKS { byte(owner, i) } else { OLD }));
            written[owner] += length;
        }
        job(RANKS, |_, world| {
            let (mut own, mut extent) = (Vec::new(), 0);
            for &(owner, length) in &blocks {
                own.extend((owner == world.rank()).then_some((length, extent)));
                extent += length as isize;
            }
            let pattern = BYTE.hindexed(own).unwrap().resized(0, extent).unwrap();
            let file = File::open(world, &path, MODE).unwrap();
            let mut old = vec![OLD; if world.rank() == 0 { expected.len() } else { 0 }];
            file.write(Position::At(0), Items::of(&mut old), false).unwrap();
            file.set_view(|| View::new(start as i64, &BYTE, &pattern, Representation::Native)).unwrap();
            let mut data: Vec<_> = (0..written[world.rank()]).map(|index| byte(world.rank(), index)).collect();
            assert_eq!(file.write(Position::Individual, Items::of(&mut data), collective).unwrap(), data.len());
            everywhere(world, Ok(())).unwrap();
            assert!(fs::read(&path).unwrap() == expected);

            file.seek(0, Whence::End).unwrap();
            assert_eq!(file.position(), data.len() as i64);
            let mut back = vec![0; data.len() + data.len() / 2];
            assert_eq!(file.read(Position::At(0), Items::of(&mut back)).unwrap(), data.len());
            assert!(back.starts_with(&data));
            file.close().unwrap();
        });
        prop_assert!(!path.exists());
    }
}
