//! Reads the `MORPHMPI_*` environment variables that more than one layer parses alike.

/// The value of `variable`, trimmed and in lower case. It is empty if the variable is unset.
pub fn get_setting(variable: &str) -> String {
    std::env::var_os(variable).unwrap_or_default().to_string_lossy().trim().to_lowercase()
}

/// The value of a variable that is on or off, if it is set.
pub fn get_boolean_setting(variable: &str) -> Option<bool> {
    let value = get_setting(variable);
    (!value.is_empty()).then_some(!matches!(value.as_str(), "0" | "no" | "off" | "false"))
}
