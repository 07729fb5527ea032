//! Random datatypes, each beside its type map written out entry by entry.

use proptest::collection::vec;
use proptest::prelude::*;

use crate::datatype::{Axis, Datatype, Distribution, Element, Order, Slice};

#[derive(Clone, Debug)]
pub struct Model {
    pub datatype: Datatype,
    pub map: Map,
}

#[derive(Clone, Debug, Default)]
pub struct Map {
    /// Each element of the signature, with its displacement. A pair is two.
    pub entries: Vec<(Element, isize)>,
    /// The bounds of the items that this was made from, and those of them that were resized.
    bounds: Vec<(isize, isize)>,
    markers: Vec<(isize, isize)>,
}

impl Map {
    pub fn bounds(&self) -> (isize, isize) {
        let bounds = if self.markers.is_empty() { &self.bounds } else { &self.markers };
        let lower = bounds.iter().map(|bound| bound.0).min().unwrap_or(0);
        let mut upper = bounds.iter().map(|bound| bound.1).max().unwrap_or(0);
        while self.markers.is_empty()
            && self.entries.iter().any(|entry| (upper - lower) % entry.0.alignment() as isize != 0)
        {
            upper += 1;
        }
        (lower, upper)
    }

    fn extent(&self) -> isize {
        let (lower, upper) = self.bounds();
        upper - lower
    }

    /// The displacement of every packed byte of `count` items.
    pub fn bytes(&self, count: usize) -> Vec<isize> {
        let items = Self::blocks([(count, 0, self)]);
        items.entries.iter().flat_map(|&(element, at)| at..at + element.size() as isize).collect()
    }

    pub fn blocks<'a>(blocks: impl IntoIterator<Item = (usize, isize, &'a Self)>) -> Self {
        let mut map = Self::default();
        for (length, start, item) in blocks {
            let (lower, upper) = item.bounds();
            for at in (0..length as isize).map(|i| start + i * (upper - lower)) {
                map.entries.extend(item.entries.iter().map(|&(element, offset)| (element, at + offset)));
                map.bounds.extend(item.entries.first().map(|_| (at + lower, at + upper)));
                map.markers.extend(item.markers.first().map(|_| (at + lower, at + upper)));
            }
        }
        map
    }

    fn resized(self, lower: isize, extent: isize) -> Self {
        Self { markers: vec![(lower, lower + extent)], ..self }
    }

    /// The items of an array of `sizes` whose every index is `chosen` in its dimension.
    fn selected(&self, sizes: &[usize], order: Order, chosen: impl Fn(usize, usize) -> bool) -> Self {
        let mut fastest_first: Vec<_> = (0..sizes.len()).collect();
        if order == Order::C {
            fastest_first.reverse();
        }
        let is_chosen = |mut item: usize| {
            fastest_first.iter().all(|&dimension| {
                let index = item % sizes[dimension];
                item /= sizes[dimension];
                chosen(dimension, index)
            })
        };
        let (total, extent) = (sizes.iter().product(), self.extent());
        let items = (0..total).filter(|&item| is_chosen(item));
        Self::blocks(items.map(|item| (1, item as isize * extent, self))).resized(0, total as isize * extent)
    }
}

fn basic(element: Element) -> Model {
    let entries = match element.pair() {
        Some([value, index]) => vec![(value, 0), (index, value.size().max(index.size()) as isize)],
        None => vec![(element, 0)],
    };
    let map = Map { entries, bounds: vec![(0, element.extent() as isize)], markers: Vec::new() };
    Model { datatype: Datatype::basic(element), map }
}

fn strided((item, count, length, stride, in_bytes): (Model, usize, usize, isize, bool)) -> Model {
    let (datatype, bytes) = match in_bytes {
        true => (item.datatype.hvector(count, length, stride * 7), stride * 7),
        false => (item.datatype.vector(count, length, stride), stride * item.map.extent()),
    };
    Model { datatype: datatype.unwrap(), map: Map::blocks((0..count as isize).map(|i| (length, i * bytes, &item.map))) }
}

