use rustc_apfloat::Float;

use crate::datatype::Element::*;
use crate::datatype::{Datatype, Result, Truth, long_double};

fn external<T>(datatype: &Datatype, items: &[T]) -> Result<Vec<u8>> {
    let mut out = vec![0; datatype.external32_size() * items.len()];
    // SAFETY: each test passes the datatype of `T`.
    unsafe { datatype.pack_external32(items.as_ptr().cast(), items.len(), &mut out) }.map(|()| out)
}

fn assert_converts<T: Copy + Default + PartialEq + std::fmt::Debug>(datatype: Datatype, items: &[T], expected: &[u8]) {
    assert_eq!(external(&datatype, items).unwrap(), expected);
    let mut back = vec![T::default(); items.len()];
    // SAFETY: as above.
    unsafe { datatype.unpack_external32(back.as_mut_ptr().cast(), items.len(), expected) };
    assert_eq!(back, items);
}

#[test]
fn scalars_are_big_endian_in_the_standard_widths() {
    assert_converts(Datatype::basic(Long), &[-2i64, 258], &[255, 255, 255, 254, 0, 0, 1, 2]);
    assert_converts(Datatype::basic(WideChar), &[0x20acu32], &[0x20, 0xac]);
    assert_converts(Datatype::basic(ComplexF32), &[[1f32, -2.0]], &[0x3f, 0x80, 0, 0, 0xc0, 0, 0, 0]);
    assert_converts(Datatype::basic(Logical16(Truth::MinusOne)), &[-1i16, 0], &[0, 1, 0, 0]);
}

#[test]
fn long_double_travels_as_binary128() {
    let one_and_a_half = "1.5".parse::<long_double::Format>().unwrap().to_bits();
    assert_converts(Datatype::basic(LongDouble), &[one_and_a_half], &(0x3fff_8000u128 << 96).to_be_bytes());
}

#[test]
fn a_long_that_would_be_cut_is_refused() {
    assert!(external(&Datatype::basic(Long), &[1i64 << 31]).is_err());
    assert!(external(&Datatype::basic(UnsignedLong), &[1u64 << 32]).is_err());
}

#[test]
fn structures_and_long_arrays_keep_their_order() {
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    #[repr(C)]
    struct Record(i16, [f64; 2]);
    let record = Datatype::structure([(1, 0, &Datatype::basic(I16)), (2, 8, &Datatype::basic(F64))]).unwrap();
    let records: Vec<_> = (0..50).map(|i| Record(i, [i.into(), 0.5])).collect();
    let bytes = |r: &Record| [&r.0.to_be_bytes()[..], &r.1[0].to_be_bytes(), &r.1[1].to_be_bytes()].concat();
    assert_converts(record, &records, &records.iter().flat_map(bytes).collect::<Vec<_>>());

    let longs: Vec<i64> = (-2000..2000).collect();
    let expected: Vec<u8> = (-2000..2000).flat_map(i32::to_be_bytes).collect();
    assert_converts(Datatype::basic(Long), &longs, &expected);
}
