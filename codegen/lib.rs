//! Generates MorphMPI's bindings from the API table in `api/`.
//!
//! [`Api::load`] parses the table into the typed [`model`]; each other module emits one output from it.

pub mod c;
pub mod coverage;
pub mod foreign;
pub mod fortran;
pub mod model;
mod parse;
pub mod rust;

pub use model::Api;

/// A generated file: its path below the output folder, and its text.
pub type File = (String, String);

/// Writes `files` below `folder`, leaving unchanged ones alone so that nothing rebuilds for them.
pub fn write(folder: &std::path::Path, files: impl IntoIterator<Item = File>) -> std::io::Result<()> {
    for (name, text) in files {
        let path = folder.join(name);
        if std::fs::read_to_string(&path).ok().as_ref() != Some(&text) {
            std::fs::create_dir_all(path.parent().unwrap_or(folder))?;
            std::fs::write(path, text)?;
        }
    }
    Ok(())
}