fn indexed((item, blocks): (Model, Vec<(usize, isize)>)) -> Model {
    let map = Map::blocks(blocks.iter().map(|&(length, at)| (length, at * item.map.extent(), &item.map)));
    Model { datatype: item.datatype.indexed(blocks).unwrap(), map }
}

fn structure(members: Vec<(usize, isize, Model)>) -> Model {
    let datatype = Datatype::structure(members.iter().map(|(length, at, member)| (*length, *at, &member.datatype)));
    let map = Map::blocks(members.iter().map(|(length, at, member)| (*length, *at, &member.map)));
    Model { datatype: datatype.unwrap(), map }
}

fn resized((item, lower, extent): (Model, isize, isize)) -> Model {
    Model { datatype: item.datatype.resized(lower, extent).unwrap(), map: item.map.resized(lower, extent) }
}

fn subarray((item, slices, order): (Model, Vec<Slice>, Order)) -> Model {
    let sizes: Vec<_> = slices.iter().map(|slice| slice.size).collect();
    let chosen = |d: usize, index| (slices[d].start..slices[d].start + slices[d].length).contains(&index);
    Model {
        datatype: item.datatype.subarray(slices.iter().copied(), order).unwrap(),
        map: item.map.selected(&sizes, order, chosen),
    }
}

fn darray((item, axes, order): (Model, Vec<(Axis, usize)>, Order)) -> Model {
    let (axes, coordinates): (Vec<Axis>, Vec<usize>) = axes.into_iter().unzip();
    let rank = axes.iter().zip(&coordinates).fold(0, |rank, (axis, coordinate)| rank * axis.processes + coordinate);
    let owner = |axis: &Axis, index: usize| match axis.distribution {
        Distribution::None => 0,
        Distribution::Block(length) => index / length.unwrap_or(axis.size.div_ceil(axis.processes)),
        Distribution::Cyclic(length) => index / length.unwrap_or(1) % axis.processes,
    };
    let sizes: Vec<_> = axes.iter().map(|axis| axis.size).collect();
    let map = item.map.selected(&sizes, order, |d, index| owner(&axes[d], index) == coordinates[d]);
    let processes = axes.iter().map(|axis| axis.processes).product();
    Model { datatype: item.datatype.darray(processes, rank, &axes, order).unwrap(), map }
}

pub fn models() -> impl Strategy<Value = Model> {
    let elements = prop::sample::select(Element::all().collect::<Vec<_>>());
    elements.prop_map(basic).prop_recursive(3, 12, 2, |item| {
        let order = prop::sample::select(&[Order::C, Order::Fortran]);
        let slice = (0..2usize, 1..3usize, 0..2usize);
        let slice = slice.prop_map(|(start, length, rest)| Slice { size: start + length + rest, length, start });
        let axis = (1..8usize, 1..4usize, 0..5usize, 0..6usize).prop_map(|(size, processes, kind, coordinate)| {
            use Distribution::{Block, Cyclic};
            let long = Block(Some(size / processes + 2));
            let distribution = [Distribution::None, Block(None), long, Cyclic(None), Cyclic(Some(2))][kind];
            (Axis { size, processes, distribution }, coordinate % processes)
        });
        prop_oneof![
            (item.clone(), 0..6usize, 0..4usize, -5..6isize, any::<bool>()).prop_map(strided),
            (item.clone(), vec((0..4usize, -40..40isize), 0..4)).prop_map(indexed),
            (item.clone(), vec((1..3usize, -40..40isize), 16..24)).prop_map(indexed),
            vec((0..4usize, -60..60isize, item.clone()), 0..5).prop_map(structure),
            (item.clone(), -20..20isize, -20..60isize).prop_map(resized),
            (item.clone(), vec(slice, 1..4), order.clone()).prop_map(subarray),
            (item, vec(axis, 1..3), order).prop_map(darray),
        ]
    })
}
