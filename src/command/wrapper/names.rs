//! The wrappers' command names, and how each selects its compiler. `cmake/Install.cmake` creates a link for each name.

use crate::fortran;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    C,
    Cxx,
    Fortran,
}

impl Language {
    /// MorphMPI's own compiler variable, which takes precedence over those of other MPIs.
    pub fn get_compiler_variable(self) -> &'static str {
        match self {
            Self::C => "MORPHMPI_CC",
            Self::Cxx => "MORPHMPI_CXX",
            Self::Fortran => "MORPHMPI_FC",
        }
    }

    /// The prefixes of the options with which MPICH and Intel MPI select the compiler.
    pub fn get_compiler_options(self) -> &'static [&'static str] {
        match self {
            Self::C => &["-cc="],
            Self::Cxx => &["-cxx=", "-CC="],
            Self::Fortran => &["-fc=", "-f90=", "-f77="],
        }
    }

    pub fn get_default_compilers(self) -> &'static [&'static str] {
        match self {
            Self::C => &["cc", "gcc", "clang", "icx"],
            Self::Cxx => &["c++", "g++", "clang++", "icpx"],
            Self::Fortran => fortran::USUAL_COMPILERS,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Wrapper {
    pub language: Language,
    /// Other MPIs' compiler variables, in order of precedence. One of the first two is always a variable in which CMake's
    /// FindMPI passes the project's compiler. `CC` and `FC` are absent because builds set them to the wrapper itself.
    pub compiler_variables: &'static [&'static str],
    /// Other MPIs' variables that hold additional compiler flags.
    pub flag_variables: &'static [&'static str],
    /// The compilers that the command name implies. They are tried before the language's default compilers.
    pub preferred_compilers: &'static [&'static str],
}

const MPICC: Wrapper = Wrapper {
    language: Language::C,
    compiler_variables: &["MPICH_CC", "OMPI_CC", "I_MPI_CC"],
    flag_variables: &["OMPI_CFLAGS", "I_MPI_CFLAGS"],
    preferred_compilers: &[],
};
const MPICXX: Wrapper = Wrapper {
    language: Language::Cxx,
    compiler_variables: &["MPICH_CXX", "OMPI_CXX", "I_MPI_CXX"],
    flag_variables: &["OMPI_CXXFLAGS", "I_MPI_CXXFLAGS"],
    preferred_compilers: &[],
};
const MPIFORT: Wrapper = Wrapper {
    language: Language::Fortran,
    compiler_variables: &["MPICH_FC", "MPICH_F90", "OMPI_FC", "OMPI_F90", "I_MPI_F90", "I_MPI_FC"],
    flag_variables: &["OMPI_FCFLAGS", "I_MPI_FCFLAGS"],
    preferred_compilers: &[],
};

impl Wrapper {
    pub fn from_language(language: Language) -> Self {
        match language {
            Language::C => MPICC,
            Language::Cxx => MPICXX,
            Language::Fortran => MPIFORT,
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        // Intel MPI's wrappers for Intel's compilers read only these variables: `OMPI_FC=gfortran` must not affect them.
        let create_intel_wrapper = |language, preferred_compilers| Self {
            language,
            compiler_variables: match language {
                Language::C => &["I_MPI_CC", "MPICH_CC"],
                Language::Cxx => &["I_MPI_CXX", "MPICH_CXX"],
                Language::Fortran => &["I_MPI_F90", "MPICH_F90"],
            },
            flag_variables: &[],
            preferred_compilers,
        };
        Some(match name {
            "mpicc" => MPICC,
            "mpicxx" | "mpic++" | "mpiCC" => MPICXX,
            "mpifort" | "mpif90" | "mpifc" => MPIFORT,
            "mpif77" => Self {
                compiler_variables: &["MPICH_FC", "MPICH_F77", "OMPI_FC", "OMPI_F77", "I_MPI_F77", "I_MPI_FC"],
                flag_variables: &["OMPI_FCFLAGS", "I_MPI_FFLAGS"],
                ..MPIFORT
            },
            "mpigcc" => Self { preferred_compilers: &["gcc"], ..MPICC },
            "mpigxx" => Self { preferred_compilers: &["g++"], ..MPICXX },
            "mpiicc" => create_intel_wrapper(Language::C, &["icc", "icx"]),
            "mpiicx" => create_intel_wrapper(Language::C, &["icx"]),
            "mpiicpc" => create_intel_wrapper(Language::Cxx, &["icpc", "icpx"]),
            "mpiicpx" => create_intel_wrapper(Language::Cxx, &["icpx"]),
            "mpiifort" => create_intel_wrapper(Language::Fortran, &["ifort", "ifx"]),
            "mpiifx" => create_intel_wrapper(Language::Fortran, &["ifx"]),
            _ => return None,
        })
    }
}
