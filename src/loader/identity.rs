//! Tells which MPI a library is from the text that it gives about itself.

use std::fmt;

/// MPIs that share a launcher and, the standard ABI aside, a binary interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Mpich,
    OpenMpi,
}

/// The MPIs whose faults the backends tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    Mpich,
    Mvapich,
    IntelMpi,
    OpenMpi,
    Other,
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Mpich => "MPICH",
            Self::OpenMpi => "Open MPI",
        })
    }
}

impl Product {
    pub(crate) fn family(self) -> Option<Family> {
        match self {
            Self::Mpich | Self::Mvapich | Self::IntelMpi => Some(Family::Mpich),
            Self::OpenMpi => Some(Family::OpenMpi),
            Self::Other => None,
        }
    }
}

/// The words that precede the version number, and what they reveal. Derivatives come before MPICH, which they mention.
const MARKS: [(&str, &str, Product); 5] = [
    ("Open MPI v", "Open MPI", Product::OpenMpi),
    ("Intel(R) MPI Library", "Intel MPI", Product::IntelMpi),
    ("MVAPICH", "MVAPICH", Product::Mvapich),
    ("ANL base", "Cray MPICH, based on MPICH", Product::Mpich),
    ("MPICH Version", "MPICH", Product::Mpich),
];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Identity {
    pub product: Product,
    pub version: [u32; 3],
    pub description: String,
    /// Whether it is an MPICH with the older of its two devices.
    pub has_ch3: bool,
}

impl Identity {
    /// Reads the result of `MPI_Get_library_version`.
    pub fn parse(text: &str) -> Self {
        Self::known(text).unwrap_or_else(|| {
            let description = text.trim().lines().next().unwrap_or("an MPI without a name").into();
            Self { product: Product::Other, version: [0; 3], description, has_ch3: false }
        })
    }

    fn known(text: &str) -> Option<Self> {
        let (start, name, product) =
            MARKS.iter().find_map(|&(mark, name, product)| Some((text.find(mark)?, name, product)))?;
        let word = text[start..]
            .split_whitespace()
            .map(|word| word.trim_start_matches('v'))
            .find(|word| word.starts_with(|c: char| c.is_ascii_digit()))?;
        let number = word.split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
        let mut parts = number.split('.').map(|part| part.parse().unwrap_or(0));
        let version = std::array::from_fn(|_| parts.next().unwrap_or(0));
        let has_ch3 = text.lines().any(|line| line.contains("Device") && line.contains("ch3"));
        Some(Self { product, version, description: format!("{name} {number}"), has_ch3 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_product() {
        for (text, product, version, description) in [
            ("MPICH Version:\t4.0.2\nMPICH Release date:\t2022", Product::Mpich, [4, 0, 2], "MPICH 4.0.2"),
            ("MPICH Version:      5.0b1\n", Product::Mpich, [5, 0, 0], "MPICH 5.0"),
            ("MVAPICH2 Version      :\t2.3.7\n", Product::Mvapich, [2, 3, 7], "MVAPICH 2.3.7"),
            ("Intel(R) MPI Library 2021.18 for Linux* OS\n", Product::IntelMpi, [2021, 18, 0], "Intel MPI 2021.18"),
            ("Open MPI v4.1.4, package: Debian OpenMPI", Product::OpenMpi, [4, 1, 4], "Open MPI 4.1.4"),
        ] {
            assert_eq!(
                Identity::parse(text),
                Identity { product, version, description: description.into(), has_ch3: false }
            );
        }
    }

    #[test]
    fn reads_mpichs_device() {
        let has_ch3 = |device| Identity::parse(&format!("MPICH Version:\t4.0.2\nMPICH Device:\t{device}\n")).has_ch3;
        assert_eq!(["ch3:nemesis", "ch4:ucx"].map(has_ch3), [true, false]);
    }

    #[test]
    fn does_not_guess_at_other_products() {
        let Identity { product, description, .. } = Identity::parse("HPE MPT 2.25\nbuilt 2021");
        assert_eq!((product, description.as_str()), (Product::Other, "HPE MPT 2.25"));
    }
}
