//! What the terminal can show.

use std::io::IsTerminal;

/// Whether to write colours to stderr. A console on Windows shows their codes as text until it is
/// asked not to, which this does.
pub(super) fn has_colour() -> bool {
    std::io::stderr().is_terminal()
        && !anstyle_query::no_color()
        && anstyle_query::windows::enable_ansi_colors().unwrap_or(true)
}
