//! Patterns that stand for several symbols.

use crate::model::HANDLES;

/// The highest rank of a Fortran array.
const MAX_RANK: usize = 15;

/// Returns the symbols that `pattern` stands for.
pub fn expand_symbols(pattern: &str) -> Vec<String> {
    let handles = HANDLES.join("|").to_lowercase();
    let ranks: String = (1..=MAX_RANK).map(|rank| format!("|r{rank}")).collect();
    let pattern =
        pattern.replace("{HANDLE}", &format!("{{{handles}}}")).replace("{RANK}", &format!("{{scalar{ranks}}}"));
    let mut symbols: Vec<_> = expand_braces(&pattern).iter().flat_map(|name| mangle_module_name(name)).collect();
    symbols.sort();
    symbols.dedup();
    symbols
}

/// Expands the last `{a|b}`, which holds no other, and then the rest.
fn expand_braces(pattern: &str) -> Vec<String> {
    let Some((prefix, rest)) = pattern.rsplit_once('{') else { return vec![pattern.into()] };
    let (choices, suffix) = rest.split_once('}').unwrap_or_else(|| panic!("{pattern} lacks a closing brace"));
    choices.split('|').flat_map(|choice| expand_braces(&format!("{prefix}{choice}{suffix}"))).collect()
}

/// Returns gfortran's and Intel Fortran's symbols for `module::name`. Any other name is a symbol already.
fn mangle_module_name(qualified_name: &str) -> Vec<String> {
    match qualified_name.split_once("::") {
        Some((module, name)) => vec![format!("__{module}_MOD_{name}"), format!("{module}_mp_{name}_")],
        None => vec![qualified_name.into()],
    }
}

#[cfg(test)]
mod tests {
    use super::expand_symbols;

    #[test]
    fn expands_nested_braces_and_module_names() {
        assert_eq!(expand_symbols("{|P}X_{a|{b|c}d}"), ["PX_a", "PX_bd", "PX_cd", "X_a", "X_bd", "X_cd"]);
        assert_eq!(expand_symbols("m::f"), ["__m_MOD_f", "m_mp_f_"]);
    }
}
