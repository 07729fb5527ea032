//! Grids, numbered in row-major order.

use super::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimension {
    pub size: usize,
    pub periodic: bool,
}

impl Dimension {
    fn wrapped(self, coordinate: isize) -> Option<usize> {
        let inside = if self.periodic { coordinate.rem_euclid(self.size as isize) } else { coordinate };
        usize::try_from(inside).ok().filter(|&inside| inside < self.size)
    }
}

/// Methods that take a rank need one that is less than the size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cartesian {
    pub dimensions: Vec<Dimension>,
}

impl Cartesian {
    /// The number of ranks; `usize::MAX` if there are more.
    pub fn size(&self) -> usize {
        ranks_in(&self.dimensions)
    }

    pub fn coordinates(&self, rank: usize) -> impl Iterator<Item = usize> {
        let mut following = self.size();
        self.dimensions.iter().map(move |dimension| {
            following /= dimension.size;
            rank / following % dimension.size
        })
    }

    pub fn rank(&self, coordinates: impl IntoIterator<Item = isize>) -> Result<usize, Error> {
        self.dimensions.iter().zip(coordinates).enumerate().try_fold(0, |rank, (index, (dimension, coordinate))| {
            let inside = dimension.wrapped(coordinate).ok_or(Error::Coordinate { dimension: index, coordinate })?;
            Ok(rank * dimension.size + inside)
        })
    }

    /// The rank that is `steps` from `rank` along a dimension, unless that is over the edge.
    pub fn shifted(&self, rank: usize, dimension: usize, steps: isize) -> Option<usize> {
        let (along, stride) = (self.dimensions[dimension], ranks_in(&self.dimensions[dimension + 1..]));
        let from = rank / stride % along.size;
        along.wrapped(from as isize + steps).map(|to| rank - from * stride + to * stride)
    }

    /// The grid of the dimensions to `keep`, and the number of the one among such grids that holds `rank`.
    pub fn subgrid(&self, rank: usize, keep: impl IntoIterator<Item = bool>) -> (Self, usize) {
        let (mut dimensions, mut number) = (Vec::new(), 0);
        for ((&dimension, coordinate), keep) in self.dimensions.iter().zip(self.coordinates(rank)).zip(keep) {
            if keep {
                dimensions.push(dimension);
            } else {
                number = number * dimension.size + coordinate;
            }
        }
        (Self { dimensions }, number)
    }
}

fn ranks_in(dimensions: &[Dimension]) -> usize {
    dimensions.iter().fold(1, |product, dimension| product.saturating_mul(dimension.size))
}
