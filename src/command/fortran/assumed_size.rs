//! Refuses a buffer for which Intel Fortran builds a wrong descriptor.
//!
//! For a whole assumed-size array such as `a(0:*)`, it passes the address of index 1 of the last dimension, and a lower
//! bound of 1. The descriptor equals that of `a(*)`, so only the source shows the fault.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use morphmpi_codegen::Api;
use morphmpi_codegen::model::Kind;

use super::inspection::Symbols;

const FIXED_FORM_EXTENSIONS: [&str; 5] = ["f", "for", "ftn", "fpp", "f77"];

/// Such an array, as an argument of an MPI routine.
#[derive(Debug, PartialEq)]
pub struct Candidate {
    path: PathBuf,
    line_number: usize,
    /// In lower case, without its prefix.
    routine: String,
    argument_index: usize,
    array: String,
}

/// The statements of `text` with their line numbers, in lower case, without blanks and comments.
fn split_statements(text: &str, is_fixed_form: bool) -> Vec<(usize, String)> {
    let mut statements = Vec::<(usize, String)>::new();
    for (line, line_number) in text.lines().zip(1..) {
        let is_comment = is_fixed_form && line.starts_with(['c', 'C', '*']) || line.starts_with('#');
        let marked_rest = line.strip_prefix("     ").filter(|_| is_fixed_form);
        let marked_rest = marked_rest.and_then(|rest| rest.strip_prefix(|mark| !matches!(mark, ' ' | '0')));
        let code = marked_rest.unwrap_or(line).split('!').next().unwrap_or_default();
        let code: String = code.to_lowercase().split_whitespace().collect();
        match statements.last_mut() {
            _ if is_comment || code.is_empty() => {}
            Some((_, previous)) if marked_rest.is_some() || previous.ends_with('&') => {
                *previous = previous.trim_end_matches('&').to_owned() + code.trim_start_matches('&');
            }
            _ => statements.push((line_number, code)),
        }
    }
    statements
}

/// Splits `list` at its top-level commas, up to a closing parenthesis that it has not opened.
fn split_list(list: &str) -> Vec<&str> {
    let (mut items, mut start, mut depth) = (Vec::new(), 0, 0);
    for (index, character) in list.char_indices().chain([(list.len(), ',')]) {
        depth += i32::from("([".contains(character)) - i32::from(")]".contains(character));
        if depth < 0 || depth == 0 && character == ',' {
            items.push(&list[start..index]);
            start = index + 1;
        }
        if depth < 0 {
            break;
        }
    }
    items
}

/// What `statement` declares with a last dimension `lower:*`. With no blanks, a name may start with its type's keyword.
fn list_declared_arrays(statement: &str) -> Vec<&str> {
    let is_shifted = |item: &&str| item.ends_with(":*)") && !item.ends_with("(1:*)") && !item.ends_with(",1:*)");
    let (attributes, entities) = statement.split_once("::").unwrap_or(("", statement));
    let has_shifted_attribute = split_list(attributes).iter().any(is_shifted);
    let entities = split_list(entities).into_iter();
    entities.filter(|entity| is_shifted(entity) || has_shifted_attribute && !entity.ends_with(')')).collect()
}

fn is_declared_by(name: &str, entity: &str) -> bool {
    let keywords = ["", "integer", "real", "complex", "logical", "character", "doubleprecision", "dimension"];
    let is_type = |text: &str| keywords.contains(&text) || text.ends_with(')') || text.contains('*');
    let mut occurrences =
        entity.match_indices(name).map(|(index, _)| (&entity[..index], &entity[index + name.len()..]));
    occurrences.any(|(before, after)| is_type(before) && (after.is_empty() || after.starts_with('(')))
}

fn scan_text(path: &Path, text: &str) -> Vec<Candidate> {
    let extension = path.extension().unwrap_or_default();
    let statements =
        split_statements(text, FIXED_FORM_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)));
    let (mut entities, mut candidates) = (Vec::new(), Vec::new());
    for (line_number, statement) in &statements {
        if statement == "end" || statement.starts_with("endsubroutine") || statement.starts_with("endfunction") {
            entities.clear();
        }
        let Some((routine, arguments)) = statement.split_once("callmpi_").and_then(|(_, call)| call.split_once('('))
        else {
            entities.extend(list_declared_arrays(statement));
            continue;
        };
        for (argument_index, array) in split_list(arguments).into_iter().enumerate() {
            let is_name = array.starts_with(char::is_alphabetic) && !array.contains('(');
            if is_name && entities.iter().any(|entity| is_declared_by(array, entity)) {
                let (path, line_number) = (path.into(), *line_number);
                candidates.push(Candidate {
                    path,
                    line_number,
                    routine: routine.into(),
                    argument_index,
                    array: array.into(),
                });
            }
        }
    }
    candidates
}

/// The compiler reports a source that cannot be read.
pub fn scan_source(path: &Path) -> Vec<Candidate> {
    let text = fs::read(path).map_or_default(String::from_utf8_lossy_owned);
    let has_shifted_array = text.match_indices('*').any(|(index, _)| text[..index].trim_end().ends_with(':'));
    if has_shifted_array { scan_text(path, &text) } else { Vec::new() }
}

/// Fails if one of `candidates` is a buffer, and `symbols` show that its routine is called with descriptors.
pub fn check_candidates(api: &Api, candidates: &[Candidate], symbols: &Symbols) -> Result<()> {
    for Candidate { path, line_number, routine, argument_index, array } in candidates {
        let Some(call) = api.calls().find(|call| call.name.eq_ignore_ascii_case(routine)) else { continue };
        let is_buffer = call.arguments().nth(*argument_index).is_some_and(|param| param.kind == Kind::Buffer);
        let suffixes = ["_fts", "_fts_i8", "_f08ts", "_f08ts_i8", "_c_f08ts"];
        if is_buffer && suffixes.iter().any(|suffix| symbols.is_imported(&format!("mpi_{routine}{suffix}_intel"))) {
            bail!(
                "{}:{line_number}: Intel Fortran would pass a wrong address for `{array}` to MPI_{}, as it does for an \
                 assumed-size array whose last lower bound is not 1. Pass the array's first element instead.",
                path.display(),
                call.name
            );
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list_arrays(file_name: &str, text: &str) -> Vec<(usize, String)> {
        scan_text(file_name.as_ref(), text).into_iter().map(|found| (found.line_number, found.array)).collect()
    }

    #[test]
    fn whole_arrays_with_another_lower_bound_are_found() {
        let free = "real(8), dimension(n, 0:*) :: a, b(*)\ninteger :: c(1:*), &\n& d(-1:*), e(0:1, *)\n\
                    call MPI_Sendrecv(a, b, c, &\r\n d, e, a(1, 0)) ! a\nend\ncall MPI_Send(a)\n";
        assert_eq!(list_arrays("x.f90", free), [(4, "a".into()), (4, "d".into())]);
        let fixed =
            "      REAL*8 BUF (0:*),\n     & AB(0:*)\nC     REAL B(0:*)\n      IF (X) CALL MPI_ISEND(BUF, B, AB)\n";
        assert_eq!(list_arrays("x.F", fixed), [(4, "buf".into()), (4, "ab".into())]);
    }
}
