//! Turns a rank's order to spawn into the programs to start (MPI 5.0, "Reserved Keys").

use std::env;
use std::ffi::OsStr;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use morphmpi_engine::job::{MAX_RANKS, Order, Part};

use super::hosts;
use super::program::{self, Program};

/// `room` is the number of processes that the job can still take.
pub fn plan(order: &Order, room: usize) -> Result<Vec<Program>> {
    let choices = order.parts.iter().map(allowed_counts).collect::<Result<Vec<_>>>()?;
    let least = choices.iter().map(|counts| counts[0]).fold(0, usize::saturating_add);
    let mut spare = room.checked_sub(least).with_context(|| {
        format!(
            "{least} processes were asked for, and the job has room for {room} more, of {MAX_RANKS} at most. A process \
             that has ended counts until its communicators are disconnected or freed."
        )
    })?;
    let mut programs = Vec::new();
    for (part, counts) in order.parts.iter().zip(choices) {
        let ranks = counts[counts.partition_point(|count| count - counts[0] <= spare) - 1];
        spare -= ranks - counts[0];
        programs.push(program(order, part, ranks)?);
    }
    ensure!(programs.iter().any(|program| program.ranks > 0), "there is no process to start");
    Ok(programs)
}

fn hint<'a>(part: &'a Part, key: &str) -> Option<&'a str> {
    let (_, value) = part.hints.iter().find(|(given, _)| given.eq_ignore_ascii_case(key))?;
    Some(value.trim()).filter(|value| !value.is_empty())
}

/// The numbers of processes that would do, from the least. There is one at least.
fn allowed_counts(part: &Part) -> Result<Vec<usize>> {
    let Some(soft) = hint(part, "soft") else { return Ok(vec![part.most]) };
    let ranges = soft.split(',').map(triplet).collect::<Option<Vec<_>>>();
    let ranges = ranges.with_context(|| format!("the hint soft={soft} is not a list like 1:4,8:32:8"))?;
    let is_allowed = |&count: &usize| {
        ranges.iter().any(|&[first, last, step]| {
            let distance = count as i64 - first;
            distance % step == 0 && distance * step >= 0 && (last - count as i64) * step >= 0
        })
    };
    let counts: Vec<_> = (0..=part.most.min(MAX_RANKS)).filter(is_allowed).collect();
    ensure!(!counts.is_empty(), "the hint soft={soft} allows no number of processes up to maxprocs, {}", part.most);
    Ok(counts)
}

/// Reads `a`, `a:b` or `a:b:c`.
fn triplet(text: &str) -> Option<[i64; 3]> {
    let numbers = text.split(':').map(|number| number.trim().parse::<i32>().ok().map(i64::from));
    match numbers.collect::<Option<Vec<_>>>()?[..] {
        [only] => Some([only, only, 1]),
        [first, last] => Some([first, last, 1]),
        [first, last, step] if step != 0 => Some([first, last, step]),
        _ => None,
    }
}

fn program(order: &Order, part: &Part, ranks: usize) -> Result<Program> {
    let home = Path::new(&order.folder);
    let host_file = hint(part, "hostfile").map(|file| home.join(file));
    if let Some(host) = hosts::first_other(hint(part, "host").unwrap_or_default(), host_file.as_deref())? {
        bail!("the host {host} was asked for, but the built-in engine runs on this machine alone");
    }
    let folder = program::usable_folder(&home.join(hint(part, "wdir").unwrap_or_default()))?;
    let mut variables = order.variables.clone();
    variables.extend(hint(part, "wdir").map(|_| ("PWD".into(), folder.clone().into())));
    let settings = hint(part, "env").unwrap_or_default().lines().filter_map(|line| line.split_once('='));
    variables.extend(settings.map(|(name, value)| (name.into(), value.into())));

    let (name, none) = (&part.words[0], OsStr::new(""));
    let hinted = hint(part, "path").into_iter().flat_map(env::split_paths).map(|path| home.join(path));
    let search_path = variables.iter().rfind(|(name, _)| name == "PATH").map_or(none, |(_, value)| value);
    let file = match hinted.map(|path| path.join(name)).find(|file| file.is_file()) {
        Some(file) => program::find(file.as_os_str(), none, [home.into()]),
        None => program::find(name, search_path, [folder.clone(), home.into()]),
    }?;
    Program { ranks, file, words: part.words.clone(), folder: Some(folder), variables }.add_audit_library()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn soft_lists_are_sets_of_counts() {
        let counts = |soft: &str| {
            allowed_counts(&Part { words: Vec::new(), most: 9, hints: vec![("soft".into(), soft.into())] }).ok()
        };
        assert_eq!(counts("2:10:2, 7"), Some(vec![2, 4, 6, 7, 8]));
        assert_eq!(counts("-3:1"), Some(vec![0, 1]));
        assert_eq!(counts("12:2:-3"), Some(vec![3, 6, 9]));
        assert_eq!(counts(" "), Some(vec![9]));
        assert!(["10:20", "5:4", "1:4:0", "1:", "many"].iter().all(|soft| counts(soft).is_none()));
    }
}
