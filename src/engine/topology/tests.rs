use super::*;

fn grid(dimensions: &[(usize, bool)]) -> Cartesian {
    Cartesian { dimensions: dimensions.iter().map(|&(size, periodic)| Dimension { size, periodic }).collect() }
}

fn completed<const N: usize>(nodes: usize, mut dims: [usize; N]) -> Result<[usize; N], Error> {
    dims_create(nodes, &mut dims).map(|()| dims)
}

#[test]
fn dims_are_the_most_balanced_of_all_factorisations() {
    for nodes in 1..400usize {
        let divisors = || (1..=nodes).filter(move |&divisor| nodes.is_multiple_of(divisor));
        let triples = divisors().flat_map(|a| divisors().map(move |b| [a, b, nodes / a / b]));
        let ordered = triples.filter(|&[a, b, c]| a * b * c == nodes && a >= b && b >= c);
        assert_eq!(completed(nodes, [0; 3]).ok(), ordered.min_by_key(|&[a, _, c]| (a - c, nodes - c)));
    }
}

#[test]
fn dims_keep_fixed_sizes_and_scale() {
    assert_eq!(completed(72, [0, 3, 0]), Ok([6, 3, 4]));
    assert_eq!(completed(5040, [0; 3]), Ok([21, 16, 15]));
    assert_eq!(completed(98_784, [0; 5]), Ok([14, 14, 9, 8, 7]));
    assert_eq!(completed(1, []), Ok([]));
    assert_eq!(completed(7, [0, 3]), Err(Error::Indivisible(7)));
    assert_eq!(completed(8, [2, 2]), Err(Error::Indivisible(8)));
    assert_eq!(completed(i32::MAX as usize, [0, 0]), Ok([i32::MAX as usize, 1]));
    // This number has 1,600 divisors, the most of any `int`.
    assert_eq!(completed(2_095_133_040, [0; 9]).unwrap().iter().product::<usize>(), 2_095_133_040);
    assert_eq!(completed(2_095_133_040, [0; 40]).unwrap()[..4], [19, 17, 13, 11]);
}

#[test]
fn grids_wrap_only_where_periodic() {
    let grid = grid(&[(2, false), (3, true), (4, false)]);
    assert!((0..24).all(|rank| grid.rank(grid.coordinates(rank).map(|c| c as isize)) == Ok(rank)));
    assert_eq!(grid.rank([1, -1, 3]), Ok(23));
    assert_eq!(grid.rank([0, 0, 4]), Err(Error::Coordinate { dimension: 2, coordinate: 4 }));
    assert_eq!(grid.subgrid(17, [false, true, false]), (self::grid(&[(3, true)]), 5));
    assert_eq!(Topology::Cartesian(grid).neighbours(0).sources, [None, Some(12), Some(8), Some(4), None, Some(1)]);
}

#[test]
fn graphs_list_neighbours_and_refuse_stray_edges() {
    let graph = Graph::new(vec![2, 2, 3], vec![1, 2, 0]).unwrap();
    assert_eq!([0, 1, 2].map(|node| graph.adjacent(node)), [&[1, 2][..], &[], &[0]]);
    assert_eq!(Graph::new(vec![1], vec![1]).unwrap_err(), Error::Edge { node: 1, nodes: 1 });
    assert_eq!(Graph::new(vec![1, 0], vec![]).unwrap_err(), Error::Index);
}
